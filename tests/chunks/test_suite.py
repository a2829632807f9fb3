"""The suite as a whole: other designs pass, and the params decide."""

from pathlib import Path

import pytest

from chunks.rig import Rig, frame, load, setup_of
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
