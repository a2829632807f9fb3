"""Runs of steps that a generated case is made of. They are written like scenarios, and may also draw by chance."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from fe_conformance.errors import suggest
from fe_conformance.spec.expressions import Expression
from fe_conformance.spec.scope import Scope, read_signature
from fe_conformance.spec.state import read_guards
from fe_conformance.spec.written import Entry, Script, ScriptReader, Template, Written, compile_template
from fe_conformance.spec.yaml_file import Node

if TYPE_CHECKING:
    from fe_conformance.spec.model import Operation


@dataclass(frozen=True)
class Pattern:
    name: str
    parameters: list[str]
    about: str
    guards: list[Expression]
    body: Script | None
    """None if the observer's generator makes its steps."""
    node: Node


@dataclass(frozen=True)
class Use(Entry):
    pattern: str
    values: dict[str, Template]


@dataclass(frozen=True)
class Choice(Entry):
    options: list[Script]
    weights: list[float]


def read_patterns(nodes: Mapping[str, Node], operations: Mapping[str, "Operation"], scope: Scope) -> dict[str, Pattern]:
    signatures: dict[str, tuple[list[str], Node]] = {}
    for key, node in nodes.items():
        name, parameters = read_signature(key, node)
        # A description alone only names a method of the generator, which an operation may have too.
        if name in signatures or (name in operations and not isinstance(node.value, str)):
            raise node.error(f"{name!r} is already an operation or a pattern. Use another name.")
        signatures[name] = parameters, node
    patterns, uses = {}, {}
    for name, (parameters, node) in signatures.items():
        if isinstance(node.value, str):
            patterns[name] = Pattern(name, [], node.value, [], None, node)
            continue
        inner = scope
        for parameter in parameters:
            inner = inner.binding(parameter, node)
        reader = _PatternReader(operations, {key: it[0] for key, it in signatures.items()})
        body, guards = reader.script(node["do"], inner), read_guards(node.get("requires"), inner)
        patterns[name], uses[name] = (
            Pattern(name, parameters, node.get("about", "").value, guards, body, node),
            reader.uses,
        )
    _refuse_circles(uses)
    return patterns


def _refuse_circles(uses: Mapping[str, Sequence[Use]]) -> None:
    left = dict(uses)
    while ends := [name for name, used in left.items() if not any(use.pattern in left for use in used)]:
        left = {name: used for name, used in left.items() if name not in ends}
    for name, used in left.items():
        use = next(use for use in used if use.pattern in left)
        raise use.node.error(f"{name} uses {use.pattern}, which leads round in a circle. Use `repeat` instead.")


def read_per_case(nodes: Mapping[str, Node], scope: Scope) -> dict[str, Expression]:
    drawn: dict[str, Expression] = {}
    for name, node in nodes.items():
        later = dict.fromkeys(nodes.keys() - drawn.keys(), "it is drawn later. Move it above this line.")
        known = {key: members for key, members in scope.variables.items() if key not in later}
        drawn[name] = Expression(node, replace(scope, variables=known, elsewhere={**scope.elsewhere, **later}))
    return drawn


def read_draws(operation: "Operation", places: Sequence[Node], scope: Scope) -> dict[str, Expression]:
    """An operation's `draw`. Each may read the arguments that have none, and those above it."""
    nodes: dict[str, Node] = {}
    for place in places:
        # A host's way to draw an argument does not outlast its schema.
        nodes = {key: node for key, node in nodes.items() if key not in place.get("args", {}).value}
        nodes |= dict(place.get("draw").items())
    draws: dict[str, Expression] = {}
    for key, node in nodes.items():
        if key not in operation.args:
            raise node.error(f"{operation.name} has no argument {key!r}. {suggest(key, operation.args)}")
        draws[key] = Expression(node, scope.having({"args": [*(operation.args.keys() - nodes.keys()), *draws]}))
    return draws


class _PatternReader(ScriptReader):
    FORMS = f"{ScriptReader.FORMS}, `one_of`"
    BESIDE_A_STEP = frozenset({"expect", "defaults"})

    def __init__(self, operations: Mapping[str, "Operation"], patterns: Mapping[str, list[str]]) -> None:
        super().__init__(operations)
        self._patterns = patterns
        self.uses: list[Use] = []

    def entry(self, node: Node, scope: Scope) -> Entry:
        if isinstance(node.value, dict) and node.value.keys() == {"one_of"} and "one_of" not in self.operations:
            return self._choice(node["one_of"], scope)
        return super().entry(node, scope)

    def _choice(self, node: Node, scope: Scope) -> Choice:
        if not node.value or not isinstance(node.value, dict | list):
            raise node.error("`one_of` takes a list of steps, or names with their weights, as in {save: 3, load: 1}.")
        if isinstance(node.value, dict):
            weighted = [(replace(weight, value=name), weight) for name, weight in node.items()]
        else:
            weighted = [
                (it, it.get("weight", 1) if isinstance(it.value, dict) else replace(it, value=1)) for it in node.each()
            ]
        for _, weight in weighted:
            if isinstance(weight.value, bool) or not isinstance(weight.value, int | float) or weight.value <= 0:
                raise weight.error("a weight is a number above 0. To give arguments, write `one_of` as a list.")
        options = [self._option(option, scope) for option, _ in weighted]
        return Choice(node, options, [weight.value for _, weight in weighted])

    def _option(self, node: Node, scope: Scope) -> Script:
        if isinstance(node.value, dict):
            node = node.without("weight")
            node = node["do"] if node.value.keys() == {"do"} else node
        return self.script(node, scope) if isinstance(node.value, list) else [self.entry(node, scope)]

    def step(self, name: str, node: Node, given: Node | None, scope: Scope) -> Entry:
        if name in self.operations:
            return super().step(name, node, given, scope)
        if name not in self._patterns:
            known = [*self.operations, *self._patterns]
            raise node.error(f"there is no operation or pattern {name!r}. {suggest(name, known)}")
        parameters, values = self._patterns[name], given.value if given and given.value else {}
        if not isinstance(values, dict) or set(values) != set(parameters) or (given and len(node.value) > 1):
            form = f"{name}: {{{', '.join(f'{it}: VALUE' for it in parameters)}}}" if parameters else name
            raise node.error(f"this pattern is used as `{form}`, with nothing beside it.")
        self.uses.append(
            Use(node, name, {key: compile_template(it, scope) for key, it in given.items()} if given else {})
        )
        return self.uses[-1]

    def completed(self, written: Written) -> Written:
        """What is left out gets drawn."""
        if isinstance(written.node.value, dict) and (asked := written.node.get("defaults", False)).value is not False:
            if asked.value is not True:
                raise asked.error("`defaults` is true or false.")
            return replace(written, defaults=written.operation.defaults)
        return written
