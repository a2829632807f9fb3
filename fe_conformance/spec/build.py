"""Builds a suite from its file and its extensions, checking what a JSON Schema cannot."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from fe_conformance.errors import suggest
from fe_conformance.spec.checks import Check, read_checks
from fe_conformance.spec.expressions import Expression
from fe_conformance.spec.model import (
    Invariant,
    Profile,
    Scenario,
    Suite,
    Trial,
    Workload,
)
from fe_conformance.spec.names import Names, gather, names_in
from fe_conformance.spec.operations import operation_places, read_operation
from fe_conformance.spec.patterns import read_draws, read_patterns, read_per_case
from fe_conformance.spec.schemas import check_schema, check_value
from fe_conformance.spec.sentences import Sentence
from fe_conformance.spec.state import read_model
from fe_conformance.spec.written import Loop, ScriptReader
from fe_conformance.spec.yaml_file import Node
from fe_conformance.steps import Json


def build_suite(base: Node, hosts: Mapping[str, Node], parts: Sequence[Node], extensions: Sequence[Node]) -> Suite:
    return _Builder(base, hosts, parts, extensions).suite()


class _Builder:
    def __init__(
        self, base: Node, hosts: Mapping[str, Node], parts: Sequence[Node], extensions: Sequence[Node]
    ) -> None:
        self._base, self._hosts = base, hosts
        self._files = [*hosts.values(), *parts, base, *extensions]
        self._extensions = extensions
        self._name: str = base.value["suite"]
        self._facts: dict[str, dict[str, str]] = self._values("facts")
        places = operation_places(base, hosts)
        arguments = {key for nodes in places.values() for node in nodes for key, _ in node.get("args").items()}
        self._names = names = Names(self._files, extensions, self._facts, arguments)
        self._params = self._declared(names.params)
        self._inputs = self._declared(self._gather("inputs"))
        self._capabilities = self._values("capabilities")
        for capability in self._gather("capabilities").values():
            for _, schema in capability.get("declares").items():
                check_schema(schema)
        self._needs = [*self._capabilities, *self._gather("faults")]
        self._profiles = self._read_profiles()
        self._operations = {name: read_operation(name, base, hosts, places, names, self._needs) for name in places}
        self._steps = {name: operation for name, operation in self._operations.items() if operation.by != "driver"}
        self._fixed, self._per_step = names.fixed, names.judging
        self._model = read_model(names, self._files, extensions, places)
        self._reader = ScriptReader(self._steps)
        drawing = names.drawing(self._model.observed)
        self._per_case = read_per_case(names.per_case, drawing)
        self._patterns = read_patterns(self._gather("patterns"), self._steps, drawing)
        self._draws = {op: it for op in places if (it := read_draws(self._operations[op], places[op], drawing))}

    def suite(self) -> Suite:
        base = self._base
        for key in ("facts", "functions"):
            if base.get(key).value and "observer" not in base.value:
                raise base[key].error(f"only an observer gives {key}. Name one, or use `state` and `define`.")
        scenarios = {name: self._scenario(node) for name, node in self._gather("scenarios", "name").items()}
        invariants = {id: self._invariant(node, scenarios) for id, node in self._gather("invariants", "id").items()}
        return Suite(
            name=self._name,
            about=base.get("about", "").value,
            observer=base.get("observer"),
            directory=any(file.get("directory").value for file in self._files),
            params=self._params,
            profiles=self._profiles,
            capabilities=self._capabilities,
            faults=self._values("faults"),
            inputs=self._inputs,
            operations=self._operations,
            effects=self._values("effects"),
            patterns=self._patterns,
            per_case=self._per_case,
            draws=self._draws,
            facts=self._facts,
            hosts=list(self._hosts),
            definitions=self._names.definitions,
            functions=self._names.functions,
            model=self._model,
            invariants=invariants,
            scenarios=scenarios,
            workloads=[self._workload(node) for node in base.get("workloads").each()],
            unread_expectations=self._unread_expectations(invariants.values()),
        )

    def _gather(self, section: str, key: str | None = None) -> dict[str, Node]:
        return gather(self._files, section, key)

    def _values(self, section: str) -> Json:
        return {name: node.value for name, node in self._gather(section).items()}

    def _declared(self, nodes: dict[str, Node]) -> dict[str, Json]:
        for name, node in nodes.items():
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
            about, opt_in = node.get("about", "").value, node.get("opt_in", False).value
            profiles[name] = Profile(name, about, inherited | own.value, [name, *lineage], implies, opt_in)
        return profiles

    def _needs_of(self, node: Node, key: str = "needs") -> list[str]:
        return names_in(node.get(key), self._needs, "capability or fault")

    def _invariant(self, node: Node, scenarios: Collection[str]) -> Invariant:
        if not node.value["id"].startswith(f"{self._name}."):
            raise node["id"].error(f"an id starts with its suite: {self._name}.{node.value['id'].split('.')[-1]}.")
        return Invariant(
            id=node.value["id"],
            says=node.value["says"],
            why=node.get("why", "").value,
            needs=self._needs_of(node),
            pass_needs_one_of=self._needs_of(node, "pass_needs_one_of"),
            uses=names_in(node.get("uses"), self._operations, "operation"),
            pass_needs=[self._trial(it) for it in node.get("pass_needs").each()],
            profiles=names_in(node.get("profiles"), self._profiles, "profile"),
            over=names_in(node.get("over"), scenarios, "scenario"),
            checks=read_checks(node, self._per_step, self._hosts),
            model=self._model,
            place=node.place,
        )

    def _trial(self, node: Node) -> Trial:
        never = "never" in node.value
        sentence = Sentence(node["about"], self._per_step) if never else None
        condition = Expression(node["never" if never else "when"], self._per_step)
        return Trial(node.value["about"], Check(None, condition, sentence=sentence), never)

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
        for key in ("for",) if kind == "property" else ("start", "finish", "cases", "steps", "bursts"):
            if key in node.value:
                raise node[key].error(f"{key!r} does not go with {kind!r}.")
        drawable = [*self._steps, *self._patterns]
        bursts = node.get("bursts", {}).value
        if isinstance(bursts, int):
            own = [it for it in node.value["property"] if it in self._steps and self._steps[it].by == "adapter"]
            bursts = dict.fromkeys(own, bursts)
        else:
            names_in(node.get("bursts"), drawable, "operation or pattern")
        drawn = {
            key: names_in(node.get(key), drawable, "operation or pattern") for key in ("start", "finish", "property")
        }
        for name in (*drawn["start"], *drawn["property"], *drawn["finish"], *bursts):
            if name in self._patterns and self._patterns[name].parameters:
                raise node.error(f"the pattern {name} has parameters. Give their values in a pattern that has none.")
        written = Loop(node, {}, [])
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
            bursts=bursts,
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
