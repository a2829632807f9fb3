"""Sets the plugin up once it has been asked for."""

import contextlib
import os
import sys
from pathlib import Path

import msgspec
import pytest

from fe_conformance.adapter.platform import MARKER
from fe_conformance.adapter.scratch import scratch_folder
from fe_conformance.engine.flags import config_from_flags
from fe_conformance.engine.job import Job, plan_job
from fe_conformance.errors import UserError
from fe_conformance.plugin.collector import JOB, NAME, Collector
from fe_conformance.plugin.items import Worker
from fe_conformance.report.earlier import set_aside
from fe_conformance.spec.catalog import Catalog
from fe_conformance.spec.config import Config
from fe_conformance.steps import Json


def install(config: pytest.Config, flags: Json) -> None:
    plugins = config.pluginmanager
    if config.option.fe_only:
        # pytest would take the working folder's whole path for a test's name, and refuse a `[` or `::` in it.
        config.args = ["."]
    if worker_input := getattr(config, "workerinput", None):
        if config.option.fe_only:
            # A game's own random.py or yaml.py must not stand in for a module that the harness is yet to import.
            sys.path.sort(key=lambda entry: entry in ("", os.getcwd()))
        job = msgspec.json.decode(worker_input[JOB], type=Job)
        plugins.register(Worker(job, Catalog(job.specs)))
        return
    stack = contextlib.ExitStack()
    config.add_cleanup(stack.close)
    if (collector := plugins.get_plugin(NAME)) is None:
        # Workers write no reports, and `run` writes its own.
        from fe_conformance.report.files import prepare_folder

        if not config.option.collectonly:
            set_aside(flags["config"], flags["out"])
        try:
            settings = config_from_flags(**flags)
            settings.require_implementation()
            collector = Collector(*plan_job(settings))
            prepare_folder(Path(collector.job.settings.out))
        except UserError as error:
            raise pytest.UsageError(str(error)) from None
        plugins.register(collector)
        plugins.register(_Summary(collector, settings))
    # Workers keep their folders inside this one, so that even a killed worker leaves nothing behind.
    collector.job.scratch = str(stack.enter_context(scratch_folder()))
    if config.option.fe_only:
        # Workers inherit the mark, and so end with the adapters if this process is killed.
        stack.enter_context(pytest.MonkeyPatch.context()).setenv(MARKER, collector.job.scratch)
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
