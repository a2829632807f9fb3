"""Holds each step's facts to the invariants, and counts what was really checked."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import msgspec

from fe_conformance.engine.rules import (
    POSITION,
    DeadlineRule,
    Position,
    Rule,
    SamenessRule,
    TrialRule,
    Violation,
    rule_for,
)
from fe_conformance.engine.state import Updater
from fe_conformance.errors import UserError
from fe_conformance.spec.expressions import EVALUATION_ERRORS
from fe_conformance.spec.model import Invariant
from fe_conformance.spec.names import GENERIC_FACTS
from fe_conformance.steps import UNCAUGHT, Comparison, Facts, Json, Reply, Step, as_json

_ALWAYS_THERE = frozenset(GENERIC_FACTS) - {"expect"}


class Finding(NamedTuple):
    step: int
    """Counted from 1."""
    detail: str
    sentence: str = ""
    comparison: Comparison | None = None
    variables: Json = {}


class _Plan(NamedTuple):
    """The rules that a step with certain fact groups can be held to."""

    rules: list[Rule]
    generic: bool


def variables_of(step: Step, reply: Reply, facts: Facts, earlier: list[Json]) -> Json:
    return {
        "op": step.op,
        "args": step.args,
        "result": reply.result,
        "error": reply.error.type if reply.error else None,
        "effects": reply.effects,
        "earlier": earlier,
        "expect": step.expect,
        **facts,
    }


def remembered(variables: Json) -> Json:
    """A step as `earlier` holds it."""
    return {name: variables[name] for name in ("op", "args", "result", "error")}


class Judge:
    def __init__(self, invariants: Sequence[Invariant], constants: Json, scenario: str) -> None:
        self._constants = constants
        self._checks = [rule_for(it, check, constants) for it in invariants for check in it.checks]
        self._trials = [TrialRule(it, trial, constants) for it in invariants for trial in it.pass_needs]
        self._per_step = [*(rule for rule in self._checks if not rule.invariant.over), *self._trials]
        self._at_end = [rule for rule in (*self._checks, *self._trials) if scenario in rule.invariant.over]
        rules = self._per_step + self._at_end
        parts = [part for rule in rules for part in rule.check.shown]
        read = {name for part in parts for name in part.variables}
        self._updater = None
        if invariants:
            model = invariants[0].model
            # Only the state that these checks can reach is followed.
            wanted = read | (model.state.keys() if any(part.reads_whole("next") for part in parts) else set())
            wanted |= {member for part in parts for owner, member in part.members if owner == "next"}
            if (updater := Updater(model, wanted, constants)).initial:
                self._updater = updater
                read |= {name for update in updater.updates for name in update.reads}
        self._state_names = {*self._updater.initial, "next"} if self._updater else set()
        self._remembers = "earlier" in read
        self._over_time = [rule for rule in rules if isinstance(rule, DeadlineRule | SamenessRule)]
        self._follows = bool(self._remembers or self._updater or self._over_time)
        self._plans: dict[tuple[str, ...], _Plan] = {}
        self.new_case()

    @property
    def counts(self) -> dict[str, int]:
        counts: Counter[str] = Counter()
        for rule in self._checks:
            counts[rule.invariant.id] += rule.count
        return dict(counts)

    @property
    def tried(self) -> list[tuple[str, str]]:
        """Each `pass_needs` that came true, as its invariant's id and its `about`."""
        return [(rule.invariant.id, rule.about) for rule in self._trials if rule.count]

    def new_case(self) -> None:
        self._earlier: list[Json] = []
        self._state = self._updater.initial if self._updater else {}
        self._number = self._history = self._instance = 0
        for rule in self._over_time:
            rule.new_case()
        # Once is enough for a trial, so it costs nothing in later cases.
        rules = [rule for rule in self._per_step if not (isinstance(rule, TrialRule) and rule.count)]
        if len(rules) < len(self._per_step):
            self._per_step, self._plans = rules, {}

    def step(self, step: Step, reply: Reply, facts: Facts) -> list[Violation]:
        crashed = reply.error is not None and reply.error.type == UNCAUGHT
        if step.expect is not None:
            plan = _plan(self._per_step, {*facts, *GENERIC_FACTS, *self._state_names}, set(step.expect))
        elif (known := self._plans.get(groups := tuple(facts))) is not None:
            plan = known
        else:
            plan = self._plans[groups] = _plan(self._per_step, {*facts, *_ALWAYS_THERE, *self._state_names}, set())
        if not (plan.generic or self._follows):
            return self._judge(plan.rules, facts, step.op, crashed) if plan.rules else []
        variables = variables_of(step, reply, facts, self._earlier)
        if self._updater:
            variables.update(self._state)
            try:
                self._state = self._updater.after(self._state, variables, facts)
            except UserError:
                if not crashed:
                    raise
            variables["next"] = self._state
        if self._over_time:
            variables[POSITION] = self._position(step, facts)
        violations = self._judge(plan.rules, variables, step.op, crashed)
        if self._remembers:
            for violation in violations:
                violation.variables["earlier"] = self._earlier[:]
            self._earlier.append(remembered(variables))
        return violations

    def _position(self, step: Step, facts: Facts) -> Position:
        self._number += 1
        position = Position(self._number, self._history)
        if (instance := facts.get("process", {}).get("instance", 0)) != self._instance:
            self._instance, self._history = instance, 0
        else:
            self._history = hash((self._history, step.op, msgspec.json.encode(step.args)))
        return position

    @property
    def judges_whole(self) -> bool:
        return bool(self._at_end)

    def finish(self, facts: Facts) -> list[Violation]:
        plan = _plan(self._at_end, {*facts, "earlier", *self._state_names}, set())
        variables = {
            **self._state,
            **({"next": self._state} if self._updater else {}),
            **facts,
            "earlier": self._earlier,
        }
        return self._judge(plan.rules, variables, "the scenario's end", crashed=False)

    def finding(self, violation: Violation, step: int) -> Finding:
        detail, comparison = violation.rule.explain(violation.variables)
        if comparison:
            actual, expected = as_json([comparison.actual, comparison.expected])
            comparison = msgspec.structs.replace(comparison, actual=actual, expected=expected)
        each = {name: violation.variables[name] for name in violation.rule.check.each}
        return Finding(step, detail, violation.rule.sentence(violation.variables), comparison, as_json(each))

    def _judge(self, rules: list[Rule], variables: Json, where: str, crashed: bool) -> list[Violation]:
        """A crash leaves no result to read, so there an expression may fail: the crash is what gets reported."""
        constants = self._constants
        violations = []
        for rule in rules:
            if not rule.plain:
                try:
                    if known := rule.broken(variables, crashed):
                        violations.append(Violation(rule, known))
                except UserError:
                    if not crashed:
                        raise
                continue
            check = rule.check
            part = check.when
            try:
                if rule.when is not None and not rule.when(variables, constants):
                    continue
                part = check.holds
                if rule.holds(variables, constants) is not True:
                    violations.append(Violation(rule, variables))
                    rule.count += 1
                    continue
                part = check.counts_when
                if not crashed and (rule.counts is None or rule.counts(variables, constants)):
                    rule.count += 1
            except EVALUATION_ERRORS as error:
                if not crashed:
                    raise (part or check.holds).failure(error, f" at {where}") from None
        return violations


def _plan(rules: list[Rule], present: set[str], expected: set[str]) -> _Plan:
    chosen = [rule for rule in rules if rule.needs <= present and rule.check.expects <= expected]
    parts = [part for rule in chosen for part in rule.check.shown]
    return _Plan(chosen, any(not part.variables.isdisjoint(GENERIC_FACTS) for part in parts))
