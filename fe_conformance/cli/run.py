import sys
import time
from pathlib import Path
from typing import Any

from fe_conformance.cli.last_run import failed_cases
from fe_conformance.cli.settings import load_config
from fe_conformance.engine.job import Job, only_cases, plan_job, tasks_of
from fe_conformance.engine.runner import open_runner
from fe_conformance.engine.verdict import Verdict
from fe_conformance.report import github
from fe_conformance.report.files import prepare_folder, write_reports
from fe_conformance.report.terminal import show, summary
from fe_conformance.spec.catalog import Catalog


def run(
    *, table: bool = False, last_failed: bool = False, watch: bool = False, duration: str = "0s", **flags: Any
) -> int:
    loaded = load_config(**flags)
    job, catalog = plan_job(loaded)
    prepare_folder(out := Path(job.settings.out))
    if watch:
        from fe_conformance.cli.watch import watch as keep_running

        words = [word for word in sys.argv[2:] if word not in ("--watch", "--last-failed")]
        return keep_running(words, flags.get("config"), flags.get("out"))
    again = only_cases(job, catalog, failed_cases(out)) if last_failed else None
    with github.commands_ignored():
        if last_failed and not again:
            print("No failure of an earlier run is left to try, so everything runs.", file=sys.stderr)
        verdict = _in_this_process(again, catalog) if again else _on_workers(job, catalog, duration)
        try:
            # The reports' pictures take longer than a replay does.
            show(summary(verdict, loaded, full=table))
        finally:
            write_reports(verdict, out)
    if github.in_github_actions():
        github.publish(verdict)
    return verdict.report.exit_code


def _on_workers(job: Job, catalog: Catalog, duration: str) -> Verdict:
    from fe_conformance.cli.search import search, seconds_in

    return search(job, catalog, seconds_in(duration))


def _in_this_process(job: Job, catalog: Catalog) -> Verdict:
    """A few saved cases take less time than starting pytest would."""
    started = time.monotonic()
    with open_runner(job, catalog) as runner:
        outcomes = [runner.run(task) for task in tasks_of(job, catalog)]
    return Verdict(job, catalog, outcomes, time.monotonic() - started)
