"""Carries a spec's state from step to step.

A state is never changed in place: each step makes a new one that shares what it can with the last. So one variable
may be set to another, and an old state can be kept at no cost.
"""

from collections.abc import Collection, Sequence
from typing import Any

from fe_conformance.spec.budget import BUDGET
from fe_conformance.spec.expressions import EVALUATION_ERRORS, Expression, rounds
from fe_conformance.spec.names import GENERIC_FACTS
from fe_conformance.spec.state import Model, Update
from fe_conformance.steps import Json, Step

Change = tuple[list[Any], Any]
"""The path to a part of the state, and its new value."""


def changed(state: Json, changes: Sequence[Change]) -> Json:
    for path, value in changes:
        state = _with(state, path, value)
    return state


def _with(whole: Any, path: Sequence[Any], value: Any) -> Any:
    if not isinstance(whole, dict | list):
        raise TypeError("only a mapping or a list has parts")
    copy = whole.copy()
    copy[path[0]] = _with(whole[path[0]], path[1:], value) if len(path) > 1 else value
    return copy


class Updater:
    """Follows the named part of the state, and whatever that is set from."""

    def __init__(self, model: Model, names: Collection[str], constants: Json) -> None:
        followed = model.behind(names)
        self.initial: Json = {name: it.initial({}, constants) for name, it in model.state.items() if name in followed}
        self.updates = [update for update in model.updates if update.name in followed]
        self._constants = constants
        self._plans: dict[tuple[str, ...], list[Update]] = {}

    def after(self, state: Json, variables: Json, groups: Collection[str], log: list[Change] | None = None) -> Json:
        """The next state. `variables` has this one, the generic facts and the step's `groups` of facts."""
        if (plan := self._plans.get(key := (variables["op"], *groups))) is None:
            present = {*state, *GENERIC_FACTS, *groups}
            plan = self._plans[key] = [it for it in self.updates if it.op in (None, key[0]) and it.facts <= present]
        constants, new = self._constants, state
        asked, answer = None, True
        for update in plan:
            for known in rounds(update.each, variables, constants) if update.each else (variables,):
                part = update.when
                try:
                    # The variables that one entry sets share its condition.
                    if part is not None and (part is not asked or update.each):
                        asked, answer = part, part.compiled(known, constants)
                    if part is not None and not answer:
                        continue
                    part = update.value
                    value = part.compiled(known, constants)
                except EVALUATION_ERRORS as error:
                    raise (part or update.value).failure(error, f" at {key[0]}") from None
                path = [update.name]
                if update.keys:
                    path += [it.evaluate(known, constants) for it in update.keys]
                    new = _setting(new, path, value, update)
                else:
                    new = dict(state) if new is state else new
                    new[update.name] = value
                if log is not None:
                    log.append((path, value))
        return new


def _setting(state: Json, path: list[Any], value: Any, update: Update) -> Json:
    try:
        # A mapping that is put into itself would double at every step.
        BUDGET.refill()
        new: Json = _with(state, path, BUDGET.weigh(value))
    except EVALUATION_ERRORS as error:
        reason = f"there is no {error}" if isinstance(error, KeyError) else str(error)
        fix = "A key must be text or a number, and each part on the way to it must exist."
        raise update.value.node.error(f"`{update.target}` cannot be set: {reason}. {fix}") from None
    return new


class Guards:
    """Says which steps may come next. It reads only the steps, and so works before any of them has run."""

    def __init__(self, model: Model, constants: Json, also: Collection[str] = ()) -> None:
        """It follows the state that the guards read, and `also` that."""
        self._guards, self._constants = model.guards, constants
        read = {name for guard in model.guards for name in guard.holds.variables}
        self._updater = Updater(model, {*read, *also}, constants)
        self._by_op: dict[str, list[Expression]] = {}
        self.initial = self._updater.initial
        self.idle = not (self._guards or self.initial)
        """Whether there is nothing to refuse and nothing to follow."""

    def of(self, op: str) -> list[Expression]:
        if op not in self._by_op:
            self._by_op[op] = [guard.holds for guard in self._guards if guard.op in (None, op)]
        return self._by_op[op]

    def allows(self, state: Json, op: str) -> bool:
        """Whether those of the operation's guards hold that do not read its arguments."""
        variables = {**state, "op": op}
        return all(guard.evaluate(variables, self._constants) for guard in self.of(op) if "args" not in guard.variables)

    def after(self, state: Json, step: Step) -> Json | Expression:
        """The next state, or the guard that refuses the step."""
        variables = {**state, "op": step.op, "args": step.args}
        for guard in self.of(step.op):
            if not guard.evaluate(variables, self._constants):
                return guard
        return self._updater.after(state, variables, ())

    def refusal(self, steps: Sequence[Step]) -> str:
        state = self.initial
        for number, step in enumerate(steps if self._guards else (), 1):
            if isinstance(after := self.after(state, step), Expression):
                return f"step {number}, {step.op}, requires `{after.text}` ({after.node.place})"
            state = after
        return ""
