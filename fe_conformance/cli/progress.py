"""Runs a job's items while showing how far it is."""

import math
import sys

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from fe_conformance.engine.causes import Context, Failure, group_by_cause
from fe_conformance.engine.job import Job, tasks_of
from fe_conformance.engine.runner import Outcome
from fe_conformance.plugin.collector import Collector
from fe_conformance.plugin.schedule import schedule
from fe_conformance.report.terminal import wrapped
from fe_conformance.report.text import printable, sentence
from fe_conformance.spec.catalog import Catalog

_LOG_LINES = 10


def run_with_progress(job: Job, catalog: Catalog, deadline: float = math.inf) -> Collector:
    total = len(job.mutants or tasks_of(job, catalog))
    console = Console(stderr=True)
    columns = BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
    live = console.is_terminal
    with Progress(*columns, console=console, transient=True, redirect_stdout=False, disable=not live) as progress:
        bar = progress.add_task("starting", total=total)
        logged = 0

        found: list[Failure] = []

        def announce(outcome: Outcome) -> None:
            """The whole story waits for the end, when the shortest case of each cause is known."""
            known = {failure.id for failure in found}
            for id, case in outcome.new_failures(job.settings.invariants).items():
                found.extend([Failure(id, case, outcome.contexts.get(id, Context()))] * (id not in known))
            for group in group_by_cause(found):
                if known.isdisjoint(failure.id for failure in group):
                    console.print(wrapped(f"Found {group[0].id}: {sentence(group[0].case)}", "red"), soft_wrap=True)

        def advance(name: str, outcome: Outcome | None) -> None:
            nonlocal logged
            if outcome and outcome.failures:
                announce(outcome)
            progress.update(bar, advance=1, description=printable(name))
            done = len(collector.results)
            if name and not (live or job.stretch) and done * _LOG_LINES // total > logged:
                logged = done * _LOG_LINES // total
                print(f"[{done}/{total}] {printable(name)}", file=sys.stderr, flush=True)

        collector = Collector(job, catalog, advance, deadline)
        schedule(collector, total)
    return collector
