"""Finds conditions that are valid and yet cannot check what they seem to.

An invariant with one still loads, as stored specs must, and counts as unchecked.
"""

import ast
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress

from fe_conformance.errors import UserError
from fe_conformance.spec.expressions import Expression
from fe_conformance.spec.scope import Definition, Scope
from fe_conformance.spec.yaml_file import Node

_NEVER_BOOLEAN = {"abs", "ceil", "floor", "int", "len", "range", "round", "set", "sorted", "str", "sum"}


def pitfalls_in(condition: Expression, *, asserted: bool = False) -> list[str]:
    """Each with its place and its fix. An `asserted` condition must come to true itself."""
    definitions = {name: condition.scope.definitions[name] for name in condition.definitions}
    found = [*_never_false(condition.tree, definitions), *swallowed(condition)]
    if asserted and not found and _never_boolean(condition.tree):
        found.append(f"`{condition.text}` is never true or false, and only true passes. Compare it with something")
    return [f"{condition.node.place}: {pitfall}." for pitfall in found]


def sound_condition(node: Node, scope: Scope) -> Expression:
    """For a place where a pitfall is simply an error."""
    condition = Expression(node, scope)
    if found := pitfalls_in(condition):
        raise UserError(found[0])
    return condition


def _never_false(tree: ast.expr, definitions: Mapping[str, Definition]) -> Iterator[str]:
    """Python takes any text or list for true."""
    match tree:
        case ast.BoolOp(values=parts):
            for part in parts:
                yield from _never_false(part, definitions)
        case (
            ast.IfExp(test=part)
            | ast.UnaryOp(op=ast.Not(), operand=part)
            | ast.Call(func=ast.Name(id="all" | "any"), args=[ast.GeneratorExp(elt=part) | ast.ListComp(elt=part)])
        ):
            yield from _never_false(part, definitions)
        case ast.Name(id=name) | ast.Call(func=ast.Name(id=name)) if name in definitions:
            others = {key: it for key, it in definitions.items() if key != name}
            yield from _never_false(definitions[name].tree, others)
        case ast.Constant(value=str(text)) if text:
            yield f"`{ast.unparse(tree)}` is always true. Compare it with something, as in `op in ['a', 'b']`"
        case ast.Tuple(elts=[_, *_]) | ast.List(elts=[_, *_]) | ast.Set():
            yield f"`{ast.unparse(tree)}` is a list, which is always true. Join conditions with `and`"
        case ast.GeneratorExp(elt=ast.Compare() | ast.BoolOp()) | ast.ListComp(elt=ast.Compare() | ast.BoolOp()):
            yield f"`{ast.unparse(tree)}` is true even if each of its items is false. Put it in all() or any()"


def _never_boolean(tree: ast.expr) -> bool:
    match tree:
        case ast.BoolOp(op=ast.And(), values=[*_, last]):
            return _never_boolean(last)
        case ast.BoolOp(values=parts):
            return all(map(_never_boolean, parts))
        case ast.Call(func=ast.Name(id=name)):
            return name in _NEVER_BOOLEAN
    return isinstance(tree, ast.BinOp | ast.ListComp | ast.GeneratorExp | ast.SetComp | ast.Dict | ast.DictComp)


def swallowed(expression: Expression) -> Iterator[str]:
    """An expression's lines are joined, so a comment on one of them takes in all that follow."""
    comment = expression.text.encode()[expression.tree.end_col_offset :].decode().partition("#")[2]
    for joint in re.finditer(r"\b(and|or)\b", comment):
        with suppress(UserError):
            if Expression(expression.node, expression.scope, comment[joint.end() :]).variables:
                yield f"a comment hides `{comment[joint.start() :]}`. Put the comment on a line above the key"
                return
