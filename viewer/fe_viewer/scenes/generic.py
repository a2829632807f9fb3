"""Steps and facts: for a user's own suite, and for a step at which the adapter broke down."""

from fe_conformance.engine.cases import Case
from fe_conformance.observers.base import Observer
from fe_viewer import inspection
from fe_viewer.scene import Moment, Scene
from fe_viewer.toolkit import Box, Canvas, around, bars, headline, palette, panel, table, words
from fe_viewer.toolkit.panels import ROW

_LISTED_STEPS = 11
_CHARTED_STEPS = 30


class GenericScene(Scene[Observer, None]):
    def draw(self, canvas: Canvas, moment: Moment[Observer]) -> None:
        draw_step(canvas, self.case, moment.index, failing=moment.failing)


def draw_step(canvas: Canvas, case: Case, index: int, *, failing: bool) -> None:
    if not case.steps:
        _log(canvas, headline(canvas, f"At start-up, before any step: {case.detail}", fault=True), case)
        return
    played = case.steps[index]
    action = words.call(played.op, played.args, 60)
    broke_down = failing and case.invariant is None
    if played.reply:
        told = f"{action} → {inspection.outcome(played, 90)}"
    elif broke_down:
        told = f"{action} got no valid reply."
    else:
        told = f"{action}: the case was too large to keep this step's reply."
    if played.expect:
        told += f" (the scenario expects {words.brief(played.expect, 60)})"
    room = headline(canvas, told, fault=failing)
    shown = around(index, len(case.steps), _LISTED_STEPS)
    top, below = room.cut_top(56 + ROW * len(shown))
    _steps(canvas, top, case, shown, index, failing)
    if broke_down or played.reply is None:
        _log(canvas, below, case)
    else:
        _facts(canvas, below, case, index, failing)


def _steps(canvas: Canvas, box: Box, case: Case, shown: range, index: int, failing: bool) -> None:
    rows = [
        [f"{number + 1:,}", played.op, words.brief(played.args), inspection.outcome(played) if number <= index else ""]
        for number, played in zip(shown, case.steps[shown.start : shown.stop], strict=True)
    ]
    here = index - shown.start
    header = ["Step", "Operation", "Arguments", "Result"]
    room = panel(canvas, box, "Steps")
    lines = table(canvas, room, rows, [1, 2.5, 7, 7], header=header, faults=[here] if failing else [])
    canvas.rect(lines[here], outline=palette.FAULT if failing else palette.GOOD)


def _facts(canvas: Canvas, box: Box, case: Case, index: int, failing: bool) -> None:
    played, blamed = case.steps[index], inspection.blamed(case)
    found = inspection.facts(played, blamed)
    if not found:
        # A suite in YAML alone has only the generic facts.
        found = [(f"args.{name}", value) for name, value in played.args.items()]
        result = played.reply.result if played.reply else None
        parts = result.items() if isinstance(result, dict) and result else ()
        found += [(f"result.{name}", value) for name, value in parts] or [("result", result)]
    marked = [row for row, (name, _) in enumerate(found) if failing and name in blamed]
    charted = next((name for name, value in found if name in blamed and _number(value) is not None), None)
    if charted and played.facts:
        box, right = box.columns(1, 1)
        values: list[float | None] = [None] * len(case.steps)
        for step in around(index, len(case.steps), _CHARTED_STEPS):
            values[step] = _number(dict(inspection.facts(case.steps[step], blamed)).get(charted))
        bars(canvas, panel(canvas, right, charted, "by step"), values, index, room=_CHARTED_STEPS)
    rows = [[name, words.brief(value, 200)] for name, value in found[:100]]
    table(canvas, panel(canvas, box, "Facts"), rows, [2, 3], faults=marked)


def _number(value: object) -> float | None:
    return value if isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value < 1e300 else None


def _log(canvas: Canvas, box: Box, case: Case) -> None:
    room = panel(canvas, box, "The end of the adapter's stderr")
    most = int(room.h // 16)
    tail = case.stderr[-8000:].expandtabs(4).splitlines()[-most:] or ["It wrote nothing."]
    lines = [part for line in tail for part in canvas.wrap(line, room.w, 4, size=12, style="mono")]
    for number, line in enumerate(lines[-most:]):
        canvas.text((room.x, room.y + 16 * number), line, size=12, style="mono")


SCENE = GenericScene
