"""Two values side by side: expected and actual, or before a step and after it."""

from collections.abc import Iterator
from itertools import islice, zip_longest
from typing import Any, NamedTuple

from fe_conformance.steps import Comparison
from fe_viewer.toolkit import Box, Canvas, palette, panel, table, words

_MOST_ROWS = 200
_MISSING = object()
_SIGNS = {
    "<": "under",
    "<=": "at most",
    ">": "over",
    ">=": "at least",
    "!=": "anything but",
    "in": "one of",
    "not in": "none of",
}


class Row(NamedTuple):
    name: str
    first: str
    second: str
    differs: bool


def _rows(name: str, first: Any, second: Any, depth: int, *, lists: bool) -> Iterator[Row]:
    """A row for each part. Of a large value, only for those that differ."""
    if lists and isinstance(first, list) and isinstance(second, list):
        first, second = dict(enumerate(first)), dict(enumerate(second))
    if not (depth and isinstance(first, dict) and isinstance(second, dict) and (first or second)):
        yield _row(name, first, second)
        return
    keys = list(first | second)
    if len(keys) > _MOST_ROWS:
        keys = [key for key in keys if first.get(key, _MISSING) != second.get(key, _MISSING)] or keys
    for key in keys:
        inner = f"{name}[{words.brief(key, 40)}]" if name or not key or not isinstance(key, str) else key
        yield from _rows(inner, first.get(key, _MISSING), second.get(key, _MISSING), depth - 1, lists=lists)


def _row(name: str, first: Any, second: Any) -> Row:
    differs = first != second
    # Two long texts are shown from just before they part.
    if differs and isinstance(first, str) and isinstance(second, str):
        start = next((at for at, (a, b) in enumerate(zip_longest(first, second)) if a != b), 0) - 4
        if start > 8:
            first, second = f"…{first[start:]}", f"…{second[start:]}"
    return Row(name, _shown(first), _shown(second), differs)


def _shown(value: Any) -> str:
    return "nothing" if value is _MISSING else words.brief(value, 200)


def sides(comparison: Comparison) -> list[Row]:
    name, expected, actual = comparison.actual_text, comparison.expected, comparison.actual
    if comparison.sign != "==":
        return [Row(name, f"{_SIGNS.get(comparison.sign, comparison.sign)} {_shown(expected)}", _shown(actual), True)]
    return list(islice(_rows(name, expected, actual, 3, lists=bool(expected or actual)), _MOST_ROWS))


def draw_comparison(comparison: Comparison, rows: list[Row], canvas: Canvas, box: Box) -> None:
    written = f"{comparison.actual_text} {comparison.sign} {comparison.expected_text}"
    room = panel(canvas, box, "Expected and actual", written, fault=True)
    wrong = [number for number, row in enumerate(rows) if row.differs]
    table(canvas, room, [row[:3] for row in rows], [1, 1, 1], header=["", "Expected", "Actual"], faults=wrong)


def changes(before: dict[str, Any], after: dict[str, Any], depth: int = 2) -> list[Row]:
    return list(islice(_rows("", before, after, depth, lists=False), _MOST_ROWS)) if before or after else []


def draw_changes(title: str, rows: list[Row], canvas: Canvas, box: Box) -> None:
    changed = [number for number, row in enumerate(rows) if row.differs]
    room = panel(canvas, box, title, "before → after this step" if changed else "")
    cells = [[row.name, f"{row.first} → {row.second}" if row.differs else row.second] for row in rows]
    lines = table(canvas, room, cells or [["It is empty."]], [2, 3], focus=changed[0] if changed else 0)
    for number in lines.keys() & changed:
        canvas.rect(lines[number], outline=palette.GOOD)
