"""Servers of other designs pass, and those that do too little fail where they should."""

from pathlib import Path
from unittest.mock import patch

import pytest

from fe_conformance.engine.runner import SHRINK_SECONDS
from support import check, ids_with, problems

DESIGNS = Path(__file__).with_name("designs.py")
REFUSALS = {"demux", "exclusive", "marker", "no_fallthrough", "bad_frame", "lossless"}


@patch.dict(SHRINK_SECONDS, quick=0, normal=0)
def run(impl, **settings):
    return check(suites=["wire"], profiles=["ladder-b"], impl=impl, **settings)


@pytest.mark.parametrize("design", ["Eager", "Slow"])
def test_a_correct_server_passes(design):
    assert problems(run(f"{DESIGNS}:{design}", effort="normal")) == []


@pytest.mark.parametrize(
    ("design", "broken"),
    [
        ("TooSlow", {"pending_ends", "bad_frame"}),
        ("RejectsAll", {"demux", "step_zero"}),
        ("AlwaysFails", {"demux", "step_zero"}),
        ("Silent", REFUSALS | {"flat"}),
        ("Raises", REFUSALS),
        ("TwoMessages", {"flat"}),
        ("OwnFormAtStepZero", {"flat", "step_zero"}),
        ("PutsOffEncoding", {"lossless"}),
        ("ShortHeadersOnly", {"demux"}),
        ("TrustsTheFirstOfAPair", {"no_fallthrough", "bad_frame"}),
        ("StepZeroWarmsTheLegacyReply", {"legacy"}),
    ],
)
@pytest.mark.slow
def test_a_faulty_server_fails(design, broken):
    assert ids_with(run(f"{DESIGNS}:{design}", effort="normal"), "failed") == {f"wire.{name}" for name in broken}


@pytest.mark.parametrize(("mutant", "broken"), [("byte-array", "dense"), ("wrapped", "flat")])
def test_one_fault_breaks_one_invariant(mutant, broken):
    assert ids_with(run(f"mutant:wire.{mutant}"), "failed") == {f"wire.{broken}"}


def test_values_that_were_never_compared_do_not_count_as_lossless():
    assert "wire.lossless" in ids_with(run(f"{DESIGNS}:CannotEncode"), "not-exercised")


def test_the_params_decide():
    assert ids_with(run(f"{DESIGNS}:Slow", set={"pending_tries": 9}), "failed") >= {"wire.pending_ends"}
    types = {"elev_q": "u16", "temp_dc": "i32"}
    assert problems(run("reference", set={"field_types": types})) == []
