"""The screen that shows one case."""

from collections.abc import Callable
from functools import partial

from fe_conformance.engine.cases import Case
from fe_viewer.caption import Caption, title
from fe_viewer.film import Film
from fe_viewer.toolkit import Box, Canvas, Point, around, palette, words
from fe_viewer.track import draw_track, step_at
from fe_viewer.window.details import TABS, Details
from fe_viewer.window.rerun import Retrial, Verdict
from fe_viewer.window.screen import KEYS_HEIGHT, Screen
from fe_viewer.window.stage import MOST_ZOOM, Stage

_SIDEBAR = 380
_STEP_ROW = 21
_ZOOM_STEP = 1.25
# Most cases are ready within the first slice, and so never show a progress bar.
_FIRST_SLICE = 0.25
_SLICE = 0.08


class Player(Screen):
    def __init__(
        self, case: Case, run: Callable[[], Verdict], index: int | None = None, back: Screen | None = None
    ) -> None:
        super().__init__()
        self.saved = self.film = Film(case)
        self.index = self.film.failure if index is None else index
        self.playing = False
        self.stage, self.details, self.retrial = Stage(), Details(), Retrial(run)
        self._back = back
        self._waited = self._scrolled = 0.0
        self._track = Box(0, 0, 0, 0)
        self._held: Point = (0, 0)
        self._again: Film | None = None
        self.film.prepare(_FIRST_SLICE)

    @property
    def title(self) -> str:
        notes = [title(self.saved.case), self._position, self.retrial.state]
        return " - ".join(filter(None, notes))

    def go(self, index: int) -> None:
        self.index, self.playing = min(max(0, index), self.film.last), False

    def key(self, name: str, *, shift: bool = False) -> None:
        stride = 10 if shift else 1
        moves = {"RIGHT": stride, "DOWN": stride, "LEFT": -stride, "UP": -stride, "PAGEDOWN": 100, "PAGEUP": -100}
        failed = self.film if self.film.case.failed_step else self.saved
        places = {"HOME": 0, "END": self.film.last, "F": failed.failure}
        zooms = {"+": _ZOOM_STEP, "=": _ZOOM_STEP, "-": 1 / _ZOOM_STEP, "0": 1 / MOST_ZOOM}
        if name in moves:
            self.go(self.index + moves[name])
        elif name in places:
            self.go(places[name])
        elif name in zooms:
            self.stage.zoom_by(zooms[name])
        elif name == "SPACE":
            self.playing, self._waited = not self.playing, 0
            if self.playing and self.index == self.film.last:
                self.index = 0
        elif name == "TAB":
            self.details.show(TABS[(TABS.index(self.details.tab) + 1) % len(TABS)])
        elif name == "R":
            self.retrial.start()
        elif name == "S" and self._again:
            self._show(self.saved if self.film is self._again else self._again, self.index)
        elif name in ("ESCAPE", "Q"):
            self.next = self._back if name == "ESCAPE" else None

    def press(self, at: Point) -> None:
        self._held = at
        super().press(at)
        self.drag(at, (0, 0))

    def drag(self, at: Point, by: Point) -> None:
        if self._track.inset(-6, -14).holds(*self._held):
            self.go(step_at(self._track, self.film, at[0]))
        elif self.stage.box.holds(*self._held):
            self.stage.pan(by)

    def scroll(self, at: Point, clicks: float) -> None:
        if self.stage.box.holds(*at):
            self.stage.zoom_by(_ZOOM_STEP ** max(-8, min(8, clicks)), at)
        elif self.details.box.holds(*at):
            self.details.scroll(-3 * clicks)
        else:
            # A trackpad sends fractions of a click.
            whole, self._scrolled = divmod(self._scrolled - clicks, 1)
            self.go(self.index + int(whole))

    def tick(self, seconds: float) -> bool:
        if self.retrial.poll():
            case = self.retrial.verdict and self.retrial.verdict.case
            self._again = Film(case) if case else None
            self._show(self._again or self.saved, case.failed_step - 1 if case and case.failed_step else self.index)
            return True
        if not self.film.ready:
            self.film.prepare(_SLICE)
            return True
        return self.playing and self._play(seconds)

    def draw(self, canvas: Canvas) -> None:
        self.buttons = []
        room = canvas.box.cut_top(self.draw_caption(canvas, canvas.box), gap=0)[1].cut_bottom(KEYS_HEIGHT, gap=0)[1]
        if self.retrial.state:
            strip, room = room.cut_top(40, gap=0)
            showing = "the new run" if self.film is self._again else "the saved run"
            self.retrial.draw(canvas, strip, f"Showing {showing}. S switches." if self._again else "")
        transport, room = room.cut_bottom(54, gap=0)
        sidebar, stage = room.cut_left(_SIDEBAR, gap=0)
        self.stage.draw(canvas, stage, self.film, self.index)
        self._draw_sidebar(canvas, sidebar)
        self._draw_transport(canvas, transport)
        self.draw_keys(
            canvas,
            [
                ("← →", "step (Shift: 10)", "RIGHT"),
                ("Home End", "ends", "HOME"),
                ("Space", "play", "SPACE"),
                ("F", "failure", "F"),
                ("Wheel + -", "zoom", "+"),
                ("Drag", "pan", ""),
                ("0", "fit", "0"),
                ("Tab", "stderr, case", "TAB"),
                ("R", "run again", "R"),
                ("Esc", "all failures" if self._back else "close", "ESCAPE"),
            ],
        )

    def draw_caption(self, canvas: Canvas, box: Box) -> float:
        """Gives the height that it took."""
        passed = self.film is self._again and not self.film.case.detail
        caption = Caption(canvas, self.saved.case if passed else self.film.case, box, past=passed)
        caption.draw(canvas)
        return caption.height

    @property
    def _position(self) -> str:
        total = len(self.film.case.steps)
        return f"step {self.index + 1:,} of {total:,}" if total else "no steps"

    def _show(self, film: Film, index: int) -> None:
        self.film = film
        film.prepare(_SLICE)
        self.go(index)

    def _play(self, seconds: float) -> bool:
        # A short case is slow enough to read, and a long one is over in about half a minute.
        pace = min(0.8, 30 / (self.film.last + 1))
        steps, self._waited = divmod(self._waited + seconds, pace)
        end = self.film.failure if self.index < self.film.failure else self.film.last
        self.index = min(end, self.index + int(steps))
        self.playing = self.index < end
        return steps > 0 or not self.playing

    def _draw_sidebar(self, canvas: Canvas, box: Box) -> None:
        steps = self.film.case.steps
        canvas.rect(box, palette.WHITE)
        shown = around(self.index, len(steps), int(box.h * 0.36 // _STEP_ROW))
        below = box.cut_top(len(shown) * _STEP_ROW + 8, gap=0)[1]
        for row, index in enumerate(shown):
            line = Box(box.x, box.y + 4 + row * _STEP_ROW, box.w, _STEP_ROW)
            self._draw_step(canvas, line, index)
            self.buttons.append((line, partial(self.go, index)))
        for place, tab in self.details.draw(canvas, below, self.film, self.index):
            self.buttons.append((place, partial(self.details.show, tab)))
        canvas.rect(box.cut_right(1)[0], palette.RULE)

    def _draw_step(self, canvas: Canvas, line: Box, index: int) -> None:
        played, failing = self.film.case.steps[index], self.film.fails_at(index)
        colour = palette.FAULT if failing else palette.GOOD
        if failing or index == self.index:
            canvas.rect(line, palette.tint(colour), colour if index == self.index else None, 2)
        if failing:
            canvas.cross((line.right - 14, line.centre[1]), 4, colour)
        number, rest = line.cut_right(24, gap=0)[1].cut_left(14 + 8 * len(f"{self.film.last + 1:,}"), gap=8)
        canvas.label(number, f"{index + 1:,}", palette.MUTED, size=12, align="right")
        used = canvas.label(rest, played.op, size=12, style="bold")
        canvas.label(rest.cut_left(used, gap=7)[1], words.call("", played.args).strip(), palette.MUTED, size=12)

    def _draw_transport(self, canvas: Canvas, box: Box) -> None:
        canvas.rect(box, palette.WHITE)
        canvas.rect(box._replace(h=1), palette.RULE)
        room = Box(box.x + 10, box.y + 20, box.w - 24, 24)
        for sign, key in (("←", "LEFT"), ("❚❚" if self.playing else "▶", "SPACE"), ("→", "RIGHT"), ("✖", "F")):
            button, room = room.cut_left(32, gap=4)
            canvas.rect(button, palette.PAPER, palette.RULE)
            canvas.label(button, sign, palette.FAULT if key == "F" else palette.INK, align="centre")
            self.add_button(button, key)
        position, self._track = room.cut_left(170)
        canvas.label(position, self._position.capitalize(), style="bold", align="centre")
        draw_track(canvas, self._track, self.film, self.index)
