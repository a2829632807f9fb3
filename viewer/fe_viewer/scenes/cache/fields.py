"""A get's fields beside those that the source gave."""

import binascii
from collections.abc import Sequence

from fe_conformance.observers.cache.entry import Value
from fe_viewer.toolkit import Box, Canvas, panel, table

Fields = dict[str, bytes]


def draw_fields(canvas: Canvas, box: Box, result: dict[str, str], given: Sequence[Value]) -> None:
    """Compares with the most similar of the values that the source has given for the key."""
    actual = {name: _decoded(text) for name, text in result.items()}
    expected = max((value.fields for value in reversed(given)), key=lambda it: _likeness(it, actual), default={})
    names = list(expected | actual)
    rows = [(name, _size(expected, name), _size(actual, name), _verdict(expected, actual, name)) for name in names]
    faults = {row for row, name in enumerate(names) if expected.get(name) != actual.get(name)}
    room = panel(canvas, box, "The fields that came back", fault=True)
    table(canvas, room, rows, (2, 1.6, 1.6, 3.4), header=("bytes of", "source", "cache", ""), faults=faults)


def _decoded(text: str) -> bytes:
    try:
        return binascii.a2b_base64(text)
    except ValueError:
        return text.encode()


def _likeness(expected: Fields, actual: Fields) -> int:
    return sum(
        a == b for name, data in expected.items() for a, b in zip(data[:64], actual.get(name, b""), strict=False)
    )


def _size(fields: Fields, name: str) -> str:
    return f"{len(fields[name]):,}" if name in fields else "none"


def _verdict(expected: Fields, actual: Fields, name: str) -> str:
    if name not in actual or name not in expected:
        return "missing" if name in expected else "unknown"
    if expected[name] == actual[name]:
        return "the same"
    if expected[name].startswith(actual[name]):
        return "cut short"
    pairs = enumerate(zip(expected[name], actual[name], strict=False))
    return next((f"differs at {at:,}" for at, (a, b) in pairs if a != b), "too long")
