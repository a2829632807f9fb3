"""What the implementation had been asked before each canvas, which says who is to blame for a difference."""

from typing import NamedTuple

from fe_conformance.observers.terrain.canvases import Canvas
from fe_conformance.observers.terrain.windows import Window
from fe_conformance.steps import Json


class Asked(NamedTuple):
    """A good request, less its number of workers."""

    seed: str
    body: str
    spacing: int
    cutoff: int
    window: Window

    @classmethod
    def of(cls, canvas: Canvas) -> "Asked":
        request = canvas.request
        return cls(request["seed"], request["body_id"], canvas.spacing, request["min_wl_m"], canvas.window)

    def same_picture(self, other: "Asked") -> bool:
        """Whether both are windows on one world, at one step and cutoff."""
        return self[:-1] == other[:-1]

    def lies_under(self, other: "Asked") -> bool:
        coarser = (self.seed, self.body) == (other.seed, other.body) and other.spacing > self.spacing
        return coarser and self.window.in_metres(self.spacing).shared(other.window.in_metres(other.spacing)) is not None


class Record(NamedTuple):
    step: int
    """Counted from 1."""
    asked: Asked
    canvas: Canvas
    process: int
    before: tuple[list[Asked], list[Asked]]
    """The other requests that its process, and its instance, had served."""
    coarser: set[Asked]
    """The coarser canvases of this place that its instance had derived and not evicted."""

    def against(self, earlier: "Record") -> Json:
        return {
            "new_process": self.process != earlier.process,
            "other_workers": self.canvas.request["workers"] != earlier.canvas.request["workers"],
            "other_history": self.before != earlier.before,
            "other_coarser": self.coarser != earlier.coarser,
        }


class History:
    def __init__(self) -> None:
        self.process = 0
        self._of_process: list[Asked] = []
        self._of_instance: list[Asked] = []
        self._unevicted: set[Asked] = set()

    def restart(self, new_process: bool) -> None:
        self.evict()
        self._of_instance.clear()
        if new_process:
            self.process += 1
            self._of_process.clear()

    def evict(self) -> None:
        self._unevicted.clear()

    def add(self, canvas: Canvas) -> Asked:
        asked = Asked.of(canvas)
        self._of_process.append(asked)
        self._of_instance.append(asked)
        self._unevicted.add(asked)
        return asked

    def record(self, step: int, canvas: Canvas) -> Record:
        asked = self.add(canvas)
        before = [it for it in self._of_process if it != asked], [it for it in self._of_instance if it != asked]
        return Record(step, asked, canvas, self.process, before, set(filter(asked.lies_under, self._unevicted)))
