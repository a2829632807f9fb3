"""Cuts a failing case down: first by deleting steps, then by simplifying arguments."""

import contextlib
import itertools
import time
from collections.abc import Callable, Sequence
from typing import Any

import msgspec

from fe_conformance.engine.simplify import delete_runs, simplify
from fe_conformance.engine.target import Target
from fe_conformance.steps import Step

FailsAt = Callable[[Sequence[Step]], int]
"""Runs the steps, and gives the number of the one at which the same thing fails, or 0."""

# Up to this length every pair of steps is tried, for those that can only go together.
_PAIRS_UP_TO = 14
# Two numbers that must stay close would otherwise creep down in turns until the time ran out.
_IDLE_ROUNDS = 2


class _OutOfTime(Exception):
    pass


def shrink(target: Target, steps: Sequence[Step], fails_at: FailsAt, seconds: float) -> list[Step]:
    """The best case found within the time."""
    shrinker = _Shrinker(target, steps, fails_at, time.monotonic() + seconds)
    with contextlib.suppress(_OutOfTime):
        shrinker.run()
    return shrinker.best


class _Shrinker:
    def __init__(self, target: Target, steps: Sequence[Step], fails_at: FailsAt, deadline: float) -> None:
        self._target, self._fails_at, self._deadline = target, fails_at, deadline
        self._tried: set[int] = set()
        self.best = list(steps)

    def run(self) -> None:
        # A test vector is true only after the very steps that it was written for.
        bare = [Step(step.op, step.args) for step in self.best]
        if bare != self.best and not self._accept(bare):
            return
        self._lighten_faults()
        self._keep_ends()
        self._delete_steps()
        idle_rounds = 0
        while idle_rounds < _IDLE_ROUNDS:
            before = self.best
            self._simplify_arguments()
            if self.best == before:
                return
            self._delete_steps()
            idle_rounds = idle_rounds + 1 if len(self.best) == len(before) else 0

    def _accept(self, steps: list[Step]) -> bool:
        if time.monotonic() > self._deadline:
            raise _OutOfTime
        key = hash(msgspec.json.encode(steps))
        if not steps or key in self._tried:
            return False
        self._tried.add(key)
        failed_at = self._target.legal(steps) and self._fails_at(steps)
        if failed_at:
            self.best = steps[:failed_at]
        return bool(failed_at)

    def _lighten_faults(self) -> None:
        """A flag on a step by the harness may cost a new process in every later attempt, so those go first."""
        operations = self._target.suite.operations
        own = [step for step in self.best if operations[step.op].by == "harness"]
        for op, flag in dict.fromkeys((it.op, name) for it in own for name, value in it.args.items() if value is True):
            if not operations[op].args.get(flag, {}).get("readOnly"):
                self._accept([Step(op, it.args | {flag: False}) if it.op == op else it for it in self.best])

    def _keep_ends(self) -> None:
        """Most faults need only the set-up and the last few steps, however long the middle is."""
        steps, tail = self.best, 1
        while 4 * tail < len(steps):
            if any(self._accept(steps[:head] + steps[-tail:]) for head in (1, 2)):
                return
            tail *= 2

    def _delete_steps(self) -> None:
        length = 0
        while length != len(self.best):
            length = len(self.best)
            delete_runs(self.best, lambda steps: self.best if self._accept(steps) else None)
            steps = self.best
            for pair in itertools.combinations(range(len(steps)), 2) if len(steps) <= _PAIRS_UP_TO else ():
                if self._accept([step for index, step in enumerate(steps) if index not in pair]):
                    break

    def _simplify_arguments(self) -> None:
        """Equal values move together first, since a fault often needs the same camera or key twice."""
        for together in (True, False):
            index = 0
            while index < len(self.best):
                for name in self.best[index].args:
                    if index < len(self.best):
                        self._simplify_argument(index, name, together)
                index += 1

    def _simplify_argument(self, index: int, name: str, together: bool) -> None:
        steps, operations = self.best, self._target.suite.operations
        value = steps[index].args[name]
        twins = [at for at, step in enumerate(steps) if name in step.args and step.args[name] == value]
        if together and (len(twins) == 1 or twins[0] != index):
            return

        def accepts(simpler: Any) -> bool:
            changed = list(steps)
            for at in twins if together else [index]:
                changed[at] = Step(steps[at].op, steps[at].args | {name: simpler})
                if not operations[steps[at].op].args_validator.is_valid(changed[at].args):
                    return False
            return self._accept(changed)

        simplify(value, operations[steps[index].op].args.get(name, {}), accepts)
