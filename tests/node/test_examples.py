import json
import os

import pytest

from fe_conformance.sdk.clock import Clock
from fe_conformance.sdk.fog import Store
from fe_reference.fog import WarFog
from support import ROOT, cli, ids_with, problems

EXAMPLES = ROOT / "examples"


@pytest.mark.slow
@pytest.mark.parametrize("name", ["browser-fog", "browser-sprites", "browser-paths", "simplex-noise"])
def test_the_example_conforms(name, tmp_path, request):
    if (EXAMPLES / name / "package.json").exists():
        request.getfixturevalue("npm_packages")
    ran = cli("run", "--out", tmp_path, cwd=EXAMPLES / name)
    assert ran.code == 0, ran.text


@pytest.fixture
def npm_packages():
    if not (EXAMPLES / "simplex-noise" / "node_modules").is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("run `npm ci` in examples/simplex-noise")


@pytest.mark.parametrize(("width", "height"), [(13, 7), (120, 90)])
def test_fog_saves_pass_between_node_and_the_reference(talk, width, height):
    body = f"""
        start() {{
          this.page.root = {json.dumps(str(EXAMPLES / "browser-fog"))};
          this.page.script("game/fog-save.js", "game/fog.js");
        }}
        enter({{ args }}) {{ this.page.window.WarFog.enter(...args); }}
        read() {{ return this.page.window.WarFog.tiles(); }}
    """
    zone = ["crypt", str(2**64 - 1), width, height]
    explore, look = [*zone, width - 2, height - 2, 3], [*zone, -99, -99, 3]

    def reference(values, args):
        fog = WarFog(Store(values, clock := Clock(), []), clock)
        fog.enter(*args)
        fog.leave()
        return "".join(map(str, fog.grid.tiles))

    from_node = talk("FogAdapter", body, ("enter", {"args": explore}), "close")
    explored = from_node.results[0].replace("2", "1")
    assert set(explored) == {"0", "1"}
    assert reference({key: value for _, _, key, value in from_node.effects}, look) == explored

    reference(from_python := {}, explore)
    begin = ("begin", {"kept": {"now": 0, "store": from_python}})
    assert talk("FogAdapter", body, begin, ("enter", {"args": look})).results == [explored]


# The example, its file, the scenario, what is replaced, and the invariant that this breaks.
PLANTED = [
    ("fog", "fog.js", "disc-vectors", "> radius * radius", ">= radius * radius", "fog.reveal"),
    ("fog", "fog.js", "long-walk", "Math.min(DEBOUNCE_MS, deadline - Date.now())", "DEBOUNCE_MS", "fog.max_loss"),
    ("fog", "fog.js", "save-and-return", '"pagehide"', '"pageshow"', "fog.flush"),
    ("fog", "fog.js", "failing-store", "if (zone.unread) mergeSave();", "", "fog.store_failure"),
    ("fog", "fog-save.js", "format-vector", "1 << (i & 7)", "128 >> (i & 7)", "fog.format"),
    ("sprites", "renderer.js", "held", "SLOTS = 8", "SLOTS = 4", "chunks.static_rebake"),
    ("sprites", "renderer.js", "held", "SLOTS = 8", "SLOTS = 9", "chunks.ram"),
    ("sprites", "renderer.js", "play", "].stale = true", "].stale = false", "chunks.picture"),
    ("sprites", "renderer.js", "held", "context.clearRect", "context.fillRect", "chunks.picture"),
    ("sprites", "atlas.js", "held", "(type - 1) * SPRITE_WIDTH", "type * SPRITE_WIDTH", "chunks.picture"),
    ("paths", "renderer.js", "held", "MAX_PANELS = 7", "MAX_PANELS = 700", "chunks.ram"),
    ("paths", "tiles.js", "play", "context.clip();", "", "chunks.picture"),
]


@pytest.mark.slow
@pytest.mark.parametrize(("example", "file", "scenario", "old", "new", "invariant"), PLANTED)
def test_a_planted_bug_is_caught(judge, example, file, scenario, old, new, invariant):
    suite, profile = ("fog", "default") if example == "fog" else ("chunks", "elevated")
    changes = {f"game/{file}": (old, new)}
    settings = {"scenarios": [scenario], "profiles": [profile], "effort": "normal"}
    verdict = judge(f"examples/browser-{example}", suite, changes, **settings)
    assert invariant in ids_with(verdict, "failed"), problems(verdict)
    assert not verdict.report.faults
