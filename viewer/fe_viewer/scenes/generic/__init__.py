"""The scene for any suite: steps, state, the failed comparison and the hosts. It reads nothing but the case."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, partial
from typing import Any

from fe_conformance.engine.cases import Played, states_of
from fe_conformance.observers.base import Observer
from fe_conformance.steps import Json
from fe_viewer import inspection
from fe_viewer.scene import Moment, Scene
from fe_viewer.scenes.generic import hosts, values
from fe_viewer.toolkit import Box, Canvas, around, bars, file_calls, headline, palette, panel, table, words
from fe_viewer.toolkit.panels import ROW

_CHARTED_STEPS = 30
_CLOCK_HEIGHT = 110
_LEAST_HEIGHT = 36 + 2 * ROW
_GAP = 10
_DISK_HEIGHT = 250
# These have panels of their own.
_HOSTS = ("clock", "store", "process", "disk", "crash")

Panel = tuple[int, Callable[[Canvas, Box], None]]
"""The rows that it would like, and how to draw it."""


class GenericScene(Scene[Observer, None]):
    def draw(self, canvas: Canvas, moment: Moment[Observer]) -> None:
        self.draw_step(canvas, moment.index, failing=moment.failing)

    def draw_step(self, canvas: Canvas, index: int, *, failing: bool) -> None:
        """Unlike `draw`, it takes a step that got no reply, and a case with no steps."""
        case = self.case
        if not case.steps:
            self._log(canvas, headline(canvas, f"At start-up, before any step: {case.detail}", fault=True))
            return
        played, broke_down = case.steps[index], failing and case.invariant is None
        room = headline(canvas, _tell(played, broke_down), fault=failing)
        steps: Panel = (min(len(case.steps), 11) + 1, partial(self._steps, index, failing))
        if broke_down or played.reply is None:
            _stack(canvas, room, [steps, (12, self._log)])
            return
        trace = None
        with suppress(LookupError, TypeError, AttributeError, ValueError):  # The case was edited.
            if trace := hosts.trace_of(case, index, failing):
                disk, room = room.cut_bottom(_DISK_HEIGHT)
                file_calls(canvas, disk, trace, fault=failing)
        if not trace and any(self._times):
            clock, room = room.cut_bottom(_CLOCK_HEIGHT)
            hosts.draw_clock(canvas, clock, case, self._times, index, failing)
        left, right = room.columns(1, 1)
        _stack(canvas, left, [steps, *self._chart(index)])
        _stack(canvas, right, self._values(index, failing))

    @cached_property
    def _times(self) -> list[float]:
        return hosts.times_of(self.case)

    @cached_property
    def _states(self) -> list[Json]:
        """Before the first step, and after each."""
        try:
            return [self.case.state, *states_of(self.case)]
        except (LookupError, TypeError, AttributeError):  # The case was edited.
            return [{}] * (len(self.case.steps) + 1)

    def _values(self, index: int, failing: bool) -> list[Panel]:
        case, played = self.case, self.case.steps[index]
        blamed = inspection.blamed(case)
        panels: list[Panel] = []
        if failing and case.comparison:
            sides = values.sides(case.comparison)
            panels.append((len(sides) + 1, partial(values.draw_comparison, case.comparison, sides)))
        if state := values.changes(self._states[index], self._states[index + 1]):
            panels.append((len(state), partial(values.draw_changes, "The spec's state", state)))
        if (stored := hosts.stored(case, index)) is not None:
            rows = values.changes(hosts.stored(case, index - 1) or {}, stored, depth=1)
            panels.append((len(rows), partial(values.draw_changes, hosts.store_title(played), rows)))
        found = inspection.facts(played, blamed)
        facts = [it for it in found if it[0].partition(".")[0] not in _HOSTS]
        if facts or not panels:
            facts = facts or _generic_facts(played)
            panels.append((len(facts), partial(_facts, facts, blamed if failing else set())))
        return panels

    def _steps(self, index: int, failing: bool, canvas: Canvas, box: Box) -> None:
        room = panel(canvas, box, "Steps")
        shown = around(index, len(self.case.steps), max(1, int(room.h // ROW) - 1))
        rows = [
            [f"{number + 1:,}", words.call(it.op, it.args), _outcome(it) if number <= index else ""]
            for number, it in zip(shown, self.case.steps[shown.start : shown.stop], strict=True)
        ]
        here = index - shown.start
        lines = table(canvas, room, rows, [1.1, 7, 3.5], header=["", "Step", "Result"], faults=[here] * failing)
        if here in lines:
            canvas.rect(lines[here], outline=palette.FAULT if failing else palette.GOOD)

    def _chart(self, index: int) -> list[Panel]:
        """How the number that the invariant names came to be what it is."""
        steps, blamed = self.case.steps, inspection.blamed(self.case)
        found = inspection.facts(steps[index], blamed)
        name = next((name for name, it in found if name in blamed and _height(it) is not None), None)
        if name is None or name.partition(".")[0] in _HOSTS:
            return []
        heights: list[float | None] = [None] * len(steps)
        for step in around(index, len(steps), _CHARTED_STEPS):
            heights[step] = _height(dict(inspection.facts(steps[step], blamed)).get(name))

        def draw(canvas: Canvas, box: Box) -> None:
            bars(canvas, panel(canvas, box, name, "by step"), heights, index, room=_CHARTED_STEPS)

        return [(7, draw)]

    def _log(self, canvas: Canvas, box: Box) -> None:
        room = panel(canvas, box, "The end of the adapter's stderr")
        most = int(room.h // 16)
        tail = self.case.stderr[-8000:].expandtabs(4).splitlines()[-most:] or ["It wrote nothing."]
        lines = [part for line in tail for part in canvas.wrap(line, room.w, 4, size=12, style="mono")]
        for number, line in enumerate(lines[-most:]):
            canvas.text((room.x, room.y + 16 * number), line, size=12, style="mono")


def _stack(canvas: Canvas, box: Box, panels: list[Panel]) -> None:
    """Each gets its title and two rows, and the rest goes by need. The last ones give way if that does not fit."""
    panels = panels[: max(1, int((box.h + _GAP) // (_LEAST_HEIGHT + _GAP)))]
    spare = box.h - len(panels) * (_LEAST_HEIGHT + _GAP) + _GAP
    needs = [min(max(rows - 2, 0.1), 10) for rows, _ in panels]
    heights = [_LEAST_HEIGHT + spare * need / sum(needs) for need in needs]
    for (_, draw), place in zip(panels, box.rows(*heights, gap=_GAP), strict=True):
        draw(canvas, place)


def _outcome(played: Played) -> str:
    """Empty for an operation that gives nothing back."""
    silent = played.reply and played.reply.result is None and not played.reply.error
    return "" if silent else inspection.outcome(played, 90)


def _tell(played: Played, broke_down: bool) -> str:
    action = words.call(played.op, played.args, 60)
    if played.reply:
        told = played.sentence or " → ".join(filter(None, [action, _outcome(played)]))
    elif broke_down:
        told = f"{action} got no valid reply."
    else:
        told = f"{action}: the case was too large to keep this step's reply."
    return f"{told} (the scenario expects {words.brief(played.expect, 60)})" if played.expect else told


def _generic_facts(played: Played) -> list[tuple[str, Any]]:
    result = played.reply.result if played.reply else None
    parts = [(f"result.{name}", value) for name, value in result.items()] if isinstance(result, dict) else []
    return [(f"args.{name}", value) for name, value in played.args.items()] + (parts or [("result", result)])


def _facts(facts: list[tuple[str, Any]], blamed: set[str], canvas: Canvas, box: Box) -> None:
    marked = [row for row, (name, _) in enumerate(facts) if name in blamed]
    rows = [[name, words.brief(value, 200)] for name, value in facts[:100]]
    table(canvas, panel(canvas, box, "Facts"), rows, [2, 3], faults=marked)


def _height(value: object) -> float | None:
    return value if isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value < 1e300 else None


SCENE = GenericScene
