"""A user's own suite: `init --new-suite`, and its mutants."""

import json

import pytest

from fe_conformance.cli.init import init
from fe_conformance.cli.mutants import mutants
from fe_conformance.errors import UserError
from support import check, cli, problems, program, write


@pytest.fixture
def project(tmp_path, monkeypatch):
    """Gives a function that edits one of its files."""
    init(tmp_path, new_suite="gold")
    monkeypatch.chdir(tmp_path)

    def edit(name, old, new):
        text = (tmp_path / name).read_text()
        assert old in text
        (tmp_path / name).write_text(text.replace(old, new))

    return edit


def matrix(*args, cwd):
    ran = cli("mutants", "--json", "--jobs", 1, *args, cwd=cwd)
    assert ran.code in (0, 1), ran.text
    found = json.loads(ran.out)
    assert ran.code == bool(found["problems"])
    return {it["name"]: it["steps"] for it in found["mutants"]}, found["problems"]


@pytest.mark.parametrize("lang", ["python", "node"])
def test_a_new_suite_conforms_and_catches_its_mutants(lang, tmp_path):
    if lang == "node":
        program("node")
    assert "fe-conformance mutants" in cli("init", "--new-suite", "my-gold", "--lang", lang, cwd=tmp_path).out
    ran = cli("run", "--jobs", 1, cwd=tmp_path / "my-gold")
    assert [it["status"] for it in ran.report["results"]] == ["passed", "passed"], ran.text
    assert matrix("--specs", ".", cwd=tmp_path / "my-gold/specs") == ({"no-limit": 3, "keeps-last-coin": 2}, [])


@pytest.mark.parametrize("name", ["null", "1", "A_b"])
def test_any_name_that_a_suite_may_have(name, tmp_path):
    init(tmp_path, new_suite=name)
    verdict = check(impl=str(tmp_path / "adapter.py"), specs=[str(tmp_path / "specs")], suites=[name])
    assert (problems(verdict), verdict.report.exit_code) == ([], 0)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ({"new_suite": "../gold"}, "cannot be called"),
        ({"new_suite": "gold\n"}, "cannot be called"),
        ({"new_suite": ""}, "cannot be called"),
        ({"new_suite": "fog"}, "--suite fog"),
        ({"new_suite": "gold", "suite": "fog"}, "Give either"),
        ({}, "Give either"),
    ],
)
def test_a_wrong_init_writes_nothing(flags, message, tmp_path):
    with pytest.raises(UserError, match=message):
        init(tmp_path / "new", **flags)
    assert list(tmp_path.iterdir()) == []


def test_a_weak_invariant_lets_its_mutant_survive(project, tmp_path):
    project("specs/gold.yaml", "(error == 'poor') == (args.amount > coins)", "args.amount > 0")
    assert matrix(cwd=tmp_path)[1] == ["keeps-last-coin survives.", "gold.no_debt catches no mutant."]


def test_an_invariant_that_fails_everything_catches_nothing(project, tmp_path):
    project("specs/gold.yaml", "result == coins", "result == coins + 1")
    (problem,) = matrix("--mutant", "no-limit", cwd=tmp_path)[1]
    assert "no-limit shows nothing about gold.balance" in problem


def test_a_mutant_may_be_the_same_adapter_with_a_variable_set(project, tmp_path):
    project("engine.py", "self.coins = 0", "self.coins = int(__import__('os').environ.get('GIFT', 0))")
    project("fe-conformance.yaml", 'impl: "mutants.py:NoLimit"', "env: {GIFT: 5}")
    assert matrix("--mutant", "no-limit", cwd=tmp_path) == ({"no-limit": 1}, [])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[gold.balance]", "[gold.balanse]", r"yaml:8: .*Did you mean 'gold.balance'"),
        ("[gold.balance]", "[gold.balance, fog.size]", r"yaml:8: .*several suites"),
        (", breaks: [gold.balance]", "", r"yaml:8: .*needs the key 'breaks'"),
        ('impl: "mutants.py:NoLimit", ', "", r"yaml:8: nothing here names a faulty"),
        ("no-limit:", "../up:", r"yaml:8: .*cannot be a name"),
    ],
)
def test_a_wrong_mutant_gets_its_line(project, old, new, message):
    project("fe-conformance.yaml", old, new)
    with pytest.raises(UserError, match=message):
        mutants()


def test_a_suite_with_no_mutants_is_told_where_they_go(project, tmp_path):
    (tmp_path / "fe-conformance.yaml").unlink()
    with pytest.raises(UserError, match=r"gold has no mutants\. List some under `mutants`"):
        mutants(specs=["specs"])


def test_the_shipped_mutants_meet_an_extension_and_not_the_projects_settings(project, tmp_path):
    project("fe-conformance.yaml", "specs: [specs]", "specs: [specs]\nset: {fog.save_chars: 1000000}")
    write(tmp_path, "more.yaml", "{extends: fog, invariants: [{id: fog.still, says: No., assert: op != 'enter'}]}")
    ran = cli("mutants", "--specs", "more.yaml", "--mutant", "fog.byte-per-tile", "--json", "--jobs", 1, cwd=tmp_path)
    assert ran.code == 0, ran.text
    assert {"fog.size", "fog.still"} <= set(json.loads(ran.out)["mutants"][0]["caught_by"])
