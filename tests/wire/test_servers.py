"""Servers of other designs pass, and those that do too little fail where they should."""

from pathlib import Path
from unittest.mock import patch

import pytest

from fe_conformance.engine.runner import SHRINK_SECONDS
from fe_conformance.errors import UserError
from fe_viewer.film import Film
from support import check, ids_with, problems

DESIGNS = Path(__file__).with_name("designs.py")
REFUSALS = {"demux", "exclusive", "marker", "no_fallthrough", "bad_frame", "lossless"}
EVERY_TYPE = {"morphology": "u8", "elev_q": "u16", "moisture_q": "i16", "settlement_id": "u32", "temp_dc": "i32"}
OLDER = {"inputs": [], "atlas": {}} | {marker: {marker: True} for marker in ("star_map", "city_names", "browse")}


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
        ("SniffsMarkers", {"demux", "step_zero"}),
        ("TrustsTheFirstOfAPair", {"no_fallthrough", "bad_frame"}),
        ("StepZeroWarmsTheLegacyReply", {"legacy"}),
    ],
)
@pytest.mark.slow
def test_a_faulty_server_fails(design, broken):
    verdict = run(f"{DESIGNS}:{design}", effort="normal")
    assert ids_with(verdict, "failed") == {f"wire.{name}" for name in broken}
    for film in map(Film, verdict.cases.values()):
        film.draw(film.failure)
        assert film.problem is None


def test_a_server_that_refuses_every_frame_is_credited_only_with_its_encoder():
    assert ids_with(run(f"{DESIGNS}:RejectsAll"), "passed") == {"wire.lossless", "wire.sparse"}


def test_a_server_that_is_never_pending_is_not_credited_with_ending_it():
    assert ids_with(run(f"{DESIGNS}:Eager"), "unsupported") == {"wire.pending_ends", "wire.handler_error"}


def test_a_signed_step_is_caught_without_luck():
    assert ids_with(run(f"{DESIGNS}:SignedStep", scenarios=["far-steps"]), "failed") == {"wire.echo"}


@pytest.mark.parametrize(("mutant", "broken"), [("byte-array", "dense"), ("wrapped", "flat")])
def test_one_fault_breaks_one_invariant(mutant, broken):
    assert ids_with(run(f"mutant:wire.{mutant}"), "failed") == {f"wire.{broken}"}


def test_values_that_were_never_compared_do_not_count_as_lossless():
    assert "wire.lossless" in ids_with(run(f"{DESIGNS}:CannotEncode"), "not-exercised")


def test_the_params_decide():
    assert ids_with(run(f"{DESIGNS}:Slow", set={"pending_tries": 9}), "failed") >= {"wire.pending_ends"}


@pytest.mark.parametrize("impl", ["reference", f"{DESIGNS}:Eager"], ids=["reference", "Eager"])
def test_a_correct_server_passes_with_every_field_type(impl):
    assert problems(run(impl, set={"field_types": EVERY_TYPE})) == []


@pytest.mark.parametrize("design", ["ThirtyTwoBitsUnbiased", "SixteenBitsAlwaysSigned"])
def test_a_fault_in_a_type_that_no_default_field_has_is_caught(design):
    assert ids_with(run(f"{DESIGNS}:{design}", set={"field_types": EVERY_TYPE}), "failed") == {"wire.lossless"}


def test_terrain_that_cannot_be_packed_is_an_error_and_not_pending_for_ever():
    verdict = run("reference", set={"field_types": {"depth": "u8"}}, scenarios=["six-shapes"])
    assert ids_with(verdict, "failed") == {"wire.demux", "wire.step_zero"}


@pytest.mark.parametrize(
    ("params", "why"),
    [
        ({"older_frames": OLDER | {"atlas": {"browse": False}}}, "another shape's marker"),
        ({"older_frames": OLDER | {"browse": {"browse": True, "step_canvas": None}}}, "another shape's marker"),
        ({"older_frames": OLDER | {"inputs": [2**64]}}, "64 bits"),
        ({"field_types": {"width": "u8"}}, "has that key already"),
    ],
)
def test_params_that_no_server_could_meet_are_refused(params, why):
    with pytest.raises(UserError, match=why):
        run("reference", set=params)
