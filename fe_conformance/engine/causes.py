"""Groups failures by cause, as one mistake in an engine usually breaks several invariants."""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec

from fe_conformance.engine.cases import Case
from fe_conformance.engine.judge import Judge
from fe_conformance.engine.play import Play
from fe_conformance.spec.model import Suite


class Context(msgspec.Struct):
    """What a shrunk case shows when it is held to every invariant."""

    breaks: dict[str, int] = {}
    """Each invariant that fails in it, with the first step at which it does."""
    off_topic: bool = False
    """Whether it does without something that its invariant is about, such as the kill of a crash."""


class Failure(NamedTuple):
    id: str
    case: Case
    context: Context
    scenarios: int = 1
    """In how many the invariant fails."""


def context_of(case: Case, suite: Suite, play: Play, judge: Judge) -> Context:
    invariant = suite.invariants[case.invariant or ""]
    about = len(invariant.pass_needs) + len(invariant.uses)
    shown = [id for id, _ in judge.tried if id == invariant.id] + [it for it in case.steps if it.op in invariant.uses]
    breaks = {id: found.step for id, found in play.found.items() if found.step <= case.failed_step}
    return Context(breaks, bool(about) and not shown)


def merged(failures: Sequence[Failure]) -> Failure:
    """The first of one invariant's failures. What its other cases break is related to it too, but not before it."""
    id, case, context, _ = failures[0]
    related = {other: case.failed_step for failure in failures for other in failure.context.breaks}
    return Failure(id, case, Context(related | context.breaks, context.off_topic), len(failures))


def group_by_cause(failures: Sequence[Failure]) -> list[list[Failure]]:
    """Each group starts with its cause, and the likeliest cause comes first. `failures` are in the specs' order."""
    ids = {failure.id for failure in failures}

    def distance_from_cause(failure: Failure) -> tuple[bool, int, bool]:
        earlier = any(step < failure.case.failed_step for id, step in failure.context.breaks.items() if id in ids)
        # Not the case's length, as one step may hold a whole bake or race.
        return earlier, -failure.scenarios, failure.context.off_topic

    groups: list[list[Failure]] = []
    for failure in sorted(failures, key=distance_from_cause):
        of_suite = [group for group in groups if group[0].case.suite == failure.case.suite]
        related = [group for group in of_suite if any(_same_steps_break_both(failure, it) for it in group)]
        if homes := related or of_suite * failure.context.off_topic:
            homes[0].append(failure)
        else:
            groups.append([failure])
    return groups


def _same_steps_break_both(one: Failure, other: Failure) -> bool:
    return one.id in other.context.breaks or other.id in one.context.breaks
