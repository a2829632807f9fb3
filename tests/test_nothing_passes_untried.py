"""Takes each operation and each capability away from the reference in turn, and looks at what still passes.

The spec declares what an invariant depends on. So that a missing declaration shows, it is also measured: an invariant
that still passes must still be able to fail, which one of its mutants has to prove under the same lack.
"""

import pytest
from msgspec.structs import replace

from fe_conformance.adapter.child import Child
from fe_conformance.engine.cases import load_case
from fe_conformance.engine.job import plan_job, tasks_of
from fe_conformance.engine.runner import Outcome, Task, open_runner
from fe_conformance.engine.verdict import Verdict
from fe_conformance.spec.catalog import Catalog
from fe_conformance.spec.config import Config
from support import ids_with

CATALOG = Catalog()
PARTS = [
    (suite.name, kind, name)
    for suite in CATALOG.suites()
    for kind, names in (("operations", suite.adapter_operations), ("capabilities", suite.capabilities))
    for name in names
]


def take_away(monkeypatch, kind, name):
    def without(claim):
        if kind == "operations":
            return replace(claim, operations=[it for it in claim.operations if it != name])
        return replace(claim, capabilities={key: it for key, it in claim.capabilities.items() if key != name})

    def greet(child, suites, real=Child.greet):
        handshake = real(child, suites)
        return replace(handshake, claims=[without(claim) for claim in handshake.claims])

    monkeypatch.setattr(Child, "greet", greet)


def job_for(suite, **settings):
    return plan_job(Config(discover=False, suites=[suite], effort="quick", **settings))


def run_each_adapter(suite):
    """Profiles that one adapter class claims together lack the same things, so the first stands for them all."""
    job, catalog = job_for(suite)
    with open_runner(job, catalog) as runner:
        claims = runner.connect(suite)[1].claims
        job.params[suite] = {
            name: job.params[suite][name] for name in {(it.profiles or list(job.params[suite]))[0] for it in claims}
        }
        return Verdict(job, catalog, [runner.run(task) for task in tasks_of(job, catalog)], 0)


def still_caught(case):
    job, catalog = job_for(case.suite, impl=case.implementation, profiles=[case.profile])
    with open_runner(job, catalog) as runner:
        runner.replay(case, replayed := Outcome(Task(case.suite, case.profile, case.scenario)))
        return case.invariant in replayed.failures or any(
            case.invariant in runner.run(task, effort=effort, only=[case.invariant]).failures
            for effort in ("quick", "normal")
            for task in tasks_of(job, catalog)
        )


@pytest.mark.slow
@pytest.mark.parametrize(("name", "kind", "part"), PARTS)
def test_nothing_that_depends_on_it_passes(name, kind, part, hunted, monkeypatch):
    suite, cases = CATALOG.suite(name), [load_case(path) for path in hunted(name).cases]
    take_away(monkeypatch, kind, part)
    verdict = run_each_adapter(name)
    assert ids_with(verdict, "failed") == set(), "a lack is no fault"
    for run in verdict.runs:
        if part in run.outcomes[0].missing_operations:
            assert verdict.report.exit_code == 3
            assert any(f"lacks the operation {part} " in note for note in verdict.report.notes)
    lost = {
        step
        for step, it in suite.operations.items()
        if (part in it.needs if kind == "capabilities" else part in (step, *it.uses))
    }
    implied = {it for profile in suite.profiles.values() for it in profile.implies}
    unearned = []
    for id in sorted(ids_with(verdict, "passed")):
        invariant = suite.invariants[id]
        declared = invariant.needs if kind == "capabilities" else suite.operations_behind(invariant)
        assert part not in declared or (kind == "capabilities" and part in implied), id
        # With an operation gone, a case that never used it fails as before. A capability may change any step.
        own = [case for case in cases if case.invariant == id]
        if kind == "operations" and any(lost.isdisjoint(step.op for step in case.steps) for case in own):
            continue
        if not any(map(still_caught, own)):
            unearned.append(id)
    assert unearned == []
