"""Times a suite's workloads on an implementation. Nothing here is judged."""

import time
from collections.abc import Sequence
from typing import NamedTuple

from fe_conformance.adapter.link import AdapterLink
from fe_conformance.engine.target import Target
from fe_conformance.errors import AdapterFault
from fe_conformance.spec.expansion import Expansion
from fe_conformance.spec.model import Workload
from fe_conformance.steps import UNCAUGHT, Reply, Step

# The quickest of a few rounds is the one that the machine disturbed least. A slow workload gets only one.
_ROUNDS = 3
_ENOUGH_SECONDS = 1.0


class Timing(NamedTuple):
    size: int
    seconds_per_unit: float


def time_workload(target: Target, link: AdapterLink, workload: Workload, size: int) -> Timing | None:
    """None if the implementation lacks an operation, or has declared that it cannot take this size."""
    expansion = Expansion(target.constants)
    prepare, timed = (expansion.steps(script, {"size": size}) for script in (workload.prepare, workload.timed))
    steps = prepare + timed
    if not {step.op for step in steps} <= set(target.setup.operations) or not target.legal(steps):
        return None
    rounds: list[float] = []
    while len(rounds) < _ROUNDS and sum(rounds) < _ENOUGH_SECONDS:
        stopwatch = _Stopwatch(target, link)
        stopwatch.run(prepare)
        rounds.append(stopwatch.run(timed))
    return Timing(size, min(rounds) / max(1, workload.work.evaluate({"size": size}, target.constants)))


class _Stopwatch:
    """Counts the time spent waiting for the adapter, and none of the oracle's."""

    def __init__(self, target: Target, link: AdapterLink) -> None:
        self._target, self._operations, self._link = target, target.suite.operations, link
        self._observer = target.observer()
        self._driver = target.driver(self._observer)
        link.open_case()
        link.child.flush()
        self._observer.begin(link.take(None))

    def run(self, steps: Sequence[Step]) -> float:
        link, seconds = self._link, 0.0
        if any(self._target.is_driven(step, self._driver) for step in steps):
            for step in steps:
                waited = link.child.process.waited
                reply, seen = self._driver.perform(step, link)
                seconds += link.child.process.waited - waited
                self._observer.observe(step, _unless_crashed(step, reply), seen)
            return seconds
        for step in steps:
            link.child.post(step.op, self._driver.expand(step))
        started = time.perf_counter()
        link.child.flush()
        replies = [link.child.take(self._operations[step.op].patience) for step in steps]
        seconds = time.perf_counter() - started
        for step, reply in zip(steps, replies, strict=True):
            link.check(self._operations[step.op], reply)
            self._observer.observe(step, _unless_crashed(step, reply), None)
        return seconds


def _unless_crashed(step: Step, reply: Reply) -> Reply:
    if reply.error and reply.error.type == UNCAUGHT:
        raise AdapterFault(f"in {step.op}, the implementation raised {reply.error.message}")
    return reply
