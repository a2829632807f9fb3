"""How a failure is told, and the commands that a developer repeats until it is gone."""

import json
import os
import subprocess
import sys

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from fe_conformance.errors import UserError
from fe_conformance.spec.yaml_edit import edit_list
from fe_viewer.results import read_failures
from support import add_to_config, cli, write

SPEC = """
suite: till
operations:
  add: {args: {n: {type: integer, minimum: 0, maximum: 9}}}
  double: {args: {n: {type: integer, minimum: 0, maximum: 9}}}
  jam: {}
invariants:
  - {id: till.after_jam, says: It adds after a jam too., uses: [jam], when: op == 'add', assert: result == args.n + 1}
  - {id: till.adds, says: It adds one., when: op == 'add', assert: result == args.n + 1}
  - {id: till.doubles, says: It doubles., when: op == 'double', assert: result == args.n * 2}
scenarios:
  - {name: adding, property: {add: 3, jam: 1}, cases: 10}
  - {name: doubling, property: {double: 1}, cases: 10}
workloads:
  - {name: add, size: steps, sizes: [1, 2, 3], timed: [{repeat: =size, do: [add: {n: 1}]}], work: size, unit: step}
"""
ENGINE = """
from fe_conformance.sdk import Adapter

class Till(Adapter):
    suite = "till"
    def add(self, n): return {add}
    def double(self, n): return {double}
    def jam(self): pass
"""
CONFIG = "# Our till.\nimpl: till.py  # the adapter\nspecs: [till.yaml]\nsuites: [till]\njobs: 1\n"


def engine(folder, add="n + 1", double="n * 2"):
    write(folder, "till.py", ENGINE.format(add=add, double=double))


@pytest.fixture
def till(tmp_path):
    """With two mistakes, the first of which breaks two invariants."""
    write(tmp_path, "till.yaml", SPEC)
    write(tmp_path, "fe-conformance.yaml", CONFIG)
    engine(tmp_path, add="min(n + 1, 5)", double="n * 3")
    return tmp_path


def test_one_cause_is_one_entry_everywhere(till):
    ran = cli("run", cwd=till)
    assert ran.report["causes"] == [["till.adds", "till.after_jam"], ["till.doubles"]]
    assert ran.out.startswith(
        "FAILED till.adds (till/default, adding)\n  It adds one.\n    1. add n=5 -> 5\n"
        "  Check: result == args.n + 1: 5 == 6 is false\n  Also breaks: till.after_jam\n  Replay: "
    )
    assert (ran.out.count("FAILED"), ran.err.count("Found till.")) == (2, 2)
    assert (till / "conformance-results/report.html").read_text().count("<article") == 2
    listed = [(it.name, it.follows) for it in read_failures(till / "conformance-results")]
    assert listed == [("till.adds", False), ("till.after_jam", True), ("till.doubles", False)]


def test_a_pass_is_short_and_the_table_is_a_flag_away(till):
    engine(till)
    assert len(cli("run", cwd=till).out.splitlines()) == 2
    assert "till.doubles    passed" in cli("run", "--table", cwd=till).out


@pytest.mark.parametrize("method", ["jam", "start"])
def test_an_exception_is_called_one(method, till):
    engine(till, double=f"n * 2\n    def {method}(self): raise KeyError('coin')\n    jam_ = None")
    write(till, "till.py", (till / "till.py").read_text().replace("def jam(self): pass", "def jam(self): {}['coin']"))
    ran = cli("run", cwd=till)
    assert (ran.code, ran.out.startswith("EXCEPTION in the engine"), "ADAPTER" in ran.out) == (3, True, False)
    assert ran.out.endswith("No verdict: the engine raised an exception.\n")


def test_last_failed_runs_what_failed_until_nothing_does(till):
    whole = cli("run", cwd=till).report["steps"]
    engine(till, double="n * 3")
    assert cli("run", "--sutie", cwd=till).code == 2
    again = cli("run", "--last-failed", cwd=till)
    assert (again.code, again.report["causes"], again.report["steps"] < 5) == (1, [["till.doubles"]], True)
    engine(till)
    mended = cli("run", "--last-failed", cwd=till)
    assert (mended.code, "now pass. Only a whole run" in mended.out) == (0, True)
    everything = cli("run", "--last-failed", cwd=till)
    assert (everything.report["steps"], "It conforms on 3 of 3" in everything.out) == (whole, True)


