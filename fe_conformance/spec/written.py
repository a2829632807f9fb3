"""The steps that a spec writes out, with their loops and `=` expressions."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from fe_conformance.errors import suggest
from fe_conformance.spec.expressions import Expression
from fe_conformance.spec.pitfalls import sound_condition
from fe_conformance.spec.schemas import brief
from fe_conformance.spec.scope import Scope
from fe_conformance.spec.yaml_file import Node
from fe_conformance.steps import Json

if TYPE_CHECKING:
    from fe_conformance.spec.model import Operation

Template = Callable[[Json, Json], Any]


def compile_template(node: Node, scope: Scope) -> Template:
    value = node.value
    if isinstance(value, str) and value.startswith("=="):
        value = value[1:]
    elif isinstance(value, str) and value.startswith("="):
        expression = Expression(node, scope, value[1:])
        return lambda variables, constants: whole_numbers(expression.evaluate(variables, constants))
    elif isinstance(value, list):
        items = [compile_template(item, scope) for item in node.each()]
        return lambda variables, constants: [item(variables, constants) for item in items]
    elif isinstance(value, dict):
        pairs = {key: compile_template(item, scope) for key, item in node.items()}
        return lambda variables, constants: {key: item(variables, constants) for key, item in pairs.items()}
    return lambda variables, constants: value


def whole_numbers(value: Any) -> Any:
    if isinstance(value, list):
        return [whole_numbers(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value


@dataclass(frozen=True)
class Entry:
    node: Node


Script = list[Entry]


@dataclass(frozen=True)
class Written(Entry):
    operation: "Operation"
    args: dict[str, Template]
    whole: Template | None
    """The arguments as one expression."""
    defaults: dict[str, Template]
    expect: Template | None

    def given(self, variables: Json, constants: Json) -> Json:
        given = self.whole(variables, constants) if self.whole else {}
        if not isinstance(given, dict):
            raise self.node.error(f"the arguments of {self.operation.name} must be a mapping, not {brief(given)}.")
        templates = self.defaults | self.args
        return {key: it(variables, constants) for key, it in templates.items() if key not in given} | given


@dataclass(frozen=True)
class Loop(Entry):
    over: dict[str, Template]
    body: Script
    repeats: bool = False


@dataclass(frozen=True)
class Let(Entry):
    """Its values hold for the rest of the list that it stands in."""

    values: dict[str, Template]


@dataclass(frozen=True)
class Branch(Entry):
    condition: Expression
    body: Script
    otherwise: Script


class ScriptReader:
    FORMS = "`name`, `name: {arguments}`, `{for, do}`, `{repeat, do}`, `{if, do, else}`, `let`"
    BESIDE_A_STEP = frozenset({"expect"})

    def __init__(self, operations: Mapping[str, "Operation"]) -> None:
        self.operations = operations
        self.expectations: list[Node] = []
        """Each `expect` that has been read."""

    def script(self, node: Node, scope: Scope) -> Script:
        if not isinstance(node.value, list):
            raise node.error(f"a list of steps is needed here, not {brief(node.value)}.")
        script: Script = []
        for item in node.each():
            if isinstance(item.value, dict) and item.value.keys() == {"let"} and "let" not in self.operations:
                values, scope = _bound(item["let"], scope, "`let` takes a mapping, such as {half: width // 2}.")
                script.append(Let(item, values))
            else:
                script.append(self.entry(item, scope))
        return script

    def loop(self, variables: Node, body: Node, scope: Scope) -> Loop:
        over, scope = _bound(variables, scope, "`for` takes a mapping, such as {x: range(width)}.")
        return Loop(variables, over, self.script(body, scope))

    def entry(self, node: Node, scope: Scope) -> Entry:
        keys = set(node.value) if isinstance(node.value, dict) else set()
        if keys == {"for", "do"}:
            return self.loop(node["for"], node["do"], scope)
        if keys == {"repeat", "do"}:
            count = _expression_or_template(node["repeat"], scope)
            return Loop(node, {"": count}, self.script(node["do"], scope), repeats=True)
        if keys - {"else"} == {"if", "do"}:
            body, otherwise = (self.script(node.get(key, []), scope) for key in ("do", "else"))
            return Branch(node, sound_condition(node["if"], scope), body, otherwise)
        if isinstance(node.value, str):
            return self.step(node.value, node, None, scope)
        if len(names := keys - self.BESIDE_A_STEP) != 1:
            raise node.error(f"a step is one of {self.FORMS}.")
        name = names.pop()
        return self.step(name, node, node[name], scope)

    def step(self, name: str, node: Node, given: Node | None, scope: Scope) -> Entry:
        if name not in self.operations:
            raise node.error(f"there is no operation {name!r}. {suggest(name, self.operations)}")
        operation, whole = self.operations[name], None
        expect = node["expect"] if given and "expect" in node.value else None
        if given and isinstance(given.value, str) and given.value.startswith("="):
            whole, given = compile_template(given, scope), None
        for part in (given, expect):
            if part and not isinstance(part.value, dict | None):
                raise part.error(f"a mapping of names to values is needed here, not {brief(part.value)}.")
        args = {}
        for key, value in given.items() if given else ():
            if key not in operation.args:
                raise value.error(f"{name} has no argument {key!r}. {suggest(key, operation.args)}")
            args[key] = compile_template(value, scope)
        self.expectations += [expect] if expect else []
        expected = compile_template(expect, scope) if expect else None
        return self.completed(Written(node, operation, args, whole, {}, expected))

    def completed(self, written: Written) -> Written:
        """What is left out takes its default."""
        operation = written.operation
        missing = [key for key in operation.args if key not in written.args and key not in operation.defaults]
        if missing and not written.whole:
            raise written.node.error(f"{operation.name} needs the argument {missing[0]!r}.")
        if written.whole:
            return replace(written, defaults=operation.defaults)
        return replace(written, args={key: (operation.defaults | written.args)[key] for key in operation.args})


def _bound(node: Node, scope: Scope, form: str) -> tuple[dict[str, Template], Scope]:
    if not isinstance(node.value, dict):
        raise node.error(form)
    values = {}
    for name, value in node.items():
        values[name] = _expression_or_template(value, scope)
        scope = scope.binding(name, value)
    return values, scope


def _expression_or_template(node: Node, scope: Scope) -> Template:
    if isinstance(node.value, str):
        return Expression(node, scope, node.value.removeprefix("=")).evaluate
    return compile_template(node, scope)
