"""A suite's operations in the few types that every language has."""

import re
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

from fe_conformance.spec.model import Operation, Suite
from fe_conformance.steps import Json

NOTICE = "Generated from the spec of {}, and written again before each build. Do not edit it."
# The SDKs carry these out on their own clock and store.
_HOSTS_OWN = {"wait": {"ms"}, "break_store": {"reads", "writes"}}


class Type(NamedTuple):
    kind: Literal["integer", "number", "string", "boolean", "json", "list", "map", "maybe", "record"]
    inner: Any = None
    """The type of the items, or a record's name."""


JSON = Type("json")


class Field(NamedTuple):
    key: str
    type: Type
    required: bool = True


class Method(NamedTuple):
    operation: Operation
    args: list[Field]
    result: Type | None
    has_source: bool
    """Whether it is given the source host, which is made of the arguments `source` and `plan`."""


class Names:
    """Hands out identifiers, each once."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken = set(taken)

    def claim(self, name: str) -> str:
        name = name if name[:1].isalpha() else f"n{name}"
        while name in self._taken:
            name += "_"
        self._taken.add(name)
        return name


def _words(name: str) -> list[str]:
    return re.findall("[A-Z]?[a-z0-9]+|[A-Z]+(?![a-z])", name) or ["it"]


def pascal(name: str) -> str:
    return "".join(word.capitalize() for word in _words(name))


def camel(name: str) -> str:
    return pascal(name)[0].lower() + pascal(name)[1:]


def snake(name: str) -> str:
    return "_".join(_words(name)).lower()


def one_line(text: str) -> str:
    """The start of a description, with nothing in it that could end a comment."""
    line = " ".join("".join(it if it.isprintable() else " " for it in text).split())
    return line if len(line) <= 200 else f"{line[:200].rpartition(' ')[0]} ..."


class Interface:
    def __init__(self, suite: Suite, reserved: Iterable[str]) -> None:
        """`reserved` are the names that a record may not have."""
        self.records: dict[str, list[Field]] = {}
        self.names = Names(reserved)
        operations = [suite.operations[name] for name in suite.adapter_operations]
        self.by_hosts = [it.name for it in operations if _HOSTS_OWN.get(it.name) == _sent(it).keys()]
        self.params = self.record("Params", self._fields("", suite.params, suite.params))
        self.methods = [self._method(it) for it in operations if it.name not in self.by_hosts]
        self.errors = {name: about for it in self.methods for name, about in it.operation.errors.items()}

    def record(self, name: str, fields: list[Field]) -> str:
        self.records[name := self.names.claim(name)] = fields
        return name

    def _method(self, operation: Operation) -> Method:
        name, sent = pascal(operation.name), _sent(operation)
        # An argument that is always null says nothing.
        sent = {key: it for key, it in sent.items() if it.get("type") != "null"}
        if has_source := "plan" in sent and "cell_tuples" in sent.get("source", {}).get("properties", ()):
            del sent["source"], sent["plan"]
        result = None if operation.result is None else self._type(f"{name}Result", operation.result)
        return Method(operation, self._fields(name, sent, sent), result, has_source)

    def _fields(self, owner: str, schemas: Json, required: Iterable[str]) -> list[Field]:
        types = {key: self._type(owner + pascal(key), it) for key, it in schemas.items()}
        return [Field(key, it) if key in required else Field(key, _maybe(it), False) for key, it in types.items()]

    def _type(self, name: str, schema: Any) -> Type:
        if not isinstance(schema, dict):
            return JSON
        kind = schema.get("type", "object" if "properties" in schema else None)
        if isinstance(kind, list):
            rest = [it for it in kind if it != "null"]
            inner = self._type(name, schema | {"type": rest[0]}) if len(rest) == 1 else JSON
            return _maybe(inner) if "null" in kind else inner
        listed = {type(it) for it in schema.get("enum", ())}
        match kind or (listed == {str} and "string") or (listed == {int} and "integer"):
            case "integer" if max(schema.get("maximum", 0), -schema.get("minimum", 0) - 1) >= 2**63:
                return JSON
            case "integer" | "number" | "string" | "boolean" as plain:
                return Type(plain)
            case "array":
                return Type("list", JSON if "prefixItems" in schema else self._type(f"{name}Item", schema.get("items")))
            case "object" if "patternProperties" in schema:
                return JSON
            case "object" if schema.get("properties") and not schema.get("additionalProperties"):
                # As in drawing, a record that says nothing of which fields it needs has them all.
                every = schema.keys().isdisjoint(("oneOf", "anyOf", "allOf", "if", "not", "maxProperties"))
                fields = self._fields(
                    name, schema["properties"], schema.get("required", [*schema["properties"]] * every)
                )
                same = next((known for known, it in self.records.items() if it == fields), None)
                return Type("record", same or self.record(name, fields))
            case "object" if (
                isinstance(values := schema.get("additionalProperties"), dict) and "properties" not in schema
            ):
                return Type("map", self._type(f"{name}Value", values))
        return JSON


def _sent(operation: Operation) -> Json:
    return operation.args if operation.sends is None else operation.sends


def _maybe(inner: Type) -> Type:
    return inner if inner.kind in ("json", "maybe") else Type("maybe", inner)
