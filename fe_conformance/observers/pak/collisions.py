"""Pairs of different tuples that one kind of weak hash or key confuses. Random tuples never collide."""

from collections.abc import Callable
from random import Random

from fe_conformance.observers.pak.tuples import Shape

Pair = tuple[Shape, Shape]


def _polynomial(base: Shape, random: Random) -> Pair:
    """One less in a surface and m more in the next cancel under h * m + v, whatever the start and the modulus."""
    multiplier = random.choice([31, 31, 31, 33, 37, 131, 257, 397, 486])
    first, second, *rest = base.surfaces
    return base, base._replace(surfaces=(first - 1, second + multiplier, *rest))


def _across_fields(base: Shape, random: Random) -> Pair:
    """The same across the environment, as it happened in the real data."""
    first, *rest = base.surfaces
    if random.random() < 0.5:
        return base, Shape(base.environment - 1, base.structure + 31, base.surfaces)
    return base, Shape(base.environment - 1, base.structure, (first + 31**2, *rest))


def _same_sum(base: Shape, random: Random) -> Pair:
    first, second, *rest = base.surfaces
    return base, base._replace(surfaces=(first - 1, second + 1, *rest))


def _same_xor(base: Shape, random: Random) -> Pair:
    first, second, *rest = base.surfaces
    mask = random.randrange(1, 0x10000)
    return base, base._replace(surfaces=(first ^ mask, second ^ mask, *rest))


def _same_set(base: Shape, random: Random) -> Pair:
    first, second, *rest = base.surfaces
    return base, base._replace(surfaces=random.choice([(second, first, *rest), (first, first, second, *rest)]))


def _same_digits(base: Shape, random: Random) -> Pair:
    """Joined with no separator, in decimal or in hexadecimal."""
    joined = random.choice([23, 0x23])
    return base._replace(surfaces=(1, joined)), base._replace(surfaces=(12 if joined == 23 else 0x12, 3))


def _same_low_bits(base: Shape, random: Random) -> Pair:
    return base, base._replace(environment=base.environment | 1 << random.choice([16, 24, 31]))


def _same_start(base: Shape, random: Random) -> Pair:
    start = base.surfaces * random.choice([1, 8, 50])
    return base._replace(surfaces=(*start, 0)), base._replace(surfaces=random.choice([start, (*start, 1)]))


_KINDS: tuple[Callable[[Shape, Random], Pair], ...] = (
    _polynomial,
    _across_fields,
    _same_sum,
    _same_xor,
    _same_set,
    _same_digits,
    _same_low_bits,
    _same_start,
)


def confusable_pairs(random: Random, count: int) -> list[Pair]:
    """Each of another kind."""
    return [kind(_base(random), random) for kind in random.sample(_KINDS, min(count, len(_KINDS)))]


def _base(random: Random) -> Shape:
    surfaces = random.sample(range(1, 0x8000), random.randint(2, 5))
    return Shape(random.randrange(1, 0x1000), random.randrange(16), tuple(surfaces))
