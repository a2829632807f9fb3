"""Makes a test item of each task. This side runs wherever the items do: in the one process, or in each worker."""

import contextlib
from collections.abc import Generator
from typing import Any

import msgspec
import pytest

from fe_conformance.engine.hunt import hunt
from fe_conformance.engine.job import Job, Mutant, Task, tasks_of
from fe_conformance.engine.runner import Outcome, Runner, open_runner
from fe_conformance.engine.verdict import describe_fault
from fe_conformance.errors import UserError
from fe_conformance.report.text import headline, printable, story_lines
from fe_conformance.spec.catalog import Catalog

NODE_PREFIX = "fe-conformance::"
# Attributes of pytest's reports, which xdist carries back from any machine.
RESULT = "fe_conformance_result"
USER_ERROR = "fe_conformance_user_error"


class ConformanceItem(pytest.Item):
    def __init__(self, *, work: Task | Mutant, worker: "Worker", **node: Any) -> None:
        super().__init__(**node)
        self._work, self._worker = work, worker
        self.carried: dict[str, str] = {}

    def runtest(self) -> None:
        runner = self._worker.runner()
        try:
            if isinstance(self._work, Mutant):
                self.carried[RESULT] = msgspec.json.encode(hunt(self._work, runner.job, runner.catalog)).decode()
            else:
                outcome = runner.run(self._work)
                self.carried[RESULT] = msgspec.json.encode(outcome).decode()
                _conclude(outcome, runner.job.settings.invariants)
        except UserError as error:
            self.carried[USER_ERROR] = str(error)
            raise pytest.fail.Exception(printable(str(error)), pytrace=False) from None

    def reportinfo(self) -> tuple[str, int, str]:
        return "fe-conformance", 0, self.name


def _conclude(outcome: Outcome, chosen: list[str]) -> None:
    problems = [describe_fault(case) for case in outcome.faults]
    problems += ["\n".join([headline(case), *story_lines(case)]) for case in outcome.new_failures(chosen).values()]
    problems += [f"{id}: this known failure now passes." for id in outcome.mended]
    if problems:
        pytest.fail(printable("\n".join(problems)), pytrace=False)
    if outcome.known:
        pytest.xfail(f"known failure of {', '.join(outcome.known)}")
    if not outcome.steps:
        reason = "the adapter kept breaking down" if outcome.abandoned else outcome.skipped or "no case could run"
        pytest.skip(reason if outcome.claimed else "not claimed by the implementation")


class Worker:
    def __init__(self, job: Job, catalog: Catalog) -> None:
        self._job, self._catalog = job, catalog
        self._stack = contextlib.ExitStack()
        self._runner: Runner | None = None

    def runner(self) -> Runner:
        if self._runner is None:
            self._runner = self._stack.enter_context(open_runner(self._job, self._catalog))
        return self._runner

    @pytest.hookimpl(tryfirst=True)
    def pytest_ignore_collect(self, config: pytest.Config) -> bool | None:
        return True if config.option.fe_only else None

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(self, session: pytest.Session, items: list[pytest.Item]) -> None:
        works: list[tuple[str, Task | Mutant]] = [(mutant.name, mutant) for mutant in self._job.mutants]
        for name, work in works or [("/".join(task[:3]), task) for task in tasks_of(self._job, self._catalog)]:
            item = ConformanceItem.from_parent(session, name=name, nodeid=NODE_PREFIX + name, work=work, worker=self)
            session.ihook.pytest_itemcollected(item=item)
            items.append(item)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item: pytest.Item) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if isinstance(item, ConformanceItem):
            vars(report).update(item.carried)
            item.carried = {}
        return report

    def pytest_sessionfinish(self) -> None:
        self._stack.close()

    def pytest_unconfigure(self) -> None:
        self._stack.close()
