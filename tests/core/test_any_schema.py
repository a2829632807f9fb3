"""Drawing and shrinking, on schemas that are themselves made at random."""

import json
import os
from random import Random

import pytest

from fe_conformance.engine.shrink import shrink
from fe_conformance.engine.target import find_target
from fe_conformance.engine.values import Values
from fe_conformance.spec.catalog import Catalog
from fe_conformance.spec.schemas import validator
from fe_conformance.spec.yaml_file import Source
from fe_conformance.steps import Claim, Step


def some_schema(random, depth):
    """One that some value fits."""
    low = random.choice((0, 1, -7, 100, 2**53 + 1, -(2**63)))
    plain = [
        {"type": "integer", "minimum": low, "maximum": low + random.choice((0, 1, 9, 2**40))},
        {"type": "integer", "multipleOf": 3, "exclusiveMaximum": low % 1000},
        {"type": "number", "minimum": random.choice((0, 0.5, -1e9)), "maximum": random.choice((0.5, 1e9))},
        {"type": "number", "exclusiveMinimum": 0},
        {"type": ["integer", "string", "null"]},
        {"type": "string", "minLength": random.randrange(3), "maxLength": random.choice((2, 90))},
        {"type": "string", "pattern": random.choice((r"^\d+(\.\d+)?$", "^(a|bc)*$", "x", r"^\S \W$"))},
        {"type": "string", "format": random.choice(("date-time", "uuid", "ipv4", "int8"))},
        {"enum": [[1], {"a": 2}, "x", 0.5]},
        {"const": None},
        {"type": "boolean"},
    ]
    if not depth or random.random() < 0.2:
        return random.choice(plain)
    a, b = some_schema(random, depth - 1), some_schema(random, depth - 1)
    return random.choice(
        [
            {"type": "array", "items": a, "minItems": random.randrange(3)},
            {"type": "array", "items": a, "maxItems": 40},
            {"type": "array", "items": a, "uniqueItems": True},
            {"prefixItems": [a, b]},
            {"properties": {"type": a, "$ref": b}},
            {"type": "object", "properties": {"a": a, "b": b}, "required": ["b"]},
            {"type": "object", "additionalProperties": a, "maxProperties": 3},
            {"anyOf": [a, b]},
            {
                "oneOf": [
                    {"properties": {"kind": {"const": kind}, "it": it}, "type": "object"}
                    for kind, it in enumerate((a, b))
                ]
            },
            {"allOf": [a, {"not": {"const": "never"}}]},
        ]
    )


def target_for(schema):
    spec = {
        "suite": "own",
        "operations": {"put": {"about": "Takes it.", "args": {"it": schema}}},
        "invariants": [{"id": "own.works", "says": "It works.", "assert": "not error"}],
        "scenarios": [{"name": "any", "property": {"put": 1}}],
    }
    suite = Catalog([Source("own.yaml", json.dumps(spec))]).suite("own")
    return find_target(suite, next(iter(suite.profiles)), {}, [Claim("own", ["put"])])


@pytest.mark.parametrize("seed", range(int(os.environ.get("SCHEMAS", 12))))
def test_all_that_is_drawn_or_tried_fits_and_the_end_still_fails(seed):
    random = Random(seed)
    schema = some_schema(random, 2)
    fits, draw = validator(schema).is_valid, Values().drawer(schema)
    values = [draw(random, 0.3) for _ in range(12)]
    assert all(map(fits, values))
    first = max(values, key=lambda it: len(json.dumps(it)))
    least = min(12, len(json.dumps(first)))

    def fails_at(steps):
        assert all(fits(step.args["it"]) for step in steps)
        return int(len(json.dumps(steps[0].args["it"])) >= least)

    (step,) = shrink(target_for(schema), [Step("put", {"it": first})], fails_at, seconds=2)
    assert fails_at([step])
