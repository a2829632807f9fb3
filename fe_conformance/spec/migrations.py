"""Keeps a stored extension of a shipped suite opening, where it names something that the suite no longer has."""

from typing import Any

from fe_conformance.steps import Json

# It was a limit on the size of files, which not every platform could set. The disk host needs none.
_FAILING_WRITES = "failing-writes"
_STARVE, _INTERRUPT = "starve", "interrupt"


def migrate_extension(spec: Json) -> None:
    """In place, so that each value keeps its line for messages."""
    if spec["extends"] not in ("pak", "cache"):
        return
    for part in (*spec.get("invariants", ()), *spec.get("scenarios", ())):
        if _FAILING_WRITES in part.get("needs", ()):
            part["needs"] = [it for it in part["needs"] if it != _FAILING_WRITES]
        if _FAILING_WRITES in part.get("pass_needs_one_of", ()):
            del part["pass_needs_one_of"]
    for scenario in spec.get("scenarios", ()) if spec["extends"] == "pak" else ():
        if weight := (weights := scenario.get("property", {})).pop(_STARVE, 0):
            weights[_INTERRUPT] = weights.get(_INTERRUPT, 0) + weight
        for key in {"start", "finish"} & scenario.keys():
            scenario[key] = [_INTERRUPT if it == _STARVE else it for it in scenario[key]]
        _fill_the_disk(scenario.get("example") or scenario.get("sweep"))


def _fill_the_disk(steps: Any) -> None:
    """The step `starve` is now one kind of `interrupt`."""
    for index, step in enumerate(steps if isinstance(steps, list) else ()):
        step = steps[index] = {_STARVE: None} if step == _STARVE else step
        if isinstance(step, dict):
            if _STARVE in step and isinstance(step[_STARVE], dict | None):
                step[_INTERRUPT] = {"how": "full", "count": 1} | (step.pop(_STARVE) or {})
            _fill_the_disk(step.get("do"))
