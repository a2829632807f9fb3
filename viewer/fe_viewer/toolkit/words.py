"""Values as short text."""

from collections.abc import Iterator
from typing import Any

from fe_conformance.wording import count as count


def brief(value: Any, limit: int = 120) -> str:
    """A JSON value on one line. The time taken depends on `limit`, and not on the value's size."""
    text = ""
    for piece in _pieces(value, limit, depth=0):
        text += piece
        if len(text) > limit:
            return text[:limit] + "…"
    return text


def call(op: str, args: dict[str, Any], limit: int = 120) -> str:
    """A step as `move x: 1, y: 2`."""
    return f"{op} {brief(args, limit + 1)[1:].removesuffix('}')}".rstrip()


def size(number: float) -> str:
    """A number of bytes."""
    if abs(number) < 10 * 1024:
        return count(round(number), "byte")
    return f"{number / 1024:,.1f} KiB" if abs(number) < 1 << 20 else f"{number / (1 << 20):,.2f} MiB"


def _pieces(value: Any, limit: int, depth: int) -> Iterator[str]:
    if isinstance(value, dict | list | tuple) and depth > 20:
        yield "…"
    elif isinstance(value, dict):
        yield "{"
        for position, (key, item) in enumerate(value.items()):
            yield f"{', ' if position else ''}{str(key)[: limit + 1]}: "
            yield from _pieces(item, limit, depth + 1)
        yield "}"
    elif isinstance(value, list | tuple):
        yield "["
        for position, item in enumerate(value):
            yield ", " if position else ""
            yield from _pieces(item, limit, depth + 1)
        yield "]"
    elif isinstance(value, str):
        yield '"' + value[: limit + 1].replace("\n", "\\n") + '"'
    elif value is None or isinstance(value, bool):
        yield {None: "null", True: "true", False: "false"}[value]
    else:
        yield str(value)
