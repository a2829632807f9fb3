import functools
import json
import os
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings

from support import cli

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
def hunted(tmp_path_factory):
    """`hunted(suite)` runs `mutants` on that suite, once in a test run."""

    @functools.cache
    def hunt(suite):
        folder = tmp_path_factory.mktemp(f"mutants-{suite}")
        ran = cli("mutants", "--suite", suite, "--json", "--out", folder, cwd=folder)
        assert ran.code in (0, 1), ran.text
        return Hunted(ran.code, json.loads(ran.out), sorted(folder.glob("*/*.json")))

    return hunt
