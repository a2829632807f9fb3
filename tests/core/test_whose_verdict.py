"""A verdict is about the implementation that the user meant, and says which that was."""

import json
import os
from xml.etree import ElementTree

import pytest

from fe_conformance.errors import UserError
from fe_conformance.spec.config import Config
from fe_conformance.spec.find import files_under, find_config
from support import add_to_config, cli, only_case, write

QUICK_FOG = ("--suite", "fog", "--effort", "quick", "--jobs", "1", "--scenario", "disc-vectors")


def reports(folder):
    return [(folder / "conformance-results" / it).read_text() for it in ("report.json", "junit.xml", "report.html")]


def test_the_config_is_found_from_a_subfolder(bag):
    (inside := bag / "src" / "deep").mkdir(parents=True)
    ran = cli("run", cwd=inside)
    assert (ran.code, ran.out.splitlines()[-1].startswith("bag.py: Does not conform")) == (1, True), ran.text
    assert list(inside.iterdir()) == []
    (case,) = (bag / "conformance-results/cases").iterdir()
    again = cli("replay", case, cwd=inside)
    assert (again.code, "On bag.py" in again.out) == (1, True)


@pytest.mark.parametrize(
    "text", ["name: my-engine", "", "# nothing", "adapters: {}", "adapters: {fog: {}}", "adapters: {fog: {cwd: .}}"]
)
def test_a_config_that_names_no_implementation_is_an_error(text, tmp_path):
    write(tmp_path, "fe-conformance.yaml", text)
    ran = cli("run", cwd=tmp_path)
    assert (ran.code, "fe-conformance.yaml:1: this names no implementation" in ran.err) == (2, True), ran.text
    Config(tmp_path, impl="x.py").require_implementation()


@pytest.mark.parametrize(
    "name",
    [
        "fe_conformance.yaml",
        ".fe-conformance.yaml",
        "fe-conformance.yaml.txt",
        "fe-conformance.yml",
        "FE-Conformance.YAML.txt",
        "fe-confromance.yaml",
        "fe-conformance (1).yaml",
        "fe-conformance.toml",
    ],
)
def test_a_misnamed_config_is_named(name, tmp_path, monkeypatch):
    write(tmp_path, name, "impl: mine.py")
    monkeypatch.chdir(write(tmp_path, "sub/conformance-results.yaml", "").parent)
    with pytest.raises(UserError, match="Rename it") as error:
        Config()
    assert name in str(error.value)


def test_a_strangers_config_in_a_shared_folder_is_not_run(tmp_path, monkeypatch):
    config = write(tmp_path, "fe-conformance.yaml", "command: [anything]")
    if os.geteuid() == 0:
        os.chown(config, 1, 1)
    else:
        monkeypatch.setattr(os, "geteuid", lambda: 1)
    monkeypatch.chdir(write(tmp_path, "sub/file", "").parent)
    assert find_config(refuse_misnamed=True).resolve() == config
    tmp_path.chmod(0o1777)
    with pytest.raises(UserError, match="another user's"):
        find_config(refuse_misnamed=True)


@pytest.mark.parametrize("config", [None, "name: my-engine\nimpl: reference"])
def test_the_reference_goes_by_its_own_name(config, tmp_path):
    if config:
        write(tmp_path, "fe-conformance.yaml", config)
    ran = cli("run", *QUICK_FOG, cwd=tmp_path)
    assert (ran.code, ran.report["implementation"]) == (0, "reference")
    assert ("No fe-conformance.yaml is here" in ran.out) == (not config)
    for text in (ran.out.splitlines()[-1], *reports(tmp_path)):
        assert ("Nothing of yours was checked." in text, "my-engine" in text) == (True, False)


def test_every_report_names_what_ran_and_what_the_reference_answered_for(bag):
    config = "name: mine\nimpl: reference\nadapters: {inventory: {impl: good.py}}\nspecs: [specs]"
    write(bag, "fe-conformance.yaml", config)
    ran = cli("run", "--suite", "inventory", *QUICK_FOG[:-2], cwd=bag)
    for text in (ran.out.splitlines()[-1], *reports(bag)):
        assert "mine (good.py) and reference: It conforms" in text
        assert "Nothing of yours was checked on fog." in text


def test_replay_never_swaps_in_the_reference(tmp_path):
    case = only_case(
        cli("run", *QUICK_FOG, "--impl", "mutant:fog.byte-per-tile", "--scenario", "long-walk", cwd=tmp_path)
    )
    unasked = cli("replay", case, cwd=tmp_path)
    assert (unasked.code, "This case is from mutant:fog.byte-per-tile" in unasked.err) == (2, True)
    assert cli("replay", case, "--impl", "reference", cwd=tmp_path).code == 0


def test_specs_and_regressions_are_read_at_any_depth(bag):
    case = only_case(cli("run", cwd=bag)).read_text()
    spec = bag / "specs/inventory.yaml"
    write(bag, "specs/items/inventory.yaml", spec.read_text() + "    steps: 1\n")
    spec.unlink()
    write(bag, "cases/fixed/2027/kept.JSON", case)
    add_to_config(bag, "regressions: [cases]")
    ran = cli("run", cwd=bag)
    assert (ran.code, "kept.JSON" in json.dumps(ran.report)) == (1, True), ran.text


def test_linked_folders_are_read_once_and_hidden_ones_never(tmp_path):
    for name in ("specs/a.yaml", "specs/.git/b.yaml", "specs/node_modules/c.yaml", "shared/d.yaml"):
        write(tmp_path, name, "")
    (tmp_path / "specs/linked").symlink_to(tmp_path / "shared")
    (tmp_path / "shared/back").symlink_to(tmp_path / "specs")
    assert [path.name for path in files_under(tmp_path / "specs", [".yaml"])] == ["a.yaml", "d.yaml"]


@pytest.mark.parametrize(
    ("config", "args"),
    [("", ["--sutie"]), ("", ["--suite", "fgo"]), ("sed: 1", []), ("seed: [1", []), ("", ["--impl", "gone.py"])],
)
def test_a_wrong_call_leaves_no_report_that_could_be_taken_for_its_own(config, args, bag):
    for name in (earlier := ["junit.xml", "report.html", "report.json"]):
        write(bag, f"build/{name}", "It conforms")
    add_to_config(bag, f"out: build  # for CI\n{config}")
    assert cli("run", *args, cwd=bag).code == 2
    assert sorted(path.name for path in (bag / "build").iterdir()) == [f"{name}.old" for name in earlier]


def test_junit_has_only_the_attributes_that_jenkins_allows(bag):
    write(bag, "conformance-results/junit.xml", "earlier")
    cli("run", cwd=bag)
    allowed = {
        "testsuites": {"name", "time", "tests", "failures", "errors"},
        "testsuite": {"name", "tests", "failures", "errors", "skipped"},
        "properties": set(),
        "property": {"name", "value"},
        "testcase": {"name", "classname"},
        "failure": {"message"},
    }
    for element in ElementTree.parse(bag / "conformance-results/junit.xml").iter():
        assert set(element.attrib) == allowed[element.tag]
    assert not list(bag.rglob("*.old"))
