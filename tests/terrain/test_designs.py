"""Correct generators of other designs pass, and idle or careless ones fail for the right reason."""

import re
import sys
from pathlib import Path

import pytest

from fe_conformance.engine.job import plan_job
from fe_conformance.engine.judge import Judge
from fe_conformance.engine.play import Play
from fe_conformance.engine.runner import open_runner
from fe_conformance.spec.config import Config
from fe_conformance.steps import Step
from support import ROOT, check, ids_with, problems

WORLDS = Path(__file__).parent / "designs" / "worlds.py"
ONE_LADDER = {"suites": ["terrain"], "profiles": ["ladder-c"]}


@pytest.mark.parametrize("design", ["Strict", "Ocean", "Terraces", "Mesas", "Holes", "Cached", "ClippedRivers"])
def test_a_correct_design_passes(design):
    assert problems(check(impl=f"{WORLDS}:{design}", **ONE_LADDER)) == []


@pytest.mark.parametrize(
    ("design", "scenario", "broken"),
    [
        ("Flat", "seed-bits", {"terrain.sensitive"}),
        ("Stripes", "bodies-and-places", {"terrain.sensitive"}),
        ("Truncating", "zero-lines", {"terrain.smooth"}),
        ("SmallWorld", "four-edges", {"terrain.far"}),
        ("UpsideDown", "every-spacing", {"terrain.window", "terrain.spacing"}),
        ("Refusing", "zero-lines", {"terrain.limits"}),
        ("Unchecked", "bad-requests", {"terrain.limits"}),
    ],
)
def test_a_wrong_design_fails(design, scenario, broken):
    verdict = check(impl=f"{WORLDS}:{design}", scenarios=[scenario], **ONE_LADDER)
    assert ids_with(verdict, "failed") == broken
    assert verdict.report.faults == []


def test_state_left_by_earlier_cases_is_not_blamed_on_the_new_process():
    verdict = check(impl=f"{WORLDS}:FirstSeed", scenarios=["ends", "new-process"], **ONE_LADDER)
    assert "terrain.fresh_process" in ids_with(verdict, "passed")


def test_an_ocean_round_the_origin_is_not_taken_for_a_constant():
    job, catalog = plan_job(Config(discover=False, impl=f"{WORLDS}:Ocean", **ONE_LADDER))
    with open_runner(job, catalog) as runner:
        link, target = runner.target("terrain", "ladder-c")
        args = {"what": "x", "which": 0, "body_id": "world", "step_index": 3, "luck": 0}
        steps = [Step("vary", args | {"seed": str(seed)}) for seed in range(300)]
        play = Play(target, link, Judge(target.invariants, target.constants, ""), steps)
    assert max(step.facts["variety"]["pairs"] for step in play.played(300)) < target.setup.params["probes"] / 2


@pytest.mark.skipif(sys.platform != "linux", reason="threads are watched on Linux")
@pytest.mark.parametrize(("design", "passes"), [("Threaded", True), ("IgnoresWorkers", False)])
def test_workers_pass_only_if_they_share_the_work(design, passes):
    verdict = check(impl=f"{WORLDS}:{design}", scenarios=["shared-canvas"], **ONE_LADDER)
    assert ("terrain.workers" in ids_with(verdict, "passed"), ids_with(verdict, "failed")) == (passes, set())


def test_a_flat_world_is_credited_only_with_its_limits():
    assert ids_with(check(impl=f"{WORLDS}:Flat", **ONE_LADDER), "passed") == {"terrain.limits"}


def test_empty_lists_earn_no_pass():
    verdict = check(impl=f"{WORLDS}:NoRivers", scenarios=["features"], **ONE_LADDER)
    assert "terrain.window" in ids_with(verdict, "passed")
    assert "terrain.sparse" not in ids_with(verdict, "passed")


def test_the_manuals_adapter_passes(tmp_path):
    code = re.search(r"```python\n(.*?)```", (ROOT / "docs" / "terrain.md").read_text(encoding="utf-8"), re.DOTALL)
    (tmp_path / "heights.py").write_text(code[1], encoding="utf-8")
    assert problems(check(impl=str(tmp_path / "heights.py"), **ONE_LADDER)) == []


def test_opensimplex_passes():
    assert problems(check(impl=str(ROOT / "examples" / "opensimplex" / "adapter.py"), **ONE_LADDER)) == []
