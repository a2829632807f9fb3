import functools
import json
import os
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from filelock import FileLock
from hypothesis import settings

from support import ROOT, cli, install, succeed

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=100)
settings.load_profile("seeded")
# Options meant for this run must not reach the pytest runs that some tests start.
os.environ.pop("PYTEST_ADDOPTS", None)
os.environ.pop("GITHUB_ACTIONS", None)


class Hunted(NamedTuple):
    code: int
    matrix: dict
    cases: list[Path]
    """Each is MUTANT/INVARIANT.json."""


@pytest.fixture(scope="session")
def hunted(tmp_path_factory, worker_id):
    """`hunted(suite)` runs `mutants` on that suite, once in a test run, however many workers it has."""
    shared = tmp_path_factory.getbasetemp() if worker_id == "master" else tmp_path_factory.getbasetemp().parent

    @functools.cache
    def hunt(suite):
        folder = shared / f"mutants-{suite}"
        with FileLock(shared / f"mutants-{suite}.lock"):
            if not (saved := folder / "matrix").exists():
                folder.mkdir(exist_ok=True)
                ran = cli("mutants", "--suite", suite, "--json", "--out", folder, cwd=folder)
                assert ran.code in (0, 1), ran.text
                saved.write_text(json.dumps([ran.code, json.loads(ran.out)]))
        return Hunted(*json.loads(saved.read_text()), sorted(folder.glob("*/*.json")))

    return hunt


@pytest.fixture(scope="session")
def from_wheel(tmp_path_factory):
    """The command as a user gets it: installed outside the checkout."""
    folder = tmp_path_factory.mktemp("wheel")
    succeed(sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", "dist", ROOT, cwd=folder)
    (wheel,) = (folder / "dist").iterdir()
    return install(wheel, folder)
