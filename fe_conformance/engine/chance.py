"""The functions with which a spec's patterns draw. Each public method is one of `scope.CHANCE_FUNCTIONS`."""

import math
from random import Random
from typing import Any, Protocol

from fe_conformance.spec.budget import BUDGET
from fe_conformance.spec.functions import scales
from fe_conformance.steps import Json


class CaseSoFar(Protocol):
    def draw(self, op: str, /) -> Json:
        """Arguments for the operation."""

    def can(self, op: str, /) -> bool:
        """Whether the operation may come next, given the right arguments."""

    def made(self, op: str, /) -> list[Json]:
        """The arguments of the case's steps of that operation, oldest first."""


class Chance:
    def __init__(self, random: Random, edges: float, case: CaseSoFar) -> None:
        self._random, self._edges = random, edges
        self.draw, self.can, self.made = case.draw, case.can, case.made

    def chance(self, share: float) -> bool:
        return self._random.random() < share

    def edge(self) -> bool:
        return self._random.random() < self._edges

    def between(self, low: float, high: float) -> int:
        low, high = math.ceil(low), math.floor(high)
        if low > high:
            raise ValueError(f"there is no whole number between {low} and {high}")
        # Half as often as an argument from a schema, since several draws usually go into one step.
        return self._random.choice((low, high)) if self.chance(self._edges / 2) else self._random.randint(low, high)

    def uniform(self, low: float, high: float) -> float:
        return self._random.uniform(low, high)

    def scale(self, most: int) -> int:
        """Each order of magnitude is as likely as the next, so that most draws are cheap and some reach far."""
        if self.edge():
            return self._random.choice(scales(int(most)))
        return min(int(math.pow(most + 1, self._random.random())), int(most))

    def pick(self, items: Any) -> Any:
        if not items:
            raise ValueError("there is nothing to pick from")
        return self._random.choice(items if isinstance(items, list) else list(BUDGET.walk(items)))

    def sample(self, items: Any, count: int) -> list[Any]:
        return self._random.sample(list(BUDGET.walk(items)), min(count, len(items)))

    def shuffled(self, items: Any) -> list[Any]:
        return self.sample(items, len(items))
