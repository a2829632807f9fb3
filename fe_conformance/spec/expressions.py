"""Compiles the allow-listed subset of Python in which specs are written.

Every value is plain JSON, and `a.b` compiles to `a["b"]`, so no expression ever reaches a Python attribute.
"""

import ast
import warnings
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from fe_conformance.errors import UserError, suggest
from fe_conformance.spec.budget import FUNCTIONS, Budget, modulo, multiply
from fe_conformance.spec.schemas import brief
from fe_conformance.spec.yaml_file import Node
from fe_conformance.steps import Json

MAX_LENGTH = 2000
MAX_DEPTH = 60

EVALUATION_ERRORS = (ArithmeticError, LookupError, TypeError, ValueError)

_LITERALS = {"true": True, "false": False, "null": None}
_GUARDED = {ast.Add: "_add", ast.Mult: "_multiply", ast.Mod: "_modulo"}
_SIGNS = {
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.In: "in",
    ast.NotIn: "not in",
}

Members = Mapping[str, Collection[str] | None]
"""Each name in scope, with the names that may follow its dot, or None if those are not known."""

Compiled = Callable[[Json, Json], Any]
"""Takes the variables and the constants."""


@dataclass(frozen=True)
class Scope:
    constants: Members
    variables: Members

    def plus(self, *names: str) -> "Scope":
        return Scope(self.constants, {**self.variables, **dict.fromkeys(names)})


class Expression:
    def __init__(self, node: Node, scope: Scope, text: str | None = None) -> None:
        self.node = node
        self.text = " ".join((node.value if text is None else text).strip().splitlines())
        self.scope = scope
        if len(self.text) > MAX_LENGTH:
            raise node.error(f"this expression has over {MAX_LENGTH:,} characters. Split it into several checks.")
        try:
            with warnings.catch_warnings(action="ignore"):
                self.tree = ast.parse(self.text, mode="eval").body
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            reason = getattr(error, "msg", "it is nested too deeply")
            raise node.error(f"{brief(self.text)} is no expression: {reason}. Use ==, and, or, not.") from None
        self._translator = _Translator(node, scope)
        self._python = self._translator.translate(self.tree)
        self.variables = frozenset(self._translator.used)
        self.constants = frozenset(self._translator.constants)
        self.members = frozenset(self._translator.members)

    @cached_property
    def compiled(self) -> Compiled:
        return _compile(self._python, self._translator.metered)

    def evaluate(self, variables: Json, constants: Json) -> Any:
        try:
            return self.compiled(variables, constants)
        except EVALUATION_ERRORS as error:
            raise self.failure(error) from None

    def failure(self, error: Exception, context: str = "") -> UserError:
        reason = f"there is no {error}" if isinstance(error, KeyError) else str(error)
        return self.node.error(f"`{self.text}` cannot be evaluated{context}: {reason}. Guard it with `when` or `and`.")

    def explain(self, variables: Json, constants: Json) -> str:
        """Why it is not true: the part that is false, with its values."""
        if value := self.compiled(variables, constants):
            return f"{self.text} is {brief(value, 160)}, and only true passes"
        return self._explain(self.tree, variables, constants)

    def _value(self, tree: ast.expr, variables: Json, constants: Json) -> Any:
        python = _Translator(self.node, self.scope.plus(*variables)).translate(tree)
        return _compile(python, metered=True)(variables, constants)

    def _explain(self, tree: ast.expr, variables: Json, constants: Json) -> str:
        def shown(part: ast.expr) -> str:
            try:
                return brief(self._value(part, variables, constants), 160)
            except EVALUATION_ERRORS:
                # Short-circuiting never reached it.
                return ast.unparse(part)

        match tree:
            case ast.BoolOp(op=ast.And(), values=parts):
                false = next(part for part in parts if not self._value(part, variables, constants))
                return self._explain(false, variables, constants)
            case ast.BoolOp(values=parts):
                return ", and ".join(self._explain(part, variables, constants) for part in parts)
            case ast.Compare(left=left, ops=ops, comparators=rights):
                rest = "".join(f" {_SIGNS[type(op)]} {shown(right)}" for op, right in zip(ops, rights, strict=True))
                return f"{ast.unparse(tree)}: {shown(left)}{rest} is false"
            case ast.Call(func=ast.Name(id="all"), args=[ast.GeneratorExp(elt=test, generators=loops)]):
                targets = [part for loop in loops for part in ast.walk(loop.target) if isinstance(part, ast.Name)]
                *inner, last = loops
                broken = ast.comprehension(last.target, last.iter, [*last.ifs, ast.UnaryOp(ast.Not(), test)], 0)
                search = ast.ListComp(ast.List(list(targets), ast.Load()), [*inner, broken])
                try:
                    values = self._value(search, variables, constants)[0]
                except EVALUATION_ERRORS:
                    return f"{ast.unparse(tree)} is false"
                found = dict(zip((target.id for target in targets), values, strict=True))
                where = ", ".join(f"{name} = {brief(value)}" for name, value in found.items())
                return f"{self._explain(test, variables | found, constants)}, for {where}"
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                return f"{ast.unparse(tree)}: not {shown(operand)} is false"
        return f"{ast.unparse(tree)} is {shown(tree)}"


