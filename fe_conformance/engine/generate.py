"""Makes a scenario's cases. Each is plain data, complete before its first step runs."""

import math
from collections.abc import Iterator
from random import Random

from fe_conformance.engine.drawing import Drawing
from fe_conformance.engine.shapes import Shape, draw_shapes
from fe_conformance.engine.target import Target
from fe_conformance.spec.expansion import MAX_STEPS, Expansion
from fe_conformance.spec.model import EFFORTS, Effort, Scenario
from fe_conformance.steps import Step

_CASES = {"quick": 0.1, "normal": 1, "deep": 10}
_LONGEST_BURST = {"quick": 70, "normal": MAX_STEPS, "deep": MAX_STEPS}
_BURST_EDGES = 0.05


def reason_to_skip(target: Target, scenario: Scenario, effort: Effort) -> str:
    if EFFORTS.index(effort) < EFFORTS.index(scenario.effort):
        return f"it runs from --effort {scenario.effort}"
    if scenario.when and not scenario.when.evaluate({}, target.constants):
        return f"`{scenario.when.text}` is false"
    return target.lacks(scenario.needs)


class Cases:
    def __init__(self, target: Target, scenario: Scenario, seed: int, effort: Effort) -> None:
        self._target, self._scenario, self._effort = target, scenario, effort
        # Seeding with text goes through SHA-512, which no hash seed or platform changes.
        self._random = Random(f"{seed} {target.suite.name} {target.setup.profile} {scenario.name}")
        sampler = self._random if effort == "quick" and scenario.kind == "sweep" else None
        self._expansion = Expansion(target.constants, sampler)
        self._runnable = frozenset(target.setup.operations)
        self.dropped = 0
        """Cases that need a missing operation, or do not keep to the declared inputs."""

    @property
    def sampled(self) -> bool:
        return self._expansion.sampled

    def __iter__(self) -> Iterator[list[Step]]:
        for steps in self._drawn() if self._scenario.kind == "property" else self._written():
            if steps is None:
                self.dropped += 1
            elif steps:
                yield steps

    def _written(self) -> Iterator[list[Step] | None]:
        variants = self._scenario.variants
        for variables in self._expansion.rounds(variants, {}):
            steps = self._expansion.steps(variants.body, variables)
            runnable = self._runnable.issuperset(step.op for step in steps)
            yield steps if runnable and self._target.legal(steps) else None

    def _drawn(self) -> Iterator[list[Step] | None]:
        scenario = self._scenario
        names = [name for name in scenario.weights if name in self._runnable or name in self._target.suite.patterns]
        if not names:
            yield None
            return
        count = math.ceil(scenario.cases * _CASES[self._effort])
        target, drawing = self._target, Drawing(self._target)
        for shape in draw_shapes(count, len(names), self._random.getrandbits(60)):
            steps = self._expand(drawing, shape, names)
            yield steps if drawing.own_steps_only or target.kit.legal(target.setup, steps) else None
        for name, rounds in scenario.bursts.items():
            for alike in (False, True) if name in self._runnable or name in target.suite.patterns else ():
                steps = self._burst(drawing, names, name, min(rounds, _LONGEST_BURST[self._effort]), alike)
                yield steps if drawing.own_steps_only or target.kit.legal(target.setup, steps) else None

    def _burst(self, drawing: Drawing, names: list[str], name: str, rounds: int, alike: bool) -> list[Step]:
        """Ordinary steps come after it, to see what it has done."""
        scenario, random = self._scenario, Random(self._random.getrandbits(64))
        drawing.new_case(random, _BURST_EDGES)
        steps = [step for it in scenario.start for step in drawing.named(it)] + drawing.burst(name, rounds, alike)
        after = [*(it for it in names if it != name), *random.choices(names, k=scenario.steps), *scenario.finish]
        return steps + [step for it in after for step in drawing.named(it)]

    def _expand(self, drawing: Drawing, shape: Shape, names: list[str]) -> list[Step]:
        scenario = self._scenario
        random = Random(self._random.getrandbits(64) ^ shape.entropy)
        drawing.new_case(random, shape.edges)
        names = [name for name, off in zip(names, shape.off, strict=True) if not off] or names
        weights = [scenario.weights[name] for name in names]
        middle = random.choices(names, weights, k=math.ceil(scenario.steps * shape.length))
        return [step for name in (*scenario.start, *middle, *scenario.finish) for step in drawing.named(name)]
