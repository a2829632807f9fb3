"""Sets the plugin up once it has been asked for."""

import contextlib
from pathlib import Path

import msgspec
import pytest

from fe_conformance.adapter.scratch import scratch_folder
from fe_conformance.engine.flags import config_from_flags
from fe_conformance.engine.job import Job, plan_job
from fe_conformance.errors import UserError
from fe_conformance.plugin.collector import JOB, NAME, Collector
from fe_conformance.plugin.items import Worker
from fe_conformance.spec.catalog import Catalog
from fe_conformance.spec.config import Config
from fe_conformance.steps import Json


def install(config: pytest.Config, flags: Json) -> None:
    plugins = config.pluginmanager
    if worker_input := getattr(config, "workerinput", None):
        job = msgspec.json.decode(worker_input[JOB], type=Job)
        plugins.register(Worker(job, Catalog(job.specs)))
        return
    if (collector := plugins.get_plugin(NAME)) is None:
        # Workers write no reports, and `run` writes its own.
        from fe_conformance.report.files import prepare_folder

        try:
            settings = config_from_flags(**flags)
            collector = Collector(*plan_job(settings))
            prepare_folder(Path(collector.job.settings.out))
        except UserError as error:
            raise pytest.UsageError(str(error)) from None
        plugins.register(collector)
        plugins.register(_Summary(collector, settings))
    stack = contextlib.ExitStack()
    config.add_cleanup(stack.close)
    # Workers keep their folders inside this one, so that even a killed worker leaves nothing behind.
    collector.job.scratch = str(stack.enter_context(scratch_folder()))
    plugins.register(Worker(collector.job, collector.catalog))


class _Summary:
    """Under the user's own pytest command, gives the verdict that `run` would."""

    def __init__(self, collector: Collector, config: Config) -> None:
        self._collector, self._config = collector, config
        self._text = ""

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        from fe_conformance.report.files import write_reports
        from fe_conformance.report.terminal import as_text, summary

        collector = self._collector
        if not collector.results or collector.user_errors or collector.breakdowns:
            return
        verdict = collector.verdict()
        cut_short = session.shouldfail or session.exitstatus not in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED)
        if cut_short and not verdict.report.exit_code:
            # The items that never ran might have failed.
            return
        write_reports(verdict, Path(collector.job.settings.out))
        self._text = as_text(summary(verdict, self._config))
        # No single item fails when an invariant goes unchecked.
        if verdict.report.exit_code and session.exitstatus == pytest.ExitCode.OK:
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if self._text:
            terminalreporter.section("fe-conformance")
            terminalreporter.write(self._text)
