"""Makes a scenario's cases. Each is plain data, complete before its first step runs."""

import math
from collections.abc import Callable, Iterator
from random import Random
from typing import Any

from fe_conformance.engine.shapes import Shape, draw_shapes
from fe_conformance.engine.target import Target
from fe_conformance.engine.values import drawer
from fe_conformance.observers.base import Generator
from fe_conformance.spec.model import EFFORTS, Effort, Scenario
from fe_conformance.spec.schemas import object_schema
from fe_conformance.spec.written import Expansion
from fe_conformance.steps import Step

_CASES = {"quick": 0.1, "normal": 1, "deep": 10}
_SCHEMA_TRIES = 100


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
        self._drawers = {name: drawer(object_schema(it.args)) for name, it in target.suite.operations.items()}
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
            yield steps if runnable and self._target.kit.legal(self._target.setup, steps) else None

    def _drawn(self) -> Iterator[list[Step] | None]:
        scenario = self._scenario
        names = [name for name in scenario.weights if name in self._runnable or name in self._target.suite.patterns]
        if not names:
            yield None
            return
        count = math.ceil(scenario.cases * _CASES[self._effort])
        for shape in draw_shapes(count, len(names), self._random.getrandbits(60)):
            steps = self._expand(shape, names)
            kept = [step for step in steps if step.op in self._runnable]
            yield kept if len(kept) == len(steps) or self._target.kit.legal(self._target.setup, kept) else None

    def _expand(self, shape: Shape, names: list[str]) -> list[Step]:
        scenario = self._scenario
        random = Random(self._random.getrandbits(64) ^ shape.entropy)
        generator = self._target.kit.generator(self._target.setup, random, shape.edges)
        names = [name for name, off in zip(names, shape.off, strict=True) if not off] or names
        weights = [scenario.weights[name] for name in names]
        middle = random.choices(names, weights, k=math.ceil(scenario.steps * shape.length))
        draws = {name: self._drawing(name, generator) for name in (*scenario.start, *names, *scenario.finish)}
        steps: list[Step] = []
        for name in (*scenario.start, *middle, *scenario.finish):
            drawn = draws[name]()
            if isinstance(drawn, list):
                steps += drawn
            elif drawn is not None:
                steps.append(Step(name, drawn))
        return steps

    def _drawing(self, name: str, generator: Generator) -> Callable[[], Any]:
        method: Callable[[], Any] | None = getattr(generator, name, None)
        if callable(method):
            return method
        if name not in self._drawers:
            raise self._scenario.node.error(f"the observer has no generator for the pattern {name!r}.")
        draw, valid = self._drawers[name], self._target.suite.operations[name].args_validator.is_valid

        def from_schema() -> Any:
            tries = 0
            while not valid(args := draw(generator.random, generator.edges)):
                if (tries := tries + 1) > _SCHEMA_TRIES:
                    raise self._scenario.node.error(
                        f"no arguments that fit {name} could be drawn. Give them `examples`."
                    )
            return args

        return from_schema
