"""Says why a condition is false: the part that is, with its values."""

import ast
from dataclasses import replace
from typing import Any, NamedTuple

from fe_conformance.spec.expressions import EVALUATION_ERRORS, Expression, compile_source
from fe_conformance.spec.schemas import brief
from fe_conformance.spec.scope import Definition
from fe_conformance.spec.translate import SIGNS, Translator
from fe_conformance.steps import Comparison, Json

_MIRRORED = {"==": "==", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}
_ANSWERS = {"result", "error"}


class Explanation(NamedTuple):
    detail: str
    comparison: Comparison | None = None


def explain(condition: Expression, variables: Json, constants: Json) -> Explanation:
    if value := condition.compiled(variables, constants):
        return Explanation(f"{condition.text} is {brief(value, 160)}, and only true passes")
    explainer = _Explainer(condition, variables, constants)
    detail = explainer.why_false(condition.tree, {name: variables[name] for name in condition.scope.loop_variables})
    return Explanation(detail, explainer.comparisons[-1] if explainer.comparisons else None)


class _Explainer:
    """`bound` holds the values of loop variables, and of a definition's parameters."""

    def __init__(self, condition: Expression, variables: Json, constants: Json) -> None:
        self._node, self._scope = condition.node, replace(condition.scope, loop_variables=())
        self._variables, self._constants = variables, constants
        self.comparisons: list[Comparison] = []

    def why_false(self, tree: ast.expr, bound: Json) -> str:
        match tree:
            case ast.BoolOp(op=ast.And(), values=parts):
                return self.why_false(next((it for it in parts if not self._value(it, bound)), parts[-1]), bound)
            case ast.BoolOp(values=parts) if not self._value(tree, bound):
                return ", and ".join(self.why_false(part, bound) for part in parts)
            case ast.IfExp(test=test, body=body, orelse=other):
                return self.why_false(body if self._value(test, bound) else other, bound)
            case ast.Compare(left=left, ops=ops, comparators=rights):
                signs = [SIGNS[type(op)] for op in ops]
                if len(signs) == 1:
                    self._compare(left, signs[0], rights[0], bound)
                rest = "".join(f" {sign} {self._shown(it, bound)}" for sign, it in zip(signs, rights, strict=True))
                return f"{ast.unparse(tree)}: {self._shown(left, bound)}{rest} is false"
            case ast.Call(func=ast.Name(id="all"), args=[ast.GeneratorExp(elt=test, generators=loops)]):
                if (found := self._first_false(test, loops, bound)) is None:
                    return f"{ast.unparse(tree)} is false"
                return f"{self.why_false(test, bound | found)}, for {bindings(found)}"
            case ast.Call(func=ast.Name(id=name), args=args) if (it := self._definition(name, {})) and it.parameters:
                given = {key: self._value(arg, bound) for key, arg in zip(it.parameters, args, strict=True)}
                return f"{self.why_false(it.tree, given)}, in {name} with {bindings(given)}"
            case ast.Name(id=name) if it := self._definition(name, bound):
                return f"{self.why_false(it.tree, {})}, in {name}"
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                return f"{ast.unparse(tree)}: not {self._shown(operand, bound)} is false"
        return f"{ast.unparse(tree)} is {self._shown(tree, bound)}"

    def _definition(self, name: str, bound: Json) -> Definition | None:
        hidden = name in bound or (self._node.file, name) in self._scope.own_params
        return None if hidden else self._scope.definitions.get(name)

    def _translator(self, bound: Json) -> Translator:
        return Translator(self._node, self._scope, {name: f"V[{' ' + name!r}]" for name in bound})

    def _value(self, tree: ast.expr, bound: Json) -> Any:
        compiled = compile_source(self._translator(bound).translate(tree), metered=True)
        return compiled(self._variables | {f" {name}": value for name, value in bound.items()}, self._constants)

    def _shown(self, tree: ast.expr, bound: Json) -> str:
        try:
            return brief(self._value(tree, bound), 160)
        except EVALUATION_ERRORS:
            # Short-circuiting never reached it.
            return ast.unparse(tree)

    def _compare(self, actual: ast.expr, sign: str, expected: ast.expr, bound: Json) -> None:
        """What the implementation did is taken to stand on the left, unless only the right can be that."""
        left, right = self._translator(bound), self._translator(bound)
        left.translate(actual)
        right.translate(expected)
        answer_on_right = right.variables & _ANSWERS and not left.variables & _ANSWERS
        if sign in _MIRRORED and (answer_on_right or (right.variables and not left.variables and not bound)):
            actual, sign, expected = expected, _MIRRORED[sign], actual
        values = self._value(actual, bound), self._value(expected, bound)
        self.comparisons.append(Comparison(values[0], sign, values[1], ast.unparse(actual), ast.unparse(expected)))

    def _first_false(self, test: ast.expr, loops: list[ast.comprehension], bound: Json) -> Json | None:
        targets = [part for loop in loops for part in ast.walk(loop.target) if isinstance(part, ast.Name)]
        *inner, last = loops
        broken = ast.comprehension(last.target, last.iter, [*last.ifs, ast.UnaryOp(ast.Not(), test)], 0)
        try:
            values = self._value(ast.ListComp(ast.List(list(targets), ast.Load()), [*inner, broken]), bound)[0]
        except EVALUATION_ERRORS:
            return None
        return dict(zip((target.id for target in targets), values, strict=True))


def bindings(values: Json) -> str:
    return ", ".join(f"{name} = {brief(value)}" for name, value in values.items())
