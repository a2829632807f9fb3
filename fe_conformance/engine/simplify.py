"""Makes one JSON value simpler, a part at a time and in few attempts."""

import math
from collections.abc import Callable
from typing import Any, TypeVar

from fe_conformance.engine.nested import part_schema
from fe_conformance.engine.scalars import nearest_zero
from fe_conformance.steps import Json

T = TypeVar("T")
Accepts = Callable[[Any], bool]

# Enough to pin a boundary in any range that a person reads digit by digit.
_HALVINGS = 16


def delete_runs(items: list[T], attempt: Callable[[list[T]], list[T] | None]) -> list[T]:
    """Deletes runs of halving length. `attempt` gives the list to go on from, or None to refuse."""
    run = len(items)
    while run > 1:
        run = (run + 1) // 2
        end = len(items)
        while end > 0:
            start = max(0, end - run)
            if (shorter := attempt(items[:start] + items[end:])) is not None:
                items = shorter
            end = min(start, len(items))
    return items


def simplify(value: Any, schema: Json, accepts: Accepts) -> Any:
    if schema.get("readOnly") or "const" in schema:
        return value
    if "enum" in schema:
        simpler = schema["enum"][: schema["enum"].index(value)] if value in schema["enum"] else []
        return next((option for option in simpler if accepts(option)), value)
    match value:
        case bool():
            return value and not accepts(False)
        case int() | float():
            return _number(value, schema, accepts)
        case str():
            return _text(value, schema, accepts)
        case list():
            return _array(value, schema, accepts)
        case dict():
            for key in value:
                inner = part_schema(schema, key)
                value = value | {key: _part(value[key], inner, accepts, lambda new: value | {key: new})}  # noqa: B023
    return value


def is_simplest(value: float | str, schema: Json) -> bool:
    return value in ("", schema.get("default")) if isinstance(value, str) else value == nearest_zero(schema)


def _part(part: Any, schema: Json, accepts: Accepts, whole: Callable[[Any], Any]) -> Any:
    return simplify(part, schema, lambda simpler: accepts(whole(simpler)))


def _number(value: float, schema: Json, accepts: Accepts) -> float:
    goal = nearest_zero(schema)
    if value == goal or accepts(goal):
        return goal
    if value != math.trunc(value):
        rounded = (math.trunc(value), round(value), round(value * 2) / 2, round(value * 4) / 4)
        value = next((near for near in rounded if near != value and accepts(near)), value)
    # Whole units are taken off, so that a fraction which the fault needs survives.
    direction = 1 if value > goal else -1
    removable, too_many = 0, math.floor(abs(value - goal)) + (value != math.trunc(value))
    if too_many > 1 and accepts(value - direction * (too_many - 1)):
        return value - direction * (too_many - 1)
    too_many -= 1
    for _ in range(_HALVINGS):
        if too_many - removable <= 1:
            break
        middle = (removable + too_many) // 2
        if accepts(value - direction * middle):
            removable = middle
        else:
            too_many = middle
    return value - direction * removable


def _text(value: str, schema: Json, accepts: Accepts) -> str:
    default = schema.get("default")
    if isinstance(default, str) and not default.startswith("=") and (value == default or accepts(default)):
        return default
    if "pattern" in schema or "contentEncoding" in schema:
        return value
    return "".join(_shorter(list(value), lambda letters: accepts("".join(letters))))


def _shorter(items: list[T], accepts: Accepts) -> list[T]:
    if not items or accepts([]):
        return []
    return delete_runs(items, lambda fewer: fewer if fewer and accepts(fewer) else None)


def _array(items: list[Any], schema: Json, accepts: Accepts) -> list[Any]:
    fixed = items[: len(schema.get("prefixItems", ()))]
    items = fixed + _shorter(items[len(fixed) :], lambda rest: accepts(fixed + rest))
    for at, item in enumerate(items):
        inner = part_schema(schema, at)
        simpler = _part(item, inner, accepts, lambda new: [*items[:at], new, *items[at + 1 :]])  # noqa: B023
        items = [*items[:at], simpler, *items[at + 1 :]]
    return items
