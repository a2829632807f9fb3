"""The screen that lists a run's failures, with a picture of the one that is selected."""

from functools import partial
from pathlib import Path

from fe_conformance.engine.cases import load_case
from fe_conformance.errors import UserError
from fe_viewer.results import Failure
from fe_viewer.toolkit import Box, Canvas, Point, around, palette, words
from fe_viewer.window.player import Player
from fe_viewer.window.rerun import Rerun
from fe_viewer.window.screen import KEYS_HEIGHT, Screen
from fe_viewer.window.stage import Stage

_ROW = 46


class Chooser(Screen):
    def __init__(self, folder: Path, failures: list[Failure], rerun: Rerun) -> None:
        super().__init__()
        self.folder, self.failures, self.selected = folder, failures, 0
        self._rerun = rerun
        self._stage = Stage()
        self._scrolled = 0.0
        self._opened = self._load()

    @property
    def title(self) -> str:
        return f"failure {self.selected + 1:,} of {len(self.failures):,}: {self.failures[self.selected].name}"

    def select(self, index: int) -> None:
        if (index := min(max(0, index), len(self.failures) - 1)) != self.selected:
            self.selected = index
            self._opened = self._load()

    def key(self, name: str, *, shift: bool = False) -> None:
        total = len(self.failures)
        moves = {"DOWN": 1, "UP": -1, "PAGEDOWN": 10, "PAGEUP": -10, "END": total, "HOME": -total}
        if name in moves:
            self.select(self.selected + moves[name])
        elif name in ("ENTER", "RETURN", "NUM_ENTER", "SPACE") and isinstance(self._opened, Player):
            self.next = self._opened
        elif name in ("ESCAPE", "Q"):
            self.next = None

    def scroll(self, at: Point, clicks: float) -> None:
        whole, self._scrolled = divmod(self._scrolled - clicks, 1)
        self.select(self.selected + int(whole))

    def tick(self, seconds: float) -> bool:
        return isinstance(self._opened, Player) and not self._opened.film.ready and self._opened.tick(0)

    def draw(self, canvas: Canvas) -> None:
        self.buttons = []
        side, preview = canvas.box.cut_bottom(KEYS_HEIGHT, gap=0)[1].cut_left(380, gap=0)
        canvas.rect(side, palette.WHITE)
        top, rows = side.cut_top(40, gap=0)
        heading = f"{words.count(len(self.failures), 'failure')} in {self.folder}"
        canvas.label(top.inset(14, 0), heading, size=14, style="bold")
        for row, index in enumerate(around(self.selected, len(self.failures), int(rows.h // _ROW))):
            self._draw_row(canvas, Box(rows.x, rows.y + row * _ROW, rows.w, _ROW), index)
        canvas.rect(side.cut_right(1)[0], palette.RULE)
        if isinstance(self._opened, Player):
            height = self._opened.draw_caption(canvas, preview)
            self._stage.draw(canvas, preview.cut_top(height, gap=0)[1], self._opened.film, self._opened.index)
            self.add_button(preview, "ENTER")
        else:
            canvas.paragraph(preview.inset(30), self._opened, palette.FAULT_TEXT, size=15)
        self.draw_keys(canvas, [("↑ ↓", "choose", "DOWN"), ("Enter", "open", "ENTER"), ("Esc", "close", "ESCAPE")])

    def _draw_row(self, canvas: Canvas, box: Box, index: int) -> None:
        failure = self.failures[index]
        canvas.rect(box._replace(h=1), palette.RULE)
        if index == self.selected:
            canvas.rect(box, palette.tint(palette.GOOD), palette.GOOD, 2)
        name, says = box.inset(14, 5).rows(1, 1, gap=0)
        if failure.follows:
            name, says = name.cut_left(14)[1], says.cut_left(14)[1]
            used = canvas.label(name, f"also breaks {failure.name}")
        else:
            used = canvas.label(name, failure.name, style="bold")
        canvas.label(name.cut_left(used)[1], failure.note, palette.MUTED, size=12, align="right")
        canvas.label(says, failure.says, palette.MUTED, size=12)
        action = partial(self.key, "ENTER") if index == self.selected else partial(self.select, index)
        self.buttons.append((box, action))

    def _load(self) -> Player | str:
        path = self.failures[self.selected].path
        try:
            case = load_case(path)
        except UserError as error:
            return str(error)
        return Player(case, partial(self._rerun, case, path), back=self)
