"""The names that an expression may use, which depend on where it stands."""

import ast
import re
import warnings
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

from fe_conformance.spec.schemas import brief
from fe_conformance.spec.yaml_file import Node

MAX_LENGTH = 2000

CHANCE = "chance()"
"""The variable behind the functions that draw. No expression can spell its name."""
CHANCE_FUNCTIONS = (
    "between",
    "can",
    "chance",
    "draw",
    "edge",
    "made",
    "pick",
    "sample",
    "scale",
    "shuffled",
    "uniform",
)

Members = Mapping[str, Collection[str] | None]
"""Each name in scope, with the names that may follow its dot, or None if those are not known."""

_NAME = r"[A-Za-z][A-Za-z0-9_]{0,63}"
_SIGNATURE = re.compile(rf"({_NAME})(?:\(\s*({_NAME}(?:\s*,\s*{_NAME})*)\s*\))?")


def parse(node: Node, text: str) -> tuple[str, ast.expr]:
    """Gives the text on one line, and its tree."""
    text = " ".join(text.strip().splitlines())
    if len(text) > MAX_LENGTH:
        raise node.error(f"this expression has over {MAX_LENGTH:,} characters. Name its parts under `define`.")
    try:
        with warnings.catch_warnings(action="ignore"):
            return text, ast.parse(text, mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        reason = getattr(error, "msg", "it is nested too deeply")
        raise node.error(f"{brief(text)} is no expression: {reason}. Use ==, and, or, not.") from None


def read_signature(key: str, node: Node) -> tuple[str, list[str]]:
    """The name and the parameters of a definition or a pattern."""
    if not (match := _SIGNATURE.fullmatch(key)):
        raise node.error(f"{key!r} cannot be a name. Write `name` or `name(first, second)`, in letters, digits and _.")
    parameters = re.findall(_NAME, match[2] or "")
    if len(set(parameters)) < len(parameters):
        raise node.error(f"{match[1]} has the same parameter twice. Give each its own name.")
    return match[1], parameters


@dataclass(frozen=True)
class Definition:
    name: str
    parameters: list[str]
    text: str
    tree: ast.expr
    about: str
    node: Node

    @property
    def signature(self) -> str:
        return f"{self.name}({', '.join(self.parameters)})" if self.parameters else self.name


@dataclass(frozen=True)
class Scope:
    constants: Members
    variables: Members
    definitions: Mapping[str, Definition] = field(default_factory=dict)
    functions: Collection[str] = ()
    """Those that the observer lends."""
    elsewhere: Mapping[str, str] = field(default_factory=dict)
    """The suite's names that cannot be read here, each with the reason and the fix."""
    own_params: Collection[tuple[str, str]] = ()
    """Files and names. An extension's param keeps its meaning there, though the suite later takes the name."""
    loop_variables: tuple[str, ...] = ()

    def plus(self, *names: str) -> "Scope":
        return replace(self, loop_variables=(*self.loop_variables, *names))

    def binding(self, name: str, node: Node) -> "Scope":
        """`plus`, for a name that the user chose."""
        if name in self.variables:
            raise node.error(f"{name!r} already means a fact or the state here. Use another name.")
        return self.plus(name)

    def having(self, variables: Members) -> "Scope":
        return replace(self, variables={**self.variables, **variables})
