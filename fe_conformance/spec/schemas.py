"""Checks values against JSON Schemas, and words the mistakes for a person."""

import json
from functools import cache
from pathlib import Path
from typing import Any

import jsonschema_rs

import fe_specs
from fe_conformance.errors import suggest
from fe_conformance.spec.yaml_file import Node
from fe_conformance.steps import Json

SHIPPED = Path(fe_specs.__file__).parent

Validator = jsonschema_rs.Draft202012Validator

_KINDS = {
    "string": "text",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
    "array": "a list",
    "object": "a mapping",
    "null": "empty",
}


def _refuse(uri: str) -> Any:
    # Left to itself the library would fetch a $ref from the network or the disk.
    raise ValueError("a $ref cannot leave its schema")


def validator(schema: Json) -> Validator:
    return Validator(schema, retriever=_refuse)


def object_schema(properties: dict[str, Json]) -> Json:
    # With an id of its own, a schema's `#` still means that schema.
    properties = {name: {"$id": f"urn:{index}", **it} for index, (name, it) in enumerate(properties.items())}
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


@cache
def shipped_schema(name: str) -> Json:
    schema: Json = json.loads((SHIPPED / "schemas" / f"{name}.json").read_bytes())
    return schema


@cache
def _shipped_validator(name: str) -> Validator:
    return validator(shipped_schema(name))


def brief(value: Any, limit: int = 80) -> str:
    text = json.dumps(value, ensure_ascii=False, default=str)
    return text if len(text) <= limit else text[: limit - 1] + "…"


def check_format(node: Node, name: str) -> None:
    """Checks a whole spec or config."""
    version = node.value.get("format") if isinstance(node.value, dict) else None
    newest = shipped_schema(name)["properties"]["format"]["maximum"]
    if isinstance(version, int) and version > newest:
        raise node["format"].error(f"this release reads {name} formats up to {newest}. Upgrade fe-conformance.")
    if not _shipped_validator(name).is_valid(node.value):
        check_value(node, shipped_schema(name), f"the {name}")


def check_schema(node: Node) -> None:
    """Checks a JSON Schema that a user wrote."""
    try:
        validator(node.value)
    except jsonschema_rs.ValidationError as error:
        problem = f"{error.message[:300]}."
        if error.instance_path[-1:] == ["type"]:
            problem = f"{brief(error.instance)} is no type. {suggest(error.instance, _KINDS)}"
        raise node.error(f"this is not a valid JSON Schema: {problem}") from None


def check_value(node: Node, schema: Json, name: str) -> None:
    errors = list(validator(schema).iter_errors(node.value))
    if not errors:
        return
    # A misspelt key also leaves a required one missing, and the misspelling is the cause.
    error = min(errors, key=lambda error: (error.kind.name != "additionalProperties", error.kind.name == "oneOf"))
    for key in error.instance_path:
        node = node[key]
    name = next((repr(key) for key in reversed(error.instance_path) if isinstance(key, str)), name)
    rule = _rule_of(error, schema)
    details: Any = error.kind.as_dict()
    match error.kind.name:
        case "additionalProperties":
            key = details["unexpected"][0]
            raise node[key].error(f"{name} has no key {key!r}. {suggest(key, rule.get('properties', ()))}")
        case "required":
            raise node.error(f"{name} needs the key {details['property']!r}.")
        case "type":
            wanted = " or ".join(_KINDS[kind] for kind in details["types"])
            raise node.error(f"{name} must be {wanted}, not {brief(node.value)}.{_type_fix(node.value, details)}")
        case "enum":
            raise node.error(f"{name} cannot be {brief(node.value)}. {suggest(node.value, map(str, rule['enum']))}")
        case "propertyNames":
            key = details["error"].instance
            raise node[key].error(f"{key!r} cannot be a name in {name}. {_pattern_fix(details['error'], schema)}")
        case "pattern":
            raise node.error(f"{name} cannot be {brief(node.value)}. {_pattern_fix(error, schema)}")
        case "oneOf" | "anyOf" | "not" if "$comment" in rule:
            raise node.error(rule["$comment"])
    raise node.error(f"{name} is wrong: {error.message[:300]}.")


def first_problem(checker: Validator, value: Any) -> str:
    """For a value that came from no file."""
    try:
        # This stops at the first error, where iter_errors would build one for each item of a long array.
        checker.validate(value)
    except jsonschema_rs.ValidationError as error:
        path = "".join(f"[{key!r}]" for key in error.instance_path)
        message = error.message if len(error.message) < 300 else f"{error.message[:120]} … {error.message[-120:]}"
        return f"at {path}, {message}" if path else message
    return ""


def _rule_of(error: jsonschema_rs.ValidationError, schema: Json) -> Json:
    rule: Any = schema
    try:
        for key in error.schema_path[:-1]:
            rule = rule[key]
    except (KeyError, TypeError):
        return {}
    return rule if isinstance(rule, dict) else {}


def _pattern_fix(error: jsonschema_rs.ValidationError, schema: Json) -> str:
    rule = _rule_of(error, schema)
    return str(rule.get("$comment") or f"It must match {rule.get('pattern', 'its pattern')}.")


def _type_fix(value: Any, details: Json) -> str:
    if "string" in details["types"] and isinstance(value, int | float):
        return " YAML did not read it as text: put it in quotes."
    if isinstance(value, str) and value.replace(".", "").lstrip("-").isdigit():
        return " Write the number with no quotes and no leading zero."
    if "array" in details["types"] and isinstance(value, str):
        return " Write it as [first, second]."
    return ""
