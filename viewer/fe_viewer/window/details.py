"""The tabs under the list of steps: the current step, the adapter's stderr and the case's settings."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from fe_viewer import inspection
from fe_viewer.film import Film
from fe_viewer.shipped import meanings
from fe_viewer.toolkit import Box, Canvas, palette, words

TABS = ("Step", "Stderr", "Case")
LINE = 17
_VALUE_LINES = 4
_VALUE_CHARS = 700
_STDERR_CHARS = 100_000


class Line(NamedTuple):
    name: str = ""
    value: str = ""
    heading: bool = False
    fault: bool = False
    tip: str = ""
    """The whole value, where it takes several lines."""


class Details:
    def __init__(self) -> None:
        self.tab = TABS[0]
        self.box = Box(0, 0, 0, 0)
        self._first = 0.0
        self._log: tuple[object, list[str]] = (None, [])

    def show(self, tab: str) -> None:
        # A log is read from its end.
        self.tab, self._first = tab, _STDERR_CHARS if tab == "Stderr" else 0

    def scroll(self, lines: float) -> None:
        self._first = max(0, self._first + lines)

    def draw(self, canvas: Canvas, box: Box, film: Film, index: int) -> list[tuple[Box, str]]:
        """Gives each tab's place."""
        self.box = box
        strip, body = box.cut_top(26, gap=4)
        canvas.rect(strip, palette.PAPER)
        tabs = list(zip(strip.columns(*[1] * len(TABS), gap=0), TABS, strict=True))
        for place, tab in tabs:
            name = f"{tab} ({len(film.case.stderr.splitlines()):,})" if tab == "Stderr" else tab
            canvas.label(place, name, size=12, style="bold" if tab == self.tab else "plain", align="centre")
            if tab == self.tab:
                canvas.rect(place.cut_bottom(2)[0], palette.GOOD)
        body = body.inset(10, 0)
        room = int(body.h // LINE)
        if self.tab == "Stderr":
            log = self._wrapped_log(canvas, body.w, film.case.stderr)
            shown = self._window(len(log), room)
            for row, text in enumerate(log[shown]):
                canvas.text((body.x, body.y + row * LINE), text, size=11, style="mono")
            more = len(log) > shown.stop
        else:
            lines = _step(film, index) if self.tab == "Step" else _case(film)
            # One more than is shown, to know whether there are more. A step may have thousands of effects.
            wrapped = list(islice(_wrap(canvas, lines, body.w), int(self._first) + room + 1))
            shown = self._window(len(wrapped), room)
            told = meanings(film.case)
            for row, line in enumerate(wrapped[shown]):
                place = Box(body.x, body.y + row * LINE, body.w, LINE)
                _draw_line(canvas, place, line)
                if line.name in told and (self.tab == "Case" or "." in line.name):
                    canvas.hover(_columns(place)[0], f"{line.name}: {told[line.name]}")
            more = len(wrapped) > shown.stop
        for arrow, y, wanted in (("▲", body.y, shown.start > 0), ("▼", body.bottom - 14, more)):
            if wanted:
                canvas.text((box.right - 2, y), arrow, palette.GREY, size=11, align="right")
        return tabs

    def _window(self, total: int, room: int) -> slice:
        self._first = min(self._first, max(0, total - room))
        return slice(int(self._first), int(self._first) + room)

    def _wrapped_log(self, canvas: Canvas, width: float, stderr: str) -> list[str]:
        key = stderr, width, canvas.scale
        if self._log[0] != key:
            lines = stderr[-_STDERR_CHARS:].expandtabs(4).splitlines() or ["The adapter wrote nothing to stderr."]
            parts = [canvas.wrap(line, width, 200, size=11, style="mono") or [""] for line in lines]
            self._log = key, [part for line in parts for part in line]
        return self._log[1]


def _columns(box: Box) -> list[Box]:
    return box.columns(9, 10, gap=6)


def _draw_line(canvas: Canvas, box: Box, line: Line) -> None:
    if line.heading:
        canvas.rect(box.cut_bottom(1)[0], palette.RULE)
        canvas.label(box, line.name, size=12, style="bold")
        return
    if line.fault:
        canvas.rect(box.inset(-4, 0), palette.tint(palette.FAULT))
    name, value = _columns(box)
    canvas.hover(box, line.tip)
    canvas.label(name, line.name, palette.INK if line.fault else palette.MUTED, size=12)
    canvas.label(value, line.value, size=12)


def _wrap(canvas: Canvas, lines: Iterable[Line], width: float) -> Iterator[Line]:
    room = _columns(Box(0, 0, width, 0))[1].w
    for line in lines:
        parts = canvas.wrap(line.value, room, _VALUE_LINES, size=12) or [""]
        for number, part in enumerate(parts):
            yield line._replace(name="" if number else line.name, value=part, tip=line.value * (len(parts) > 1))


def _section(title: str, values: Iterable[tuple[str, Any]], faults: Iterable[str] = ()) -> Iterator[Line]:
    for number, (name, value) in enumerate(values):
        if not number:
            yield Line(title, heading=True)
        yield Line(name, words.brief(value, _VALUE_CHARS), fault=name in faults)


def _step(film: Film, index: int) -> Iterator[Line]:
    if not film.case.steps:
        return
    played = film.case.steps[index]
    blamed = inspection.blamed(film.case)
    yield from _section("Arguments", played.args.items())
    yield Line("Reply", heading=True)
    name = "error" if played.reply is None or played.reply.error else "result"
    yield Line(name, inspection.outcome(played, _VALUE_CHARS), fault=film.fails_at(index) and name in blamed)
    if played.reply and played.reply.error and played.reply.error.details is not None:
        yield Line("details", words.brief(played.reply.error.details, _VALUE_CHARS))
    yield from _section("The scenario expects", (played.expect or {}).items())
    yield from _section("Facts", inspection.facts(played, blamed), blamed if film.fails_at(index) else ())
    if played.seen is not None:
        seen = played.seen.items() if isinstance(played.seen, dict) else [("seen", played.seen)]
        yield from _section("The harness saw", seen)
    effects = played.reply.effects if played.reply else []
    yield from _section(f"Effects ({len(effects):,})", ((str(effect[0]), effect[1:]) for effect in effects if effect))


def _case(film: Film) -> Iterator[Line]:
    case = film.case
    names = ("suite", "profile", "invariant", "scenario", "seed", "implementation", "confirmed")
    yield from _section("Case", ((name, getattr(case, name)) for name in names))
    yield from _section("Params", case.params.items(), inspection.blamed(case))
    yield from _section("Capabilities", case.capabilities.items())
    yield from _section("Inputs", case.inputs.items())
