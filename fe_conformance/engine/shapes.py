"""Has Hypothesis draw the shapes of cases, so that its cost is not paid for each step."""

from collections.abc import Iterator
from typing import NamedTuple

# The first few are drawn apart, so that an early failure does not wait for the rest.
_FIRST_BATCH = 4
# Drawing a shape costs as much as running fifty steps. So beyond the first dozen, each serves several cases.
_OWN_SHAPES = 12
_CASES_A_SHAPE = 12
_LENGTHS = (0.5, 1.0, 0.15, 0.75)
_EDGES = (0.25, 0.05, 0.5, 0.9)
_ENTROPY_BITS = 6


class Shape(NamedTuple):
    off: list[bool]
    """Which operations are left out. A fault often needs a long run of a few, which an even mix never makes."""
    length: float
    """A fraction of the scenario's most."""
    edges: float
    """How often generators pick a boundary value."""
    entropy: int


def draw_shapes(count: int, operations: int, seed: int) -> Iterator[Shape]:
    wanted = min(count, _OWN_SHAPES + count // _CASES_A_SHAPE)
    shapes: list[Shape] = []
    for index in range(count):
        if index == len(shapes) < wanted:
            size = wanted - index if index else min(wanted, _FIRST_BATCH)
            shapes += _draw_batch(size, operations, seed + index, skip=int(index > 0))
        turn, which = divmod(index, len(shapes))
        # Each turn moves the switches along, so that other operations are left out.
        off, shift = shapes[which].off, turn % operations
        yield shapes[which]._replace(off=off[shift:] + off[:shift])


def _draw_batch(size: int, operations: int, seed: int, skip: int) -> list[Shape]:
    import hypothesis
    from hypothesis import strategies

    drawn: list[tuple[bool, ...]] = []

    # Hypothesis tokenises this function's source at every run, so it has no decorator and no more than a line.
    def collect(bits: tuple[bool, ...]) -> None:
        drawn.append(bits)

    settings = hypothesis.settings(
        max_examples=size + skip,
        phases=[hypothesis.Phase.generate],
        database=None,
        deadline=None,
        derandomize=False,
        backend="hypothesis",
        print_blob=False,
        report_multiple_bugs=False,
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
    )
    # Only booleans are drawn. Into other draws Hypothesis mixes constants from whichever local modules happen to be
    # imported, and then the same seed would not give the same cases.
    booleans = strategies.tuples(*[strategies.booleans()] * (5 + _ENTROPY_BITS + operations))
    hypothesis.seed(seed)(settings(hypothesis.given(booleans)(collect)))()
    # Every batch opens with the simplest shape, and one of those is enough.
    return [_shape(bits) for bits in drawn[skip : skip + size]]


def _shape(bits: tuple[bool, ...]) -> Shape:
    entropy = sum(bit << place for place, bit in enumerate(bits[5 : 5 + _ENTROPY_BITS]))
    off = [bits[4] and bit for bit in bits[5 + _ENTROPY_BITS :]]
    return Shape(off, _LENGTHS[2 * bits[0] + bits[1]], _EDGES[2 * bits[2] + bits[3]], entropy)
