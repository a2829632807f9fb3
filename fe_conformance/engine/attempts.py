"""What every pass of the shrinker shares: the best case so far, and the means to try another."""

import json
import re
import time
from collections.abc import Callable, Sequence

import msgspec

from fe_conformance.engine.nested import parts
from fe_conformance.engine.target import Target
from fe_conformance.spec.schemas import Validator, object_schema
from fe_conformance.steps import Step

FailsAt = Callable[[Sequence[Step]], int]
"""Runs the steps, and gives the number of the one at which the same thing fails, or 0."""


class OutOfTime(Exception):
    pass


class Attempts:
    def __init__(self, target: Target, steps: Sequence[Step], fails_at: FailsAt, deadline: float) -> None:
        self.target, self._fails_at, self._deadline = target, fails_at, deadline
        self._tried: dict[int, int] = {}
        self._accepted: set[int] = set()
        self._validators: dict[str, Validator] = {}
        self.best = list(steps)

    def accept(self, steps: list[Step]) -> bool:
        """Nothing is accepted twice, so no two passes can undo each other for ever."""
        if not (failed_at := self.failing_step(steps)) or (key := _key(steps)) in self._accepted:
            return False
        self._accepted.add(key)
        self.best = steps[:failed_at]
        return True

    def failing_step(self, steps: list[Step]) -> int:
        if (key := _key(steps)) not in self._tried:
            if time.monotonic() > self._deadline:
                raise OutOfTime
            legal = steps and self.target.legal(steps)
            self._tried[key] = self._fails_at(steps) if legal else 0
        return self._tried[key]

    def fits(self, step: Step) -> bool:
        if step.op not in self._validators:
            schema = object_schema(self.target.suite.operations[step.op].args)
            # JSON Schema lets any text stand for a date or an address, and no engine does. So those are not changed.
            names = re.findall('"format": "(.*?)"', json.dumps(schema))
            texts = {it for step in self.best if names for _, it, _ in parts(step.args, {}) if isinstance(it, str)}
            formats = dict.fromkeys(names, texts.__contains__)
            self._validators[step.op] = Validator(schema, formats=formats, validate_formats=True)
        return self._validators[step.op].is_valid(step.args)


def _key(steps: list[Step]) -> int:
    return hash(msgspec.json.encode(steps))
