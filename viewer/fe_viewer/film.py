"""A case made ready for drawing at any step, in any order."""

import math
import pickle
from bisect import bisect_right
from collections.abc import Callable, Iterator
from time import perf_counter
from typing import Any

from fe_conformance.engine.cases import Case
from fe_conformance.errors import AdapterFault
from fe_conformance.observers.base import Observer
from fe_viewer.scene import HEIGHT, WIDTH, Moment
from fe_viewer.scenes import generic, scene_for
from fe_viewer.shipped import require_fit
from fe_viewer.toolkit import Canvas, palette

# The most observing that a jump has to repeat, until the snapshots outgrow their memory and are thinned.
SNAPSHOT_SECONDS = 0.008
SNAPSHOT_BYTES = 256 << 20


def _whole_scene() -> Canvas:
    return Canvas(WIDTH, HEIGHT)


class Film:
    def __init__(self, case: Case) -> None:
        self.case = case
        self.last = max(0, len(case.steps) - 1)
        self.failure = min(max(0, case.failed_step - 1), self.last)
        """The index to open at. A failure at start-up has no step of its own."""
        self.problem: str | None = None
        """Why the generic scene had to stand in for the suite's, if it has had to."""
        self.observed = 0
        self.ready = False
        self._kind = scene_for(case.suite)
        self._observer: Any = None
        self._snapshots: list[tuple[int, bytes]] = []
        self._rewound: tuple[int, Any] = (-1, None)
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
        generic.draw_step(canvas, self.case, index, failing=self.fails_at(index))
        if self.problem:
            strip = canvas.box.cut_bottom(22)[0]
            canvas.rect(strip, palette.tint(palette.YELLOW, 0.5))
            canvas.label(strip.inset(10, 0), self.problem, size=12)
        return canvas

    def _moment(self, index: int) -> Moment[Any]:
        played = self.case.steps[index]
        assert played.reply is not None
        observer = self._rewind(index + 1) if self._scene.rewinds else self._observer
        return Moment(index, played, played.reply, self.fails_at(index), observer)

    def _observe_all(self) -> Iterator[None]:
        require_fit(self.case)
        self._scene = self._kind(self.case)
        self._observer = observer = (self._scene.observer or Observer)(self.case.setup)
        observer.begin(self.case.begin)
        spacing, due = SNAPSHOT_SECONDS, 0.0
        for played in self.case.steps:
            if played.reply is None:
                return
            if self._scene.rewinds and due <= 0:
                self._snapshots.append((self.observed, pickle.dumps(observer, pickle.HIGHEST_PROTOCOL)))
                if sum(len(snapshot) for _, snapshot in self._snapshots) > SNAPSHOT_BYTES:
                    del self._snapshots[1::2]
                    spacing *= 2
                due = spacing
            started = perf_counter()
            observer.observe(played.step, played.reply, played.seen)
            due -= perf_counter() - started
            self._scene.notes.append(self._scene.note(observer, played))
            self.observed += 1
            yield

    def _rewind(self, steps: int) -> Any:
        """An observer that has seen this many steps."""
        start, snapshot = self._snapshots[bisect_right(self._snapshots, steps, key=lambda pair: pair[0]) - 1]
        seen, observer = self._rewound
        if not start <= seen <= steps:
            seen, observer = start, pickle.loads(snapshot)
        for played in self.case.steps[seen:steps]:
            observer.observe(played.step, played.reply, played.seen)
        self._rewound = steps, observer
        return observer

    def _blame(self, error: Exception, index: int) -> None:
        self.problem = (
            f"The {self.case.suite} scene stopped at step {index + 1}. Was the case edited? "
            f"({type(error).__name__}: {str(error)[:200]})"
        )
