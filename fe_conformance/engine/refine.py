"""The shrinker's last passes, for arguments that were drawn from their schemas."""

from typing import Any

from jsonschema_rs import Draft7Validator

from fe_conformance.engine.attempts import Attempts
from fe_conformance.engine.dialect import draft_7
from fe_conformance.engine.nested import parts, plain_values, replaced, reshaped
from fe_conformance.engine.simplify import is_simplest
from fe_conformance.steps import Json, Step

# Hypothesis's work grows with the square of the values, and it has room for only so much text.
_MOST_VALUES = 100
_LONGEST_TEXT = 60


def _drawn_schema(attempts: Attempts, step: Step) -> Json:
    """What these passes may change. An observer can rely on more than a schema says of an argument that it, a `draw` or
    a pattern makes, and its cases are slower to try, so with one they keep to what comes straight from a schema.
    """
    suite = attempts.target.suite
    args = suite.operations[step.op].args
    if suite.observer.value is not None:
        weighted = any(step.op in scenario.weights for scenario in suite.scenarios.values())
        plain = weighted and not hasattr(attempts.target.kit.generator, step.op)
        args = {name: it for name, it in args.items() if plain and name not in suite.draws.get(step.op, ())}
    return {"properties": args, "additionalProperties": {"readOnly": True}}


def reshape_arguments(attempts: Attempts) -> None:
    for index, step in enumerate(attempts.best):
        for path, value, schema in parts(step.args, _drawn_schema(attempts, step)):
            if len(path) == 1 and isinstance(value, list | dict):
                _reshape_argument(attempts, index, str(path[0]), schema)


def _reshape_argument(attempts: Attempts, index: int, name: str, schema: Json) -> None:
    # A schema allows more than is drawn from it, such as null for a record that states no `type`.
    drawn = draft_7(schema)
    drawable, plain = Draft7Validator(drawn, validate_formats=False).is_valid, plain_values(drawn)
    while index < len(steps := attempts.best):
        values = filter(drawable, reshaped(steps[index].args[name], schema, plain))
        options = (Step(steps[index].op, steps[index].args | {name: it}) for it in values)
        if not any(attempts.fits(it) and attempts.accept(replaced(steps, (index,), it)) for it in options):
            return


def move_values_together(attempts: Attempts) -> None:
    steps = attempts.best
    found = [
        (index, path, value, schema)
        for index, step in enumerate(steps)
        for path, value, schema in parts(step.args, _drawn_schema(attempts, step))
        if type(value) in (int, float) or (isinstance(value, str) and len(value) <= _LONGEST_TEXT)
    ]
    if len(found) > _MOST_VALUES or all(is_simplest(value, schema) for _, _, value, schema in found):
        return
    # Importing Hypothesis takes longer than most shrinking.
    from fe_conformance.engine.strategies import shrink_together

    indexes, paths, values, schemas = zip(*found, strict=True)
    simplest, answers = steps, {repr(list(values)): True}
    stopped: list[Exception] = []

    def fails(simpler: list[Any]) -> bool:
        nonlocal simplest
        changed = list(steps)
        for index, path, value in zip(indexes, paths, simpler, strict=True):
            changed[index] = Step(steps[index].op, replaced(changed[index].args, path, value))
        if (name := repr(simpler)) not in answers and not stopped and all(map(attempts.fits, changed)):
            try:
                answers[name] = bool(attempts.failing_step(changed))
            except Exception as error:  # Hypothesis would take it for the failure to shrink.
                stopped.append(error)
        if answers.get(name):
            simplest = changed
        return answers.get(name, False)

    shrink_together(values, schemas, fails)
    if simplest != steps:
        attempts.accept(simplest)
    if stopped:
        raise stopped[0]
