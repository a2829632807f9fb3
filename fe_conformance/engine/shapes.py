"""Gives each case a character of its own: which operations it leaves out, how long it is, and how extreme.

Leaving operations out is swarm testing (Groce and others, ISSTA 2012). An even mix of `add` and `take` never fills a
bag, while a case with no `take` soon does.
"""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

# Taken in turn, so that even the few cases of a quick run have each. The first is a middling case.
_LENGTHS = (0.5, 1.0, 0.15, 0.75)
_EDGES = (0.25, 0.05, 0.5, 0.9)


class Shape(NamedTuple):
    off: list[bool]
    """Which operations are left out."""
    length: float
    """A fraction of the scenario's most."""
    edges: float
    """How often generators pick a boundary value."""
    entropy: int


def draw_shapes(count: int, operations: int, seed: int) -> Iterator[Shape]:
    random = Random(seed)
    for index in range(count):
        # Some faults need every operation, so half of the cases keep them all.
        swarm = index > 0 and random.random() < 0.5
        off = [swarm and random.random() < 0.5 for _ in range(operations)]
        lap, place = divmod(index, len(_LENGTHS))
        yield Shape(off, _LENGTHS[place], _EDGES[(place - lap) % len(_EDGES)], random.getrandbits(32))
