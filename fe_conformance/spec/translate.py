"""Writes new Python source from an expression's allowed nodes. Nothing of the user's text is copied but literals.

Every value is plain JSON, and `a.b` becomes `a["b"]`, so no expression ever reaches a Python attribute. The source
reads variables from `V` and constants from `C`. A definition is written out in full wherever it is used.
"""

import ast
import re
from collections.abc import Mapping, Sequence

from fe_conformance.errors import UserError, suggest
from fe_conformance.spec.functions import FUNCTIONS, METHODS, PLAIN_FUNCTIONS
from fe_conformance.spec.schemas import brief
from fe_conformance.spec.scope import CHANCE, CHANCE_FUNCTIONS, Definition, Scope
from fe_conformance.spec.yaml_file import Node

MAX_DEPTH = 60
# Definitions that each use the next one twice would otherwise double at every level.
MAX_NODES = 20_000

SIGNS = {
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.In: "in",
    ast.NotIn: "not in",
}
_SMALL_LITERAL = re.compile(r"True|False|None|\(([0-9.]+|'\w{0,40}')\)")
_LITERALS = {"true": True, "false": False, "null": None}
_GUARDED = {ast.Add: "_add", ast.Mult: "_multiply", ast.Mod: "_modulo", ast.BitOr: "_merge"}
_ARITHMETIC = {ast.Sub: "-", ast.Div: "/", ast.FloorDiv: "//"}


