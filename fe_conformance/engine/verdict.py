"""Decides, from the tasks' outcomes, each invariant's status and the run's exit code."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import msgspec

from fe_conformance.engine import declared
from fe_conformance.engine.cases import Case
from fe_conformance.engine.causes import Context, Failure, group_by_cause, merged
from fe_conformance.engine.job import Job, tasks_of
from fe_conformance.engine.results import Fault, Report, Result
from fe_conformance.engine.runner import Outcome
from fe_conformance.engine.statuses import ProfileRun
from fe_conformance.errors import RAISED
from fe_conformance.spec.catalog import Catalog
from fe_conformance.wording import count


def case_path(case: Case) -> str:
    """Named for its content, so that a later run never overwrites a case that someone has kept."""
    content = msgspec.json.encode([case.implementation, case.params, [step.step for step in case.steps]])
    return (
        f"cases/{case.invariant or f'{case.suite}.fault'}-{case.profile}-{hashlib.sha256(content).hexdigest()[:6]}.json"
    )


def _length(case: Case) -> tuple[bool, int]:
    return not case.confirmed, len(case.steps)


def is_exception(case: Case) -> bool:
    """Whether a fault is the engine's own exception, and not a breakdown of its adapter."""
    return case.detail.startswith(RAISED)


def describe_fault(case: Case) -> str:
    if not case.steps:
        return f"At start-up, {case.detail}"
    return f"At step {case.failed_step} ({case.steps[-1].op}), {case.detail}"


class Entry(NamedTuple):
    """One thing to mend."""

    case: str
    also_breaks: list[str]


