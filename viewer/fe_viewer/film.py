"""A case made ready for drawing at any step, in any order."""

import math
from collections.abc import Callable, Iterator
from time import perf_counter
from typing import Any

from fe_conformance.engine.cases import Case
from fe_conformance.errors import AdapterFault
from fe_conformance.observers.base import Observer
from fe_viewer import inspection
from fe_viewer.scene import HEIGHT, WIDTH, Moment
from fe_viewer.scenes import generic, scene_for
from fe_viewer.shipped import require_fit, up_to_date
from fe_viewer.toolkit import Canvas, headline, palette


def _whole_scene() -> Canvas:
    return Canvas(WIDTH, HEIGHT)


class Film:
    def __init__(self, case: Case) -> None:
        self.case = case = up_to_date(case)
        self.last = max(0, len(case.steps) - 1)
        self.failure = min(max(0, case.failed_step - 1), self.last)
        """The index to open at. A failure at start-up has no step of its own."""
        self.problem: str | None = None
        """Why the generic scene had to stand in for the suite's, if it has had to."""
        self.observed = 0
        self.ready = False
        self._kind = scene_for(case.suite)
        self._generic = generic.SCENE(case)
        self._observer: Any = None
        self._pass = self._observe_all()

    def fails_at(self, index: int) -> bool:
        return index == self.failure and self.case.failed_step > 0

    def prepare(self, seconds: float = math.inf) -> None:
        """Goes on with the observer's one pass. A window calls it in slices, and so stays alive on a long case."""
        deadline = perf_counter() + seconds
        try:
            for _ in self._pass:
                if perf_counter() > deadline:
                    return
        except AdapterFault:
            pass  # The run ended at this step too, and the case says why.
        except Exception as error:
            self._blame(error, self.observed)
        self.ready = True

    def draw(self, index: int, blank: Callable[[], Canvas] = _whole_scene) -> Canvas:
        canvas = self._draw_scene(index, blank)
        if self.fails_at(index) and self.case.sentence:
            # What is wrong is the spec's to say. A scene only tells what the step did.
            headline(canvas, self.case.sentence, fault=True)
        return canvas

    def _draw_scene(self, index: int, blank: Callable[[], Canvas]) -> Canvas:
        self.prepare()
        # Where the adapter broke down, its stderr says more than the suite's scene can.
        if index < self.observed and not (self.case.invariant is None and self.fails_at(index)):
            try:
                canvas = blank()
                self._scene.draw(canvas, self._moment(index))
                return canvas
            except Exception as error:  # Nothing vouches for what a case holds.
                self._blame(error, index)
        canvas = blank()
        self._generic.draw_step(canvas, index, failing=self.fails_at(index))
        if self.problem:
            strip = canvas.box.cut_bottom(22)[0]
            canvas.rect(strip, palette.tint(palette.YELLOW, 0.5))
            canvas.label(strip.inset(10, 0), self.problem, size=12)
        return canvas

    def _moment(self, index: int) -> Moment[Any]:
        played = self.case.steps[index]
        assert played.reply is not None
        failing = self.fails_at(index)
        blamed = frozenset(inspection.blamed(self.case) if failing else ())
        return Moment(index, played, played.reply, failing, self._observer, blamed)

    def _observe_all(self) -> Iterator[None]:
        require_fit(self.case)
        self._scene = self._kind(self.case)
        self._observer = observer = (self._scene.observer or Observer)(self.case.setup)
        observer.begin(self.case.begin)
        for played in self.case.steps:
            if played.reply is None:
                return
            observer.observe(played.step, played.reply, played.seen)
            self._scene.notes.append(self._scene.note(observer, played))
            self.observed += 1
            yield

    def _blame(self, error: Exception, index: int) -> None:
        self.problem = (
            f"The {self.case.suite} scene stopped at step {index + 1}. Was the case edited? "
            f"({type(error).__name__}: {str(error)[:200]})"
        )
