"""The rules that the YAML holds by itself."""

import pytest

from fe_conformance.engine.generate import Cases
from fe_conformance.engine.job import plan_job
from fe_conformance.engine.judge import Judge
from fe_conformance.engine.runner import open_runner
from fe_conformance.spec.config import Config
from fe_conformance.steps import Reply, Step
from support import check, ids_with, write


@pytest.fixture(scope="module")
def client():
    with open_runner(*plan_job(Config(discover=False, suites=["cache"], set={"setbacks_per_fault": 2}))) as runner:
        return runner.target("cache", "client")[1]


def breaks_paths(target, paths):
    judge = Judge([target.suite.invariants["cache.paths"]], target.constants, "")
    judge.new_case()
    judge.step(Step("open", {"body": "Sol"}), Reply(), {})
    return bool(judge.step(Step("inspect"), Reply(), {"names": {"paths": paths, "escaped": []}}))


@pytest.mark.parametrize(
    "paths",
    [
        ["a:b"],
        ["x/nul.txt"],
        ["COM1 .x"],
        ["a."],
        ["a\\b"],
        ["a\t"],
        ["\\udcff"],
        ["Io", "io"],
        ["d/\u00e9", "d/e\u0301"],
    ],
    ids=ascii,
)
def test_names_that_do_not_travel(client, paths):
    assert breaks_paths(client, paths)


def test_names_that_do(client):
    assert not breaks_paths(client, ["console", "\u6708", "a/x", "b/X", "sol%3A3", ".lock", "fud"])


@pytest.mark.parametrize("body", ["/etc", "\\\\host\\share", "c:x", "~/x", "../../../..", "..\\..\\..\\..\\x"])
def test_no_body_can_lead_out_of_the_enclosure(client, body):
    assert client.legal([Step("open", {"body": "../../../up"})])
    assert not client.legal([Step("open", {"body": body})])


def test_a_recovery_outlasts_what_the_faults_excuse(client):
    for steps in Cases(client, client.suite.scenarios["harmed"], 0, "normal"):
        harm = [index for index, step in enumerate(steps) if step.op == "damage"]
        faults = sum(1 + (steps[index].args["how"] == "swap") for index in harm)
        assert sum(step.op == "restart" for step in steps[harm[-1] :]) > 2 * faults + 1


def test_a_spec_that_reads_the_facts_by_their_first_names_still_runs(tmp_path):
    spec = """
        extends: cache
        invariants:
          - {id: cache.a, says: A., when: due.pressed or due.spared, assert: served.hit and not served.replaced}
          - {id: cache.b, says: B., when: trouble.kind == 'kill', assert: served.after_fault and trouble.faults == 1}
          - {id: cache.c, says: C., when: names.odd_bodies > 0, assert: not names.unportable and disk.bodies > 0}
    """
    specs = [str(write(tmp_path, "mine.yaml", spec))]
    verdict = check(
        suites=["cache"], profiles=["client"], specs=specs, scenarios=["at-the-budget", "killed", "odd-bodies"]
    )
    assert ids_with(verdict, "passed") >= {"cache.a", "cache.b", "cache.c"}