def test_one_invariant_can_be_chosen(till):
    engine(till, add="0")
    ran = cli("run", "--invariant", "till.doubles", cwd=till)
    assert (ran.code, [it["invariant"] for it in ran.report["results"]]) == (0, ["till.doubles"])
    assert "In the invariants chosen" in ran.out
    assert cli("run", "--invariant", "till.adds", cwd=till).report["causes"] == [["till.adds"]]
    assert "Did you mean 'till.adds'" in cli("run", "--invariant", "till.add", cwd=till).err


@pytest.mark.parametrize("jobs", [1, 2])
def test_fail_fast_stops_at_the_first_failure(jobs, till):
    more = "".join(f"  - {{name: more{it}, example: [add: {{n: 9}}]}}\n" for it in range(40))
    write(till, "till.yaml", SPEC.replace("workloads:", f"{more}workloads:"))
    ran = cli("run", "--fail-fast", "--jobs", jobs, cwd=till)
    assert (ran.code, "so far" in ran.out, "more39" in json.dumps(ran.report)) == (1, True, False), ran.text


def test_watch_runs_again_when_a_file_is_saved(till):
    command = [sys.executable, "-m", "fe_conformance", "run", "--watch"]
    with subprocess.Popen(command, cwd=till, stdout=subprocess.PIPE, text=True) as watching:

        def until_idle():
            return "".join(
                iter(lambda: "" if (line := watching.stdout.readline()).startswith("Watching") else line, "")
            )

        try:
            assert "Does not conform" in until_idle()
            engine(till)
            said = until_idle()
        finally:
            watching.terminate()
    assert said.index("now pass") < said.index("It conforms")


def test_replay_takes_several_cases_and_folders(till):
    cli("run", cwd=till)
    cases = sorted((till / "conformance-results/cases").iterdir())
    engine(till, double="n * 3")
    for places in (cases, ["conformance-results"], ["conformance-results/cases"]):
        ran = cli("replay", *places, cwd=till)
        assert (ran.code, "2 of 3 cases pass" in ran.out) == (1, True), ran.text


def test_accept_lists_todays_failures_and_drops_the_mended(till):
    assert "Run `fe-conformance run` first" in cli("accept", "--reason", "x", cwd=till).err
    cli("run", cwd=till)
    assert "with --reason" in cli("accept", cwd=till).err
    assert cli("accept", "--reason", 'Ticket #12: "soon"', cwd=till).code == 0
    config = till / "fe-conformance.yaml"
    assert config.read_text().startswith(CONFIG)
    known = cli("run", cwd=till)
    assert (known.code, 'Ticket #12: "soon"' in known.out) == (0, True), known.text
    engine(till, double="n * 3")
    assert cli("run", cwd=till).code == 1
    assert "Dropped 2 entries" in cli("accept", cwd=till).out
    assert [it["invariant"] for it in yaml.safe_load(config.read_text())["known_failures"]] == ["till.doubles"]
    assert cli("run", cwd=till).code == 0


def test_accept_takes_only_a_whole_run_of_the_projects_own_engine(till):
    write(till, "other.py", (till / "till.py").read_text())
    cli("run", "--impl", "other.py", cwd=till)
    assert "The last run was of other.py" in cli("accept", "--reason", "x", cwd=till).err
    cli("run", cwd=till)
    cli("run", "--last-failed", cwd=till)
    assert "Run in full first" in cli("accept", "--reason", "x", cwd=till).err
    assert (till / "fe-conformance.yaml").read_text() == CONFIG


LISTS = [
    "",
    "known: []  # one\n",
    "known:\n  # one\n  - {a: x}  # two\n\n  - a: y  # three\n    b: >\n      long # text\n  # four\n",
    "known:\n- &first\n  a: x  # one\n- {<<: *first, b: y}\n",
    "known: [{a: x},  # one\n  {a: y}]\n",
]


