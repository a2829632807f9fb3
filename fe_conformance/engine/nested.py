"""Walks nested values: their numbers and texts, and the simpler shapes that they could have."""

from collections.abc import Iterator
from typing import Any

from fe_conformance.engine.scalars import nearest_zero
from fe_conformance.steps import Json

Path = tuple[str | int, ...]


def part_schema(schema: Json, key: str | int) -> Json:
    """What the schema says of one item or field. Where it takes a `$ref` or a choice to say, that is nothing."""
    if isinstance(key, int):
        fixed = schema.get("prefixItems", [])
        inner = fixed[key] if key < len(fixed) else schema.get("items")
    else:
        inner = schema.get("properties", {}).get(key, schema.get("additionalProperties"))
    return inner if isinstance(inner, dict) else {}


def parts(value: Any, schema: Json, path: Path = ()) -> Iterator[tuple[Path, Any, Json]]:
    """The value and all that is in it, outermost first, less what the schema fixes or lists."""
    if schema.get("readOnly") or not schema.keys().isdisjoint(("const", "enum", "contentEncoding")):
        return
    yield path, value, schema
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield from parts(value[key], part_schema(schema, key), (*path, key))


def replaced(value: Any, path: Path, part: Any) -> Any:
    if not path:
        return part
    copy = value.copy()
    copy[path[0]] = replaced(value[path[0]], path[1:], part)
    return copy


def reshaped(value: Any, schema: Json, plain: list[Any]) -> Iterator[Any]:
    """Values with fewer parts, or the same parts in order. Many will not fit the schema."""
    for path, part, inner in parts(value, schema):
        if isinstance(part, list | dict):
            # A tree gives way to one of the `plain` values, or to one of its own branches.
            stand_ins = [it for it in plain if _order(it) < _order(part)]
            stand_ins += [it for at, it, _ in parts(part, {}) if 0 < len(at) <= 2]
            changed = _lists(part, inner) if isinstance(part, list) else _mappings(part, inner)
            yield from (replaced(value, path, it) for it in (*stand_ins, *changed))


def plain_values(schema: Any) -> list[Any]:
    """The simplest value of each alternative anywhere in a schema of draft 7."""
    found = [_simplest(it) for path, it, _ in parts(schema, {}) if path[-2:-1] == ("anyOf",)]
    return sorted({repr(it): it for it in (None, 0, "", *found)}.values(), key=_order)


def _simplest(schema: Any) -> Any:
    match schema:
        case {"const": value} | {"enum": [value, *_]}:
            return value
        case {"anyOf": [*options]}:
            return min(map(_simplest, options), key=_order)
        case {"items": [*items]}:
            return list(map(_simplest, items))
        case {"properties": fields, "required": [*names]}:
            return {name: _simplest(fields.get(name)) for name in names}
        case {"type": "integer" | "number"}:
            return nearest_zero(schema)
        case {"type": str(kind)}:
            return {"string": "", "array": [], "object": {}, "boolean": False}.get(kind)
    return None


def _lists(items: list[Any], schema: Json) -> Iterator[list[Any]]:
    for at in range(len(schema.get("prefixItems", ())), len(items)):
        before, item, after = items[:at], items[at], items[at + 1 :]
        # Numbers may be places in the list itself, and then they have to move with it.
        yield [it - 1 if type(it) is int and it > at else it for it in before + after]
        if after and isinstance(item, list) and isinstance(after[0], list):
            yield [*before, item + after[0], *after[1:]]
        if after and type(item) is type(after[0]) is int:
            yield [*before, item + after[0], *after[1:]]
        if after and _order(after[0]) < _order(item):
            yield [*before, after[0], item, *after[1:]]


def _mappings(fields: Json, schema: Json) -> Iterator[Json]:
    for key in fields:
        yield {name: it for name, it in fields.items() if name != key}
        if key not in schema.get("properties", {}):
            for shorter in ("", key[: len(key) // 2], *(key[:at] + key[at + 1 :] for at in range(len(key)))):
                if shorter not in fields:
                    yield {shorter if name == key else name: it for name, it in fields.items()}


def _order(value: Any) -> tuple[int, list[tuple[float, bool]]]:
    """As Hypothesis orders them, or the two would undo each other's work: shorter first, then 0, 1, -1, 2."""
    every = [it for _, it, _ in parts(value, {})]
    return len(every), [(abs(it), it < 0) for it in every if isinstance(it, int | float)]
