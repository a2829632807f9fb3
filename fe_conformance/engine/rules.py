"""A check at work: what it remembers within a case, and how often it was made."""

from typing import Any, NamedTuple

from fe_conformance.spec.budget import BUDGET
from fe_conformance.spec.checks import Check, Deadline, Sameness
from fe_conformance.spec.explain import Explanation, bindings, explain
from fe_conformance.spec.expressions import Compiled, Expression, rounds
from fe_conformance.spec.functions import FUNCTIONS
from fe_conformance.spec.model import Invariant, Trial
from fe_conformance.spec.schemas import brief
from fe_conformance.steps import Comparison, Json

POSITION = "position()"
"""The variable that holds a step's `Position`. No expression can spell its name."""


class Position(NamedTuple):
    number: int
    history: int
    """A hash of the steps that the running instance has had before this one."""


class Violation(NamedTuple):
    rule: "Rule"
    variables: Json

    @property
    def invariant(self) -> Invariant:
        return self.rule.invariant


class Rule:
    """`when` and `assert`, perhaps for each of several values."""

    def __init__(self, invariant: Invariant, check: Check, constants: Json) -> None:
        self.invariant, self.check, self._constants = invariant, check, constants
        self.count = 0
        self.needs = check.facts
        """What a step must have for this to be asked about it."""
        self.plain = type(self) is Rule and not check.each
        """Whether `when`, `holds` and `counts` are all there is to it. The judge calls those itself, for speed."""
        self.when = check.when.compiled if check.when else None
        self.counts = check.counts_when.compiled if check.counts_when else None
        holds = check.holds.compiled
        # What a pitfall lets through is the spec's fault and not the engine's. The invariant cannot pass anyway.
        self.holds: Compiled = (lambda *given: bool(holds(*given))) if check.pitfalls else holds

    def new_case(self) -> None:
        pass

    def broken(self, variables: Json, crashed: bool) -> Json | None:
        """The variables with which it fails at this step, if it does."""
        check, constants = self.check, self._constants
        for known in rounds(check.each, variables, constants):
            if check.when is None or check.when.evaluate(known, constants):
                if (value := check.holds.evaluate(known, constants)) is not True and not (value and check.pitfalls):
                    self.count += 1
                    return known
                if not crashed and (check.counts_when is None or check.counts_when.evaluate(known, constants)):
                    self.count += 1
        return None

    def explain(self, variables: Json) -> Explanation:
        detail, comparison = explain(self.check.holds, variables, self._constants)
        each = {name: variables[name] for name in self.check.each}
        return Explanation(f"{detail}, for {bindings(each)}" if each else detail, comparison)

    def sentence(self, variables: Json) -> str:
        return self.check.sentence.fill(variables, self._constants) if self.check.sentence else ""


class TrialRule(Rule):
    """Cannot fail, and only notes that something happened."""

    def __init__(self, invariant: Invariant, trial: Trial, constants: Json) -> None:
        super().__init__(invariant, trial.check, constants)
        self.about = trial.about

    def broken(self, variables: Json, crashed: bool) -> None:
        if not self.count and self.check.holds.evaluate(variables, self._constants):
            self.count, self.about = 1, self.sentence(variables) or self.about


