"""Runs a job on workers, and with --for goes on with new seeds and longer cases until the time is up."""

import itertools
import re
import time

from msgspec.structs import replace

from fe_conformance.cli.progress import run_with_progress
from fe_conformance.engine.job import Job, tasks_of
from fe_conformance.engine.verdict import Verdict
from fe_conformance.errors import UserError
from fe_conformance.spec.catalog import Catalog
from fe_conformance.wording import count

_SECONDS = {"s": 1, "m": 60, "h": 3600}
# In turn, as many short cases find other faults than a few long ones do.
_STRETCHES = (2, 4, 8, 16, 1)


def seconds_in(duration: str) -> float:
    if not (match := re.fullmatch(r"(\d{1,9}(?:\.\d+)?)([smh])", duration)):
        raise UserError(f"--for takes a time with its unit, such as 90s, 10m or 8h, not {duration!r}.")
    return float(match[1]) * _SECONDS[match[2]]


def search(job: Job, catalog: Catalog, seconds: float) -> Verdict:
    """The first round is always whole, so that the verdict is at least that of a plain run."""
    started = time.monotonic()
    outcomes = run_with_progress(job, catalog).outcomes
    verdict = Verdict(job, catalog, outcomes, time.monotonic() - started)
    rounds = 0
    for stretch in itertools.cycle(_STRETCHES):
        settings = replace(job.settings, seed=job.settings.seed + rounds + 1)
        further = replace(job, settings=settings, stretch=stretch)
        if verdict.entries or time.monotonic() >= started + seconds or not tasks_of(further, catalog):
            break
        rounds += 1
        outcomes += run_with_progress(further, catalog, deadline=started + seconds).outcomes
        verdict = Verdict(job, catalog, outcomes, time.monotonic() - started)
    verdict.report.notes += [f"Searched on with {count(rounds, 'more seed')}."] * bool(rounds)
    return verdict
