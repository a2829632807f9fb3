"""A suite's model: its state, how each step changes that, and which steps may come when."""

import ast
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from fe_conformance.errors import suggest
from fe_conformance.spec.expressions import Expression, needed_by, read_each
from fe_conformance.spec.names import Names
from fe_conformance.spec.pitfalls import sound_condition
from fe_conformance.spec.scope import Scope, parse
from fe_conformance.spec.written import Template, compile_template
from fe_conformance.spec.yaml_file import Node


@dataclass(frozen=True)
class Variable:
    initial: Template
    written: object
    """The initial value as the spec has it."""
    about: str


@dataclass(frozen=True)
class Update:
    op: str | None
    """None for every step."""
    each: dict[str, Expression]
    """Variables, with the values for each of which it is made."""
    when: Expression | None
    target: str
    name: str
    keys: list[Expression]
    """The way from the variable to the part that is set."""
    value: Expression

    @cached_property
    def parts(self) -> list[Expression]:
        return [*self.each.values(), *([self.when] if self.when else []), *self.keys, self.value]

    @cached_property
    def reads(self) -> frozenset[str]:
        return frozenset(name for part in self.parts for name in part.variables)

    @cached_property
    def facts(self) -> frozenset[str]:
        """What a step must have for it to be made there."""
        return needed_by(self.parts)


@dataclass(frozen=True)
class Guard:
    op: str | None
    holds: Expression


@dataclass(frozen=True)
class Model:
    state: dict[str, Variable]
    updates: list[Update]
    guards: list[Guard]
    observed: dict[str, Node]
    """The state that depends on the implementation's answers, each with the update that makes it so."""

    def behind(self, names: Collection[str]) -> set[str]:
        """The state among these names, and all the state from which that is set."""
        found = self.state.keys() & names
        while more := {it for u in self.updates if u.name in found for it in self.state.keys() & u.reads} - found:
            found |= more
        return found


def read_model(
    names: Names, files: Sequence[Node], extensions: Sequence[Node], operations: Mapping[str, Sequence[Node]]
) -> Model:
    """`operations` has, for each operation, the places that describe it."""
    places: list[tuple[str | None, Node]] = [(op, node) for op, nodes in operations.items() for node in nodes]
    places += [(None, file) for file in files]

    def narrowed(scope: Scope, op: str | None) -> Scope:
        return scope.having(
            {"args": [it for node in operations[op] for it, _ in node.get("args").items()]} if op else {}
        )

    updates = [it for op, node in places for it in _updates(op, node.get("then"), narrowed(names.updating, op), names)]
    extending = {file.file for file in extensions}
    for update in updates:
        if update.value.node.file in extending and names.state[update.name].file not in extending:
            raise update.value.node.error(f"an extension cannot set the suite's {update.name}. Add state of its own.")
    observed: dict[str, Node] = {}
    while more := {
        it.name: it.value.node
        for it in updates
        if it.name not in observed and it.reads - {"op", "args"} - (names.state.keys() - observed.keys())
    }:
        observed |= more
    guarding = names.guarding(observed)
    guards = [Guard(op, it) for op, node in places for it in read_guards(node.get("requires"), narrowed(guarding, op))]
    return Model({name: _variable(node, names.fixed) for name, node in names.state.items()}, updates, guards, observed)


def read_guards(node: Node, scope: Scope) -> list[Expression]:
    return [sound_condition(it, scope) for it in ([node] if isinstance(node.value, str) else node.each())]


def _variable(node: Node, scope: Scope) -> Variable:
    about = ""
    if isinstance(node.value, dict) and node.value.keys() & {"initial", "about"}:
        if "initial" not in node.value or node.value.keys() - {"initial", "about"}:
            raise node.error("write the initial value alone, or with the keys `initial` and `about`.")
        about, node = str(node.get("about", "").value), node["initial"]
    return Variable(compile_template(node, scope), node.value, about)


def _updates(op: str | None, node: Node, scope: Scope, names: Names) -> Iterator[Update]:
    for entry in [node] if isinstance(node.value, dict) else node.each():
        each: dict[str, Expression] = {}
        when, inner = None, scope
        if "set" in entry.value and "set" not in names.state:
            for key, place in entry.items():
                if key not in ("for", "when", "set") or (key != "when" and not isinstance(place.value, dict)):
                    raise place.error("an update is written {when: CONDITION, set: {NAME: EXPRESSION}}.")
            each, inner = read_each(entry.get("for"), scope)
            when = sound_condition(entry["when"], inner) if "when" in entry.value else None
            entry = entry["set"]
        for target, value in entry.items():
            name, keys = _target(target, value, names.state)
            ways = [Expression(value, inner, ast.unparse(key)) for key in keys]
            yield Update(op, each, when, target, name, ways, Expression(value, inner))


def _target(text: str, node: Node, state: Collection[str]) -> tuple[str, list[ast.expr]]:
    if text == "when" and text not in state:
        raise node.error("`when` goes with `set`: write {when: CONDITION, set: {NAME: EXPRESSION}}.")
    tree = parse(node, text)[1]
    keys: list[ast.expr] = []
    while isinstance(tree, ast.Subscript | ast.Attribute):
        keys.insert(0, tree.slice if isinstance(tree, ast.Subscript) else ast.Constant(tree.attr))
        tree = tree.value
    if not isinstance(tree, ast.Name):
        raise node.error(f"{text!r} cannot be set. Write a name from `state`, or a part of one, as in name[key].")
    if tree.id not in state:
        raise node.error(f"{tree.id!r} is not in `state`. {suggest(tree.id, state)}")
    return tree.id, keys
