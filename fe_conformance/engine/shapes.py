"""Has Hypothesis draw the shape of each case, so that its cost is paid per case and not per step."""

from collections.abc import Iterator
from typing import NamedTuple

# The first cases come in a small batch, so that an early failure does not wait for the rest to be drawn.
_BATCHES = (6, 30, 200)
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
    done = batch = 0
    while done < count:
        size = min(_BATCHES[min(batch, len(_BATCHES) - 1)], count - done)
        shapes = _draw_batch(size, operations, seed + batch)
        yield from shapes
        done += len(shapes)
        batch += 1


def _draw_batch(size: int, operations: int, seed: int) -> list[Shape]:
    import hypothesis
    from hypothesis import strategies

    shapes: list[Shape] = []
    # Only booleans are drawn. Into other draws Hypothesis mixes constants from whichever local modules happen to be
    # imported, and then the same seed would not give the same cases.
    bits = strategies.tuples(*[strategies.booleans()] * (5 + _ENTROPY_BITS + operations))

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=size,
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
    @hypothesis.given(bits)
    def collect(drawn: tuple[bool, ...]) -> None:
        entropy = sum(bit << place for place, bit in enumerate(drawn[5 : 5 + _ENTROPY_BITS]))
        off = [drawn[4] and bit for bit in drawn[5 + _ENTROPY_BITS :]]
        shapes.append(Shape(off, _LENGTHS[2 * drawn[0] + drawn[1]], _EDGES[2 * drawn[2] + drawn[3]], entropy))

    collect()
    return shapes[:size]
