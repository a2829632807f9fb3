"""The steps that a spec writes out, with their loops and `=` expressions."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from random import Random
from typing import TYPE_CHECKING, Any

from fe_conformance.errors import suggest
from fe_conformance.spec.expressions import Expression, Scope
from fe_conformance.spec.schemas import brief, first_problem
from fe_conformance.spec.yaml_file import Node
from fe_conformance.steps import Json, Step

if TYPE_CHECKING:
    from fe_conformance.spec.model import Operation

MAX_STEPS = 1_000_000
# A quick run keeps one in this many of a sweep's rounds, and no fewer than the floor.
_SAMPLE_ONE_IN = 50
_SAMPLE_FLOOR = 12

Template = Callable[[Json, Json], Any]


def compile_template(node: Node, scope: Scope) -> Template:
    value = node.value
    if isinstance(value, str) and value.startswith("=="):
        value = value[1:]
    elif isinstance(value, str) and value.startswith("="):
        expression = Expression(node, scope, value[1:])
        return lambda variables, constants: _whole(expression.evaluate(variables, constants))
    elif isinstance(value, list):
        items = [compile_template(item, scope) for item in node.each()]
        return lambda variables, constants: [item(variables, constants) for item in items]
    elif isinstance(value, dict):
        pairs = {key: compile_template(item, scope) for key, item in node.items()}
        return lambda variables, constants: {key: item(variables, constants) for key, item in pairs.items()}
    return lambda variables, constants: value


def _whole(value: Any) -> Any:
    if isinstance(value, list):
        return [_whole(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value


@dataclass(frozen=True)
class Written:
    operation: "Operation"
    args: dict[str, Template]
    expect: Template | None
    node: Node


@dataclass(frozen=True)
class Loop:
    over: dict[str, Template]
    body: "Script"
    node: Node
    repeats: bool = False


Script = list[Written | Loop]


class ScriptReader:
    def __init__(self, operations: Mapping[str, "Operation"], defaults: Mapping[str, dict[str, Template]]) -> None:
        self._operations = operations
        self._defaults = defaults
        self.expectations: list[Node] = []
        """Each `expect` that has been read."""

    def script(self, node: Node, scope: Scope) -> Script:
        if not isinstance(node.value, list):
            raise node.error(f"a list of steps is needed here, not {brief(node.value)}.")
        return [self._entry(entry, scope) for entry in node.each()]

    def loop(self, variables: Node, body: Node, scope: Scope) -> Loop:
        if not isinstance(variables.value, dict):
            raise variables.error("`for` takes a mapping, such as {x: range(width)}.")
        over: dict[str, Template] = {}
        for name, values in variables.items():
            over[name] = _expression_or_template(values, scope)
            scope = scope.plus(name)
        return Loop(over, self.script(body, scope), variables)

    def _entry(self, node: Node, scope: Scope) -> Written | Loop:
        keys = set(node.value) if isinstance(node.value, dict) else set()
        if keys == {"for", "do"}:
            return self.loop(node["for"], node["do"], scope)
        if keys == {"repeat", "do"}:
            count = _expression_or_template(node["repeat"], scope)
            return Loop({"": count}, self.script(node["do"], scope), node, repeats=True)
        if isinstance(node.value, str):
            return self._step(node.value, node, None, None, scope)
        if len(names := keys - {"expect"}) != 1:
            raise node.error("a step is `name`, `name: {arguments}`, `{for, do}` or `{repeat, do}`.")
        name = names.pop()
        return self._step(name, node, node[name], node["expect"] if "expect" in keys else None, scope)

    def _step(self, name: str, node: Node, given: Node | None, expect: Node | None, scope: Scope) -> Written:
        if name not in self._operations:
            raise node.error(f"there is no operation {name!r}. {suggest(name, self._operations)}")
        operation = self._operations[name]
        for part in (given, expect):
            if part and not isinstance(part.value, dict | None):
                raise part.error(f"a mapping of names to values is needed here, not {brief(part.value)}.")
        args = dict(self._defaults[name])
        for key, value in given.items() if given else ():
            if key not in operation.args:
                raise value.error(f"{name} has no argument {key!r}. {suggest(key, operation.args)}")
            args[key] = compile_template(value, scope)
        if missing := [key for key in operation.args if key not in args]:
            raise node.error(f"{name} needs the argument {missing[0]!r}.")
        self.expectations += [expect] if expect else []
        ordered = {key: args[key] for key in operation.args}
        return Written(operation, ordered, compile_template(expect, scope) if expect else None, node)


def _expression_or_template(node: Node, scope: Scope) -> Template:
    if isinstance(node.value, str):
        return Expression(node, scope, node.value.removeprefix("=")).evaluate
    return compile_template(node, scope)


class Expansion:
    """Turns scripts into steps. Given `sampler`, it keeps only some rounds of each `for`."""

    def __init__(self, constants: Json, sampler: Random | None = None) -> None:
        self._constants = constants
        self._sampler = sampler
        self._work = 0
        self.sampled = False

    def steps(self, script: Script, variables: Json) -> list[Step]:
        self._work = 0
        return list(self._steps(script, variables))

    def rounds(self, loop: Loop, variables: Json) -> list[Json]:
        rounds = [variables]
        for name, template in loop.over.items():
            rounds = [outer | {name: value} for outer in rounds for value in self._values(loop, template, outer)]
        keep = max(_SAMPLE_FLOOR, len(rounds) // _SAMPLE_ONE_IN)
        if self._sampler is None or loop.repeats or len(rounds) <= keep:
            return rounds
        self.sampled = True
        middle = sorted(self._sampler.sample(range(1, len(rounds) - 1), keep - 2))
        return [rounds[index] for index in (0, *middle, -1)]

    def _values(self, loop: Loop, template: Template, variables: Json) -> list[Any] | range:
        values = template(variables, self._constants)
        if not isinstance(values, int if loop.repeats else list):
            wanted = "`repeat` needs a whole number" if loop.repeats else "`for` needs a list or a range"
            raise loop.node.error(f"{wanted}, not {brief(values)}.")
        self._spend(loop.node, values if isinstance(values, int) else len(values))
        return range(values) if isinstance(values, int) else values

    def _spend(self, node: Node, work: int) -> None:
        self._work += max(work, 0)
        # Rounds count as well as steps, so that an empty loop is bounded too.
        if self._work > 2 * MAX_STEPS:
            raise node.error(f"this makes a case of over {MAX_STEPS:,} steps. Split it with a scenario's `for`.")

    def _steps(self, script: Script, variables: Json) -> Iterator[Step]:
        for entry in script:
            if isinstance(entry, Loop):
                for inner in self.rounds(entry, variables):
                    yield from self._steps(entry.body, inner)
                continue
            self._spend(entry.node, 1)
            operation = entry.operation
            args = {key: template(variables, self._constants) for key, template in entry.args.items()}
            if not operation.args_validator.is_valid(args):
                problem = first_problem(operation.args_validator, args)
                raise entry.node.error(f"the arguments of {operation.name} are wrong: {problem}.")
            yield Step(operation.name, args, entry.expect(variables, self._constants) if entry.expect else None)
