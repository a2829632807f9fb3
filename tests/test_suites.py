"""What holds for every shipped suite: the reference passes, the mutants fail, and the cases are sound."""

import re
import statistics

import pytest

from fe_conformance.engine.cases import load_case
from fe_conformance.engine.generate import Cases, reason_to_skip
from fe_conformance.engine.job import check_case, plan_job, tasks_of
from fe_conformance.engine.runner import Outcome, Task, open_runner
from fe_conformance.spec.catalog import Catalog
from fe_conformance.spec.config import Config
from fe_conformance.spec.schemas import first_problem
from support import cli

SUITES = Catalog().names


def reference(suite):
    return plan_job(Config(discover=False, suites=[suite]))


@pytest.mark.slow
def test_the_reference_passes_everything_with_no_excuse(tmp_path):
    ran = cli("run", cwd=tmp_path)
    assert ran.code == 0, ran.text
    results = ran.report["results"]
    others = [(it["invariant"], it["profile"], it["status"]) for it in results if it["status"] != "passed"]
    lacking = [("lru", "lean"), ("lru", "pixels")]
    lacking += [(id, it) for id in ("path_free", "overlay") for it in ("ram-16", "ram-8", "elevated", "lean")]
    assert set(others) == {(f"chunks.{id}", it, "unsupported") for id, it in lacking}, "no slots, or no real pixels"
    assert {result["invariant"] for result in results} == {id for it in Catalog().suites() for id in it.invariants}
    sweeps = [result["checks"] for result in results if result["invariant"] == "chunks.static_rebake"]
    assert len(sweeps) == 5
    assert min(sweeps[:4]) >= 2 * 10_800


@pytest.mark.slow
def test_a_quick_run_passes_and_says_that_it_sampled(tmp_path):
    ran = cli("run", "--effort", "quick", "--seed", 1, cwd=tmp_path)
    assert (ran.code, "samples the sweeps" in ran.out) == (0, True), ran.text


@pytest.mark.slow
def test_a_scroll_buffer_passes_every_chunks_profile(tmp_path):
    ran = cli("run", "--impl", "reference:scroll", cwd=tmp_path)
    assert ran.code == 0, ran.text
    assert {result["profile"] for result in ran.report["results"]} == {"ram-16", "ram-8", "elevated", "lean"}


@pytest.mark.slow
@pytest.mark.parametrize("suite", SUITES)
def test_every_mutant_is_caught_and_every_invariant_catches_one(suite, hunted):
    hunt = hunted(suite)
    assert (hunt.matrix["problems"], hunt.code) == ([], 0)
    assert statistics.median(mutant["steps"] for mutant in hunt.matrix["mutants"]) <= 5
    assert {load_case(path).invariant for path in hunt.cases} == set(Catalog().suite(suite).invariants)


@pytest.mark.slow
@pytest.mark.parametrize("suite", SUITES)
def test_each_shrunk_case_was_confirmed_and_passes_on_the_reference(suite, hunted):
    job, catalog = reference(suite)
    with open_runner(job, catalog) as runner:
        for path in hunted(suite).cases:
            case = load_case(path)
            check_case(case, str(path), catalog)
            runner.replay(case, outcome := Outcome(Task(case.suite, case.profile, case.scenario)))
            assert (case.confirmed, outcome.skipped, outcome.failures, outcome.faults) == (True, "", {}, []), path


@pytest.mark.parametrize("suite", SUITES)
def test_generated_steps_are_legal_and_fit_their_schemas(suite):
    job, catalog = reference(suite)
    drawn = 0
    with open_runner(job, catalog) as runner:
        for _, profile, name, _ in tasks_of(job, catalog):
            _, target = runner.target(suite, profile)
            scenario = target.suite.scenarios[name]
            if reason_to_skip(target, scenario, "quick"):
                continue
            cases = Cases(target, scenario, 2, "quick")
            for steps in cases:
                drawn += len(steps)
                assert target.legal(steps), name
                for step in steps:
                    fits = target.suite.operations[step.op].args_validator
                    assert fits.is_valid(step.args), (name, step.op, first_problem(fits, step.args))
            assert not cases.dropped, name
    assert drawn > 50


@pytest.mark.slow
@pytest.mark.parametrize("suite", SUITES)
def test_observers_give_exactly_the_declared_facts(suite, hunted):
    declared = Catalog().suite(suite).facts
    steps = [step for path in hunted(suite).cases for step in load_case(path).steps]
    given = {(group, name) for step in steps for group, facts in step.facts.items() for name in facts}
    assert given
    assert given <= {(group, name) for group, facts in declared.items() for name in facts}


@pytest.mark.slow
@pytest.mark.parametrize("suite", SUITES)
def test_bench_times_three_sizes(suite, tmp_path):
    ran = cli("bench", "--suite", suite, cwd=tmp_path)
    assert ran.code == 0, ran.text
    assert len(re.findall(r"[\d.]+ [mµn]?s$", ran.out, re.MULTILINE)) >= 3
    assert {len(set(workload.sizes)) for workload in Catalog().suite(suite).workloads} == {3}
