"""Finds conditions that are valid and yet cannot check what they seem to.

A spec with a slip still opens, as stored specs must. What the slip touches counts as unchecked.
"""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress

from fe_conformance.errors import UserError
from fe_conformance.spec.expressions import Expression


def slips_in(condition: Expression) -> list[str]:
    """Each with its place and its fix."""
    return [f"{condition.node.place}: {slip}." for slip in (*_never_false(condition.tree), *_swallowed(condition))]


def _never_false(tree: ast.expr) -> Iterator[str]:
    """Python takes any text or list for true."""
    match tree:
        case ast.BoolOp(values=parts):
            for part in parts:
                yield from _never_false(part)
        case (
            ast.IfExp(test=part)
            | ast.UnaryOp(op=ast.Not(), operand=part)
            | ast.Call(func=ast.Name(id="all" | "any"), args=[ast.GeneratorExp(elt=part) | ast.ListComp(elt=part)])
        ):
            yield from _never_false(part)
        case ast.Constant(value=str(text)) if text:
            yield f"`{ast.unparse(tree)}` is always true. Compare it with something, as in `op in ['a', 'b']`"
        case ast.Tuple(elts=[_, *_]) | ast.List(elts=[_, *_]):
            yield f"`{ast.unparse(tree)}` is a list, which is always true. Join conditions with `and`"
        case ast.GeneratorExp(elt=ast.Compare() | ast.BoolOp()) | ast.ListComp(elt=ast.Compare() | ast.BoolOp()):
            yield f"`{ast.unparse(tree)}` is true even if each of its items is false. Put it in all() or any()"


def _swallowed(condition: Expression) -> Iterator[str]:
    """An expression's lines are joined, so a comment on one of them takes in all that follow."""
    comment = condition.text.encode()[condition.tree.end_col_offset :].decode().partition("#")[2]
    for joint in re.finditer(r"\b(and|or)\b", comment):
        with suppress(UserError):
            if Expression(condition.node, condition.scope, comment[joint.end() :]).variables:
                yield f"a comment hides `{comment[joint.start() :]}`. Put the comment on a line above the key"
                return
