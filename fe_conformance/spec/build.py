"""Builds a suite from its file and its extensions, checking what a JSON Schema cannot."""

import re
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from fe_conformance.errors import suggest
from fe_conformance.spec.expressions import Expression, Scope
from fe_conformance.spec.model import (
    GENERIC_FACTS,
    Check,
    Invariant,
    Operation,
    Profile,
    Scenario,
    Suite,
    Trial,
    Workload,
)
from fe_conformance.spec.schemas import check_schema, check_value
from fe_conformance.spec.written import Loop, ScriptReader, compile_template
from fe_conformance.spec.yaml_file import Node
from fe_conformance.steps import Json

_RESERVED_NAMES = (*GENERIC_FACTS, "inputs", "capabilities", "tally", "true", "false", "null")
_RESERVED_OPERATIONS = ("hello", "begin", "resume", "start", "stop", "claim", "expect")


def build_suite(base: Node, parts: Sequence[Node], extensions: Sequence[Node]) -> Suite:
    return _Builder(base, parts, extensions).suite()


def names_in(node: Node, known: Collection[str], kind: str) -> list[str]:
    """The names that a list or a mapping's keys give, each of which must be known."""
    named = node.items() if isinstance(node.value, dict) else [(item.value, item) for item in node.each()]
    for name, place in named:
        if name not in known:
            raise place.error(f"there is no {kind} {name!r}. {suggest(name, known)}")
    return [name for name, _ in named]


