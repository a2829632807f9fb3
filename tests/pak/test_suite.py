from pathlib import Path

import pytest

from fe_conformance.engine.job import plan_job, tasks_of
from fe_conformance.engine.runner import open_runner
from fe_conformance.spec.config import Config
from support import check, ids_with, problems, write

ENGINES = Path(__file__).parent / "plain_engine.py"


def outcomes(impl, scenario, **options):
    config = Config(discover=False, suites=["pak"], impl=impl, scenarios=[scenario])
    job, catalog = plan_job(config)
    with open_runner(job, catalog) as runner:
        return [runner.run(task, **options) for task in tasks_of(job, catalog)]


def test_a_correct_engine_of_another_design_passes_every_invariant_that_needs_no_claim():
    verdict = check(suites=["pak"], impl=f"{ENGINES}:WithHostFiles")
    assert problems(verdict) == []
    assert len(ids_with(verdict, "passed")) == 15


def test_a_folder_that_a_kill_left_does_not_stop_the_later_kills():
    (outcome,) = outcomes(f"{ENGINES}:LocksWithFolder", "every-point")
    assert not outcome.failures
    log, pak = ["truncate", "write"], ["create", "write", "sync", "rename"]
    assert outcome.tally["faults that fired (kill)"] == len(["header", "extract", "lock", *log, *pak, "unlock"])


@pytest.mark.parametrize(
    ("engine", "scenario", "invariant"),
    [
        ("Hollow", "equal-checksums", "pak.addressable"),
        ("Timid", "equal-checksums", "pak.no_silent_collision"),
        ("GivesUpQuietly", "every-point", "pak.preserve"),
        ("StaysBusy", "every-point", "pak.cleanup"),
        ("DeafAmongAssets", "long-cancel", "pak.cancel"),
        ("RefusesOnlyOlder", "every-blob", "pak.stale"),
        ("RefusesOnlyNewer", "every-blob", "pak.stale"),
        ("SharesItsTemporaryName", "two-at-once", "pak.cleanup"),
        ("RemembersMeshes", "full-disk", "pak.addressable"),
        ("SumsItsBlobs", "long-payload", "pak.corruption"),
        ("InPlace", "full-disk", "pak.atomic"),
        ("LeaksWhenCancelledLate", "every-point", "pak.cleanup"),
        pytest.param("Dated", "same-later", "pak.deterministic", marks=pytest.mark.slow),
    ],
)
def test_a_wrong_engine_fails_without_any_capability(engine, scenario, invariant, unshrunk):
    (outcome,) = outcomes(f"{ENGINES}:{engine}", scenario, only=[invariant])
    assert invariant in outcome.failures


@pytest.mark.parametrize(
    ("engine", "scenario", "invariant"),
    [
        ("IgnoresHostIds", "host-ids", "pak.guard"),
        ("ReadsNothing", "much-sharing", "pak.alias_equal"),
        ("ReadsNothing", "much-sharing", "pak.one_blob"),
        ("Plain", "every-blob", "pak.stale"),
        ("Plain", "identities", "pak.identity"),
    ],
)
def test_a_promise_that_was_not_put_to_the_test_does_not_pass(engine, scenario, invariant, unshrunk):
    verdict = check(suites=["pak"], impl=f"{ENGINES}:{engine}", scenarios=[scenario])
    (result,) = (it for it in verdict.report.results if it.invariant == invariant)
    assert result.checks > 0
    assert result.status in ("unsupported", "not-exercised")


@pytest.mark.parametrize(("engine", "caught"), [("CountsNoFailure", True), ("CountsItsFailures", False)])
def test_a_report_must_count_a_failed_extraction(engine, caught):
    (outcome,) = outcomes(f"{ENGINES}:{engine}", "every-point", only=["pak.report"])
    assert outcome.checks["pak.report"] > 0
    assert ("pak.report" in outcome.failures) == caught


def test_a_ratio_that_is_rounded_from_halfway_passes(tmp_path):
    engine = """
        from fe_reference.pak.adapter import Reference

        class Rounds(Reference):
            def bake(self, *args):
                report = super().bake(*args)
                return report | {"ratio": round(report["ratio"], 1)}
    """
    write(
        tmp_path,
        "specs/more.yaml",
        "{extends: pak, scenarios: [{name: half, example: [bake: {crowd: 5, shapes: 4, assets: 1}]}]}",
    )
    impl = f"{write(tmp_path, 'rounds.py', engine)}:Rounds"
    verdict = check(suites=["pak"], impl=impl, specs=[str(tmp_path / "specs")], scenarios=["half"])
    assert "pak.report" in ids_with(verdict, "passed")


def test_an_engine_that_bakes_nothing_is_stopped_before_any_file_is_damaged():
    (outcome,) = outcomes(f"{ENGINES}:Idle", "every-blob")
    assert "wrote no file there" in outcome.faults[0].detail
    assert not any(outcome.checks.values())


@pytest.mark.parametrize("name", ["pak.legacy-hash", "pak.no-guard"])
def test_a_silent_collision_shrinks_to_two_cells(name):
    (outcome,) = outcomes(f"mutant:{name}", "known-collisions", only=["pak.no_silent_collision"])
    (step,) = outcome.failures["pak.no_silent_collision"].steps
    assert (step.facts["baked"]["cells"], step.facts["baked"]["keys"]) == (2, 2)
    assert outcome.tally["real collisions met"] > 0


def test_every_point_of_a_bake_meets_a_failure_a_cancellation_and_a_kill():
    (outcome,) = outcomes("reference", "every-point")
    points = ["header", "extract", "lock", "create", "write body", "write header", "sync", "rename", "unlock"]
    assert not outcome.failures
    assert [outcome.tally[f"faults that fired ({how})"] for how in ("fail", "kill")] == [len(points)] * 2
    # The reference looks for a cancellation for the last time before it renames.
    assert outcome.tally["faults that fired (cancel)"] == points.index("rename")
