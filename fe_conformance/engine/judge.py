"""Holds each step's facts to the invariants, and counts what was really checked."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from fe_conformance.spec.expressions import EVALUATION_ERRORS, Compiled
from fe_conformance.spec.model import GENERIC_FACTS, Check, Invariant
from fe_conformance.steps import UNCAUGHT, Facts, Json, Reply, Step

_ALWAYS_THERE = frozenset(GENERIC_FACTS) - {"expect"}


@dataclass(slots=True)
class _Rule:
    invariant: Invariant
    check: Check
    when: Compiled | None
    holds: Compiled
    count: int = 0
    trial: str = ""
    """Set for a rule that cannot fail, and only counts how often this was tried."""


class _Plan(NamedTuple):
    """The rules that a step with certain fact groups can be held to."""

    rules: list[_Rule]
    generic: bool


class Violation(NamedTuple):
    invariant: Invariant
    check: Check
    variables: Json


class Judge:
    def __init__(self, invariants: Sequence[Invariant], constants: Json, scenario: str) -> None:
        self._constants = constants
        rules = [
            _Rule(invariant, check, check.when.compiled if check.when else None, check.holds.compiled)
            for invariant in invariants
            for check in invariant.checks
        ]
        self._checks = rules
        self._trials = [
            _Rule(invariant, it.check, it.check.holds.compiled, lambda *_: True, trial=it.about)
            for invariant in invariants
            for it in invariant.pass_needs
        ]
        self._per_step = [rule for rule in rules if not rule.invariant.over] + self._trials
        self._at_end = [rule for rule in rules + self._trials if scenario in rule.invariant.over]
        self._remembers = any("earlier" in rule.check.facts for rule in self._per_step + self._at_end)
        self._plans: dict[tuple[str, ...], _Plan] = {}
        self._earlier: list[Json] = []

    @property
    def counts(self) -> dict[str, int]:
        counts: Counter[str] = Counter()
        for rule in self._checks:
            counts[rule.invariant.id] += rule.count
        return dict(counts)

    @property
    def tried(self) -> list[tuple[str, str]]:
        """Each `pass_needs` that was met, as its invariant's id and its `about`."""
        return [(rule.invariant.id, rule.trial) for rule in self._trials if rule.count]

    def new_case(self) -> None:
        self._earlier = []
        # Once is enough for a trial, so it costs nothing in later cases.
        if len(rules := [rule for rule in self._per_step if not (rule.trial and rule.count)]) < len(self._per_step):
            self._per_step, self._plans = rules, {}

    def step(self, step: Step, reply: Reply, facts: Facts) -> list[Violation]:
        error = reply.error.type if reply.error else None
        if step.expect is not None:
            plan = _plan(self._per_step, {*facts, *GENERIC_FACTS}, set(step.expect))
        elif (known := self._plans.get(groups := tuple(facts))) is not None:
            plan = known
        else:
            plan = self._plans[groups] = _plan(self._per_step, {*facts, *_ALWAYS_THERE}, set())
        if not (plan.generic or self._remembers):
            return self._judge(plan.rules, facts, step.op, error == UNCAUGHT) if plan.rules else []
        variables = {
            "op": step.op,
            "args": step.args,
            "result": reply.result,
            "error": error,
            "effects": reply.effects,
            "earlier": self._earlier,
            "expect": step.expect,
            **facts,
        }
        violations = self._judge(plan.rules, variables, step.op, error == UNCAUGHT)
        if violations:
            variables["earlier"] = self._earlier[:]
        if self._remembers:
            self._earlier.append({"op": step.op, "args": step.args, "result": reply.result, "error": error})
        return violations

    @property
    def judges_whole(self) -> bool:
        return bool(self._at_end)

    def finish(self, facts: Facts) -> list[Violation]:
        plan = _plan(self._at_end, {*facts, "earlier"}, set())
        return self._judge(plan.rules, facts | {"earlier": self._earlier}, "the scenario's end", crashed=False)

    def explain(self, violation: Violation) -> str:
        return violation.check.holds.explain(violation.variables, self._constants)

    def _judge(self, rules: list[_Rule], variables: Json, where: str, crashed: bool) -> list[Violation]:
        constants = self._constants
        violations = []
        for rule in rules:
            expression = rule.check.when or rule.check.holds
            try:
                if rule.when is not None and not rule.when(variables, constants):
                    continue
                expression = rule.check.holds
                holds = rule.holds(variables, constants) is True
            except EVALUATION_ERRORS as error:
                if crashed:
                    # The crash, which has left no result to read, is what gets reported.
                    continue
                raise expression.failure(error, f" at {where}") from None
            if not holds:
                violations.append(Violation(rule.invariant, rule.check, variables))
            if not (holds and crashed) or rule.trial:
                rule.count += 1
        return violations


def _plan(rules: list[_Rule], present: set[str], expected: set[str]) -> _Plan:
    chosen = [rule for rule in rules if rule.check.facts <= present and rule.check.expects <= expected]
    return _Plan(chosen, any(not rule.check.facts.isdisjoint(GENERIC_FACTS) for rule in chosen))
