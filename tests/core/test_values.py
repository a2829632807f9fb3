"""Values that are drawn from JSON Schemas, and shrunk within them."""

import json
import os
import re
import subprocess
import sys
from datetime import date
from random import Random

import pytest

from fe_conformance.engine.values import Undrawable, Values
from fe_conformance.errors import UserError
from fe_conformance.spec.schemas import validator
from support import check, write

INTEGER, TEXT = {"type": "integer"}, {"type": "string"}
NUMBER = {"type": "integer", "minimum": 0, "maximum": 10000}
TREE = {"properties": {"name": TEXT, "children": {"type": "array", "items": {"$ref": "#"}}}}


def drawn(schema, count=60, seed=1):
    values, random = Values(), Random(seed)
    draw = values.drawer(schema)
    return [values.new_case() or draw(random, 0.25) for _ in range(count)]


@pytest.mark.parametrize(
    "schema",
    [
        {},
        {"type": "integer", "exclusiveMinimum": 4, "exclusiveMaximum": 7},
        {"type": "integer", "minimum": 2**63 - 9, "maximum": 2**63 - 1},
        {"type": "number", "minimum": -1, "exclusiveMaximum": 0},
        {"type": "number", "minimum": -1.7e308, "maximum": 1.7e308},
        {"type": "number", "multipleOf": 0.25, "maximum": -5000},
        {"type": "integer", "enum": [1, "x", 2]},
        {"type": ["string", "null"], "minLength": 2, "maxLength": 3},
        {"type": "string", "minLength": 20000},
        {"type": "string", "pattern": "^[0-9a-f]{8}$"},
        {"type": "string", "pattern": r"^(?<row>\w{6})-\d{9}$"},
        {"type": "string", "pattern": "^[a-z]+$", "minLength": 12},
        {"type": "string", "pattern": "^[^/]+$"},
        {"type": "array", "items": {"enum": [1, "x"]}, "minItems": 9},
        {"type": "array", "items": NUMBER, "minItems": 4096, "maxItems": 4096},
        {"type": "array", "items": NUMBER, "uniqueItems": True, "contains": {"const": 7}},
        {"type": "array", "prefixItems": [{"const": 1}, {"type": "boolean"}], "items": TEXT},
        {"properties": {"a": {"anyOf": [TEXT, {"type": "number"}]}}, "required": ["a"]},
        {"properties": {"a": INTEGER, "b": INTEGER}, "required": [], "dependentRequired": {"a": ["b"]}},
        {"type": "object", "patternProperties": {"^x[0-9]$": INTEGER}, "minProperties": 1},
        {"type": "object", "propertyNames": {"pattern": "^[a-c]$"}, "additionalProperties": NUMBER},
        {"allOf": [{"properties": {"a": INTEGER}, "required": ["a"]}, {"type": "object", "required": ["b"]}]},
        {"type": "integer", "oneOf": [{"multipleOf": 2}, {"multipleOf": 3}], "not": {"maximum": 0}},
        {"type": "integer", "if": {"minimum": 0}, "then": {"multipleOf": 10}},
        {"$defs": {"id": {"pattern": "^[A-Z]{3}$"}}, "type": "array", "items": {"$ref": "#/$defs/id"}},
        TREE,
    ],
    ids=json.dumps,
)
def test_drawn_values_fit_their_schema_and_vary(schema):
    values = drawn(schema, 12)
    assert all(map(validator(schema).is_valid, values))
    assert len(set(map(repr, values))) > 1


def test_a_record_has_its_own_fields_and_leaves_out_only_what_is_said_to_be_optional():
    fields = {"a": INTEGER, "b": {"prefixItems": [INTEGER, TEXT]}}
    assert {(*it, len(it["b"])) for it in drawn({"properties": fields})} == {("a", "b", 2)}
    assert {tuple(it) for it in drawn({"properties": fields, "required": ["a"]})} == {("a",), ("a", "b")}


def test_a_tree_has_branches_of_branches():
    assert any(child["children"] for tree in drawn(TREE, 12) for child in tree["children"])


@pytest.mark.parametrize(
    "schema",
    [
        {"type": "integer", "minimum": 1.2, "maximum": 1.8},
        {"type": "string", "minLength": 3, "maxLength": 2},
        {"type": "string", "pattern": "^a$", "minLength": 2},
        {"type": "string", "pattern": r"^\p{L}$"},
        {"type": "string", "examples": [1]},
        {"type": "object", "properties": {"a": {"$ref": "#"}}, "required": ["a"]},
    ],
    ids=json.dumps,
)
def test_what_cannot_be_drawn_is_said(schema):
    with pytest.raises(Undrawable):
        drawn(schema, 1)


