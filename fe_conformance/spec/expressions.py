"""Compiles the allow-listed subset of Python in which specs are written."""

import json
import re
import warnings
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any

from fe_conformance.errors import UserError
from fe_conformance.spec.functions import NAMESPACE
from fe_conformance.spec.scope import Scope, parse
from fe_conformance.spec.translate import Translator
from fe_conformance.spec.yaml_file import Node
from fe_conformance.steps import Json

EVALUATION_ERRORS = (ArithmeticError, LookupError, TypeError, ValueError, RecursionError)

_MAX_ROUNDS = 100_000

Compiled = Callable[[Json, Json], Any]
"""Takes the variables and the constants."""


class Expression:
    def __init__(self, node: Node, scope: Scope, text: str | None = None) -> None:
        """The node holds the text, or a value that stands for itself, such as a number."""
        self.node, self.scope = node, scope
        self.text, self.tree = parse(node, source_of(node) if text is None else text)
        translator = Translator(node, scope)
        self._python, self._metered = translator.translate(self.tree), translator.metered
        self.variables = frozenset(translator.variables)
        self.optional = frozenset(translator.optional)
        """The fact groups whose absence it allows for."""
        self.constants = frozenset(translator.constants)
        self.members = frozenset(translator.members)
        self.definitions = frozenset(translator.definitions)
        self.functions = frozenset(translator.functions)

    def reads_whole(self, name: str) -> bool:
        """Whether it uses a variable in another way than `name.member`."""
        return re.search(rf"V\[{name!r}\](?!\[')", self._python) is not None

    @cached_property
    def compiled(self) -> Compiled:
        return compile_source(self._python, self._metered)

    def evaluate(self, variables: Json, constants: Json) -> Any:
        try:
            return self.compiled(variables, constants)
        except EVALUATION_ERRORS as error:
            raise self.failure(error) from None

    def failure(self, error: Exception, context: str = "") -> UserError:
        reason = f"there is no {error}" if isinstance(error, KeyError) else str(error)
        fix = "Guard it with `when` or `and`."
        if "unhashable" in reason:
            reason, fix = "a mapping's key must be text or a number", "Put a longer key in str()."
        return self.node.error(f"`{self.text}` cannot be evaluated{context}: {reason}. {fix}")


def needed_by(parts: Iterable[Expression]) -> frozenset[str]:
    """What a step must have for these to be evaluated in turn. `has` covers its own expression and those after it."""
    needed, optional = set[str](), set[str]()
    for part in parts:
        optional |= part.optional
        needed |= part.variables - optional
    return frozenset(needed)


def read_each(node: Node, scope: Scope) -> tuple[dict[str, Expression], Scope]:
    """A `for`: the values of each variable, and the scope that has them all."""
    each = {}
    for name, values in node.items():
        each[name] = Expression(values, scope)
        scope = scope.binding(name, values)
    return each, scope


def rounds(each: dict[str, Expression], variables: Json, constants: Json) -> list[Json]:
    """The variables, once for each combination of a `for`. Over a mapping it takes the keys."""
    found = [variables]
    for name, source in each.items():
        outer, found = found, []
        for known in outer:
            values = source.evaluate(known, constants)
            if not isinstance(values, list | dict) or len(found) + len(values) > _MAX_ROUNDS:
                raise source.node.error(f"`for` needs a list or a mapping of up to {_MAX_ROUNDS:,} items in all.")
            found += [known | {name: value} for value in values]
    return found


def source_of(node: Node) -> str:
    """Where an expression is due, a value that is not text is plain data."""
    if isinstance(node.value, str):
        return node.value.removeprefix("=")
    return json.dumps(node.value) if isinstance(node.value, bool | None) else repr(node.value)


def compile_source(python: str, metered: bool) -> Compiled:
    with warnings.catch_warnings(action="ignore"):
        compiled: Compiled = eval(f"lambda V, C: {'_refill() or ' if metered else ''}{python}", NAMESPACE)
    return compiled
