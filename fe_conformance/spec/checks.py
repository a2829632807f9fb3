"""The kinds of check that an invariant is made of."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property

from fe_conformance.spec.expressions import Expression, needed_by, read_each
from fe_conformance.spec.pitfalls import pitfalls_in
from fe_conformance.spec.scope import Scope
from fe_conformance.spec.sentences import Sentence
from fe_conformance.spec.yaml_file import Node

_CONDITIONS = ("when", "assert", "counts_when", "after", "expect", "unless")
_KEYS = {
    "assert": ("for", "when", "counts_when"),
    "after": ("within", "expect", "at", "unless"),
    "same": ("when", "key", "across"),
}
"""The key that marks each kind, with those that go with it."""


@dataclass(frozen=True)
class Check:
    when: Expression | None
    holds: Expression
    each: dict[str, Expression] = field(default_factory=dict)
    """Variables, with the values for each of which it is made."""
    sentence: Sentence | None = None
    counts_when: Expression | None = None
    """Where this is false the check can fail, but is not counted if it holds."""

    def written(self) -> dict[str, Expression | None]:
        """Its expressions, by the spec's keys."""
        each = {f"for {name} in": it for name, it in self.each.items()}
        return {**each, "when": self.when, "assert": self.holds, "counts_when": self.counts_when}

    @cached_property
    def parts(self) -> list[Expression]:
        return [part for part in self.written().values() if part]

    @cached_property
    def reads(self) -> frozenset[str]:
        return frozenset(name for part in self.parts for name in part.variables)

    @cached_property
    def facts(self) -> frozenset[str]:
        """What a step must have for it to be made there."""
        return needed_by(self.parts)

    @cached_property
    def shown(self) -> list[Expression]:
        """Its parts, and those of its sentence."""
        return self.parts + (self.sentence.expressions if self.sentence else [])

    @cached_property
    def expects(self) -> frozenset[str]:
        return frozenset(member for part in self.parts for owner, member in part.members if owner == "expect")

    @cached_property
    def pitfalls(self) -> list[str]:
        conditions = {key: part for key, part in self.written().items() if part and key in _CONDITIONS}
        return [it for key, part in conditions.items() for it in pitfalls_in(part, asserted=key == "assert")]


@dataclass(frozen=True, kw_only=True)
class Deadline(Check):
    """Once `when` has been true, `holds` must be true at some step before the time is up."""

    within: Expression
    at: Expression | None
    unless: Expression | None

    def written(self) -> dict[str, Expression | None]:
        return {"after": self.when, "within": self.within, "expect": self.holds, "at": self.at, "unless": self.unless}


@dataclass(frozen=True, kw_only=True)
class Sameness(Check):
    """`holds` is a value, which must be equal at all steps with the same key."""

    key: Expression
    across: list[str]

    def written(self) -> dict[str, Expression | None]:
        return {"when": self.when, "same": self.holds, "key": self.key}


def read_checks(invariant: Node, scope: Scope, hosts: Collection[str]) -> list[Check]:
    if "checks" not in invariant.value:
        return [_check(invariant, invariant, scope, hosts)]
    for key in {it for keys in _KEYS.values() for it in keys} & invariant.value.keys() - {"counts_when"}:
        raise invariant[key].error(f"{key!r} belongs to one check. Move it into `checks`.")
    return [_check(node, invariant, scope, hosts) for node in invariant["checks"].each()]


def _check(node: Node, invariant: Node, scope: Scope, hosts: Collection[str]) -> Check:
    kind = next(kind for kind in _KEYS if kind in node.value)
    for key in {it for keys in _KEYS.values() for it in keys}.difference(_KEYS[kind]) & node.value.keys():
        raise node[key].error(f"{key!r} does not go with {kind!r}, which takes: {', '.join(_KEYS[kind])}.")
    if kind != "assert" and "over" in invariant.value:
        raise node[kind].error(f"{kind!r} follows the steps one by one, so it does not go with `over`.")
    each, scope = read_each(node.get("for"), scope)

    def part(key: str) -> Expression | None:
        return Expression(node[key], scope) if key in node.value else None

    def sentence(*more: str) -> Sentence | None:
        owner = node if "fails_as" in node.value else invariant
        return Sentence(owner["fails_as"], scope.plus(*more)) if "fails_as" in owner.value else None

    check: Check
    if kind == "after":
        _need_host("clock", node["after"], hosts)
        within, expect = Expression(node["within"], scope), Expression(node["expect"], scope)
        check = Deadline(
            part("after"), expect, {}, sentence("waited"), within=within, at=part("at"), unless=part("unless")
        )
    elif kind == "same":
        across = node.get("across", []).value
        if {"restart", "process"} & set(across):
            _need_host("process", node["across"], hosts)
        key = part("key") or Expression(node, scope, "[op, args]")
        value = Expression(node["same"], scope)
        check = Sameness(part("when"), value, {}, sentence("first", "first_step"), key=key, across=across)
    else:
        counts_when = part("counts_when") or (
            Expression(invariant["counts_when"], scope) if "counts_when" in invariant.value else None
        )
        check = Check(part("when"), Expression(node["assert"], scope), each, sentence(), counts_when)
    if not (check.reads if kind == "assert" else check.holds.variables):
        place = node["expect" if kind == "after" else kind]
        raise place.error("this names no fact, so it says nothing about an implementation.")
    return check


def _need_host(host: str, node: Node, hosts: Collection[str]) -> None:
    if host not in hosts:
        raise node.error(f"this needs the {host} host. Add it to `hosts`, as in `hosts: [{host}]`.")
