"""Hands the job to the workers and gathers what they find. This side runs where pytest was started."""

import math
import time
from collections.abc import Callable
from typing import Any

import msgspec
import pytest

from fe_conformance.engine.job import Job
from fe_conformance.engine.runner import Outcome
from fe_conformance.engine.verdict import Verdict
from fe_conformance.plugin.items import NODE_PREFIX, RESULT, USER_ERROR
from fe_conformance.spec.catalog import Catalog

NAME = "fe-conformance-collector"
JOB = "fe_conformance_job"


class Collector:
    def __init__(
        self,
        job: Job,
        catalog: Catalog,
        on_item: Callable[[str, Outcome | None], None] = lambda *_: None,
        deadline: float = math.inf,
    ) -> None:
        """`on_item` gets the name of each item that ends, or "" for one that was skipped, and what came of a task."""
        self.__name__ = NAME
        self.job, self.catalog, self._on_item = job, catalog, on_item
        self.results: list[str] = []
        self.user_errors: list[str] = []
        self.breakdowns: list[str] = []
        """Items that gave no result, because the harness itself or a worker failed."""
        self._deadline = deadline
        self.stopped_as_asked = False
        self.outcomes: list[Outcome] = []
        self._started = time.monotonic()
        self._session: pytest.Session | None = None

    def verdict(self) -> Verdict:
        return Verdict(self.job, self.catalog, self.outcomes, time.monotonic() - self._started)

    def pytest_sessionstart(self, session: pytest.Session) -> None:
        self._session = session

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput[JOB] = msgspec.json.encode(self.job)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if not report.nodeid.startswith(NODE_PREFIX):
            return
        if result := vars(report).pop(RESULT, None):
            self.results.append(result)
            outcome = None if self.job.mutants else msgspec.json.decode(result, type=Outcome)
            self._on_item("" if report.skipped else report.nodeid.removeprefix(NODE_PREFIX), outcome)
            if outcome:
                self.outcomes.append(outcome)
                settings = self.job.settings
                failed = outcome.new_failures(settings.invariants) or outcome.faults
                if (settings.fail_fast and failed) or time.monotonic() > self._deadline:
                    self.stopped_as_asked = True
                    self._stop("the first failure" if failed else "the end of its time")
        elif message := vars(report).pop(USER_ERROR, None):
            self.user_errors.append(message)
            self._stop("a mistake in a spec or config")
        elif report.failed:
            self.breakdowns.append(f"{report.nodeid}\n{report.longreprtext}")

    def _stop(self, reason: str) -> None:
        assert self._session
        self._session.shouldstop = reason
        if distributor := self._session.config.pluginmanager.get_plugin("dsession"):
            distributor.shouldstop = reason
