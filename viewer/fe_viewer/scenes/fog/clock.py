"""The fog scene's clock: what the player did, when the store was written, and the wait that was wrong."""

from bisect import bisect_right
from typing import Literal, NamedTuple

from fe_conformance.engine.cases import Case
from fe_conformance.observers.fog.observer import RESTARTS
from fe_conformance.steps import Json
from fe_viewer.scenes.fog.notes import Note
from fe_viewer.toolkit import Box, Canvas, Timeline, marker, panel, words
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
_MOST_EVENTS = 300


class Event(NamedTuple):
    step: int
    time: float
    kind: str
    subject: str


class Lapse(NamedTuple):
    kind: Literal["gap", "still", "age"]
    end: float
    length: float
    limit: float


def events_of(case: Case, notes: list[Note]) -> list[Event]:
    events = []
    for index, (played, note) in enumerate(zip(case.steps, notes, strict=False)):
        if kind := "restart" if played.op in RESTARTS else _KINDS.get(played.op):
            events.append(Event(index, note.now, kind, played.op))
        for kind, time, subject, *_ in played.reply.effects if played.reply else []:
            events.append(Event(index, time, kind, f"{kind} {subject}"))
    return events


def lapse_at(case: Case, notes: list[Note], index: int) -> Lapse | None:
    """The stretch of time that a failing step is blamed for, if it is blamed for one."""
    if case.invariant not in ("fog.debounce", "fog.max_loss", "fog.store_failure"):
        return None
    played, debounce, max_loss = case.steps[index], case.params["debounce_ms"], case.params["max_loss_ms"]
    writes = [effect[1] for effect in played.reply.effects if effect[0] == "write"] if played.reply else []
    stored = writes[0] if writes else notes[index].now
    unsaved, load = played.facts.get("unsaved", {}), played.facts.get("load", {})
    crash = next((notes[step].now for step in range(index, -1, -1) if case.steps[step].op in RESTARTS), 0)
    if case.invariant == "fog.debounce" and (gap := played.facts.get("saving", {}).get("gap_ms", debounce)) < debounce:
        return Lapse("gap", next((time for time in writes if time - gap in writes and gap), stored), gap, debounce)
    lapses = [
        Lapse("still", stored, unsaved.get("still_ms", 0), debounce),
        Lapse("age", stored, unsaved.get("age_ms", 0), max_loss),
        Lapse("still", crash, load.get("lost_still_ms", 0), debounce),
        Lapse("age", crash, load.get("lost_age_ms", 0), max_loss),
    ]
    return next((lapse for lapse in lapses if lapse.length > lapse.limit), None)


def draw_clock(
    canvas: Canvas, box: Box, events: list[Event], index: int, now: float, params: Json, lapse: Lapse | None
) -> None:
    # A shrunk case often has no wait, and its marks would all hide one another.
    timeless = not lapse and not any(event.time for event in events[-1:])
    room = panel(canvas, box, "By step" if timeless else "The clock", fault=lapse is not None)
    x = room.right
    for kind, (_, colour, shape) in reversed(_MARKS.items()):
        x -= canvas.text((x, box.y + 8), _NAMES.get(kind, kind), MUTED, size=11, align="right") + 14
        marker(canvas, Box(x, box.y + 11, 8, 8), colour, shape)
        x -= 12
    start, end = max(0, now - 3 * params["max_loss_ms"]), max(now, params["debounce_ms"])
    if timeless:
        now = index + 1
        start, end = max(1, now - 30), max(now, min(events[-1].step + 1 if events else 0, 30))
    elif lapse:
        began = lapse.end - lapse.length
        margin = max(lapse.length, lapse.limit) / 4
        start, end = max(0, began - 2 * margin), max(lapse.end, began + lapse.limit) + margin
    lanes = ["player", "store", *(["measured", "allowed"] if lapse else [])]
    timeline = Timeline(canvas, room.inset(0, 3), start, end, lanes, unit="" if timeless else "ms", names_width=64)
    if now <= end:
        timeline.cursor(now, GREY)
    stop = bisect_right(events, index, key=lambda event: event.step)
    for event in events[max(0, stop - _MOST_EVENTS) : stop]:
        lane, colour, shape = _MARKS[event.kind]
        tip = f"step {event.step + 1}, {event.time:,} ms: {event.subject}"
        timeline.mark(lane, event.step + 1 if timeless else event.time, colour, shape, tip)
    if lapse:
        what = {"gap": "between two saves", "still": "standing still, with no save", "age": "with no save"}[lapse.kind]
        timeline.span(2, began, lapse.end, FAULT, f"{words.count(lapse.length, 'ms', 'ms')} {what}")
        bound = "at least" if lapse.kind == "gap" else "at most"
        timeline.span(3, began, began + lapse.limit, BLUE, f"{bound} {lapse.limit:,} ms")