class DeadlineRule(Rule):
    """Only the oldest unmet `after` is kept, since whatever meets that one in time meets the later ones."""

    check: Deadline

    def __init__(self, invariant: Invariant, check: Deadline, constants: Json) -> None:
        super().__init__(invariant, check, constants)
        self.needs = frozenset({"clock"})
        self._open: Json | None = None

    def new_case(self) -> None:
        self._open = None

    def _value(self, part: Expression | None, variables: Json) -> Any:
        """None at a step that lacks a fact group which the part names."""
        if part is None or not part.variables - part.optional <= variables.keys():
            return None
        return part.evaluate(variables, self._constants)

    def _time(self, part: Expression, variables: Json) -> float:
        if not isinstance(time := self._value(part, variables), int | float):
            raise part.node.error(f"`{part.text}` must be a number of milliseconds, not {brief(time)}.")
        return time

    def broken(self, variables: Json, crashed: bool) -> Json | None:
        check, now = self.check, variables["clock"]["now"]
        if self._open is None:
            if not self._value(check.when, variables):
                return None
            limit = self._time(check.within, variables)
            self._open = {"since": now, "limit": limit, "step": variables[POSITION].number, "by": _instance(variables)}
        opened, due = self._open, self._open["since"] + self._open["limit"]
        met = self._value(check.holds, variables)
        # An instance that has gone can owe nothing.
        if not met and (crashed or opened["by"] != _instance(variables) or self._value(check.unless, variables)):
            self._open = None
            return None
        if not met and now <= due:
            return None
        self._open = None
        if met and check.at is None and now > due:
            # It came in a wait that went past the deadline, and nothing says on which side of it.
            return None
        time = self._time(check.at, variables) if met and check.at else now
        self.count += 1
        return None if time <= due else variables | {"waited": time - opened["since"], "opened()": opened}

    def explain(self, variables: Json) -> Explanation:
        check, opened, waited = self.check, variables["opened()"], variables["waited"]
        detail = (
            f"{check.holds.text} was due within {opened['limit']} ms of step {opened['step']}, and {waited} ms passed"
        )
        return Explanation(detail, Comparison(waited, "<=", opened["limit"], "waited", check.within.text))


class _Sighting(NamedTuple):
    value: Any
    position: Position
    instance: int
    process: int


class SamenessRule(Rule):
    check: Sameness

    def __init__(self, invariant: Invariant, check: Sameness, constants: Json) -> None:
        super().__init__(invariant, check, constants)
        self._seen: dict[str, dict[int, list[_Sighting]]] = {}
        """By key and then by instance, the first sighting and the latest."""

    def new_case(self) -> None:
        self._seen = {}

    def broken(self, variables: Json, crashed: bool) -> Json | None:
        check, constants = self.check, self._constants
        if crashed or (check.when and not check.when.evaluate(variables, constants)):
            return None
        process = variables.get("process", {}).get("number", 0)
        now = _Sighting(check.holds.evaluate(variables, constants), variables[POSITION], _instance(variables), process)
        key = check.key.evaluate(variables, constants)
        BUDGET.refill()
        seen = self._seen.setdefault(FUNCTIONS["str"]([key]), {})
        earlier = [it for sightings in seen.values() for it in sightings if self._compares(it, now)]
        seen[now.instance] = [*seen.get(now.instance, [])[:1], now]
        self.count += bool(earlier)
        for it in earlier:
            if it.value != now.value:
                return variables | {"first": it.value, "first_step": it.position.number, "value()": now.value}
        return None

    def _compares(self, then: _Sighting, now: _Sighting) -> bool:
        across = self.check.across
        if then.process != now.process:
            return not across or "process" in across
        reordered = "order" in across and then.position.history != now.position.history
        return not across or reordered or ("restart" in across and then.instance != now.instance)

    def explain(self, variables: Json) -> Explanation:
        text, value, first = self.check.holds.text, variables["value()"], variables["first"]
        then = f"at step {variables['first_step']}"
        detail = f"{text} is {brief(value, 160)}, and was {brief(first, 160)} {then}"
        return Explanation(detail, Comparison(value, "==", first, text, f"{text} {then}"))


def _instance(variables: Json) -> int:
    return int(variables.get("process", {}).get("instance", 0))


def rule_for(invariant: Invariant, check: Check, constants: Json) -> Rule:
    if isinstance(check, Deadline):
        return DeadlineRule(invariant, check, constants)
    if isinstance(check, Sameness):
        return SamenessRule(invariant, check, constants)
    return Rule(invariant, check, constants)
