"""Clients of other designs pass, and faulty ones fail where they should and nowhere else."""

import json
from pathlib import Path
from unittest.mock import patch

import pytest

from fe_conformance.engine.runner import SHRINK_SECONDS
from fe_viewer.film import Film
from support import check, ids_with, problems, write

DESIGNS = Path(__file__).with_name("designs.py")


@patch.dict(SHRINK_SECONDS, quick=0, normal=0)
def run(impl, **settings):
    return check(suites=["atlas"], profiles=["ladder-b"], impl=impl, **settings)


@pytest.mark.parametrize("design", ["Plain", "Polling", "Hoarding", "Tiled", "Rounded", "Gliding"])
def test_a_correct_client_passes(design):
    verdict = run(f"{DESIGNS}:{design}")
    assert (problems(verdict), ids_with(verdict, "unsupported")) == ([], set())


def test_a_client_that_always_asks_for_the_largest_extent_passes_if_the_params_allow_it():
    verdict = run(f"{DESIGNS}:Stacking", set={"max_width": 384, "max_height": 216, "request_factor": 300})
    assert (problems(verdict), ids_with(verdict, "unsupported")) == ([], set())


@pytest.mark.parametrize(
    ("design", "passed"),
    [
        ("Idle", ""),
        ("NeverDraws", "snap"),
        ("KeepsTheFirst", "colors per_cell ratio request_size extent snap pending"),
        ("NoShow", "per_cell ratio request_size extent snap stale_guard pending annotations"),
        ("IgnoresShow", "per_cell ratio request_size extent snap stale_guard pending annotations"),
        ("OneViewport", "colors once per_cell ratio request_size snap hold_swap stale_guard pending annotations"),
    ],
)
def test_a_client_passes_only_what_it_was_seen_to_do(design, passed):
    scenarios = ["down-the-ladder", "every-field", "overtaken", "long-pending", "large-viewports"]
    verdict = run(f"{DESIGNS}:{design}", scenarios=scenarios)
    assert ids_with(verdict, "passed") == {f"atlas.{it}" for it in passed.split()}


@pytest.mark.parametrize(
    ("design", "broken"),
    [
        ("NeverAsks", "snap"),
        ("NeverDraws", "stale_guard"),
        ("NeverRepeats", "pending"),
        ("KeepsTheFirst", "stale_guard"),
        ("AllGrey", "colors"),
        ("OneWrongCell", "colors"),
        ("UpsideDown", "colors"),
        ("MissingTile", "hold_swap"),
        ("OverwritesInPlace", "hold_swap"),
        ("OffCentre", "extent"),
        ("LateLines", "annotations"),
        ("FloodsAfterAPause", "pending"),
        ("Hasty", "pending"),
        ("SinglePrecision", "snap"),
        ("AnyErrorEndsTheWait", "stale_guard"),
        ("TimerOutlivesItsView", "pending"),
        ("AnyReplyStopsTheRepeat", "pending"),
    ],
)
@pytest.mark.slow
def test_a_faulty_client_fails(design, broken):
    verdict = run(f"{DESIGNS}:{design}")
    assert ids_with(verdict, "failed") == {f"atlas.{broken}"}
    for film in map(Film, verdict.cases.values()):
        film.draw(film.failure)
        assert film.problem is None


def test_the_reference_follows_the_params():
    palettes = {"depth": {"type": "i32", "low": -70000, "band": 1000, "colors": [f"#{n:06x}" for n in range(300)]}}
    params = {"palettes": palettes, "first_field": "depth", "viewport": [401, 230], "pixels_last": 7.5}
    assert problems(run("reference", set=params | {"max_width": 384, "max_height": 216})) == []


def test_the_params_decide():
    assert ids_with(run("reference", set={"retry_min_ms": 101}), "failed") == {"atlas.pending"}


# The suite's own rules, as the first format's facts let an extension write them.
FIRST_FACTS = {
    "colors": ["picture.wrong_cells == 0 and picture.field_overdue_frames < react_frames"],
    "once": ["uploads.pixels <= uploads.allowed"],
    "ratio": ["max(layout.ratio) <= layout.most"],
    "extent": [
        "all(across >= requests.viewport[0] or w >= max_width for w, _, across, _ in requests.extents)",
        "layout.short_pixels == 0 and layout.bare_cells <= edge_cells",
    ],
    "snap": ["requests.off_grid == []", "asking.overdue_frames < react_frames or asking.view == null"],
    "stale_guard": ["not source.stale or source.shown == source.current", "arrival.overdue_frames < react_frames"],
    "pending": ["pending.unasked_ms < retry_max_ms", "not (screen.after_error and screen.blank)"],
    "annotations": ["lines.stray == 0 and lines.missing_frames <= line_frames and lines.missing >= 0"],
}


@pytest.mark.slow
@pytest.mark.parametrize(
    "impl",
    [
        *(f"{DESIGNS}:{it}" for it in ("Polling", "Rounded", "NeverAsks", "NeverRepeats", "NeverDraws", "LateLines")),
        *(f"mutant:atlas.{it}" for it in ("stale-reply", "one-ratio", "field-waits-for-canvas", "extent-rounds-down")),
    ],
    ids=lambda impl: impl.rpartition(":")[2],
)
def test_an_extension_that_names_the_first_facts_agrees_with_the_suite(impl, tmp_path):
    invariants = [
        {"id": f"atlas.first_{name}", "says": "As before.", "checks": [{"assert": it} for it in rules]}
        for name, rules in FIRST_FACTS.items()
    ]
    spec = write(tmp_path, "mine.yaml", json.dumps({"extends": "atlas", "invariants": invariants}))
    scenarios = ["down-the-ladder", "every-field", "left-behind"]
    failed = ids_with(run(impl, specs=[str(spec)], scenarios=scenarios), "failed")
    assert bool(failed) != impl.endswith(("Polling", "Rounded"))
    assert {it for it in FIRST_FACTS if f"atlas.first_{it}" in failed} == {
        it for it in FIRST_FACTS if f"atlas.{it}" in failed
    }
