"""Drives the harness from inside a benchmark, and counts its CPU time with its children's."""

import contextlib
import resource
import time

from fe_conformance.engine.generate import Cases, reason_to_skip
from fe_conformance.engine.job import plan_job, tasks_of
from fe_conformance.engine.judge import Judge
from fe_conformance.engine.play import Play
from fe_conformance.engine.runner import open_runner
from fe_conformance.spec.config import Config


@contextlib.contextmanager
def harness(**settings):
    with open_runner(*plan_job(Config(discover=False, **settings))) as runner:
        yield runner


def cpu_seconds(link=None):
    """This process, its dead children and the live adapter. The last is read from Linux's per-process CPU clock."""
    dead = resource.getrusage(resource.RUSAGE_CHILDREN)
    live = time.clock_gettime(~link.pid << 3 | 2) if link and link.running else 0
    return time.process_time() + dead.ru_utime + dead.ru_stime + live


def first_failure(runner, efforts, wanted=None, seed=0, likely=()):
    """Gives (link, target, scenario, play) for the first case that breaks a wanted invariant or the adapter.

    Scenarios run in the order that `mutants` uses: each effort in turn, with the sweeps last. The `likely`
    ones go first, which changes none of their cases.
    """
    catalog = runner.catalog
    tasks = [(task, catalog.suite(task.suite).scenarios[task.scenario]) for task in tasks_of(runner.job, catalog)]
    for effort in efforts:
        for task, scenario in sorted(tasks, key=lambda pair: (pair[1].name not in likely, pair[1].kind == "sweep")):
            link, target = runner.target(task.suite, task.profile)
            if target is None or reason_to_skip(target, scenario, effort):
                continue
            ids = wanted or list(target.suite.invariants)
            if all(
                target.suite.invariants[id].over and scenario.name not in target.suite.invariants[id].over for id in ids
            ):
                continue
            judge = Judge(target.invariants, target.constants, scenario.name)
            others = target.suite.invariants.keys() - ids
            cases = Cases(target, scenario, seed, effort)
            for steps in cases:
                play = Play(target, link, judge, steps, whole=not cases.sampled, muted=others, until=ids)
                if play.found or (play.fault and not wanted):
                    return link, target, scenario.name, play
    return None
