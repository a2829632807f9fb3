"""Draws values that fit a JSON Schema.

Hypothesis takes as long over one value as the harness takes over dozens of steps. So it fills a pool, from which steps
take their values. A schema that is a single choice, such as a number between bounds, needs no strategy, and each step
gets a fresh value from `scalars`, where Hypothesis's own choices come from too.
"""

import json
import math
from collections import deque
from random import Random
from typing import Any

from fe_conformance.engine import scalars
from fe_conformance.engine.dialect import KEYWORDS, kind_of
from fe_conformance.engine.scalars import Draw as Draw
from fe_conformance.spec.json_file import read_number
from fe_conformance.spec.schemas import validator
from fe_conformance.steps import Json

_BOUNDS = {"type", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"}
# A pool holds 8 * sqrt(draws) values, so that its share of the time falls as a run gets longer.
_POOL_GROWTH = 8
_FIRST_BATCH = 32
# Hypothesis limits a value to some thousands of choices, and a tile map has more.
_LONG_ARRAY = 32
_REPEATS = 0.3


class Undrawable(Exception):
    """No value that fits the schema could be drawn."""


class Values:
    """One scenario's values. They follow from the `random` that each draw is given, and from nothing else."""

    def __init__(self) -> None:
        self._drawers: dict[str, Draw] = {}
        self._numbers: deque[int] = deque(maxlen=6)
        self._earlier: list[list[Any]] = []

    def new_case(self) -> None:
        self._numbers.clear()
        for values in self._earlier:
            values.clear()

    def drawer(self, schema: Json) -> Draw:
        """Its values always fit. They may be shared between steps, so never change one."""
        # A `$ref` may point at any key. Elsewhere, arguments that differ only in their descriptions share values.
        if '"$ref"' not in json.dumps(schema):
            schema = {key: value for key, value in schema.items() if key in KEYWORDS}
        if (key := json.dumps(schema, sort_keys=True)) not in self._drawers:
            self._drawers[key] = self._make(schema)
        return self._drawers[key]

    def _make(self, schema: Json) -> Draw:
        kind, keys = kind_of(schema), schema.keys()
        if listed := [schema["const"]] if "const" in schema else schema.get("enum") or schema.get("examples"):
            return _one_of(list(filter(validator(schema).is_valid, listed)))
        if kind == "boolean" and keys == {"type"}:
            return _one_of([False, True])
        if kind in ("integer", "number") and keys <= _BOUNDS:
            return self._number(*scalars.bounds(schema | {"type": kind}), whole=kind == "integer")
        if kind == "string" and keys <= {"type", "minLength", "maxLength"}:
            low, high = schema.get("minLength", 0), schema.get("maxLength")
            return _one_of([]) if high is not None and high < low else self._repeating(scalars.texts(low, high))
        if kind == "array" and keys <= {"type", "items", "minItems", "maxItems"} and _is_long(schema):
            return self._repeating(self._long_array(schema))
        if kind == "object" and keys <= {"type", "properties", "required", "additionalProperties"} and _is_full(schema):
            # Like a step's arguments, the fields are drawn apart, so that they meet in more ways than a pool holds.
            fields = {name: self.drawer(it) for name, it in schema["properties"].items()}
            return self._repeating(lambda random, edges: {name: draw(random, edges) for name, draw in fields.items()})
        return self._repeating(_Pool(schema).draw)

    def _number(self, low: float, high: float, whole: bool) -> Draw:
        if low > high or (whole and math.isfinite(low) and math.ceil(low) > high):
            return _one_of([])
        if whole:
            return scalars.integers(low, high, self._numbers)
        draw = scalars.floats(low, high)
        # As a saved case is read back, so that a replay sends the same.
        return self._repeating(lambda random, edges: read_number(draw(random, edges)))

    def _long_array(self, schema: Json) -> Draw:
        low, item = schema.get("minItems", 0), self.drawer(schema["items"])
        high = min(schema.get("maxItems", low + _LONG_ARRAY), low + 1000)
        if high < low:
            return _one_of([])
        return lambda random, edges: [item(random, edges) for _ in range(scalars.length(random, edges, low, high))]

    def _repeating(self, draw: Draw) -> Draw:
        """What one step stores, another has to ask for."""
        earlier: list[Any] = []
        self._earlier.append(earlier)

        def repeating(random: Random, edges: float) -> Any:
            earlier.append(random.choice(earlier) if earlier and random.random() < _REPEATS else draw(random, edges))
            return earlier[-1]

        return repeating


def _is_long(schema: Json) -> bool:
    most: int = max(schema.get("maxItems", 0), schema.get("minItems", 0))
    return most > _LONG_ARRAY and isinstance(schema.get("items"), dict) and "$ref" not in json.dumps(schema)


def _is_full(record: Json) -> bool:
    """Whether it always has each of the fields that it names, and no other."""
    fields: Json = record.get("properties", {})
    plain = all(isinstance(it, dict) for it in fields.values()) and '"$ref"' not in json.dumps(fields)
    closed = record.get("additionalProperties", False) is False
    return bool(fields) and plain and closed and {*record.get("required", [*fields])} == fields.keys()


def _one_of(options: list[Any]) -> Draw:
    def draw(random: Random, edges: float) -> Any:
        if not options:
            raise Undrawable("no value fits its schema")
        return random.choice(options)

    return draw


class _Pool:
    def __init__(self, schema: Json) -> None:
        self._schema = schema
        self._values: list[Any] = []
        self._asked = self._draws = self._unused = 0

    def draw(self, random: Random, edges: float) -> Any:
        self._draws += 1
        if self._asked**2 < _POOL_GROWTH**2 * self._draws:
            self._grow(max(_FIRST_BATCH, self._asked // 2), random)
        if self._unused:
            self._unused -= 1
            return self._values[-1 - self._unused]
        return random.choice(self._values)

    def _grow(self, count: int, random: Random) -> None:
        # Importing Hypothesis takes longer than many a whole run.
        from fe_conformance.engine.strategies import draw_values

        try:
            # A schema that few values fit gets a longer try before it is given up.
            batch = draw_values(self._schema, count, random) or draw_values(self._schema, 8 * count, random)
        except ValueError as error:
            raise Undrawable(str(error)) from None
        if not batch and not self._values:
            raise Undrawable("none of the values that were tried fits its schema")
        self._values += batch
        self._asked += count
        self._unused += len(batch)
