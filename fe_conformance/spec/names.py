"""Gathers a suite's names from its files, and works out which of them each kind of expression may read."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from fe_conformance.errors import suggest
from fe_conformance.spec.expressions import Expression, source_of
from fe_conformance.spec.pitfalls import swallowed
from fe_conformance.spec.scope import CHANCE, Definition, Members, Scope, parse, read_signature
from fe_conformance.spec.yaml_file import Node

GENERIC_FACTS = ("op", "args", "result", "error", "effects", "earlier", "expect")

_RESERVED = (*GENERIC_FACTS, "inputs", "capabilities", "tally", "true", "false", "null")
_BEFORE_RUNNING = "steps are made before they run"


def names_in(node: Node, known: Collection[str], kind: str) -> list[str]:
    """The names that a list or a mapping's keys give, each of which must be known."""
    named = node.items() if isinstance(node.value, dict) else [(item.value, item) for item in node.each()]
    for name, place in named:
        if name not in known:
            raise place.error(f"there is no {kind} {name!r}. {suggest(name, known)}")
    return [name for name, _ in named]


def gather(files: Sequence[Node], section: str, key: str | None = None) -> dict[str, Node]:
    """One section of all the files. Its entries are named by their `key`, or else it is a mapping."""
    found: dict[str, Node] = {}
    for file in files:
        node = file.get(section)
        for name, entry in [(entry.value[key], entry) for entry in node.each()] if key else node.items():
            if name in found:
                raise entry.error(f"{name!r} is already in {section}, at {found[name].place}. Use another name.")
            found[name] = entry
    return found


class Names:
    def __init__(
        self, files: Sequence[Node], extensions: Sequence[Node], facts: Members, arguments: Collection[str]
    ) -> None:
        self.params, self.state, self.per_case = (gather(files, it) for it in ("params", "state", "per_case"))
        self.functions = gather(files, "functions")
        self._taken = dict.fromkeys((*_RESERVED, *facts), "a fact")
        own_params = {name for file in extensions for name in file.get("params", {}).value}
        extending = {file.file for file in extensions}
        for name, node in self.params.items():
            if name not in own_params or name in _RESERVED:
                self._take(name, node, "a param")
        if self.state:
            self._take("next", self.params.get("next") or next(iter(self.state.values())), "the state after a step")
        defined = [_definition(key, node) for key, node in gather(files, "define").items()]
        for kind, nodes in (
            ("part of the state", self.state.items()),
            ("a value that is drawn for each case", self.per_case.items()),
            ("a function", self.functions.items()),
            ("a definition", [(it.name, it.node) for it in defined]),
        ):
            for name, node in nodes:
                if name in own_params and node.file in extending:
                    raise node.error(f"{name!r} already means a param in expressions. Use another name.")
                self._take(name, node, kind)
        self.definitions = {it.name: it for it in defined}
        for name, node in [*self.functions.items(), *((it.name, it.node) for it in defined if it.parameters)]:
            # Any other gives way, so that a function which a later release adds breaks no spec.
            if name in ("all", "any", "has", "len"):
                raise node.error(f"{name!r} is already a function. Use another name.")

        declared = {key: gather(files, key) for key in ("inputs", "capabilities")}
        self._step: Members = {**facts, **dict.fromkeys(GENERIC_FACTS), "args": arguments}
        self._every: Members = {
            **self._step,
            **dict.fromkeys((*self.state, *self.per_case)),
            **({"next": self.state} if self.state else {}),
        }
        self._plain = Scope(
            {**dict.fromkeys(self.params), **declared},
            {},
            self.definitions,
            self.functions,
            own_params={(file, name) for file in extending for name in own_params},
        )
        self.fixed = self._scope((), "this is worked out before a case starts. Use params and inputs.")
        self.updating = self._scope([*self._step, *self.state], "`then` reads the step and the state before it.")
        self.judging = self._scope(self._every.keys() - self.per_case, "a saved case does not hold it. Use `state`.")
        for it in defined:
            body = Expression(it.node, self._plain.having({**self._every, CHANCE: None}).plus(*it.parameters), it.text)
            for problem in swallowed(body):
                raise it.node.error(f"{problem}.")

    def _take(self, name: str, node: Node, kind: str) -> None:
        if name in self._taken:
            raise node.error(f"{name!r} already means {self._taken[name]} in expressions. Use another name.")
        self._taken[name] = kind

    def _scope(self, readable: Collection[str], why_not: str, special: Mapping[str, str] | None = None) -> Scope:
        elsewhere = {name: why_not for name in self._every if name not in readable} | dict(special or {})
        return replace(self._plain, variables={name: self._every[name] for name in readable}, elsewhere=elsewhere)

    def guarding(self, observed: Mapping[str, Node]) -> Scope:
        """`observed` is the state that depends on the implementation's answers, each with where it comes to."""
        readable = ["op", "args", *(name for name in self.state if name not in observed)]
        why_not = f"{_BEFORE_RUNNING}, so a guard reads only the step and the state before it."
        return self._scope(readable, why_not, _why_not_planned(observed))

    def drawing(self, observed: Mapping[str, Node]) -> Scope:
        readable = [*self.per_case, *(name for name in self.state if name not in observed)]
        why_not = f"{_BEFORE_RUNNING}, so they are drawn from the params and the state alone."
        return self._scope(readable, why_not, _why_not_planned(observed)).having({CHANCE: None})


def _why_not_planned(observed: Mapping[str, Node]) -> dict[str, str]:
    return {
        name: f"{_BEFORE_RUNNING}, and {node.place} sets it from what the implementation did. "
        "Keep a second variable that is set from `args` alone."
        for name, node in observed.items()
    }


def _definition(key: str, node: Node) -> Definition:
    # With a dot, it reads like a fact. So a fact can move into the spec, and what named it goes on working.
    name, parameters = (key, []) if re.fullmatch(r"[A-Za-z]\w*\.[A-Za-z]\w*", key) else read_signature(key, node)
    about = ""
    if isinstance(node.value, dict):
        if "is" not in node.value or node.value.keys() - {"is", "about"}:
            raise node.error(f"write this as `{key}: EXPRESSION`, or with the keys `is` and `about`.")
        about, node = str(node.get("about", "").value), node["is"]
    return Definition(name, parameters, *parse(node, source_of(node)), about, node)
