"""Runs the case again on the edited code, while the window stays alive."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from fe_conformance.engine.cases import Case
from fe_conformance.errors import UserError
from fe_viewer.toolkit import Box, Canvas, palette

State = Literal["running", "fixed", "still broken", "not run"]


@dataclass(frozen=True)
class Verdict:
    state: State
    text: str
    case: Case | None = None
    """The new run, with `failed_step` 0 if nothing failed."""


Rerun = Callable[[Case, Path], Verdict]


class Retrial:
    def __init__(self, run: Callable[[], Verdict]) -> None:
        self.verdict: Verdict | None = None
        self._run = run
        self._running: Future[Verdict] | None = None

    @property
    def state(self) -> str:
        return self.verdict.state if self.verdict else ""

    def start(self) -> None:
        if self._running is None:
            self.verdict = Verdict("running", "The same steps, in a new process.")
            # Python waits for this thread at exit, so closing the window leaves no adapter behind.
            worker = ThreadPoolExecutor(1)
            self._running = worker.submit(self._run)
            worker.shutdown(wait=False)

    def poll(self) -> bool:
        """Whether a run has just ended."""
        if self._running is None or not self._running.done():
            return False
        ended, self._running = self._running, None
        try:
            self.verdict = ended.result()
        except UserError as error:
            self.verdict = Verdict("not run", str(error))
        except Exception as error:  # Steps that were edited by hand must not take the window down.
            self.verdict = Verdict("not run", f"Was the case edited? ({type(error).__name__}: {error})")
        return True

    def draw(self, canvas: Canvas, box: Box, note: str) -> None:
        assert self.verdict
        sign, colour = {"fixed": ("✔", palette.GOOD), "still broken": ("✖", palette.FAULT)}.get(
            self.state, ("●", palette.MUTED)
        )
        canvas.rect(box, palette.tint(colour))
        badge, rest = box.cut_left(160)
        canvas.rect(badge, colour)
        canvas.label(badge, f"{sign} {self.state.capitalize()}", palette.WHITE, size=15, style="bold", align="centre")
        right, text = rest.inset(6, 3).cut_right(canvas.measure(note, size=12) + 4)
        canvas.label(right, note, palette.MUTED, size=12)
        if canvas.measure(self.verdict.text) <= text.w and "\n" not in self.verdict.text:
            canvas.label(text, self.verdict.text)
        else:
            canvas.paragraph(text, self.verdict.text, size=12)