class Translator:
    def __init__(self, node: Node, scope: Scope, bound: Mapping[str, str] | None = None) -> None:
        """`bound` gives further names, each with its source."""
        self._node = node
        self._scope = scope
        self._bound = {name: f"V[{name!r}]" for name in scope.loop_variables} | dict(bound or {})
        self._inside: list[Definition] = []
        self._depth = self._nodes = self._loops = 0
        self.variables: set[str] = set()
        self.optional: set[str] = set()
        """The fact groups that it asks about with `has`."""
        self.constants: set[str] = set()
        self.members: set[tuple[str, str]] = set()
        self.definitions: set[str] = set()
        self.functions: set[str] = set()
        self.metered = False

    def translate(self, tree: ast.expr) -> str:
        self._depth += 1
        self._nodes += 1
        if self._depth > MAX_DEPTH:
            raise self._node.error(f"this expression is nested over {MAX_DEPTH} levels deep.")
        if self._nodes > MAX_NODES:
            raise self._node.error(f"with its definitions written out, this has over {MAX_NODES:,} parts.")
        python = self._translate(tree)
        self._depth -= 1
        return python

    def _error(self, message: str) -> UserError:
        return (self._inside[-1].node if self._inside else self._node).error(message)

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
                return self._list(items)
            case ast.Set(elts=items):
                return self._metered(f"set({self._list(items)})")
            case ast.Dict(keys=keys, values=values):
                entries = (f"{go(k)}: {go(v)}" if k else f"**{go(v)}" for k, v in zip(keys, values, strict=True))
                return self._metered(f"_weigh({{{', '.join(entries)}}})")
            case ast.BoolOp(op=op, values=parts):
                return f"({(' and ' if isinstance(op, ast.And) else ' or ').join(map(go, parts))})"
            case ast.UnaryOp(op=ast.Not() | ast.USub() as op, operand=operand):
                return f"({'not ' if isinstance(op, ast.Not) else '-'}{go(operand)})"
            case ast.BinOp(left=left, op=op, right=right) if type(op) in _GUARDED:
                self.metered |= isinstance(op, ast.Add | ast.BitOr)
                return f"{_GUARDED[type(op)]}({go(left)}, {go(right)})"
            case ast.BinOp(left=left, op=op, right=right) if type(op) in _ARITHMETIC:
                return f"({go(left)} {_ARITHMETIC[type(op)]} {go(right)})"
            case ast.Compare(left=left, ops=ops, comparators=rights) if all(type(op) in SIGNS for op in ops):
                pairs = zip(ops, rights, strict=True)
                rest = "".join(f" {SIGNS[type(op)]} {self._weighed(go(right))}" for op, right in pairs)
                return f"({go(left)}{rest})"
            case ast.IfExp(test=test, body=body, orelse=other):
                return f"({go(body)} if {go(test)} else {go(other)})"
            case ast.Call(func=ast.Name(id=name), args=args, keywords=[]):
                return self._call(name, args)
            case ast.Call(func=ast.Attribute(value=owner, attr=name), args=args, keywords=[]):
                return self._method(owner, name, args)
            case ast.ListComp(elt=item, generators=loops) | ast.GeneratorExp(elt=item, generators=loops):
                return f"[{self._comprehension([item], loops)}]"
            case ast.SetComp(elt=item, generators=loops):
                return f"set([{self._comprehension([item], loops)}])"
            case ast.DictComp(key=key, value=item, generators=loops):
                return f"{{{self._comprehension([key, item], loops)}}}"
        raise self._error(f"{brief(ast.unparse(tree))} is not allowed in an expression.{_other_way(tree)}")

    def _metered(self, python: str) -> str:
        self.metered = True
        return python

    def _weighed(self, python: str) -> str:
        """Outside a loop, each operation costs at most the size of the facts."""
        return f"_weigh({python})" if self._loops and not _SMALL_LITERAL.fullmatch(python) else python

    def _list(self, items: Sequence[ast.expr]) -> str:
        python = ", ".join(
            f"*_walk({self.translate(it.value)})" if isinstance(it, ast.Starred) else self.translate(it) for it in items
        )
        written_out = all(isinstance(it, ast.Constant) for it in items)
        return f"[{python}]" if written_out else self._metered(f"_weigh([{python}])")

    def _name(self, name: str) -> str:
        scope = self._scope
        if name in self._bound:
            return self._bound[name]
        if name in _LITERALS:
            return repr(_LITERALS[name])
        if not self._is_own_param(name):
            if name in scope.definitions:
                return self._definition(scope.definitions[name], [])
            if name in scope.variables:
                self.variables.add(name)
                return f"V[{name!r}]"
        if name in scope.constants:
            self.constants.add(name)
            return f"C[{name!r}]"
        if name in scope.elsewhere:
            raise self._out_of_place(repr(name), scope.elsewhere[name])
        known = {*scope.variables, *scope.constants, *scope.definitions, *self._bound}
        fix = suggest(name, filter(str.isidentifier, known))
        raise self._error(f"{name!r} is no param or fact here. {fix}")

    def _is_own_param(self, name: str) -> bool:
        return ((self._inside[-1].node if self._inside else self._node).file, name) in self._scope.own_params

    def _out_of_place(self, what: str, reason: str) -> UserError:
        through = f", which `{self._inside[0].name}` uses," if self._inside else ""
        return self._node.error(f"{what}{through} cannot be used here: {reason}")

    def _member(self, owner: ast.expr, member: str) -> str:
        if member.startswith("_"):
            raise self._error(f"{member!r} is private.")
        named = isinstance(owner, ast.Name) and owner.id not in self._bound
        if named and (former := self._scope.definitions.get(f"{ast.unparse(owner)}.{member}")):
            return self._definition(former, [])
        python = self.translate(owner)
        if isinstance(owner, ast.Name) and named:
            known = (self._scope.constants if python.startswith("C[") else self._scope.variables).get(owner.id)
            # A definition was held to the arguments of all operations, and may serve several.
            if known is not None and member not in known and not (self._inside and owner.id == "args"):
                raise self._error(f"{owner.id} has no {member!r}. {suggest(member, known)}")
            self.members.add((owner.id, member))
        return f"{python}[{member!r}]"

    def _call(self, name: str, args: Sequence[ast.expr]) -> str:
        scope = self._scope
        if name in scope.definitions and scope.definitions[name].parameters:
            return self._definition(scope.definitions[name], args)
        if name == "has":
            return self._has(args)
        if name in scope.functions:
            self.functions.add(name)
            function = f"C[{name + '()'!r}]"
        elif name in FUNCTIONS:
            self.metered |= name not in PLAIN_FUNCTIONS
            function = name
        elif name in CHANCE_FUNCTIONS:
            if CHANCE not in scope.variables:
                raise self._out_of_place(f"{name}()", "only `patterns`, `draw` and `per_case` draw by chance.")
            self.variables.add(CHANCE)
            function = self._metered(f"V[{CHANCE!r}].{name}")
        elif name in scope.definitions:
            raise self._error(f"{name} has no parameters. Write it without brackets.")
        else:
            defined = [key for key, it in scope.definitions.items() if it.parameters]
            known = [*FUNCTIONS, "has", *CHANCE_FUNCTIONS, *scope.functions, *defined]
            raise self._error(f"there is no function {name!r}. {suggest(name, known)}")
        return f"{function}({', '.join(self._argument(name, arg) for arg in args)})"

    def _argument(self, function: str, tree: ast.expr) -> str:
        if isinstance(tree, ast.GeneratorExp) and function in ("all", "any"):
            return f"({self._comprehension([tree.elt], tree.generators)})"
        return self.translate(tree) if function == "len" else self._weighed(self.translate(tree))

    def _has(self, args: Sequence[ast.expr]) -> str:
        if len(args) != 1 or not isinstance(group := args[0], ast.Name) or self._name(group.id) != f"V[{group.id!r}]":
            raise self._error("has() takes the name of one group of facts, as in has(store).")
        self.optional.add(group.id)
        return f"({group.id!r} in V)"

    def _method(self, owner: ast.expr, name: str, args: Sequence[ast.expr]) -> str:
        if name not in METHODS:
            raise self._error(f"the method {name!r} is not allowed in an expression. {suggest(name, METHODS)}")
        self.metered |= name != "get"
        parts = [self.translate(part) for part in (owner, *args)]
        return f"_{name}_of({', '.join(parts if name == 'get' else map(self._weighed, parts))})"

    def _definition(self, definition: Definition, args: Sequence[ast.expr]) -> str:
        if len(args) != len(definition.parameters):
            raise self._error(f"{definition.name} is used as {definition.signature}. Give it a value for each.")
        if definition in self._inside:
            circle = " uses ".join(it.name for it in (*self._inside[self._inside.index(definition) :], definition))
            raise self._error(f"a definition cannot use itself: {circle}. Keep what it needs in `state`.")
        self.definitions.add(definition.name)
        values = [self.translate(arg) for arg in args]
        outer, self._bound = self._bound, {name: self._fresh() for name in definition.parameters}
        self._inside.append(definition)
        python, parameters = self.translate(definition.tree), ", ".join(self._bound.values())
        self._inside.pop()
        self._bound = outer
        return f"(lambda {parameters}: {python})({', '.join(values)})" if values else f"({python})"

    def _fresh(self) -> str:
        self._nodes += 1
        return f"v{self._nodes}"

    def _comprehension(self, items: Sequence[ast.expr], loops: Sequence[ast.comprehension]) -> str:
        self.metered = True
        outer, self._bound = self._bound, dict(self._bound)
        clauses = ""
        for loop in loops:
            values = self.translate(loop.iter)
            # A range is paid for when it is made.
            if not (isinstance(loop.iter, ast.Call) and values.startswith("range(")):
                values = f"_walk({values})"
            targets = loop.target.elts if isinstance(loop.target, ast.Tuple) else [loop.target]
            names = [target.id for target in targets if isinstance(target, ast.Name)]
            if loop.is_async or not names or len(names) != len(targets):
                raise self._error("a comprehension's variables must be plain names.")
            self._bound |= {name: self._fresh() for name in names}
            self._loops += 1
            unpack = "," if isinstance(loop.target, ast.Tuple) else ""
            clauses += f" for {', '.join(map(self._name, names))}{unpack} in {values}"
            clauses += "".join(f" if {self.translate(test)}" for test in loop.ifs)
        python = ": ".join(self._weighed(self.translate(item)) for item in items) + clauses
        self._bound, self._loops = outer, self._loops - len(loops)
        return python


def _other_way(tree: ast.expr) -> str:
    match tree:
        case ast.Compare():
            return " Use == or !=."
        case ast.BinOp(op=ast.Pow() | ast.LShift()):
            return " Use pow(a, b)."
        case ast.BinOp(op=ast.BitXor()):
            return " Use xor(a, b)."
        case ast.BinOp(op=ast.BitAnd()):
            return " Use `and`, or intersection(a, b)."
        case ast.JoinedStr():
            return " Join text with + and str()."
        case ast.Call(keywords=[_, *_]):
            return " Give its arguments in order, with no names."
    return ""
