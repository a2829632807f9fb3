"""Rewrites a spec's JSON Schema, of draft 2020-12, in the draft 7 that hypothesis-jsonschema reads.

The result need only be close, since each drawn value is checked against the original.
"""

import re
from collections.abc import Callable
from typing import Any
from urllib.parse import unquote

from fe_conformance.steps import Json

_KINDS = {
    "object": ("properties", "patternProperties", "additionalProperties", "propertyNames", "required"),
    "array": ("items", "prefixItems", "contains", "minItems", "maxItems", "uniqueItems"),
    "string": ("pattern", "format", "minLength", "maxLength"),
    "integer": ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"),
}
_COMBINING = ("allOf", "anyOf", "oneOf", "not", "if", "then", "else")
_DRAFT_7 = {"type", "enum", "const", "minProperties", "maxProperties", *_COMBINING}.union(*_KINDS.values())
KEYWORDS = _DRAFT_7 | {
    *("examples", "minContains", "maxContains"),
    *("dependentRequired", "dependentSchemas", "unevaluatedItems", "unevaluatedProperties"),
}
"""Those that bear on what is drawn."""

# How often a definition may stand inside itself. The schema that is written out grows by a power of this.
_DEPTH = 3
_UUID = "^[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$"


def kind_of(schema: Json) -> Any:
    """Its type, or the one that its keywords are about: `{minimum: 1}` allows any text, but nobody means that."""
    kind = next((kind for kind, keys in _KINDS.items() if not schema.keys().isdisjoint(keys)), None)
    if kind == "integer" and any(schema.get(key, 0) % 1 for key in _KINDS["integer"]):
        kind = "number"
    return schema.get("type", kind)


def draft_7(root: Json, spell: Callable[[str], str] = str) -> Any:
    """The values that are drawn for this schema. `spell` rewrites its patterns."""

    def rewrite(schema: Any, alone: bool, within: tuple[str, ...]) -> Any:
        """`alone` says that no other schema describes the same value, so that this one may be narrowed."""
        if isinstance(schema, bool):
            return schema
        if alone and schema.get("examples") and "enum" not in schema:
            return {"enum": schema["examples"]}
        new = {key: value for key, value in schema.items() if key in _DRAFT_7}
        if ref := schema.get("$ref"):
            if within.count(ref) > _DEPTH - (ref == "#"):
                return False
            named = rewrite(_resolve(root, ref), alone and not new, (*within, ref))
            return {"allOf": [named, rewrite(new, False, within)]} if new else named
        choice = alone and new.keys() - {"type"} in ({"anyOf"}, {"oneOf"})
        alone = alone and new.keys().isdisjoint(_COMBINING)
        for key, value in new.items():
            if key in ("properties", "patternProperties"):
                new[key] = {name: rewrite(it, alone, within) for name, it in value.items()}
            elif key in ("allOf", "anyOf", "oneOf"):
                shared = {"type": new["type"]} if choice and "type" in new else {}
                new[key] = [rewrite(shared | it if isinstance(it, dict) else it, choice, within) for it in value]
            elif key == "prefixItems":
                new[key] = [rewrite(it, alone, within) for it in value]
            elif key in ("items", "additionalProperties", "propertyNames", "contains", *_COMBINING):
                new[key] = rewrite(value, alone and key != "contains", within)
        if choice and "oneOf" in new:
            new["anyOf"] = new.pop("oneOf")
        return _respell(_narrow(new) if alone else new, spell)

    return rewrite(root, True, ())


def _resolve(root: Json, ref: str) -> Any:
    named = [it for key in ("$defs", "definitions") for it in root.get(key, {}).values() if isinstance(it, dict)]
    if ref != "#" and not ref.startswith("#/"):
        return next((it for it in named if f"#{it.get('$anchor')}" == ref), True)
    schema: Any = root
    for part in unquote(ref).split("/")[1:]:
        schema = schema[int(part) if isinstance(schema, list) else part.replace("~1", "/").replace("~0", "~")]
    return schema


def _narrow(schema: Json) -> Json:
    """A record has the fields that it lists and no others, and all of them unless `required` says which."""
    if kind := kind_of(schema):
        schema["type"] = kind
    names = list(schema.get("properties", ()))
    if names and schema.keys().isdisjoint(("required", "maxProperties")):
        schema["required"] = [name for name in names if schema["properties"][name] is not False]
    listed = set(schema.get("required", ())) <= set(names) and schema.get("minProperties", 0) <= len(names)
    if (names and listed) or "patternProperties" in schema:
        schema.setdefault("additionalProperties", False)
    if (fixed := len(schema.get("prefixItems", ()))) and schema.get("minItems", 0) <= fixed:
        schema.setdefault("items", False)
        schema.setdefault("minItems", min(fixed, schema.get("maxItems", fixed)))
    return schema


def _respell(schema: Json, spell: Callable[[str], str]) -> Json:
    if "prefixItems" in schema:
        schema["additionalItems"], schema["items"] = schema.get("items", True), schema.pop("prefixItems")
    if schema.get("format") == "uuid":
        schema.setdefault("pattern", _UUID)
    if "pattern" in schema:
        schema["pattern"] = spell(schema["pattern"])
    if "patternProperties" in schema:
        schema["patternProperties"] = {spell(key): it for key, it in schema["patternProperties"].items()}
    return schema


def in_python(pattern: str) -> str:
    r"""In JSON Schema, as in JavaScript, \d and \w are ASCII, and a named group has no P."""
    python = "(?a)" + re.sub(r"(?<!\\)\(\?<(?=\w)", "(?P<", pattern)
    try:
        re.compile(python)
    except re.error as error:
        raise ValueError(f"Python cannot read the pattern {pattern!r}: {error.msg}") from None
    return python
