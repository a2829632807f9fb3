"""Picks single numbers and texts, leaning toward those at which programs go wrong."""

import math
import string
from collections.abc import Callable, MutableSequence
from functools import lru_cache
from random import Random
from typing import Any

from fe_conformance.steps import Json

Draw = Callable[[Random, float], Any]
"""Takes the source of chance, and how often to pick a boundary value."""

# Where a number has no bound. It overflows 32 bits, and yet a case's sums stay exact in a language of doubles.
REACH = 2**40
_ROUND = [
    sign * (2**bits + off) for bits in (7, 8, 15, 16, 24, 31, 32, 53, 63) for off in (-1, 0, 1) for sign in (1, -1)
]
_NUDGES = (0, 0, 0, 1, -1, 1, -1, 2, -2, 3, -4, 7, -10)
_FRACTIONS = (0.5, -0.5, 0.1, 1 / 3, 1e-7, -1e-7, 0.999999)

# What paths, formats, escapes, case folding and encodings treat specially.
_SPECIAL = (
    *string.punctuation,
    *" \t\n\r\0\x7f0Aéßİ世😀\u00a0\u2028\u202e\ufeff",
    *("", "..", "../a", "a/b", "a.b", "a b", "\r\n", "e\u0301", "%s", "%20", "{0}", "${a}", "\\n", "&amp;", "<a>"),
    *("-1", "00", "1.0", "1e3", "NaN", "null", "true", "None", "undefined", "__proto__", "constructor", "CON"),
)
# Two letters make texts that are equal, or that start alike.
_ALPHABETS = ("ab", "ab", string.ascii_lowercase, string.ascii_letters + string.digits, string.printable[:95])


def bounds(schema: Json) -> tuple[float, float]:
    """The least and the greatest number that fit."""
    low, high = schema.get("minimum", -math.inf), schema.get("maximum", math.inf)
    whole = schema.get("type") == "integer"
    if (limit := schema.get("exclusiveMinimum")) is not None:
        low = max(low, math.floor(limit) + 1 if whole else math.nextafter(limit, math.inf))
    if (limit := schema.get("exclusiveMaximum")) is not None:
        high = min(high, math.ceil(limit) - 1 if whole else math.nextafter(limit, -math.inf))
    return low, high


def nearest_zero(schema: Json) -> float:
    low, high = bounds(schema)
    return min(max(0, low), high)


def _finite(low: float, high: float) -> tuple[float, float]:
    return min(high, 0) - REACH if low == -math.inf else low, max(low, 0) + REACH if high == math.inf else high


@lru_cache(256)
def _edges(low: int, high: int) -> list[int]:
    near = [it for it in (low, high, low + 1, high - 1, 0, 1, -1) if low <= it <= high]
    far = [it for it in _ROUND if low <= it <= high]
    return near * (1 + len(far) // len(near)) + far


def integers(least: float, most: float, recent: MutableSequence[int]) -> Draw:
    """`recent` is shared between arguments, as a fault often needs two numbers that are equal or close."""
    least, most = _finite(least, most)
    low, high = math.ceil(least), math.floor(most)
    edge_values, origin, span = _edges(low, high), min(max(0, low), high), high - low + 1

    def draw(random: Random, edges: float) -> int:
        if random.random() < edges:
            value = random.choice(edge_values)
        elif not (
            recent
            and random.random() < 0.25
            and low <= (value := random.choice(recent) + random.choice(_NUDGES)) <= high
        ):
            value = low + int(random.random() * span) if span <= 2**16 else spread(random)
        recent.append(value)
        return value

    def spread(random: Random) -> int:
        """An even draw from a wide range would never be small."""
        reach = 2 ** random.choice((3, 7, 10, random.randint(1, span.bit_length()), span.bit_length()))
        return random.randint(max(low, origin - reach), min(high, origin + reach))

    return draw


def floats(least: float, most: float) -> Draw:
    low, high = _finite(least, most)
    edge_values = [it for it in (low, high, low + 1, high - 1, 0, 1, -1, *_FRACTIONS) if low <= it <= high]
    origin = min(max(0, low), high)

    def draw(random: Random, edges: float) -> float:
        if random.random() < edges:
            return random.choice(edge_values)
        reach = random.choice((1, 10, 1000, 1e300) if high - low > 2**16 else (1e300,))
        value = random.uniform(max(low, origin - reach), min(high, origin + reach))
        rounded = round(value, random.choice((0, 2, 17, 17)))
        return min(max(rounded if low <= rounded <= high else value, low), high)

    return draw


def length(random: Random, edges: float, low: int, high: int) -> int:
    """Mostly short, as long values cost time at every step."""
    if random.random() < edges / 8:
        return random.choice((high, low + round((high - low + 1) ** random.random()) - 1))
    return min(high, low + int(random.expovariate(0.25)))


def texts(low: int, most: int | None) -> Draw:
    # 300 passes the 255 bytes of a file's name.
    high = low + 300 if most is None else min(most, low + 100_000)

    def draw(random: Random, edges: float) -> str:
        size = length(random, edges, low, high)
        # Even a mild case has some special texts, since there are many to get through.
        if random.random() > 0.15 + edges / 2:
            return "".join(random.choices(random.choice(_ALPHABETS), k=size))
        text = random.choice(_SPECIAL)
        if random.random() < 0.4:
            parts = [text, random.choice(("a", text, random.choice(_SPECIAL))), "a" * size]
            text = "".join(random.sample(parts, 3))
        return text.ljust(low, "a")[:high]

    return draw
