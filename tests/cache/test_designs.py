from pathlib import Path

import pytest

from support import check, ids_with, problems

DESIGNS = Path(__file__).with_name("designs.py")


def run(design, **settings):
    return check(suites=["cache"], impl=f"{DESIGNS}:{design}", **settings)


@pytest.mark.parametrize("design", ["Eager", "LongMemory", "WritesBack", "NoticesLate", "RealClock", "PidLock"])
def test_a_correct_cache_of_another_design_conforms(design):
    assert problems(run(design)) == []


def test_a_server_needs_neither_a_budget_nor_a_clock():
    verdict = run("Bare")
    assert problems(verdict) == []
    unsupported = {"budget", "lru", "idle", "touch", "sweep_timing", "all_bodies", "global_kept", "sim_parent"}
    assert ids_with(verdict, "unsupported") == {f"cache.{name}" for name in unsupported}


def test_a_client_cannot_leave_the_budget_unclaimed():
    assert ids_with(run("ClientWithoutBudget", scenarios=["zero-budget"]), "failed") == {"cache.budget"}


def test_a_cache_that_never_evicts_fails():
    verdict = run("NeverEvicts", profiles=["server"], scenarios=["zero-budget", "at-the-ttl", "at-the-idle-limit"])
    assert ids_with(verdict, "failed") >= {"cache.budget", "cache.idle", "cache.sim_ttl", "cache.sim_parent"}


def test_a_cache_that_stores_nothing_passes_nothing():
    verdict = run(
        "StoresNothing", scenarios=["replacing", "at-the-ttl", "no-room", "bulky", "zero-budget", "ten-years"]
    )
    assert ids_with(verdict, "passed") == set()


def test_an_adapter_without_clear_is_told_so():
    verdict = run("WithoutClear", profiles=["server"])
    [replace] = [it for it in verdict.report.results if it.invariant == "cache.replace"]
    assert (verdict.report.exit_code, replace.status, "clear" in replace.note) == (3, "not-exercised", True)


def test_keeping_nothing_is_no_way_to_survive_faults():
    verdict = run("Forgetful", scenarios=["deleted"])
    assert ids_with(verdict, "failed") == {"cache.persist", "cache.disposable"}


def test_a_start_that_raises_after_a_full_disk_is_a_verdict_and_no_fault_of_the_adapter():
    verdict = run("TrustsItsFile", scenarios=["no-room"])
    assert (ids_with(verdict, "failed"), verdict.report.faults) == ({"cache.disk_full"}, [])
    [case] = verdict.cases.values()
    assert [step.op for step in case.steps] == ["restart"]


def test_an_adapter_that_saves_as_it_stops_does_not_undo_the_damage():
    assert ids_with(run("SavesAsItStops", scenarios=["every-file"]), "failed") == {"cache.corruption"}


def test_a_cache_that_stops_sweeping_late_in_a_session_fails():
    verdict = run("TiresOfSweeping", profiles=["server"], scenarios=["long-session"], effort="normal")
    assert "cache.idle" in ids_with(verdict, "failed")


def test_the_spec_decides_how_late_a_fault_may_be_noticed():
    verdict = run("NoticesLate", scenarios=["deleted"], set={"setbacks_per_fault": 0})
    assert ids_with(verdict, "failed") == {"cache.disposable"}


def test_no_step_runs_on_a_cache_that_keeps_its_files_elsewhere():
    report = run("Elsewhere", scenarios=["replacing"]).report
    assert (report.exit_code, report.steps) == (3, 0)
    assert "left nothing in the case's directory" in report.faults[0].message


def test_the_reference_loses_nothing_that_it_stored_after_a_fault():
    scenarios = ["deleted", "every-file", "harmed", "emptied"]
    assert problems(check(suites=["cache"], scenarios=scenarios, set={"setbacks_per_fault": 0})) == []


@pytest.mark.parametrize(
    "limits",
    [
        {"budget_bytes": 0, "sim_ttl": 0, "idle_s": [60], "sweep_every_s": 1},
        {"budget_bytes": 256 << 20, "sim_ttl": 1_000_000, "idle_s": [60, 100_000_000], "sweep_every_s": 86400},
    ],
)
def test_the_reference_conforms_under_extreme_limits(limits):
    assert problems(check(suites=["cache"], scenarios=["browse", "absence", "when-sweeps-run"], set=limits)) == []
