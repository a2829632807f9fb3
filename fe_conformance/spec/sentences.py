"""Text with `{expressions}` in it, such as what a failure is called."""

import re
from collections.abc import Iterator
from typing import Any

from fe_conformance.spec.expressions import EVALUATION_ERRORS, Expression
from fe_conformance.spec.functions import Words
from fe_conformance.spec.schemas import brief
from fe_conformance.spec.scope import Scope
from fe_conformance.spec.yaml_file import Node
from fe_conformance.steps import Json

_LONGEST_VALUE = 60
_LONGEST_WORDS = 300
_TOKEN = re.compile(r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|[][(){}:]""")
_NUMBER_FORMAT = re.compile(r"\+?,?(\.[0-9]{1,2}[fg%])?")


class Sentence:
    def __init__(self, node: Node, scope: Scope) -> None:
        self.text = " ".join(node.value.split())
        self._parts = list(_parts(self.text, node, scope))
        self.expressions = [part[0] for part in self._parts if not isinstance(part, str)]

    def fill(self, variables: Json, constants: Json) -> str:
        """Empty if a value is not to be had at this step: a sentence never stands in the way of a verdict."""
        try:
            return "".join(
                part if isinstance(part, str) else show(part[0].compiled(variables, constants), part[1])
                for part in self._parts
            )
        except EVALUATION_ERRORS:
            return ""


def show(value: Any, number_format: str = "") -> str:
    if isinstance(value, Words):
        text = "".join(it if it.isprintable() else repr(it)[1:-1] for it in value[:_LONGEST_WORDS])
        return text + "…" * (len(value) > _LONGEST_WORDS)
    if isinstance(value, int | float) and not isinstance(value, bool):
        return format(value, number_format or ("," if isinstance(value, int) else ",.12g"))
    if isinstance(value, str) and len(value) > _LONGEST_VALUE:
        return f"{brief(value[:_LONGEST_VALUE], _LONGEST_VALUE)} ({len(value):,} characters)"
    return brief(value, 2 * _LONGEST_VALUE)


def _parts(text: str, node: Node, scope: Scope) -> Iterator[str | tuple[Expression, str]]:
    at = 0
    while brace := re.compile(r"\{\{|\}\}|[{}]").search(text, at):
        yield text[at : brace.start()]
        at = brace.end()
        if len(brace[0]) == 2:
            yield brace[0][0]
            continue
        if brace[0] == "}" or not (found := _closing(text, at)):
            raise node.error(f"a {brace[0]} in this sentence has no partner. Close it, or write {brace[0] * 2}.")
        colon, end = found
        if not _NUMBER_FORMAT.fullmatch(number_format := text[colon + 1 : end]):
            raise node.error(f"{number_format!r} is no format. Write it as in {{x:.1f}}, {{x:,.0f}} or {{x:.0%}}.")
        yield Expression(node, scope, text[at:colon]), number_format
        at = end + 1
    yield text[at:]


def _closing(text: str, start: int) -> tuple[int, int] | None:
    """Where the expression ends, and where its closing brace is."""
    depth, colon = 0, 0
    for token in _TOKEN.finditer(text, start):
        if token[0] == "}" and not depth:
            return colon or token.start(), token.start()
        if token[0] == ":" and not depth:
            colon = colon or token.start()
        depth += (token[0] in "([{") - (token[0] in ")]}")
    return None
