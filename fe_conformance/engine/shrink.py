"""Cuts a failing case down, cheapest first: it deletes steps, then simplifies each argument by itself.

That leaves values which hold each other in place. If a fault needs `y` within 20 of `x`, then from (5000, 4990) each
can only creep down in turn. Hypothesis moves such values together, so it has the last, short case.
"""

import contextlib
import itertools
import json
import re
import time
from collections.abc import Callable, Sequence
from typing import Any

import msgspec
from jsonschema_rs import Draft7Validator

from fe_conformance.engine.dialect import draft_7
from fe_conformance.engine.nested import parts, plain_values, replaced, reshaped
from fe_conformance.engine.simplify import delete_runs, is_simplest, simplify
from fe_conformance.engine.target import Target
from fe_conformance.observers.base import Generator
from fe_conformance.spec.schemas import Validator, object_schema
from fe_conformance.steps import Json, Step

FailsAt = Callable[[Sequence[Step]], int]
"""Runs the steps, and gives the number of the one at which the same thing fails, or 0."""

# Up to this length every pair of steps is tried, for those that can only go together.
_PAIRS_UP_TO = 14
# After this many rounds that delete no step, the values are only creeping.
_IDLE_ROUNDS = 2
# Hypothesis's work grows with the square of the values, and it has room for only so much text.
_MOST_VALUES = 100
_LONGEST_TEXT = 60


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
        self._tried: dict[int, int] = {}
        self._accepted: set[int] = set()
        self._validators: dict[str, Validator] = {}
        self.best = list(steps)

    def run(self) -> None:
        # A test vector is true only after the very steps that it was written for.
        bare = [Step(step.op, step.args) for step in self.best]
        if bare != self.best and not self._accept(bare):
            return
        self._lighten_faults()
        self._keep_ends()
        self._delete_steps()
        self._simplify()
        while True:
            before = self.best
            self._reshape_arguments()
            self._shrink_together()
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

    def _accept(self, steps: list[Step]) -> bool:
        """Nothing is accepted twice, so no two passes can undo each other for ever."""
        key = hash(msgspec.json.encode(steps))
        if key in self._accepted or not (failed_at := self._try(steps, key)):
            return False
        self._accepted.add(key)
        self.best = steps[:failed_at]
        return True

    def _try(self, steps: list[Step], key: int) -> int:
        if key not in self._tried:
            if time.monotonic() > self._deadline:
                raise _OutOfTime
            legal = steps and self._target.legal(steps)
            self._tried[key] = self._fails_at(steps) if legal else 0
        return self._tried[key]

    def _fits(self, step: Step) -> bool:
        if step.op not in self._validators:
            schema = object_schema(self._target.suite.operations[step.op].args)
            # JSON Schema lets any text stand for a date or an address, and no engine does. So those are not changed.
            names = re.findall('"format": "(.*?)"', json.dumps(schema))
            texts = {it for step in self.best if names for _, it, _ in parts(step.args, {}) if isinstance(it, str)}
            formats = dict.fromkeys(names, texts.__contains__)
            self._validators[step.op] = Validator(schema, formats=formats, validate_formats=True)
        return self._validators[step.op].is_valid(step.args)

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
                if not self._fits(changed[at]):
                    return False
            return self._accept(changed)

        simplify(value, operations[steps[index].op].args.get(name, {}), accepts)

    def _drawn_schema(self, step: Step) -> Json:
        """Arguments that a Python generator makes may have a structure that no schema tells, so theirs is fixed."""
        suite, generator = self._target.suite, self._target.kit.generator
        weighted = any(step.op in scenario.weights for scenario in suite.scenarios.values())
        drawn = generator is Generator or (weighted and not hasattr(generator, step.op))
        return {"properties": suite.operations[step.op].args, "readOnly": not drawn}

    def _reshape_arguments(self) -> None:
        for index, step in enumerate(self.best):
            for path, value, schema in parts(step.args, self._drawn_schema(step)):
                if len(path) == 1 and isinstance(value, list | dict):
                    self._reshape_argument(index, str(path[0]), schema)

    def _reshape_argument(self, index: int, name: str, schema: Json) -> None:
        # A schema allows more than is drawn from it, such as null for a record that states no `type`.
        drawn = draft_7(schema)
        drawable, plain = Draft7Validator(drawn, validate_formats=False).is_valid, plain_values(drawn)
        while index < len(steps := self.best):
            values = filter(drawable, reshaped(steps[index].args[name], schema, plain))
            options = (Step(steps[index].op, steps[index].args | {name: it}) for it in values)
            if not any(self._fits(it) and self._accept(replaced(steps, (index,), it)) for it in options):
                return

    def _shrink_together(self) -> None:
        steps = self.best
        found = [
            (index, path, value, schema)
            for index, step in enumerate(steps)
            for path, value, schema in parts(step.args, self._drawn_schema(step))
            if type(value) in (int, float) or (isinstance(value, str) and len(value) <= _LONGEST_TEXT)
        ]
        if len(found) > _MOST_VALUES or all(is_simplest(value, schema) for _, _, value, schema in found):
            return
        # Importing Hypothesis takes longer than most shrinking.
        from fe_conformance.engine.strategies import shrink_together

        indexes, paths, values, schemas = zip(*found, strict=True)
        simplest, answers = steps, {repr(list(values)): True}
        stopped: list[Exception] = []

        def fails(simpler: list[Any]) -> bool:
            nonlocal simplest
            changed = list(steps)
            for index, path, value in zip(indexes, paths, simpler, strict=True):
                changed[index] = Step(steps[index].op, replaced(changed[index].args, path, value))
            if (name := repr(simpler)) not in answers and not stopped and all(map(self._fits, changed)):
                try:
                    answers[name] = bool(self._try(changed, hash(msgspec.json.encode(changed))))
                except Exception as error:  # Hypothesis would take it for the failure to shrink.
                    stopped.append(error)
            if answers.get(name):
                simplest = changed
            return answers.get(name, False)

        shrink_together(values, schemas, fails)
        if simplest != steps:
            self._accept(simplest)
        if stopped:
            raise stopped[0]