@given(
    st.sampled_from(LISTS),
    st.sampled_from(["", "# five\nlast: [0x10]"]),
    st.sets(st.integers(0, 1)),
    st.lists(st.fixed_dictionaries({"a": st.text(st.characters(categories=["L", "N", "P", "S", "Zs"]), min_size=1)})),
    st.booleans(),
)
def test_an_edit_changes_the_list_and_nothing_else(tmp_path_factory, listed, after, dropped, added, windows):
    text = f"# zero\nfirst: 'é'\n{listed}{after}"
    path = tmp_path_factory.getbasetemp() / "edited.yaml"
    path.write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig") if windows else text.encode())
    items = yaml.safe_load(text).get("known", [])
    dropped &= set(range(len(items)))
    edited = edit_list(path, "known", dropped, added) if added or dropped else path.read_bytes()
    assert yaml.safe_load(edited).get("known", []) == [it for i, it in enumerate(items) if i not in dropped] + added
    for kept in ("# zero", "first: 'é'", "# one", "# two", "# three", "# four", "# five", "last: [0x10]"):
        assert (kept in text) == (kept in edited.decode())
    assert edited.startswith(b"\xef\xbb\xbf") == (edited.count(b"\r\n") == edited.count(b"\n")) == windows


def test_a_file_that_cannot_be_edited_safely_is_left_alone(tmp_path):
    with pytest.raises(UserError, match="cannot be edited"):
        edit_list(write(tmp_path, "config.json", '{"impl": "a.py", "known": []}'), "known", [], [{"a": "x"}])


def test_github_gets_annotations_and_a_summary_and_no_command_from_the_engine(till):
    write(till, "till.yaml", SPEC.replace("It doubles.", '"100%\\n::warning::<b>\\n\\n# mine"'))
    env = os.environ | {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": str(till / "summary.md")}
    lines = cli("run", cwd=till, env=env).out.splitlines()
    resumed = lines.index(f"::{lines[0].removeprefix('::stop-commands::')}::")
    first, second = lines[resumed + 1 :]
    assert first.startswith("::error title=FAILED till.adds (till/default%2C adding)::It adds one.%0A")
    assert "::100%25%0A::warning::<b>" in second
    summary = (till / "summary.md").read_text()
    assert ("Does not conform" in summary, "&lt;b&gt;&#10;&#10;# mine" in summary) == (True, True)


def test_compare_can_fail_on_a_regression(till):
    cli("run", "--out", "broken", cwd=till)
    engine(till, double="n * 3")
    cli("run", "--out", "better", cwd=till)
    assert cli("compare", "--fail-on-regression", "broken", "better", cwd=till).code == 0
    worse = cli("compare", "--fail-on-regression", "better", "broken", cwd=till)
    assert (worse.code, "Worse than before: till.after_jam (default), till.adds (default)." in worse.out) == (1, True)


@pytest.mark.parametrize(
    ("budget", "code", "said"),
    [
        ("till.add, microseconds: 1e9", 0, "Within 1 budget."),
        ("till.add, microseconds: 1e-6, size: 2", 1, "at size 2, over its"),
        ("till.ad, microseconds: 1", 2, "Did you mean 'till.add'"),
    ],
)
def test_bench_holds_a_budget(budget, code, said, till):
    add_to_config(till, f"budgets: [{{workload: {budget}}}]")
    ran = cli("bench", cwd=till)
    assert (ran.code, said in ran.text) == (code, True), ran.text


def test_a_timed_search_goes_on_to_longer_cases(till):
    engine(till, add="n + (next(self.__dict__.setdefault('calls', __import__('itertools').count())) < 70)")
    assert cli("run", cwd=till).code == 0
    found = cli("run", "--for", "1h", "--effort", "quick", cwd=till)
    assert (found.code, "Searched on with" in found.out) == (1, True), found.text
    engine(till)
    assert cli("run", "--for", "3s", cwd=till).out.endswith("It conforms on 3 of 3.\n")
    assert "such as 90s" in cli("run", "--for", "10", cwd=till).err
