"""The package as a user gets it: installed outside the checkout."""

import pytest

from fe_conformance.spec.catalog import Catalog
from support import ROOT, cli, install, program, succeed

pytestmark = pytest.mark.slow


def test_the_wheel_runs_every_suite(from_wheel, tmp_path):
    assert "conforms" in succeed(from_wheel, "run", "--effort", "quick", cwd=tmp_path)


def test_a_git_url_installs_and_runs(tmp_path):
    program("git")
    command = install(f"git+{ROOT.as_uri()}", tmp_path)
    assert "conforms on 18 of 18" in succeed(command, "run", "--suite", "fog", "--effort", "quick", cwd=tmp_path)


@pytest.mark.parametrize("suite", Catalog().names)
@pytest.mark.parametrize("language", ["python", "node"])
def test_init_then_doctor_then_run(language, suite, from_wheel, tmp_path):
    if language == "node":
        program("node")
    succeed(from_wheel, "init", ".", "--lang", language, "--suite", suite, cwd=tmp_path)
    assert "The plumbing is sound" in succeed(from_wheel, "doctor", cwd=tmp_path)
    said = succeed(from_wheel, "run", "--effort", "quick", cwd=tmp_path)
    assert "conforms" in said
    assert language == "node" or "Not claimed" not in said


def test_the_python_starter_uses_its_own_copy_of_the_engine(tmp_path):
    for suite in Catalog().names:
        assert cli("init", suite, "--suite", suite, cwd=tmp_path).code == 0
    assert [path for path in tmp_path.rglob("*.py") if "fe_reference" in path.read_text(encoding="utf-8")] == []
