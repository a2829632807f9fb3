import shutil
from pathlib import Path

import pytest

from fe_conformance.spec.catalog import Catalog
from support import ROOT, check, ids_with, problems

STARTERS = Path("fe_conformance/starters/node")


@pytest.mark.slow
@pytest.mark.parametrize("suite", Catalog().names)
def test_the_starter_conforms(judge, suite):
    verdict = judge(STARTERS / suite, suite, effort="normal")
    assert problems(verdict) == []
    assert ids_with(verdict, "passed")


@pytest.mark.slow
def test_the_pak_shim_carries_the_optional_capabilities(node, tmp_path):
    shutil.copy(ROOT / STARTERS / "pak" / "engine.mjs", tmp_path)
    shutil.copy(Path(__file__).with_name("full_pak.mjs"), tmp_path)
    verdict = check(command=[node, str(tmp_path / "full_pak.mjs")], suites=["pak"])
    assert problems(verdict) == []
    assert ids_with(verdict, "unsupported") == {"pak.orphans"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("suite", "old", "new", "invariant"),
    [
        ("pak", "await fs.rename(temporary, path)", "await fs.copyFile(temporary, path)", "pak.atomic"),
        ("pak", "!bytes.equals(await fs.readFile(temporary))", "false", "pak.validate"),
        ("cache", "!record?.subarray(0, DIGEST_BYTES).equals(digest(name, body))", "!record", "cache.corruption"),
        ("terrain", "`${seed}:", "`${seed | 0}:", "terrain.sensitive"),
        ("wire", "BigInt(value), 1", "BigInt.asIntN(64, BigInt(Number(value))), 1", "wire.echo"),
        ("atlas", "if (viewName(reply) !== viewName(this.wanted)) return;", "", "atlas.stale_guard"),
    ],
)
def test_a_planted_bug_shows_through_the_shim(judge, suite, old, new, invariant):
    verdict = judge(STARTERS / suite, suite, {"engine.mjs": (old, new)})
    assert invariant in ids_with(verdict, "failed"), problems(verdict)


@pytest.mark.slow
def test_a_kill_in_the_middle_of_a_write_shows_through_the_cache_shim(judge):
    unchecked = ("!record?.subarray(0, DIGEST_BYTES).equals(digest(name, body))", "!record")
    settings = {"scenarios": ["killed-at-every-call"], "profiles": ["client"], "effort": "normal"}
    verdict = judge(STARTERS / "cache", "cache", {"engine.mjs": unchecked}, **settings)
    assert ids_with(verdict, "failed") == {"cache.crash"}


@pytest.mark.parametrize(("values", "shown"), [("[256]", "256"), ("[[0.5]]", "0.5"), ("new Int8Array([-1])", "-1")])
def test_a_terrain_value_that_its_type_cannot_hold_is_an_error(talk, values, shown):
    body = f'static inputs = {{ fields: {{ biome: {{ type: "u8" }} }} }}; derive() {{ return {{ biome: {values} }}; }}'
    said = talk("TerrainAdapter", body, ("derive", {"extent": [1, 1]}))
    assert said.error["message"].endswith(f"biome is declared u8, and holds {shown}")
