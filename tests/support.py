"""Ways to run the harness from a test."""

import json
import os
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path
from typing import NamedTuple

import pytest

from fe_conformance.engine.job import plan_job, tasks_of
from fe_conformance.engine.runner import open_runner
from fe_conformance.engine.verdict import Verdict
from fe_conformance.spec.config import Config

ROOT = Path(__file__).parent.parent


def check(**settings):
    """Runs in this process, at quick effort unless told. Takes the config's keys: `suites=["fog"], impl="x.py"`."""
    job, catalog = plan_job(Config(discover=False, **{"effort": "quick", **settings}))
    with open_runner(job, catalog) as runner:
        return Verdict(job, catalog, [runner.run(task) for task in tasks_of(job, catalog)], 0)


def ids_with(verdict, status):
    return {result.invariant for result in verdict.report.results if result.status == status}


def problems(verdict):
    """Empty when all is well, and otherwise a useful message."""
    report = verdict.report
    bad = [it for it in report.results if it.status in ("failed", "not-exercised") and not it.waived]
    return [f"{it.invariant} ({it.profile}): {it.note}" for it in bad] + [fault.message for fault in report.faults]


class Ran(NamedTuple):
    code: int
    out: str
    err: str
    folder: Path

    @property
    def text(self):
        return self.out + self.err

    @property
    def report(self):
        return json.loads((self.folder / "conformance-results" / "report.json").read_text(encoding="utf-8"))


def cli(*args, cwd, **options):
    """Runs the command as a user would."""
    command = [sys.executable, "-P", "-m", "fe_conformance", *map(str, args)]
    done = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8", timeout=1800, **options)
    return Ran(done.returncode, done.stdout, done.stderr, Path(cwd))


def program(name):
    """A program's path. Its tests are skipped on a machine that lacks it, but never in CI."""
    found = shutil.which(name)
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return found


def write(folder, name, text):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
    return path


def only_case(ran):
    (path,) = {result["case"] for result in ran.report["results"] if result["case"]}
    return ran.folder / "conformance-results" / path


def add_to_config(folder, text):
    with (folder / "fe-conformance.yaml").open("a", encoding="utf-8") as config:
        config.write(f"{text}\n")


def succeed(*command, cwd):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, encoding="utf-8", timeout=1800)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def install(requirement, folder):
    succeed(sys.executable, "-m", "venv", "env", cwd=folder)
    scripts = folder / "env" / ("Scripts" if os.name == "nt" else "bin")
    succeed(scripts / "python", "-m", "pip", "install", "-q", "--no-compile", requirement, cwd=folder)
    return scripts / "fe-conformance"
