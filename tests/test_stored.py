"""Files as each format first wrote them. They are never edited: every release must open them whole."""

import json

import msgspec
import pytest

from fe_conformance.cli.replay import run_again
from fe_conformance.engine.cases import load_case
from fe_conformance.engine.job import plan_job
from fe_conformance.engine.results import load_report
from fe_conformance.spec.config import Config
from fe_viewer.picture import failure_png
from support import ROOT, check, ids_with, problems

STORED = ROOT / "tests" / "stored" / "format-1"


def as_json(value):
    return msgspec.json.decode(msgspec.json.encode(value))


@pytest.mark.parametrize("path", sorted((STORED / "cases").iterdir()), ids=lambda path: path.stem)
def test_a_case_opens_draws_and_replays(path):
    case = load_case(path)
    assert as_json(case).items() >= json.loads(path.read_bytes()).items()
    assert failure_png(case).startswith(b"\x89PNG")
    assert case.invariant in run_again(case, path, Config(discover=False, impl=case.implementation)).failures
    passed = run_again(case, path, Config(discover=False))
    assert (passed.steps, passed.failures, passed.faults) == (len(case.steps), {}, [])


def test_a_report_opens():
    assert as_json(load_report(STORED)).items() >= json.loads((STORED / "report.json").read_bytes()).items()


def test_a_config_and_its_specs_open():
    job, catalog = plan_job(Config(STORED / "config.yaml"))
    assert job.params["fog"]["small"].items() >= {"width": 40, "save_chars": 1900, "most_lit": 4000}.items()
    assert (len(job.regressions), len(job.settings.known_failures), job.settings.seed) == (7, 1, 4)
    assert list(catalog.suite("inventory").invariants) == ["inventory.conserved", "inventory.capacity"]


def test_a_spec_that_names_the_file_size_limit_opens_and_fills_the_disk():
    scenarios = ["stored-written", "stored-drawn"]
    verdict = check(specs=[str(STORED / "full-disk.yaml")], suites=["pak"], scenarios=scenarios)
    assert (problems(verdict), {"pak.stored_need", "pak.stored_choice"} <= ids_with(verdict, "passed")) == ([], True)
    assert any("(full)" in tally for tally in verdict.tallies)
