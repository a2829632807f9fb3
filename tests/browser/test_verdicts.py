"""Whole games, as they are and with one edit."""

from pathlib import Path

import pytest

from fe_conformance.sdk.clock import Clock
from fe_conformance.sdk.fog import Store
from fe_reference.fog import WarFog
from support import ROOT, cli, ids_with, problems

EXAMPLES = ROOT / "examples"
FOG = "examples/browser-fog"
slow = pytest.mark.slow


@slow
@pytest.mark.parametrize(("name", "profile"), [("fog", "default"), ("sprites", "elevated"), ("paths", "ram-8")])
def test_the_example_conforms(name, profile, tmp_path):
    flags = ["--effort", "quick", "--profile", profile, "--jobs", 1, "--timeout", 120, "--out", tmp_path]
    ran = cli("run", *flags, cwd=EXAMPLES / f"browser-{name}")
    assert ran.code == 0, ran.text


@slow
@pytest.mark.parametrize("suite", ["fog", "chunks"])
def test_the_starter_conforms(suite, tmp_path):
    assert cli("init", ".", "--lang", "browser", "--suite", suite, cwd=tmp_path).code == 0
    assert (tmp_path / "index.html").is_file()
    ran = cli("run", "--effort", "quick", "--jobs", 1, "--timeout", 120, cwd=tmp_path)
    assert ran.code == 0, ran.text


def test_there_is_no_starter_for_a_suite_with_no_page(tmp_path):
    ran = cli("init", "--lang", "browser", "--suite", "pak", cwd=tmp_path)
    assert (ran.code, "--lang node" in ran.text) == (2, True)


@pytest.mark.parametrize(("width", "height"), [(13, 7), (120, 90)])
def test_fog_saves_pass_between_the_browser_and_the_reference(fog, width, height):
    for name in ("fog-save.js", "fog.js"):
        fog.write(name, (EXAMPLES / "browser-fog/game" / name).read_text(encoding="utf-8"))
    zone = ["crypt", str(2**64 - 1), width, height]
    explore, look = [*zone, width - 2, height - 2, 3], [*zone, -99, -99, 3]

    def page(values, args):
        enter, start = f"WarFog.enter(...{args}); WarFog.tiles().join('')", "page.script('fog-save.js', 'fog.js')"
        said = fog(enter, ("close", {}), start=start, kept={"now": 0, "store": values})
        values.update({key: value for _, _, key, value in said.effects})
        return said.results[0]

    def reference(values, args):
        engine = WarFog(Store(values, clock := Clock(), []), clock)
        engine.enter(*args)
        engine.leave()
        return "".join(map(str, engine.grid.tiles))

    for writer, reader in ((page, reference), (reference, page)):
        explored = writer(values := {}, explore).replace("2", "1")
        assert set(explored) == {"0", "1"}
        assert reader(values, look) == explored


@slow
def test_a_game_that_looks_for_storage_and_times_itself_from_a_falsy_start_conforms(judge):
    verdict = judge(
        FOG,
        "fog",
        ("game/fog.js", "if (!dirty) return;", 'if (!dirty || typeof Storage === "undefined") return;'),
        ("game/fog.js", "let deadline = 0;", "let since = 0;"),
        ("game/fog.js", "(timer === null) deadline = Date.now() + MAX_LOSS_MS", "(!since) since = performance.now()"),
        ("game/fog.js", "deadline - Date.now()", "since + MAX_LOSS_MS - performance.now()"),
        ("game/fog.js", "    timer = null;", "    timer = null; since = 0;"),
        scenarios=["long-walk", "ways-out"],
    )  # fmt: skip
    assert not ids_with(verdict, "failed"), problems(verdict)
    assert {"fog.max_loss", "fog.flush"} <= ids_with(verdict, "passed")