def _compile(python: str, metered: bool) -> Compiled:
    budget = Budget()
    helpers = {
        **FUNCTIONS,
        "range": budget.range,
        "_add": budget.add,
        "_multiply": multiply,
        "_modulo": modulo,
        "_walk": budget.walk,
        "_weigh": budget.weigh,
        "_refill": budget.refill,
        "__builtins__": {},
    }
    with warnings.catch_warnings(action="ignore"):
        compiled: Compiled = eval(f"lambda V, C: {'_refill() or ' if metered else ''}{python}", helpers)
    return compiled


class _Translator:
    """Writes new Python source from the allowed nodes. Nothing of the user's text is copied but literals."""

    def __init__(self, node: Node, scope: Scope) -> None:
        self._node = node
        self._scope = scope
        self._locals: list[str] = []
        self._depth = 0
        self.used: set[str] = set()
        self.constants: set[str] = set()
        self.members: set[tuple[str, str]] = set()
        self.metered = False

    def translate(self, tree: ast.expr) -> str:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise self._node.error(f"this expression is nested over {MAX_DEPTH} levels deep.")
        python = self._translate(tree)
        self._depth -= 1
        return python

    def _translate(self, tree: ast.expr) -> str:
        go = self.translate
        match tree:
            case ast.Constant(value=value) if value is None or isinstance(value, int | float | str):
                return f"({ast.unparse(tree)})"
            case ast.Name(id=name):
                return self._name(name)
            case ast.Attribute(value=owner, attr=member):
                return self._member(owner, member)
            case ast.Subscript(value=owner, slice=ast.Slice(lower=lower, upper=upper, step=None)):
                return self._weighed(f"{go(owner)}[{go(lower) if lower else ''}:{go(upper) if upper else ''}]")
            case ast.Subscript(value=owner, slice=index):
                return f"{go(owner)}[{go(index)}]"
            case ast.List(elts=items) | ast.Tuple(elts=items):
                self.metered = True
                return f"_weigh([{', '.join(map(go, items))}])"
            case ast.BoolOp(op=op, values=parts):
                return f"({(' and ' if isinstance(op, ast.And) else ' or ').join(map(go, parts))})"
            case ast.UnaryOp(op=ast.Not() | ast.USub() as op, operand=operand):
                return f"({'not ' if isinstance(op, ast.Not) else '-'}{go(operand)})"
            case ast.BinOp(left=left, op=op, right=right) if type(op) in _GUARDED:
                self.metered |= isinstance(op, ast.Add)
                return f"{_GUARDED[type(op)]}({go(left)}, {go(right)})"
            case ast.BinOp(left=left, op=ast.Sub() | ast.Div() | ast.FloorDiv() as op, right=right):
                sign = {ast.Sub: "-", ast.Div: "/", ast.FloorDiv: "//"}[type(op)]
                return f"({go(left)} {sign} {go(right)})"
            case ast.Compare(left=left, ops=ops, comparators=rights) if all(type(op) in _SIGNS for op in ops):
                pairs = zip(ops, rights, strict=True)
                rest = "".join(f" {_SIGNS[type(op)]} {self._weighed(go(right))}" for op, right in pairs)
                return f"({go(left)}{rest})"
            case ast.IfExp(test=test, body=body, orelse=other):
                return f"({go(body)} if {go(test)} else {go(other)})"
            case ast.Call(func=ast.Name(id=name), args=args, keywords=[]):
                if name not in FUNCTIONS:
                    raise self._node.error(f"there is no function {name!r}. {suggest(name, FUNCTIONS)}")
                self.metered |= name == "range"
                return f"{name}({', '.join(self._argument(name, arg) for arg in args)})"
            case ast.ListComp(elt=item, generators=loops) | ast.GeneratorExp(elt=item, generators=loops):
                return f"[{self._comprehension(item, loops)}]"
        fix = " Use == or !=." if isinstance(tree, ast.Compare) else ""
        raise self._node.error(f"{brief(ast.unparse(tree))} is not allowed in an expression.{fix}")

    def _argument(self, function: str, tree: ast.expr) -> str:
        if isinstance(tree, ast.GeneratorExp) and function in ("all", "any"):
            return f"({self._comprehension(tree.elt, tree.generators)})"
        return self.translate(tree) if function == "len" else self._weighed(self.translate(tree))

    def _weighed(self, python: str) -> str:
        """Outside a loop, each operation costs at most the size of the facts."""
        return f"_weigh({python})" if self._locals else python

    def _name(self, name: str) -> str:
        if name in self._locals:
            return f"v{self._locals.index(name)}"
        if name in _LITERALS:
            return repr(_LITERALS[name])
        if name in self._scope.variables:
            self.used.add(name)
            return f"V[{name!r}]"
        if name in self._scope.constants:
            self.constants.add(name)
            return f"C[{name!r}]"
        fix = suggest(name, [*self._scope.variables, *self._scope.constants, *self._locals])
        raise self._node.error(f"{name!r} is no param or fact here. {fix}")

    def _member(self, owner: ast.expr, member: str) -> str:
        if member.startswith("_"):
            raise self._node.error(f"{member!r} is private.")
        python = self.translate(owner)
        if isinstance(owner, ast.Name) and owner.id not in self._locals:
            known = {**self._scope.constants, **self._scope.variables}.get(owner.id)
            if known is not None and member not in known:
                raise self._node.error(f"{owner.id} has no {member!r}. {suggest(member, known)}")
            self.members.add((owner.id, member))
        return f"{python}[{member!r}]"

    def _comprehension(self, item: ast.expr, loops: list[ast.comprehension]) -> str:
        self.metered = True
        outer = len(self._locals)
        clauses = ""
        for loop in loops:
            items = self.translate(loop.iter)
            # A range is paid for when it is made.
            if not (isinstance(loop.iter, ast.Call) and items.startswith("range(")):
                items = f"_walk({items})"
            targets = loop.target.elts if isinstance(loop.target, ast.Tuple) else [loop.target]
            names = [target.id for target in targets if isinstance(target, ast.Name)]
            if loop.is_async or not names or len(names) != len(targets):
                raise self._node.error("a comprehension's variables must be plain names.")
            self._locals += names
            unpack = "," if isinstance(loop.target, ast.Tuple) else ""
            clauses += f" for {', '.join(map(self._name, names))}{unpack} in {items}"
            clauses += "".join(f" if {self.translate(test)}" for test in loop.ifs)
        python = self._weighed(self.translate(item)) + clauses
        del self._locals[outer:]
        return python
