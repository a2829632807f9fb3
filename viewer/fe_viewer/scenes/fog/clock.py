"""The fog scene's clock: what the player did, when the store was written, and the wait that was wrong."""

from bisect import bisect_right
from typing import NamedTuple

from fe_conformance.engine.cases import Case
from fe_conformance.steps import Json
from fe_viewer.scenes.fog.notes import Note
from fe_viewer.toolkit import Box, Canvas, Timeline, marker, panel
from fe_viewer.toolkit.palette import BLUE, FAULT, GREEN, GREY, INK, MUTED, PURPLE, Colour
from fe_viewer.toolkit.timelines import Shape

_MARKS: dict[str, tuple[int, Colour, Shape]] = {
    "move": (0, GREEN, "dot"),
    "door": (0, INK, "tick"),
    "restart": (0, PURPLE, "diamond"),
    "write": (1, BLUE, "square"),
    "remove": (1, BLUE, "ring"),
    "refuse": (1, INK, "cross"),
}
_KINDS = {"move": "move", "set_radius": "move", "enter": "door", "leave": "door", "reset": "door"}
_NAMES = {"door": "enter, leave, reset", "refuse": "throw"}
_STRETCHES = {
    "saving.gap_ms": "between two saves",
    **dict.fromkeys(["unsaved.still_ms", "load.lost_still_ms"], "standing still, with no save"),
    **dict.fromkeys(["unsaved.age_ms", "load.lost_age_ms"], "with no save"),
}
_MOST_EVENTS = 300


class Event(NamedTuple):
    step: int
    time: float
    kind: str
    subject: str


class Stretch(NamedTuple):
    what: str
    end: float
    length: float
    limit: float


def events_of(case: Case, notes: list[Note]) -> list[Event]:
    events = []
    for index, (played, note) in enumerate(zip(case.steps, notes, strict=False)):
        if kind := "restart" if note.restarted else _KINDS.get(played.op):
            events.append(Event(index, note.now, kind, played.op))
        for kind, time, subject, *_ in played.reply.effects if played.reply else []:
            events.append(Event(index, time, kind, f"{kind} {subject}"))
    return events


def stretch_at(case: Case, notes: list[Note], index: int) -> Stretch | None:
    """The stretch of time that the failed comparison measured, if it measured one."""
    if not case.comparison or case.comparison.actual_text not in _STRETCHES:
        return None
    fact, length = case.comparison.actual_text, case.comparison.actual
    writes = case.steps[index].facts.get("saved", {}).get("times") or [notes[index].now]
    if fact.startswith("load"):
        writes = [note.now for note in notes[: index + 1] if note.restarted][-1:] or writes
    end = next((time for time in writes if fact == "saving.gap_ms" and time - length in writes), writes[0])
    return Stretch(_STRETCHES[fact], end, length, case.comparison.expected)


def draw_clock(
    canvas: Canvas, box: Box, events: list[Event], index: int, now: float, params: Json, stretch: Stretch | None
) -> None:
    # A shrunk case often has no wait, and its marks would all hide one another.
    timeless = not stretch and not any(event.time for event in events[-1:])
    room = panel(canvas, box, "By step" if timeless else "The clock", fault=stretch is not None)
    x = room.right
    for kind, (_, colour, shape) in reversed(_MARKS.items()):
        x -= canvas.text((x, box.y + 8), _NAMES.get(kind, kind), MUTED, size=11, align="right") + 14
        marker(canvas, Box(x, box.y + 11, 8, 8), colour, shape)
        x -= 12
    start, end = max(0, now - 3 * params["max_loss_ms"]), max(now, params["debounce_ms"])
    if timeless:
        now = index + 1
        start, end = max(1, now - 30), max(now, min(events[-1].step + 1 if events else 0, 30))
    elif stretch:
        began = stretch.end - stretch.length
        margin = max(stretch.length, stretch.limit) / 4
        start, end = max(0, began - 2 * margin), max(stretch.end, began + stretch.limit) + margin
    lanes = ["player", "store", *(["measured", "allowed"] if stretch else [])]
    timeline = Timeline(canvas, room.inset(0, 3), start, end, lanes, unit="" if timeless else "ms", names_width=64)
    if now <= end:
        timeline.cursor(now, GREY)
    stop = bisect_right(events, index, key=lambda event: event.step)
    for event in events[max(0, stop - _MOST_EVENTS) : stop]:
        lane, colour, shape = _MARKS[event.kind]
        tip = f"step {event.step + 1}, {event.time:,} ms: {event.subject}"
        timeline.mark(lane, event.step + 1 if timeless else event.time, colour, shape, tip)
    if stretch:
        timeline.span(2, began, stretch.end, FAULT, f"{stretch.length:,.0f} ms {stretch.what}")
        bound = "at least" if stretch.length < stretch.limit else "at most"
        timeline.span(3, began, began + stretch.limit, BLUE, f"{bound} {stretch.limit:,} ms")
