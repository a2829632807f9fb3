"""The package as a user gets it: installed outside the checkout."""

import os
import subprocess
import sys

import pytest

from fe_conformance.spec.catalog import Catalog
from support import ROOT, cli, program

pytestmark = pytest.mark.slow


def run(*command, cwd):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, encoding="utf-8", timeout=1800)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def install(requirement, folder):
    run(sys.executable, "-m", "venv", "env", cwd=folder)
    scripts = folder / "env" / ("Scripts" if os.name == "nt" else "bin")
    run(scripts / "python", "-m", "pip", "install", "-q", "--no-compile", requirement, cwd=folder)
    return scripts / "fe-conformance"


@pytest.fixture(scope="module")
def from_wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", "dist", ROOT, cwd=folder)
    (wheel,) = (folder / "dist").iterdir()
    return install(wheel, folder)


def test_the_wheel_runs_every_suite(from_wheel, tmp_path):
    assert "conforms" in run(from_wheel, "run", "--effort", "quick", cwd=tmp_path)


def test_a_git_url_installs_and_runs(tmp_path):
    program("git")
    command = install(f"git+{ROOT.as_uri()}", tmp_path)
    assert "conforms on 18 of 18" in run(command, "run", "--suite", "fog", "--effort", "quick", cwd=tmp_path)


@pytest.mark.parametrize("suite", Catalog().names)
@pytest.mark.parametrize("language", ["python", "node"])
def test_init_then_doctor_then_run(language, suite, from_wheel, tmp_path):
    if language == "node":
        program("node")
    run(from_wheel, "init", ".", "--lang", language, "--suite", suite, cwd=tmp_path)
    assert "The plumbing is sound" in run(from_wheel, "doctor", cwd=tmp_path)
    said = run(from_wheel, "run", "--effort", "quick", cwd=tmp_path)
    assert "conforms" in said
    assert language == "node" or "Not claimed" not in said


def test_the_python_starter_uses_its_own_copy_of_the_engine(tmp_path):
    for suite in Catalog().names:
        assert cli("init", suite, "--suite", suite, cwd=tmp_path).code == 0
    assert [path for path in tmp_path.rglob("*.py") if "fe_reference" in path.read_text(encoding="utf-8")] == []