IN_INDEXED_DB = [
    ("game/fog.js", "localStorage.", "saves."),
    ("game/fog.js", "zone.save.encode())", "zone.save.encode(), ((it) => () => (dirty ||= zone === it))(zone))"),
    ("game/fog.js", "window.WarFog =", Path(__file__).with_name("indexed-db.js").read_text() + "window.WarFog ="),
    ("adapter.mjs", '"format", ', ""),
]


@slow
def test_saves_in_indexed_db_are_judged(judge):
    scenarios = ["long-walk", "ways-out", "one-outage", "no-store", "each-bad-save", "noisy-save"]
    verdict = judge(FOG, "fog", *IN_INDEXED_DB, scenarios=scenarios)
    assert not ids_with(verdict, "failed"), problems(verdict)
    assert {"fog.roundtrip", "fog.flush", "fog.debounce", "fog.size", "fog.bad_save"} <= ids_with(verdict, "passed")


@slow
def test_a_transaction_that_a_closing_page_leaves_uncommitted_is_lost(judge):
    verdict = judge(FOG, "fog", *IN_INDEXED_DB, ("game/fog.js", "transaction.commit();", ""), scenarios=["ways-out"])
    assert "fog.flush" in ids_with(verdict, "failed"), problems(verdict)


# The example, its file, the scenario, what is replaced, and the invariant that this breaks.
PLANTED = [
    ("fog", "game/fog.js", "no-store", "let zone", "const { localStorage } = window; let zone", "store_failure"),
    ("fog", "game/fog.js", "ways-out", '"pagehide", save', '"pagehide", () => document.hidden && save()', "flush"),
    ("fog", "adapter.mjs", "ways-out", '"format"', '"hide"', "flush"),
    ("fog", "game/fog.js", "long-walk", "Math.min(DEBOUNCE_MS, deadline - Date.now())", "DEBOUNCE_MS", "max_loss"),
    ("fog", "game/fog.js", "one-outage", "if (zone.unread) mergeSave();", "", "store_failure"),
    ("fog", "game/fog-save.js", "format-vector", "1 << (i & 7)", "128 >> (i & 7)", "format"),
    ("sprites", "game/renderer.js", "held", "SLOTS = 8", "SLOTS = 4", "static_rebake"),
    ("sprites", "game/renderer.js", "changes", "].stale = true", "].stale = false", "picture"),
    ("paths", "game/renderer.js", "held", "MAX_PANELS = 7", "MAX_PANELS = 700", "ram"),
    ("paths", "game/tiles.js", "changes", "context.clip();", "", "picture"),
]  # fmt: skip


@slow
@pytest.mark.parametrize(("example", "file", "scenario", "old", "new", "invariant"), PLANTED)
def test_a_planted_bug_is_caught(judge, example, file, scenario, old, new, invariant):
    suite, profile = ("fog", "default") if example == "fog" else ("chunks", "elevated")
    verdict = judge(f"examples/browser-{example}", suite, (file, old, new), scenarios=[scenario], profiles=[profile])
    assert f"{suite}.{invariant}" in ids_with(verdict, "failed"), problems(verdict)
    assert not verdict.report.faults


BLITS = "  for (const chunk of visible) screen.drawImage(slotOf(chunk), chunk.left - view.left, chunk.top - view.top);"


@slow
@pytest.mark.parametrize(
    ("drawing", "named"),
    [
        (f'screen.filter = "opacity(0)"; {BLITS}', "opacity(0)"),
        (f'{BLITS} screen.fillStyle = "rgba(0,0,0,0.55)"; screen.fillRect(0, 0, 99, 99);', "rgba(0, 0, 0, 0.55)"),
    ],
)
def test_a_picture_that_effects_cannot_describe_is_neither_passed_nor_a_fault(judge, drawing, named):
    edit = ("game/renderer.js", BLITS, drawing)
    report = judge("examples/browser-sprites", "chunks", edit, profiles=["ram-16"]).report
    (picture,) = [it for it in report.results if it.invariant == "chunks.picture"]
    assert (picture.status, report.faults) == ("unsupported", [])
    assert named in picture.note