@pytest.mark.parametrize("seed", range(10))
def test_the_texts_of_a_run_hold_each_short_special_one(seed):
    texts = drawn(TEXT, 1500, seed)
    assert {""} <= set(texts)
    assert all(any(special in it for it in texts) for special in ("/", "\\", "..", "\0", "\n", '"', "%", "😀"))
    assert max(map(len, texts)) > 255


def test_a_seed_gives_the_same_values_whatever_the_process_has_loaded(tmp_path):
    write(tmp_path, "game.py", "\n".join(f"N{n}, T{n} = {n * 977}, 'name {n}'" for n in range(200)))
    script = (
        "from random import Random; from fe_conformance.engine.values import Values\n"
        f"random, draw = Random(5), Values().drawer({ {'type': 'array', 'items': {'anyOf': [TEXT, INTEGER]}} })\n"
        "print(ascii([draw(random, 0.2) for _ in range(100)]))"
    )
    plain, loaded = (
        subprocess.check_output(
            [sys.executable, "-B", "-c", first + script], cwd=tmp_path, env=os.environ | {"PYTHONHASHSEED": hashes}
        )
        for first, hashes in (("", "1"), ("import game; ", "2"))
    )
    assert plain == loaded
    assert os.listdir(tmp_path) == ["game.py"]


@pytest.fixture
def smallest(tmp_path, monkeypatch):
    """The arguments that a run reports for an operation which goes wrong when `fault` is true."""
    # Load must not decide how far a case is shrunk.
    monkeypatch.setattr("fe_conformance.engine.runner.SHRINK_SECONDS", {"normal": 600})

    def run(args, fault, seed=0):
        spec = {
            "suite": "own",
            "about": "One operation.",
            "operations": {"attempt": {"about": "Tries it.", "args": args, "result": {"type": "boolean"}}},
            "invariants": [{"id": "own.works", "says": "It works.", "assert": "result == true"}],
            "scenarios": [{"name": "any", "property": {"attempt": 1}, "cases": 40}],
        }
        adapter = f"""
            from fe_conformance.sdk import Adapter
            class Own(Adapter):
                suite = "own"
                def attempt(self, {", ".join(args)}): return not ({fault})
            """
        files = {"specs": [str(write(tmp_path, "own.yaml", json.dumps(spec)))]}
        impl = str(write(tmp_path, "own.py", adapter))
        (case,) = check(impl=impl, suites=["own"], effort="normal", seed=seed, **files).cases.values()
        assert case.invariant == "own.works"
        (step,) = case.steps
        return step.args

    return run


@pytest.mark.parametrize("seed", range(5))
def test_a_fault_on_a_slash_is_found(smallest, seed):
    assert smallest({"text": TEXT}, "'/' in text", seed) == {"text": "/"}


@pytest.mark.parametrize("seed", range(3))
def test_close_numbers_shrink_together(smallest, seed):
    assert smallest({"x": NUMBER, "y": NUMBER}, "x >= 100 and 1 <= abs(x - y) <= 20", seed) == {"x": 100, "y": 80}


def test_a_text_shrinks_within_its_pattern(smallest):
    found = smallest({"id": {"type": "string", "pattern": "^[0-9a-f]{8}$"}}, "'f' in id")["id"]
    assert re.fullmatch("0*f0*", found)
    assert len(found) == 8


def test_a_text_stays_in_its_format(smallest):
    days = {"type": "array", "items": {"anyOf": [{"type": "string", "format": "date"}]}}
    (day,) = smallest({"days": days}, "days")["days"]
    assert date.fromisoformat(day)


def test_nested_data_shrinks_to_the_part_that_matters(smallest):
    found = smallest({"tree": TREE}, "any('/' in it['name'] for it in tree['children'])")
    assert found == {"tree": {"name": "", "children": [{"name": "/", "children": []}]}}


def test_keys_and_optional_fields_shrink(smallest):
    record = {"properties": {"tags": {"additionalProperties": NUMBER}, "note": TEXT}, "required": ["tags"]}
    found = smallest({"it": record}, "any('.' in key and n > 6 for key, n in it['tags'].items())")
    assert found == {"it": {"tags": {".": 7}}}


def test_an_argument_that_cannot_be_drawn_gets_the_line_and_the_fix(smallest):
    with pytest.raises(UserError, match=r"own\.yaml:1: .*cannot read the pattern.*`examples`"):
        smallest({"text": {"type": "string", "pattern": r"^\p{L}$"}}, "False")
