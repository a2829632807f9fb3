"""Reads a saved case in the light of today's spec, with no implementation."""

from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from fe_conformance.engine.cases import CASE_FORMAT, Case
from fe_conformance.engine.judge import Judge, remembered, variables_of
from fe_conformance.engine.state import Change, Updater
from fe_conformance.engine.target import Target, kit_of
from fe_conformance.errors import UserError
from fe_conformance.spec.model import Suite
from fe_conformance.steps import Json, Reply, as_json


def narrate(case: Case, target: Target) -> None:
    """Adds the state, and each step's sentence."""
    suite, constants = target.suite, target.constants
    updater = Updater(suite.model, suite.model.state, constants)
    state = updater.initial
    case.state = as_json(state)
    earlier: list[Json] = []
    for played in case.steps:
        variables = state | variables_of(played.step, played.reply or Reply(), played.facts, earlier)
        changes: list[Change] = []
        # A step that crashed, or whose reply was not kept, may have nothing for an update to read.
        with suppress(UserError):
            state = updater.after(state, variables, played.facts, changes)
        played.changes = [(_saved_path(state, path), as_json(value)) for path, value in changes]
        if told_as := suite.operations[played.op].told_as:
            played.sentence = told_as.fill(variables | {"next": state}, constants)
        earlier.append(remembered(variables))


def _saved_path(whole: Any, path: list[Any]) -> list[Any]:
    """In JSON, a mapping's keys are all text."""
    saved = []
    for key in path:
        saved.append(next(iter(as_json({key: 0}))) if isinstance(whole, dict) else key)
        with suppress(LookupError, TypeError):
            whole = whole[key]
    return saved


def target_of(case: Case, suite: Suite) -> Target:
    profile = suite.profiles.get(case.profile) or next(iter(suite.profiles.values()))
    inputs = {name: schema["default"] for name, schema in suite.inputs.items()} | case.inputs
    setup = replace(case.setup, params=profile.params | case.params, inputs=inputs)
    return Target(suite, kit_of(suite), setup, case.profile, {})


def upgrade(case: Case, suite: Suite) -> None:
    """Rewrites the steps of an older format. An argument that is newer than the case takes its default."""
    if case.format == CASE_FORMAT:
        return
    target, steps = target_of(case, suite), []
    for played in case.steps:
        step, seen = target.kit.upgrade(played.step, played.seen)
        defaults = suite.operations[step.op].defaults if step.op in suite.operations else {}
        newer = {key: default({}, target.constants) for key, default in defaults.items() if key not in step.args}
        steps.append(replace(played, op=step.op, args=step.args | newer, seen=seen))
    case.format, case.steps = CASE_FORMAT, steps


def review(case: Case, suite: Suite) -> Case:
    """The case with the facts, the state and the sentences that today's spec and observer make of its replies."""
    target = target_of(case, suite)
    case = replace(case, params=target.setup.params, inputs=target.setup.inputs, steps=[*map(replace, case.steps)])
    upgrade(case, suite)
    invariant = suite.invariants.get(case.invariant or "")
    judge = Judge([invariant] if invariant else [], target.constants, case.scenario)
    observer = target.observer()
    observer.begin(case.begin)
    for number, played in enumerate(case.steps, 1):
        if played.reply is None:
            break
        played.facts = observer.observe(played.step, played.reply, played.seen)
        played.facts.pop("tally", None)
        violations = judge.step(played.step, played.reply, played.facts)
        if case.whole and number == len(case.steps):
            played.facts |= (facts := observer.finish())
            violations += judge.finish(facts)
        if violations and number == case.failed_step:
            _, case.detail, case.sentence, case.comparison, case.variables = judge.finding(violations[0], number)
    narrate(case, target)
    return case
