"""The suite as a whole: other designs pass, and the params decide."""

from pathlib import Path
from unittest.mock import patch

import pytest

from chunks.rig import Rig, frame, load, setup_of
from fe_conformance.engine.runner import SHRINK_SECONDS
from fe_reference.chunks.adapter import SmallChunks
from fe_reference.mutants import mutants_of
from support import check, ids_with, problems

DESIGNS = Path(__file__).with_name("designs.py")


@pytest.mark.parametrize(
    ("design", "profile"),
    [
        ("SelfCopy", "lean"),
        ("OpaqueSelfBlit", "elevated"),
        ("PingPong", "ram-8"),
        ("Pages", "elevated"),
        ("PlainLru", "ram-16"),
    ],
)
def test_other_designs_pass(design, profile):
    verdict = check(suites=["chunks"], profiles=[profile], impl=f"{DESIGNS}:{design}", set={"pan_frames": 100})
    assert problems(verdict) == []
    assert ("chunks.lru" in ids_with(verdict, "passed")) == (design == "PlainLru")


def test_the_reference_follows_a_users_own_map_viewport_and_budgets():
    own = {"width": 37, "height": 200, "viewports": [[1281, 721]], "ram_bytes": 1 << 26, "elevation": 40}
    own |= {"blits_peak": 40, "blits_mean": 30, "warmup_frames": 2, "pan_frames": 100, "pan_tiles": 200}
    assert problems(check(suites=["chunks"], profiles=["ram-8", "lean"], set=own)) == []


def test_a_tighter_budget_fails_the_reference():
    verdict = check(suites=["chunks"], profiles=["ram-16"], scenarios=["pan"], set={"pan_tiles": 1, "pan_frames": 50})
    assert ids_with(verdict, "failed") == {"chunks.pan_work"}


def test_a_seventeenth_chunk_is_drawn_directly_and_thrashes_without_that():
    def second_frame(adapter):
        facts = Rig(setup_of("ram-8"), adapter).run(load(), frame(25.5, 31.5), frame(25.5, 31.5))[-1]["frame"]
        return facts["blits"], facts["direct_tiles"], facts["bakes"] > 0, facts["wrong_pixel"]

    assert second_frame(SmallChunks) == (16, 1, False, None)
    assert second_frame(mutants_of("chunks")["chunks.sixteen-slots"].adapter) == (17, 0, True, None)


BUDGETS = {f"chunks.{it}" for it in ("ram", "static_rebake", "cached", "blits_peak", "blits_mean", "pan_work")}
SMALL = {"width": 20, "height": 20, "hold_frames": 2, "pan_frames": 20}


@patch.dict(SHRINK_SECONDS, quick=0, normal=0)
def statuses(impl, profile="ram-16", **settings):
    verdict = check(suites=["chunks"], profiles=[profile], impl=impl, set=SMALL, **settings)
    return {result.invariant: result.status for result in verdict.report.results}


@pytest.mark.parametrize("impl", ["mutant:chunks.draws-nothing", f"{DESIGNS}:BlitsABlank"])
def test_a_renderer_that_draws_nothing_passes_nothing(impl):
    found = statuses(impl)
    assert found.pop("chunks.picture") == "failed"
    assert {found[id] for id in BUDGETS - {"chunks.blits_mean"}} == {"unsupported"}
    assert "passed" not in [*found.values(), *statuses(impl, effort="normal", scenarios=["every-camera"]).values()]


def test_a_wrong_frame_is_not_counted_as_a_kept_budget():
    verdict = check(suites=["chunks"], profiles=["ram-16"], impl=f"{DESIGNS}:BlitsABlank", scenarios=["pan"])
    counted = {result.invariant for result in verdict.report.results if result.checks}
    assert counted & BUDGETS == {"chunks.ram"}, "memory is measured at the load too"


def test_one_frame_that_effects_cannot_describe_withholds_the_pass():
    verdict = check(suites=["chunks"], profiles=["lean"], impl=f"{DESIGNS}:Captioned", set=SMALL)
    results = {result.invariant: result for result in verdict.report.results}
    assert (problems(verdict), results["chunks.picture"].status) == ([], "unsupported")
    assert "fillText" in results["chunks.picture"].note
    assert ids_with(verdict, "passed") - {"chunks.pan_work"} == {
        "chunks.ram",
        "chunks.static_rebake",
        "chunks.surface_use",
    }


def test_a_wrong_picture_can_break_a_budget():
    assert statuses(f"{DESIGNS}:BlitsManyBlanks", scenarios=["held"])["chunks.blits_peak"] == "failed"


def test_a_renderer_with_no_cache_is_not_credited_with_keeping_one():
    found = statuses("mutant:chunks.no-cache", "lean")
    assert [found[f"chunks.{it}"] for it in ("picture", "static_rebake")] == ["passed", "unsupported"]


def test_an_edit_that_never_shows_is_not_a_cheap_edit():
    found = statuses("mutant:chunks.ignores-edits")
    assert [found[f"chunks.{it}"] for it in ("picture", "edit_local")] == ["failed", "unsupported"]
