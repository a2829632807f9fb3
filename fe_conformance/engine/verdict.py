"""Decides, from the tasks' outcomes, each invariant's status and the run's exit code."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from typing import Literal

import msgspec

from fe_conformance.engine.cases import Case
from fe_conformance.engine.job import Job, tasks_of
from fe_conformance.engine.runner import Outcome
from fe_conformance.spec.catalog import Catalog
from fe_conformance.spec.model import Invariant

REPORT_FORMAT = 1

Status = Literal["passed", "failed", "known-failure", "unsupported", "not-exercised", "error"]


class Result(msgspec.Struct):
    suite: str
    profile: str
    invariant: str
    status: Status
    checks: int
    case: str | None
    says: str = ""
    note: str = ""
    waived: bool = False
    cases: dict[str, str] = {}


class Fault(msgspec.Struct):
    suite: str
    profile: str
    scenario: str
    message: str
    case: str | None


class Report(msgspec.Struct, kw_only=True):
    format: int = REPORT_FORMAT
    implementation: str = ""
    seed: int = 0
    effort: str = "normal"
    steps: int
    seconds: float = 0
    exit_code: int = 0
    summary: str = ""
    results: list[Result]
    faults: list[Fault] = []
    notes: list[str] = []


def case_path(case: Case) -> str:
    """Named for its content, so that a later run never overwrites a case that someone has kept."""
    content = msgspec.json.encode([case.implementation, case.params, [step.step for step in case.steps]])
    return (
        f"cases/{case.invariant or f'{case.suite}.fault'}-{case.profile}-{hashlib.sha256(content).hexdigest()[:6]}.json"
    )


def describe_fault(case: Case) -> str:
    if not case.steps:
        return f"At start-up, {case.detail}"
    return f"At step {case.failed_step} ({case.steps[-1].op}), {case.detail}"


class Verdict:
    def __init__(self, job: Job, catalog: Catalog, outcomes: Sequence[Outcome], seconds: float) -> None:
        self._job, self._settings, self._catalog = job, job.settings, catalog
        order = {task: index for index, task in enumerate(tasks_of(job, catalog))}
        self._outcomes = sorted(outcomes, key=lambda outcome: order[outcome.task])
        self._partial = bool(job.settings.scenarios) or len(outcomes) < len(order)
        self.cases: dict[str, Case] = {}
        self.waivable: list[Result] = []
        """What went unchecked, and a waiver would excuse."""
        self._unclaimed: list[tuple[str, str]] = []
        groups: dict[tuple[str, str], list[Outcome]] = {}
        for outcome in self._outcomes:
            groups.setdefault(outcome.task[:2], []).append(outcome)
        results = []
        for (suite, profile), group in groups.items():
            if all(outcome.claimed for outcome in group):
                results += [self._result(it, group) for it in catalog.suite(suite).invariants_of(profile)]
            else:
                self._unclaimed.append((suite, profile))
        self.stale = self._stale_known_failures()
        self.unchecked = self._unchecked_requests(results)
        for suite in dict.fromkeys(result.suite for result in results):
            self.unchecked += catalog.suite(suite).unread_expectations
        name = next((outcome.name for outcome in self._outcomes if outcome.name), "")
        labels = dict.fromkeys(self._settings.adapter_for(suite).label for suite in job.params)
        self.report = Report(
            implementation=self._settings.name or name or ", ".join(labels),
            seed=self._settings.seed,
            effort=self._settings.effort,
            steps=sum(outcome.steps for outcome in outcomes),
            seconds=round(seconds, 2),
            results=results,
            faults=self._faults(),
            notes=self._notes(),
        )
        self.report.exit_code, self.report.summary = self._conclusion()
        self.report.notes += self.stale + self.unchecked

    def _keep(self, case: Case) -> str:
        self.cases[path := case_path(case)] = case
        return path

    def _result(self, invariant: Invariant, group: list[Outcome]) -> Result:
        id, (suite, profile) = invariant.id, group[0].task[:2]
        checks = sum(outcome.checks.get(id, 0) for outcome in group)
        result = Result(suite, profile, id, "passed", checks, None, invariant.says)
        if failing := [outcome for outcome in group if id in outcome.failures]:
            new = [outcome for outcome in failing if id not in outcome.known]
            cases = [outcome.failures[id] for outcome in new or failing]
            result.status = "failed" if new else "known-failure"
            result.case = self._keep(min(cases, key=lambda case: (not case.confirmed, len(case.steps))))
            result.cases = {outcome.task.scenario: self._keep(outcome.failures[id]) for outcome in new or failing}
            known = [it.reason for it in self._settings.known_failures if (it.invariant, it.profile) == (id, profile)]
            result.note = self.cases[result.case].detail if new else " ".join(dict.fromkeys(known))
        elif locked := next((outcome.unsupported[id] for outcome in group if id in outcome.unsupported), ""):
            result.status, result.note = "unsupported", locked
        elif any(outcome.faults or outcome.abandoned for outcome in group):
            result.status, result.note = "error", "the adapter broke down, so not every step was checked"
        elif invariant.slips:
            result.status, result.note = "not-exercised", " ".join(invariant.slips)
        elif missing := [
            it for it in group[0].missing_operations if it in self._catalog.suite(suite).operations_behind(invariant)
        ]:
            result.status = "not-exercised"
            result.waived, result.note = self._excuse(invariant, profile, group)
            if not result.waived:
                result.note = f"the adapter lacks {', '.join(missing)}"
        elif untried := [it.about for it in invariant.pass_needs if not any((id, it.about) in o.tried for o in group)]:
            result.status, result.note = "unsupported", f"never tried: {'; '.join(untried)}"
        elif not checks:
            result.status = "not-exercised"
            result.waived, result.note = self._excuse(invariant, profile, group)
            if not result.waived:
                self.waivable.append(result)
        return result

    def _excuse(self, invariant: Invariant, profile: str, group: list[Outcome]) -> tuple[bool, str]:
        for waiver in self._settings.waivers:
            if waiver.invariant == invariant.id and waiver.profile in (None, profile):
                return True, waiver.reason
        if not any(outcome.task.scenario for outcome in group):
            return False, "no scenario applies to this profile"
        if self._partial:
            return True, "only some scenarios were chosen"
        over = [outcome for outcome in group if outcome.task.scenario in invariant.over]
        if over and all(outcome.sampled or outcome.skipped.startswith("it runs from") for outcome in over):
            return True, f"it is judged on a whole scenario, which --effort {self._settings.effort} does not run"
        if missing := group[0].missing_operations:
            return False, f"its condition never arose; the adapter lacks {', '.join(missing)}"
        return False, "its condition never arose"

    def _faults(self) -> list[Fault]:
        faults: dict[str, Fault] = {}
        found = [(outcome.task, case) for outcome in self._outcomes for case in outcome.faults]
        for task, case in sorted(found, key=lambda pair: len(pair[1].steps)):
            cause = f"{case.suite if case.steps else ''} {case.detail}"
            if cause not in faults:
                faults[cause] = Fault(*task[:3], describe_fault(case), self._keep(case))
        return list(faults.values())

    def _stale_known_failures(self) -> list[str]:
        stale = []
        for known in self._settings.known_failures:
            task = (self._job.cases[known.case].suite, known.profile, known.scenario)
            entry = f"The known failure of {known.invariant} ({known.profile}, {known.scenario})"
            for outcome in (it for it in self._outcomes if it.task[:3] == task and not (it.faults or it.abandoned)):
                if known.invariant in outcome.mended:
                    stale.append(f"{entry} now passes. Remove the entry, and keep its case under `regressions`.")
                elif known.invariant not in outcome.known:
                    stale.append(f"{entry} matches nothing that this implementation runs. Remove the entry.")
        return stale

    def _unchecked_requests(self, results: list[Result]) -> list[str]:
        """What was asked for by name, and then not checked at all."""
        suites, profiles = {result.suite for result in results}, {result.profile for result in results}
        missing = {f"the suite {it}" for it, _ in self._unclaimed if it in self._settings.suites and it not in suites}
        missing |= {f"the profile {it}" for _, it in self._unclaimed if it in set(self._settings.profiles) - profiles}
        unchecked = [f"The implementation does not claim {it}, which was asked for." for it in sorted(missing)]
        saved = [outcome for outcome in self._outcomes if outcome.task.saved and outcome.skipped]
        return unchecked + [f"The regression {it.task.scenario} cannot run: {it.skipped}." for it in saved]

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
        tally: Counter[tuple[str, str]] = Counter()
        for outcome in self._outcomes:
            tally.update({(outcome.task.suite, label): count for label, count in outcome.tally.items()})
        return notes + [f"{suite}: {label.replace('_', ' ')}: {count:,}." for (suite, label), count in tally.items()]

    def _conclusion(self) -> tuple[int, str]:
        results = self.report.results
        counts = Counter("waived" if result.waived else result.status for result in results)
        rest = ", ".join(f"{count} {status}" for status, count in counts.items() if status != "passed")
        score = f"{counts['passed']} of {len(results)}" + (f" ({rest})" if rest else "")
        if self.report.faults:
            return 3, "No verdict: the adapter crashed, hung or broke the protocol."
        if counts["failed"]:
            return 1, f"Does not conform: passes {score}."
        if self.stale:
            return 1, f"The known failures are out of date. It passes {score}."
        if not any(result.checks for result in results):
            return 3, "No verdict: nothing was checked."
        if counts["not-exercised"] or self.unchecked:
            return 3, f"No verdict: something went unchecked. It passes {score}."
        return 0, f"{'In the scenarios chosen, it' if self._partial else 'It'} conforms on {score}."
