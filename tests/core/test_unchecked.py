"""A spec that opens, and yet leaves something unchecked, gives no pass."""

import json

import pytest

from fe_conformance.engine.cases import load_case
from fe_conformance.engine.job import check_case
from fe_conformance.errors import UserError
from fe_conformance.report.terminal import as_text, summary
from fe_conformance.spec.catalog import Catalog
from fe_conformance.spec.config import Config
from support import ROOT, check, ids_with, write

SPEC = """
suite: echo
profiles: {a: {}, b: {}}
operations:
  echo: {args: {n: {type: array, items: true}}}
invariants:
  - id: echo.same
    says: It gives back what it got.
    assert: result == args.n
  - {id: echo.vector, says: It meets the vector., assert: result == expect.value}
scenarios:
  - {name: drawn, property: {echo: 1}}
  - {name: written, example: [{echo: {n: [1]}, expect: {value: [1]}}]}
"""
ADAPTER = """
from fe_conformance.sdk import Adapter

class Echo(Adapter):
    suite = "echo"
    profiles = PROFILES

    def echo(self, n):
        return n
"""


@pytest.fixture
def run(tmp_path):
    def run(old="", new="", profiles=None, **settings):
        assert old in SPEC
        spec = write(tmp_path, "echo.yaml", SPEC.replace(old, new))
        adapter = write(tmp_path, "echo.py", ADAPTER.replace("PROFILES", repr(profiles)))
        return check(specs=[str(spec)], suites=["echo"], impl=str(adapter), **settings)

    return run


def test_a_comment_that_hides_nothing_is_harmless(run):
    assert run("result == args.n", '"result == args.n  # no more and no less"').report.exit_code == 0


def test_a_slip_leaves_its_invariant_unchecked_and_no_other(run):
    verdict = run("result == args.n", "result == args.n, result != null")
    assert verdict.report.exit_code == 3
    assert (ids_with(verdict, "not-exercised"), ids_with(verdict, "passed")) == ({"echo.same"}, {"echo.vector"})
    assert "echo.yaml:8: " in verdict.report.results[0].note


@pytest.mark.parametrize(("flaw", "helps"), [(", result != null", False), ("\n    when: op != 'echo'", True)])
def test_a_waiver_is_offered_only_where_it_would_help(run, flaw, helps):
    edit = ("result == args.n", f"result == args.n{flaw}")
    assert ("waivers:" in as_text(summary(run(*edit), Config(discover=False)))) == helps
    waived = run(*edit, waivers=[{"invariant": "echo.same", "reason": "It cannot arise."}])
    assert waived.report.exit_code == (0 if helps else 3)


def test_an_expectation_that_no_check_reads_is_unchecked(run):
    verdict = run("{value: [1]}", "{value: [1], valeu: [2]}")
    assert verdict.report.exit_code == 3
    assert verdict.unchecked[0].endswith("echo.yaml:12: no check reads the expectation 'valeu'. Did you mean 'value'?")


@pytest.mark.parametrize(("claimed", "code"), [(None, 3), (["a"], 0)])
def test_a_claimed_profile_with_no_scenario_is_unchecked(run, claimed, code):
    report = run("{name: ", "{profiles: [a], name: ", claimed).report
    assert report.exit_code == code
    assert {it.note for it in report.results if it.profile == "b"} <= {"no scenario applies to this profile"}


@pytest.fixture
def edited_case(tmp_path):
    stored = next(it for it in sorted((ROOT / "tests/stored").rglob("fog*.json")))

    def edited_case(change):
        case = json.loads(stored.read_text(encoding="utf-8"))
        change(case)
        return load_case(write(tmp_path, "case.json", json.dumps(case)))

    return edited_case


def test_a_whole_number_that_a_tool_wrote_as_a_float_is_whole_again(edited_case):
    width = edited_case(lambda case: case["params"].update(width=120.0)).params["width"]
    assert (width, type(width)) == (120, int)


def test_a_misspelt_param_in_a_case_is_named(edited_case):
    case = edited_case(lambda case: case["params"].update(save_char=case["params"].pop("save_chars")))
    with pytest.raises(UserError, match="Did you mean 'save_chars'"):
        check_case(case, "case.json", Catalog())