class Verdict:
    def __init__(self, job: Job, catalog: Catalog, outcomes: Sequence[Outcome], seconds: float) -> None:
        self._job, self._settings = job, job.settings
        order = {task: index for index, task in enumerate(tasks_of(job, catalog))}
        self._outcomes = sorted(outcomes, key=lambda outcome: order[outcome.task])
        self._partial = bool(job.settings.scenarios) or job.retry or len(outcomes) < len(order)
        self.cases: dict[str, Case] = {}
        self.runs: list[ProfileRun] = []
        self._unclaimed: list[tuple[str, str]] = []
        groups: dict[tuple[str, str], list[Outcome]] = {}
        for outcome in self._outcomes:
            groups.setdefault(outcome.task[:2], []).append(outcome)
        for (suite, profile), group in groups.items():
            if all(outcome.claimed for outcome in group):
                self.runs.append(ProfileRun(catalog.suite(suite), group, job.settings, self._partial))
            else:
                self._unclaimed.append((suite, profile))
        self._suites = list(dict.fromkeys(run.suite.name for run in self.runs))
        outdated = self._outdated()
        self.stale = [
            f"The known failure of {id} ({profile}, {scenario}) {what}" for (id, profile, scenario), what in outdated
        ]
        self.unchecked = [
            *self._unchecked_requests(),
            *declared.missing_operations(self.runs),
            *declared.unmet_requirements(job.settings, catalog.suites(list(job.params)), self.runs),
        ]
        for suite in self._suites:
            self.unchecked += catalog.suite(suite).unread_expectations
        name, self.checked = self._names()
        """What ran, for a person: its name, and the file or command."""
        self.report = Report(
            implementation=name,
            seed=self._settings.seed,
            effort=self._settings.effort,
            steps=sum(outcome.steps for outcome in outcomes),
            seconds=round(seconds, 2),
            results=[self._result(run, id) for run in self.runs for id in run.standings],
            faults=self._faults(),
            outdated=[key for key, _ in outdated],
            notes=[
                *self._notes(),
                *declared.not_applicable(job.settings, self.runs),
                *declared.idle_waivers(job.settings, self.runs),
            ],
        )
        causes = group_by_cause(self._shortest_failures())
        self.report.causes = [[failure.id for failure in group] for group in causes]
        self.entries = [Entry(case_path(cause.case), [it.id for it in others]) for cause, *others in causes]
        self.entries += [Entry(fault.case, []) for fault in self.report.faults if fault.case]
        self.tallies = self._tallies()
        self.report.exit_code, conclusion = self._conclusion()
        self.report.summary = f"{self.checked}: {conclusion}{self._disclaimer()}"
        self.report.notes += self.tallies + self.stale + self.unchecked

    def _names(self) -> tuple[str, str]:
        """The short name and the full one. A name from the config is never given to the reference."""
        adapters = {suite: self._settings.adapter_for(suite) for suite in self._suites or self._job.params}
        own = ", ".join(dict.fromkeys(it.label for it in adapters.values() if not it.shipped))
        shipped = list(dict.fromkeys(it.label for it in adapters.values() if it.shipped))
        name = self._settings.name or ", ".join(dict.fromkeys(it.name for it in self._outcomes if it.name)) or own
        full = own if name == own else f"{name} ({own})"
        return " and ".join([name] * bool(own) + shipped), " and ".join([full] * bool(own) + shipped)

    def _disclaimer(self) -> str:
        lent = [suite for suite in self._suites if self._settings.adapter_for(suite).shipped]
        where = "" if lent == self._suites else f" on {', '.join(lent)}"
        return f" Nothing of yours was checked{where}." if lent else ""

    def _keep(self, case: Case) -> str:
        self.cases[path := case_path(case)] = case
        return path

    def _result(self, run: ProfileRun, id: str) -> Result:
        status, note, waived = run.standings[id]
        says = run.suite.invariants[id].says
        result = Result(run.suite.name, run.profile, id, status, run.checks(id), None, says, note, waived)
        if failing := [outcome for outcome in run.outcomes if id in outcome.failures]:
            new = [outcome for outcome in failing if id not in outcome.known]
            cases = [outcome.failures[id] for outcome in new or failing]
            result.case = self._keep(min(cases, key=_length))
            result.cases = {outcome.task.scenario: self._keep(outcome.failures[id]) for outcome in new or failing}
            known = [it for it in self._settings.known_failures if (it.invariant, it.profile) == (id, run.profile)]
            result.note = self.cases[result.case].detail if new else " ".join(dict.fromkeys(it.reason for it in known))
        return result

    def _shortest_failures(self) -> list[Failure]:
        """One for each failed invariant, of whichever profile."""
        found: dict[str, list[Failure]] = {}
        for run in self.runs:
            for id in (id for id, it in run.standings.items() if it.status == "failed"):
                failing = [it for it in run.outcomes if id in it.failures and id not in it.known]
                found.setdefault(id, []).extend(
                    Failure(id, it.failures[id], it.contexts.get(id, Context())) for it in failing
                )
        return [merged(sorted(them, key=lambda it: _length(it.case))) for them in found.values()]

    def _faults(self) -> list[Fault]:
        faults: dict[str, Fault] = {}
        found = [(outcome.task, case) for outcome in self._outcomes for case in outcome.faults]
        for task, case in sorted(found, key=lambda pair: len(pair[1].steps)):
            cause = f"{case.suite if case.steps else ''} {case.detail}"
            if cause not in faults:
                faults[cause] = Fault(*task[:3], describe_fault(case), self._keep(case))
        return list(faults.values())

    def _outdated(self) -> list[tuple[tuple[str, str, str], str]]:
        """Each known failure that no longer holds, with what became of it."""
        stale = []
        for known in self._settings.known_failures:
            task = (self._job.cases[known.case].suite, known.profile, known.scenario)
            key = known.invariant, known.profile, known.scenario
            for outcome in (it for it in self._outcomes if it.task[:3] == task and not (it.faults or it.abandoned)):
                if known.invariant in outcome.mended:
                    stale.append((key, "now passes. Remove the entry, and keep its case under `regressions`."))
                elif known.invariant not in outcome.known:
                    stale.append((key, "matches nothing that this implementation runs. Remove the entry."))
        return list(dict.fromkeys(stale))

    def _unchecked_requests(self) -> list[str]:
        """What was asked for by name, and then not checked at all."""
        suites, profiles = self._suites, {run.profile for run in self.runs}
        missing = {f"the suite {it}" for it, _ in self._unclaimed if it in self._settings.suites and it not in suites}
        missing |= {f"the profile {it}" for _, it in self._unclaimed if it in set(self._settings.profiles) - profiles}
        unchecked = [f"The implementation does not claim {it}, which was asked for." for it in sorted(missing)]
        asked = [] if self._partial else self._settings.invariants
        for id in (it for it in asked if not any(it in run.standings for run in self.runs)):
            unchecked.append(f"{id} was asked for, and belongs to no profile that was run.")
        for it in self._outcomes:
            if it.task.saved and (why := it.skipped if it.claimed else "the implementation does not claim its profile"):
                unchecked.append(f"The saved case {it.task.scenario} cannot run: {why}.")
        return unchecked

    def _notes(self) -> list[str]:
        notes = []
        if any(outcome.sampled for outcome in self._outcomes):
            notes.append("--effort quick samples the sweeps.")
        claimed = {outcome.task.suite for outcome in self._outcomes if outcome.claimed}
        names = dict.fromkeys(f"{suite}/{profile}" if suite in claimed else suite for suite, profile in self._unclaimed)
        if names:
            notes.append(f"Not claimed, so not checked: {', '.join(names)}.")
        if dropped := dict.fromkeys(f"{it.task.suite}/{it.task.scenario}" for it in self._outcomes if it.dropped):
            notes.append(
                f"Cases that need a missing operation or another input were left out of: {', '.join(dropped)}."
            )
        if any(outcome.abandoned for outcome in self._outcomes):
            notes.append("Checking stopped early, as the adapter kept breaking down.")
        return notes

    def _tallies(self) -> list[str]:
        tally: Counter[tuple[str, str]] = Counter()
        for outcome in self._outcomes:
            tally.update({(outcome.task.suite, label): count for label, count in outcome.tally.items()})
        return [f"{suite}: {label.replace('_', ' ')}: {times:,}." for (suite, label), times in tally.items()]

    def _conclusion(self) -> tuple[int, str]:
        results = self.report.results
        counts = Counter("waived" if result.waived else result.status for result in results)
        rest = ", ".join(f"{number} {status}" for status, number in counts.items() if status != "passed")
        score = f"{counts['passed']} of {len(results)}" + (f" ({rest})" if rest else "")
        if self.report.faults and all(is_exception(self.cases[it.case]) for it in self.report.faults if it.case):
            return 3, "No verdict: the engine raised an exception."
        if self.report.faults:
            return 3, "No verdict: the adapter crashed, hung or broke the protocol."
        if counts["failed"] and self._partial:
            return 1, f"Does not conform: breaks {count(sum(map(len, self.report.causes)), 'invariant')} so far."
        if counts["failed"]:
            return 1, f"Does not conform: passes {score}."
        if self.stale:
            return 1, f"The known failures are out of date. It passes {score}."
        if self._job.retry and not self.unchecked:
            return 0, "The cases that failed now pass. Only a whole run can say that it conforms."
        if not (counts["passed"] or counts["known-failure"]):
            return 3, "No verdict: nothing was checked."
        if counts["not-exercised"] or self.unchecked:
            return 3, f"No verdict: something went unchecked. It passes {score}."
        if not counts["passed"]:
            return 0, f"It has no failure but the known ones, and passes {score}."
        chosen = "scenarios" if self._partial else "invariants" if self._settings.invariants else ""
        return 0, f"{f'In the {chosen} chosen, it' if chosen else 'It'} conforms on {score}."
