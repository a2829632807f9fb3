"""Holds a run to what its config declares: what is required, what does not apply, and what is waived."""

from collections.abc import Iterator, Sequence

from fe_conformance.engine.statuses import ProfileRun
from fe_conformance.spec.config import Settings, name_within
from fe_conformance.spec.model import Suite


def unmet_requirements(settings: Settings, selected: Sequence[Suite], runs: Sequence[ProfileRun]) -> Iterator[str]:
    for required in settings.require:
        owners = [it.name for it in selected if name_within(it.name, required) in (*it.capabilities, *it.faults)]
        claimed = [run for run in runs if run.suite.name in owners]
        if owners and not claimed:
            yield f"The config requires {required}, and the implementation claims no suite that has it."
        for run in claimed:
            if why := run.lacks(name_within(run.suite.name, required)):
                yield f"The config requires {required}, which {run.suite.name}/{run.profile} lacks: {why}."


def missing_operations(runs: Sequence[ProfileRun]) -> Iterator[str]:
    for suite, name in dict.fromkeys((run.suite.name, name) for run in runs for name in run.unexcused_operations):
        yield f"The adapter lacks the operation {name} of {suite}. Add it, or list it under `not_applicable`."


def not_applicable(settings: Settings, runs: Sequence[ProfileRun]) -> Iterator[str]:
    for entry in settings.not_applicable:
        if any(
            entry.invariant in run.standings or name_within(run.suite.name, entry.operation) in run.suite.operations
            for run in runs
            if entry.profile in (None, run.profile)
        ):
            what = entry.invariant or f"the operation {entry.operation}"
            where = f" under {entry.profile}" if entry.profile else ""
            yield f"Not applicable, so not checked: {what}{where}: {entry.reason}"


def idle_waivers(settings: Settings, runs: Sequence[ProfileRun]) -> Iterator[str]:
    for waiver in settings.waivers:
        covered = [run for run in runs if waiver.invariant in run.standings and waiver.profile in (None, run.profile)]
        statuses = dict.fromkeys(run.standings[waiver.invariant].status for run in covered)
        # A profile that this run leaves out, or could not finish, may still need it.
        complete = covered and (waiver.profile or not settings.profiles) and "error" not in statuses
        if complete and not any(waiver in run.used_waivers for run in covered):
            yield f"The waiver of {waiver.invariant} excuses nothing, as that is {' or '.join(statuses)}. Remove it."
