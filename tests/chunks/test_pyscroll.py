"""A published renderer on its own map, as it is and with faults planted from outside."""

import shutil
from unittest.mock import patch

import pytest

from fe_conformance.engine.runner import SHRINK_SECONDS
from support import ROOT, check, ids_with, problems

RENDERER = "pyscroll.BufferedRenderer"
DRAW = "        self.renderer.draw("
FAULTS = {
    "stale tiles": ("\nclass Pyscroll", f"\n{RENDERER}._queue_edge_tiles = lambda it, *_: None\nclass Pyscroll"),
    "leak": (DRAW, f"        self.kept = [getattr(self, 'kept', 0), pygame.Surface((99, 99))]\n{DRAW}"),
    "rebake": (DRAW, f"        self.renderer.redraw_tiles(self.renderer._buffer)\n{DRAW}"),
}


@patch.dict(SHRINK_SECONDS, quick=1)
def run(folder, old="", new="", **settings):
    shutil.copytree(ROOT / "examples" / "pyscroll", folder, dirs_exist_ok=True)
    adapter = folder / "adapter.py"
    assert old in adapter.read_text()
    adapter.write_text(adapter.read_text().replace(old, new))
    return check(suites=["chunks"], impl=str(adapter), **settings)


@pytest.mark.slow
def test_pyscroll_conforms(tmp_path):
    verdict = run(tmp_path)
    assert problems(verdict) == []
    assert ids_with(verdict, "passed") >= {"chunks.path_free", "chunks.ram", "chunks.static_rebake", "chunks.pan_work"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fault", "scenario", "broken"),
    [("stale tiles", "round-trips", "path_free"), ("leak", "held", "ram"), ("rebake", "survey", "static_rebake")],
)
def test_a_planted_fault_is_caught(tmp_path, fault, scenario, broken):
    assert f"chunks.{broken}" in ids_with(run(tmp_path, *FAULTS[fault], scenarios=[scenario]), "failed")
