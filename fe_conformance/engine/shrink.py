"""Cuts a failing case down, cheapest first: it deletes steps, then simplifies each argument by itself.

That leaves values which hold each other in place. If a fault needs `y` within 20 of `x`, then from (5000, 4990) each
can only creep down in turn. Hypothesis moves such values together, so it has the last, short case.
"""

import contextlib
import itertools
import time
from collections.abc import Sequence
from typing import Any

from fe_conformance.engine.attempts import Attempts, FailsAt, OutOfTime
from fe_conformance.engine.refine import move_values_together, reshape_arguments
from fe_conformance.engine.runs import even_runs, in_pieces, shrink_runs
from fe_conformance.engine.simplify import delete_runs, simplify
from fe_conformance.engine.target import Target
from fe_conformance.steps import Step

# Up to this length every pair of steps is tried, for those that can only go together.
_PAIRS_UP_TO = 14
# After this many rounds that delete no step, the values are only creeping.
_IDLE_ROUNDS = 2


def shrink(target: Target, steps: Sequence[Step], fails_at: FailsAt, seconds: float) -> list[Step]:
    """The best case found within the time."""
    shrinker = _Shrinker(target, steps, fails_at, time.monotonic() + seconds)
    with contextlib.suppress(OutOfTime):
        shrinker.run()
    return shrinker.best


class _Shrinker(Attempts):
    def run(self) -> None:
        # A test vector is true only after the very steps that it was written for.
        bare = [Step(step.op, step.args) for step in self.best]
        if bare != self.best and not self.accept(bare):
            return
        self._lighten_faults()
        self._keep_ends()
        shrink_runs(self)
        self._delete_steps()
        self._simplify()
        while True:
            before = self.best
            reshape_arguments(self)
            move_values_together(self)
            if self.best == before:
                return
            self._delete_steps()
            self._simplify()

    def _simplify(self) -> None:
        idle_rounds = 0
        while idle_rounds < _IDLE_ROUNDS:
            before = self.best
            self._simplify_arguments()
            if self.best == before:
                return
            self._delete_steps()
            idle_rounds = idle_rounds + 1 if len(self.best) == len(before) else 0

    def _lighten_faults(self) -> None:
        """A flag on a step by the harness may cost a new process in every later attempt, so those go first."""
        operations = self.target.suite.operations
        own = [step for step in self.best if operations[step.op].by == "harness"]
        for op, flag in dict.fromkeys((it.op, name) for it in own for name, value in it.args.items() if value is True):
            if not operations[op].args.get(flag, {}).get("readOnly"):
                self.accept([Step(op, it.args | {flag: False}) if it.op == op else it for it in self.best])

    def _keep_ends(self) -> None:
        """Most faults need only the set-up and the last few steps, however long the middle is."""
        steps, tail = self.best, 1
        while 4 * tail < len(steps):
            if any(self.accept(steps[:head] + steps[-tail:]) for head in (1, 2)):
                return
            tail *= 2

    def _keep(self, pieces: list[list[Step]]) -> list[list[Step]] | None:
        return in_pieces(self.best) if self.accept([step for piece in pieces for step in piece]) else None

    def _delete_steps(self) -> None:
        length = 0
        while length != len(self.best):
            length = len(self.best)
            delete_runs(in_pieces(self.best), self._keep)
            shrink_runs(self)
            steps = self.best
            for pair in itertools.combinations(range(len(steps)), 2) if len(steps) <= _PAIRS_UP_TO else ():
                if self.accept([step for index, step in enumerate(steps) if index not in pair]):
                    break

    def _simplify_arguments(self) -> None:
        """Equal values move together first, since a fault often needs the same camera or key twice."""
        for together in (True, False):
            # An even run's values move together or not at all, and its first round speaks for the rest.
            runs = even_runs(self.best)
            settled = {at for run in runs for at in range(run.start + run.period * together, run.end)}
            index = 0
            while index < len(self.best):
                for name in () if index in settled else self.best[index].args:
                    if index < len(self.best):
                        self._simplify_argument(index, name, together)
                index += 1

    def _simplify_argument(self, index: int, name: str, together: bool) -> None:
        steps, operations = self.best, self.target.suite.operations
        value = steps[index].args[name]
        twins = [at for at, step in enumerate(steps) if name in step.args and step.args[name] == value]
        if together and (len(twins) == 1 or twins[0] != index):
            return

        def accepts(simpler: Any) -> bool:
            changed = list(steps)
            for at in twins if together else [index]:
                changed[at] = Step(steps[at].op, steps[at].args | {name: simpler})
                if not self.fits(changed[at]):
                    return False
            return self.accept(changed)

        simplify(value, operations[steps[index].op].args.get(name, {}), accepts)
