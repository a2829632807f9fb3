"""Values that careless code takes for one another, when it makes a key, a file's name or a hash of them."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise
from typing import Any
from urllib.parse import quote

# Past the usual limits of a key, of a short field and of a file's name.
_LONG = (33, 65, 257)
_ENDINGS = (" ", ".", "/", "0", ".tmp", ".bak")
_TWIN_ENDINGS = (
    ("a", "A"),
    ("\u00e9", "e\u0301"),
    ("\u4e16", "\u754c"),
    ("/b", "_b"),
    ("/b", "\\b"),
    (":b", "_b"),
    ("/b", "%2Fb"),
    (".a", ".b"),
    # These collide after any common start: in a sum or xor, Java's hash (times 31), djb2 (times 33), and CRC-32.
    ("ab", "ba"),
    ("Aa", "BB"),
    ("Ez", "FY"),
    ("plumless", "buckeroo"),
)
# A double holds whole numbers exactly only this far, and JSON parsers read doubles.
_EXACT = 2**53


def look_alikes(value: Any) -> list[Any]:
    """Other values that are easily taken for this one. A list or a mapping stands for a key of several parts."""
    found: list[Any] = []
    for other in _changed(value):
        if other != value and other not in found:
            found.append(other)
    return found


def alike_pairs(value: Any) -> list[list[Any]]:
    """Pairs near this value whose two halves are easily confused. Many faults need both halves to be special."""
    return [[value, other] for other in look_alikes(value)] + [list(pair) for pair in _twins(value)]


def _changed(value: Any) -> Iterator[Any]:
    match value:
        case bool():
            yield not value
        case int() | float():
            steps = (1, 2**8, 2**16, 2**32)
            yield from (-value, *(value + step for step in steps if abs(value + step) <= _EXACT))
        case str():
            yield from (value.swapcase(), *(unicodedata.normalize(form, value) for form in ("NFC", "NFD")))
            yield from (re.sub(r"[^A-Za-z0-9]", filler, value) for filler in ("_", ""))
            yield from (quote(value, safe=""), value[:-1], f"./{value}", *(value + end for end in _ENDINGS))
            if re.fullmatch(r"[0-9]{1,40}", value):
                yield from (str(int(value) + step) for step in (1, 2**32))
        case list():
            for at, part in enumerate(value):
                yield from (_with(value, at, other) for other in _changed(part))
            for at in range(len(value) - 1):
                yield from (_with(value, at, *pair) for pair in _traded(value[at], value[at + 1]))
        case dict():
            yield from (dict(zip(value, parts, strict=True)) for parts in _changed(list(value.values())))


def _traded(first: Any, second: Any) -> Iterator[tuple[Any, Any]]:
    """Two neighbouring parts, changed at once so that their sum, their hash or their joined text stays the same."""
    if type(first) is type(second):
        yield second, first
    if type(first) is type(second) is int:
        yield from ((first + 1, second - weight) for weight in (1, 31, 2**8, 2**16))
        yield first ^ 1, second ^ 1
    if type(first) in (int, str) and type(second) in (int, str) and re.fullmatch(r"[1-9]{2}[0-9]*", str(second)):
        yield type(first)(f"{first}{str(second)[0]}"), type(second)(str(second)[1:])
    elif isinstance(first, str) and isinstance(second, str):
        yield first + second[:1], second[1:]


def _twins(value: Any) -> Iterator[tuple[Any, Any]]:
    match value:
        case str():
            yield from ((value + one, value + other) for one, other in _TWIN_ENDINGS)
            for padded in (value.ljust(length - 1, "x") for length in _LONG):
                yield from ((f"{padded}1", f"{padded}2"), (f"1{padded}", f"2{padded}"))
            if re.fullmatch(r"[0-9]+", value):
                yield from ((str(base), str(base + 1)) for base in (_EXACT, 2**63 - 2, 2**64 - 2))
        case list():
            for at, part in enumerate(value):
                yield from ((_with(value, at, one), _with(value, at, other)) for one, other in _twins(part))
            for at, (first, second) in enumerate(pairwise(value)):
                for joint in ("", "_", "-", ":", "/", ",", "|") if type(first) is type(second) is str else ():
                    yield _with(value, at, f"{first}{joint}x", second), _with(value, at, first, f"x{joint}{second}")
                if type(first) is type(second) is int:
                    yield _with(value, at, 1, 11), _with(value, at, 11, 1)
        case dict():
            for one, other in _twins(list(value.values())):
                yield dict(zip(value, one, strict=True)), dict(zip(value, other, strict=True))


def _with(parts: list[Any], at: int, *new: Any) -> list[Any]:
    return [*parts[:at], *new, *parts[at + len(new) :]]