class _Builder:
    def __init__(self, base: Node, parts: Sequence[Node], extensions: Sequence[Node]) -> None:
        self._base = base
        self._files = [*parts, base, *extensions]
        self._extensions = extensions
        self._name: str = base.value["suite"]
        self._facts: dict[str, dict[str, str]] = base.get("facts", {}).value
        self._params = self._declared(self._gather("params"), taken=[*_RESERVED_NAMES, *self._facts])
        self._inputs = self._declared(dict(base.get("inputs").items()), taken=[])
        self._capabilities: dict[str, Json] = base.get("capabilities", {}).value
        for _, capability in base.get("capabilities").items():
            for _, schema in capability.get("declares").items():
                check_schema(schema)
        self._needs = [*self._capabilities, *base.get("faults", {}).value]
        self._profiles = self._read_profiles()
        self._operations = {name: self._operation(name, node) for name, node in base.get("operations").items()}
        self._steps = {name: operation for name, operation in self._operations.items() if operation.by != "driver"}
        constants = {**dict.fromkeys(self._params), "inputs": self._inputs, "capabilities": self._capabilities}
        self._fixed = Scope(constants, {})
        arguments = {key for operation in self._operations.values() for key in operation.args}
        self._per_step = Scope(constants, {**self._facts, **dict.fromkeys(GENERIC_FACTS), "args": arguments})
        defaults = {
            name: {
                key: compile_template(schema["default"], self._fixed)
                for key, schema in node.get("args").items()
                if "default" in schema.value
            }
            for name, node in base.get("operations").items()
        }
        self._reader = ScriptReader(self._steps, defaults)

    def suite(self) -> Suite:
        base = self._base
        if self._facts and "observer" not in base.value:
            raise base["facts"].error("only an observer gives facts. Name one, or use the generic facts.")
        scenarios = {name: self._scenario(node) for name, node in self._gather("scenarios", "name").items()}
        invariants = {id: self._invariant(node, scenarios) for id, node in self._gather("invariants", "id").items()}
        return Suite(
            name=self._name,
            about=base.get("about", "").value,
            observer=base.get("observer"),
            directory=base.get("directory", False).value,
            params=self._params,
            profiles=self._profiles,
            capabilities=self._capabilities,
            faults=base.get("faults", {}).value,
            inputs=self._inputs,
            operations=self._operations,
            effects=base.get("effects", {}).value,
            patterns=base.get("patterns", {}).value,
            facts=self._facts,
            invariants=invariants,
            scenarios=scenarios,
            workloads=[self._workload(node) for node in base.get("workloads").each()],
            unread_expectations=self._unread_expectations(invariants.values()),
        )

    def _gather(self, section: str, key: str | None = None) -> dict[str, Node]:
        found: dict[str, Node] = {}
        for file in self._files:
            node = file.get(section)
            for name, entry in [(entry.value[key], entry) for entry in node.each()] if key else node.items():
                if name in found:
                    raise entry.error(f"{name!r} is already in {section}, at {found[name].place}. Use another name.")
                found[name] = entry
        return found

    def _declared(self, nodes: dict[str, Node], taken: Collection[str]) -> dict[str, Json]:
        for name, node in nodes.items():
            if name in taken:
                raise node.error(f"{name!r} already means a fact in expressions. Use another name.")
            check_schema(node)
            check_value(node["default"], node.value, f"the default of {name}")
        return {name: node.value for name, node in nodes.items()}

    def _read_profiles(self) -> dict[str, Profile]:
        defaults = {name: schema["default"] for name, schema in self._params.items()}
        nodes = self._gather("profiles")
        added = {name for file in self._extensions for name in file.get("profiles", {}).value}
        profiles = {} if nodes.keys() - added else {"default": Profile("default", "", defaults, ["default"])}
        for name, node in nodes.items():
            parent = node.get("extends", next(iter(profiles)) if name in added else None).value
            if parent is not None and parent not in profiles:
                raise node["extends"].error(f"no earlier profile is named {parent!r}. {suggest(parent, profiles)}")
            own = node.get("params", {})
            for param in names_in(own, self._params, "param"):
                check_value(own[param], self._params[param], param)
            inherited, lineage = (profiles[parent].params, profiles[parent].lineage) if parent else (defaults, [])
            implies = tuple(names_in(node.get("implies"), self._capabilities, "capability"))
            about = node.get("about", "").value
            profiles[name] = Profile(name, about, inherited | own.value, [name, *lineage], implies)
        return profiles

    def _operation(self, name: str, node: Node) -> Operation:
        if name in _RESERVED_OPERATIONS:
            raise node.error(f"{name!r} belongs to the protocol or the SDKs. Use another name.")
        for schema in [schema for _, schema in node.get("args").items()] + [node.get("result", {})]:
            if schema.value:
                check_schema(schema)
        if "uncaught" in node.get("errors", {}).value:
            raise node["errors"].error("a crash is never an expected error. Give the error a type of its own.")
        if node.get("by").value == "harness" and "observer" not in self._base.value:
            raise node["by"].error("only an observer's driver can carry out a step by the harness.")
        return Operation(
            name=name,
            about=node.get("about", "").value,
            args=node.get("args", {}).value,
            sends=node.get("sends").value,
            result=node.get("result").value,
            errors=node.get("errors", {}).value,
            by=node.get("by", "adapter").value,
            uses=names_in(node.get("uses"), self._base["operations"].value, "operation"),
            needs=self._needs_of(node),
            patience=node.get("patience", 1).value,
        )

    def _needs_of(self, node: Node, key: str = "needs") -> list[str]:
        return names_in(node.get(key), self._needs, "capability or fault")

    def _invariant(self, node: Node, scenarios: Collection[str]) -> Invariant:
        if not node.value["id"].startswith(f"{self._name}."):
            raise node["id"].error(f"an id starts with its suite: {self._name}.{node.value['id'].split('.')[-1]}.")
        checks = [self._check(check) for check in node.get("checks").each() or [node]]
        return Invariant(
            id=node.value["id"],
            says=node.value["says"],
            why=node.get("why", "").value,
            needs=self._needs_of(node),
            pass_needs_one_of=self._needs_of(node, "pass_needs_one_of"),
            uses=names_in(node.get("uses"), self._operations, "operation"),
            pass_needs=[
                Trial(it.value["about"], Check(None, Expression(it["when"], self._per_step)))
                for it in node.get("pass_needs").each()
            ],
            profiles=names_in(node.get("profiles"), self._profiles, "profile"),
            over=names_in(node.get("over"), scenarios, "scenario"),
            checks=checks,
            place=node.place,
        )

    def _check(self, node: Node) -> Check:
        holds = Expression(node["assert"], self._per_step)
        when = Expression(node["when"], self._per_step) if "when" in node.value else None
        check = Check(when, holds)
        if not check.facts:
            raise node["assert"].error("this names no fact, so it says nothing about an implementation.")
        return check

    def _unread_expectations(self, invariants: Iterable[Invariant]) -> list[str]:
        """A test vector under a misspelt name is compared with nothing."""
        checks = [check for invariant in invariants for check in invariant.checks]
        if any(re.search(r"\bexpect\b(?!\.)", part.text) for check in checks for part in check.parts):
            return []
        read = {name for check in checks for name in check.expects}
        return [
            f"{place.place}: no check reads the expectation {name!r}. {suggest(name, read)}"
            for node in self._reader.expectations
            for name, place in node.items()
            if name not in read
        ]

    def _scenario(self, node: Node) -> Scenario:
        kind: Any = next(kind for kind in ("example", "sweep", "property") if kind in node.value)
        for key in ("for",) if kind == "property" else ("start", "finish", "cases", "steps"):
            if key in node.value:
                raise node[key].error(f"{key!r} does not go with {kind!r}.")
        drawable = [*self._steps, *self._base.get("patterns", {}).value]
        drawn = {key: names_in(node.get(key), drawable, "operation or pattern") for key in ("start", "finish")}
        names_in(node.get("property"), drawable, "operation or pattern")
        written = Loop({}, [], node)
        if kind != "property":
            written = self._reader.loop(node.get("for", {}), node[kind], self._fixed)
        return Scenario(
            name=node.value["name"],
            about=node.get("about", "").value,
            kind=kind,
            needs=self._needs_of(node),
            profiles=names_in(node.get("profiles"), self._profiles, "profile"),
            effort=node.get("effort", "quick").value,
            when=Expression(node["when"], self._fixed) if "when" in node.value else None,
            variants=written,
            weights=node.get("property", {}).value,
            start=drawn["start"],
            finish=drawn["finish"],
            cases=node.get("cases", 100).value,
            steps=node.get("steps", 50).value,
            node=node,
        )

    def _workload(self, node: Node) -> Workload:
        scope = self._fixed.plus("size")
        return Workload(
            name=node.value["name"],
            size=node.value["size"],
            sizes=node.value["sizes"],
            prepare=self._reader.script(node.get("prepare", []), scope),
            timed=self._reader.script(node["timed"], scope),
            work=Expression(node["work"], scope, str(node.value["work"])),
            unit=node.value["unit"],
            published=node.get("published", "").value,
        )
