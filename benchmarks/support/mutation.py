"""Small mechanical changes to Python source: operators, comparisons, constants and dropped statements.

mutmut and cosmic-ray rewrite the tree that is under test and start a test command for each change. Here the judge
is the harness, kept running, and only the adapter's copy of the source changes.
"""

import ast
from typing import NamedTuple

_SWAPS = {
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.Mult: ast.FloorDiv,
    ast.FloorDiv: ast.Mult,
    ast.Div: ast.Mult,
    ast.Mod: ast.FloorDiv,
    ast.LShift: ast.RShift,
    ast.RShift: ast.LShift,
    ast.BitAnd: ast.BitOr,
    ast.BitOr: ast.BitAnd,
    ast.BitXor: ast.BitOr,
    ast.And: ast.Or,
    ast.Or: ast.And,
    ast.Lt: ast.LtE,
    ast.LtE: ast.Lt,
    ast.Gt: ast.GtE,
    ast.GtE: ast.Gt,
    ast.Eq: ast.NotEq,
    ast.NotEq: ast.Eq,
    ast.In: ast.NotIn,
    ast.NotIn: ast.In,
    ast.Is: ast.IsNot,
    ast.IsNot: ast.Is,
}


class Change(NamedTuple):
    line: int
    before: str
    after: str
    source: str


def changes(source):
    """Every single change, in a fixed order."""
    tree = ast.parse(source)
    for holder, key, node in _places(tree):
        for replacement in _replacements(node):
            _put(holder, key, replacement)
            yield Change(node.lineno, _line(node), _line(replacement), ast.unparse(tree))
            _put(holder, key, node)


def _line(node):
    return ast.unparse(node).split("\n")[0][:100]


def _put(holder, key, node):
    if isinstance(holder, list):
        holder[key] = node
    else:
        setattr(holder, key, node)


def _places(node):
    for field, value in ast.iter_fields(node):
        if field in ("annotation", "returns", "decorator_list", "bases") or isinstance(node, ast.JoinedStr):
            continue
        places = (
            [(value, index, it) for index, it in enumerate(value)]
            if isinstance(value, list)
            else [(node, field, value)]
        )
        for holder, key, child in places:
            if isinstance(child, ast.AST):
                yield holder, key, child
                yield from _places(child)


def _replacements(node):
    match node:
        case ast.BinOp(left, op, right) if type(op) in _SWAPS:
            yield ast.BinOp(left, _SWAPS[type(op)](), right)
        case ast.BoolOp(op, values):
            yield ast.BoolOp(_SWAPS[type(op)](), values)
        case ast.Compare(left, ops, rights):
            for index, op in enumerate(ops):
                yield ast.Compare(left, [*ops[:index], _SWAPS[type(op)](), *ops[index + 1 :]], rights)
        case ast.UnaryOp(ast.Not() | ast.USub() | ast.Invert(), operand):
            yield operand
        case ast.Constant(bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(int(value) | float(value)):
            yield ast.Constant(value + 1)
        case ast.Call(ast.Name("min" | "max" as name), args, keywords):
            yield ast.Call(ast.Name("max" if name == "min" else "min"), args, keywords)
        case ast.Expr(ast.Call()) | ast.AugAssign() | ast.Raise() | ast.Delete() | ast.Break() | ast.Continue():
            yield ast.Pass()
        case ast.Assign([ast.Attribute() | ast.Subscript()]) | ast.Return(None):
            yield ast.Pass()
