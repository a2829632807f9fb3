"""The manual's reference pages, made from the specs and the protocol's schema so that they cannot drift."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from fe_conformance.report.describe import conditions
from fe_conformance.spec.model import Operation, Suite
from fe_conformance.spec.schemas import shipped_schema
from fe_conformance.steps import Json

_PROSE = ("about", "description", "default", "readOnly", "examples", "$comment")


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> list[str]:
    def line(cells: Sequence[str]) -> str:
        return "| " + " | ".join(" ".join(cell.split()).replace("|", "\\|") for cell in cells) + " |"

    body = [line(row) for row in rows]
    return [line(header), "|" + "---|" * len(header), *body, ""] if body else []


def markdown_text(text: str) -> str:
    """For text that is not ours, which must not become markup."""
    return re.sub(r"[\\`*\[\]<&~]|(?<![A-Za-z0-9])_", r"\\\g<0>", text)


def _section(title: str, lines: list[str]) -> list[str]:
    return [f"## {title}", "", *lines] if lines else []


def _code(value: Any) -> str:
    return f"`{json.dumps(value, ensure_ascii=False)}`"


def _about(schema: Json) -> str:
    return str(schema.get("about") or schema.get("description") or "")


def _type(schema: Json) -> str:
    rules = {key: value for key, value in schema.items() if key not in _PROSE}
    if "$ref" in rules:
        return str(rules["$ref"].rpartition("/")[2])
    if not rules:
        return "any"
    return rules["type"] if rules.keys() == {"type"} and isinstance(rules["type"], str) else _code(rules)


def _values(kind: str, schemas: dict[str, Json]) -> list[str]:
    rows = ([f"`{name}`", _type(it), _about(it)] for name, it in schemas.items())
    return markdown_table([kind, "Schema", "About"], rows)


def _settings(kind: str, schemas: dict[str, Json]) -> list[str]:
    rows = ([f"`{name}`", _code(it["default"]), _about(it)] for name, it in schemas.items())
    return markdown_table([kind, "Default", "About"], rows)


def suite_page(suite: Suite) -> Iterator[str]:
    yield from (f"# The `{suite.name}` suite", "", suite.about.strip(), "")
    invariants = ([f"`{id}`", it.says, it.why, "; ".join(conditions(it))] for id, it in suite.invariants.items())
    yield from _section("Invariants", markdown_table(["Id", "Must hold", "Why", "Condition"], invariants))
    yield from _section("Params", _settings("Param", suite.params))
    profiles = []
    for name, profile in suite.profiles.items():
        changed = {key: value for key, value in profile.params.items() if value != suite.params[key]["default"]}
        profiles.append([f"`{name}`", profile.about, _code(changed) if changed else "the defaults"])
    yield from _section("Profiles", markdown_table(["Profile", "About", "Params"], profiles))
    capabilities = (
        [
            f"`{name}`",
            it["about"],
            "; ".join(f"`{key}`: {_type(of)} {_about(of)}" for key, of in it.get("declares", {}).items()),
        ]
        for name, it in suite.capabilities.items()
    )
    yield from _section("Capabilities", markdown_table(["Capability", "About", "Declares"], capabilities))
    inputs = ([f"`{name}`", _type(it), _code(it["default"]), _about(it)] for name, it in suite.inputs.items())
    yield from _section("Inputs", markdown_table(["Input", "Schema", "Default", "About"], inputs))
    answered = [line for name in suite.adapter_operations for line in _operation(suite.operations[name])]
    yield from _section("Operations that the adapter answers", answered)
    own = [[f"`{name}`", it.about] for name, it in suite.operations.items() if it.by == "harness"]
    yield from _section("Steps by the harness", markdown_table(["Step", "About"], own))
    effects = (
        ["`[" + ", ".join([f'"{name}"', *(f"{key}: {kind}" for key, kind in it["fields"].items())]) + "]`", _about(it)]
        for name, it in suite.effects.items()
    )
    yield from _section("Effects", markdown_table(["Effect", "About"], effects))
    facts = ([f"`{group}.{name}`", about] for group, abouts in suite.facts.items() for name, about in abouts.items())
    yield from _section("Facts", markdown_table(["Fact", "About"], facts))
    scenarios = ([f"`{name}`", it.kind, it.about] for name, it in suite.scenarios.items())
    yield from _section("Scenarios", markdown_table(["Scenario", "Kind", "About"], scenarios))


def _operation(operation: Operation) -> Iterator[str]:
    needs = f" It needs {', '.join(operation.needs)}." if operation.needs else ""
    yield from (f"### `{operation.name}`", "", operation.about.strip() + needs, "")
    yield from _values("Argument", operation.args if operation.sends is None else operation.sends)
    if operation.result is not None:
        yield from (f"Result: {_type(operation.result)}. {_about(operation.result)}".strip(), "")
    yield from markdown_table(["Error", "About"], ([f"`{name}`", about] for name, about in operation.errors.items()))


def protocol_page() -> Iterator[str]:
    yield from ("# The protocol's messages", "", "[The protocol](../protocol.md) says when each is sent.", "")
    for name, message in shipped_schema("protocol")["$defs"].items():
        yield from (f"## {name}", "", _about(message), "")
        yield from markdown_table(["Field", "Schema", "Required", "About"], _fields(message, ""))


def _fields(message: Json, prefix: str) -> Iterator[list[str]]:
    for name, field in message["properties"].items():
        if "properties" in field:
            yield from _fields(field, f"{name}.")
        else:
            yield [f"`{prefix}{name}`", _type(field), "yes" * (name in message["required"]), _about(field)]
