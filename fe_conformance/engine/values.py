"""Draws a value from a JSON Schema, for operations that have no generator of their own."""

import math
import string
from collections.abc import Callable
from random import Random
from typing import Any

from fe_conformance.spec.schemas import validator
from fe_conformance.steps import Json

Draw = Callable[[Random, float], Any]
"""Takes the source of chance, and how often to pick a boundary value."""

# How far an unbounded number or length goes.
_REACH = 1000
_LENGTH = 6
_AWKWARD_CHARACTERS = string.ascii_letters + string.digits + " _-\"'<&é世😀"


class Undrawable(Exception):
    """No value that fits the schema could be drawn."""


class Values:
    def new_case(self) -> None:
        """Forgets the values that were drawn for the last case."""

    def drawer(self, schema: Json) -> Draw:
        draw, fits = drawer(schema), validator(schema).is_valid

        def fitting(random: Random, edges: float) -> Any:
            for _ in range(100):
                if fits(value := draw(random, edges)):
                    return value
            raise Undrawable("none of the values that were tried fits it")

        return fitting


def bounds(schema: Json) -> tuple[float, float]:
    """The least and the greatest number that fit."""
    low, high = schema.get("minimum", -math.inf), schema.get("maximum", math.inf)
    whole = schema.get("type") == "integer"
    if (limit := schema.get("exclusiveMinimum")) is not None:
        low = max(low, math.floor(limit) + 1 if whole else math.nextafter(limit, math.inf))
    if (limit := schema.get("exclusiveMaximum")) is not None:
        high = min(high, math.ceil(limit) - 1 if whole else math.nextafter(limit, -math.inf))
    return low, high


def drawer(schema: Json | bool) -> Draw:
    """It heeds types, bounds and lengths. The caller checks the rest, such as a pattern."""
    if isinstance(schema, bool):
        return drawer({})
    if "const" in schema:
        return lambda random, edges: schema["const"]
    if choices := schema.get("enum") or schema.get("examples"):
        return lambda random, edges: random.choice(choices)
    kind = schema.get("type", "object" if "properties" in schema else "integer")
    if options := schema.get("oneOf") or schema.get("anyOf") or (isinstance(kind, list) and kind):
        draws = [drawer(schema | {"type": it} if isinstance(it, str) else it) for it in options]
        return lambda random, edges: random.choice(draws)(random, edges)
    match kind:
        case "null":
            return lambda random, edges: None
        case "boolean":
            return lambda random, edges: random.random() < 0.5
        case "string":
            return _text(schema)
        case "array":
            return _array(schema)
        case "object":
            fields = {name: drawer(field) for name, field in schema.get("properties", {}).items()}
            return lambda random, edges: {name: draw(random, edges) for name, draw in fields.items()}
    return _number(schema, whole=kind == "integer")


def _number(schema: Json, whole: bool) -> Draw:
    low, high = bounds(schema)
    low = min(high, 0) - _REACH if low == -math.inf else low
    high = max(low, 0) + _REACH if high == math.inf else high
    unit = schema.get("multipleOf", 1 if whole else 0)
    if unit:
        low, high = (
            (math.ceil(low), math.floor(high)) if unit == 1 else (math.ceil(low / unit), math.floor(high / unit))
        )
    edge_values = [value for value in (low, high, low + 1, high - 1, 0, 1, -1) if low <= value <= high] or [low]

    span = max(high - low, 0) + 1

    def draw(random: Random, edges: float) -> Any:
        if random.random() < edges:
            return random.choice(edge_values) * (unit or 1)
        if not unit:
            return random.uniform(low, high)
        # Scaling a float is several times quicker than randrange, but reaches only so many values.
        return (low + (int(random.random() * span) if span < 2**32 else random.randrange(int(span)))) * unit

    return draw


def _lengths(schema: Json, least: str, most: str) -> Draw:
    low = schema.get(least, 0)
    return _number({"minimum": low, "maximum": min(schema.get(most, low + _LENGTH), low + _REACH)}, whole=True)


def _text(schema: Json) -> Draw:
    length = _lengths(schema, "minLength", "maxLength")
    # Few letters make repeats, which is how a key or a name comes up twice.
    return lambda random, edges: "".join(
        random.choices(_AWKWARD_CHARACTERS if random.random() < edges else "ab", k=length(random, edges))
    )


def _array(schema: Json) -> Draw:
    if fixed := [drawer(item) for item in schema.get("prefixItems", ())]:
        return lambda random, edges: [draw(random, edges) for draw in fixed]
    length, item = _lengths(schema, "minItems", "maxItems"), drawer(schema.get("items", {}))
    return lambda random, edges: [item(random, edges) for _ in range(length(random, edges))]
