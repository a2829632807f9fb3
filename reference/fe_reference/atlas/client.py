"""Holds one canvas, asks for the next, and swaps when it comes."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from fe_reference.atlas.ladder import Ladder
from fe_reference.atlas.palette import Palette
from fe_reference.atlas.platform import Display, Network, Surface, Timers
from fe_reference.terrain.canvas import Canvas


class View(NamedTuple):
    body_id: str
    step_index: int
    center: tuple[int, int]


class Held(NamedTuple):
    view: View
    canvas: Canvas


class Client:
    """Colouring waits for the next frame, so several changes between two frames cost one upload."""

    retry_ms: tuple[float, float] = (100, 1600)
    """The first pause after "Pending", which doubles up to the second."""

    def __init__(
        self,
        ladder: Ladder,
        palettes: Mapping[str, Palette],
        field: str,
        viewport: tuple[int, int],
        *,
        network: Network,
        display: Display,
        timers: Timers,
    ) -> None:
        self.ladder = ladder
        self.palettes = palettes
        self.viewport = viewport
        """A change takes effect at the next `go`."""
        self.network = network
        self.display = display
        self.timers = timers
        self.held: Held | None = None
        self.wanted: View | None = None
        """The view of the current request, until that is answered for good."""
        self.surface: Surface | None = None
        self.needs_colouring = False
        self.field = field
        self._retry: int | None = None
        self._pause = self.retry_ms[0]
        self.show(field)

    def go(self, body_id: str, step_index: int, x: float, y: float) -> None:
        view = View(body_id, step_index, (self.ladder.snap(step_index, x), self.ladder.snap(step_index, y)))
        if view == self.wanted:
            return
        self.stop_asking()
        if not self.holds(view):
            self.wanted = view
            self.ask()

    def holds(self, view: View) -> bool:
        if self.held is None or self.held.view != view:
            return False
        return (self.held.canvas.width, self.held.canvas.height) == self.ladder.extent(view.step_index, self.viewport)

    def show(self, field: str) -> None:
        if field not in self.palettes:
            raise ValueError(f"there is no palette for {field!r}")
        self.needs_colouring |= field != self.field
        self.field = field

    def receive(self, view: View, status: str, canvas: Canvas | None) -> None:
        """`status` is "Ready", "Pending" or "Error", and only the first has a canvas."""
        if not self.is_current(view):
            return
        if status == "Pending":
            self.ask_later()
            return
        self.stop_asking()
        if canvas is not None:
            self.held, self.needs_colouring = Held(view, canvas), True

    def is_current(self, view: View) -> bool:
        return view == self.wanted

    def ask(self) -> None:
        self._retry = None
        if self.wanted is not None:
            self.network.request(*self.wanted, self.ladder.extent(self.wanted.step_index, self.viewport))

    def ask_later(self) -> None:
        if self._retry is None:
            self._retry = self.timers.after(self._pause, self.ask)
            self._pause = min(2 * self._pause, self.retry_ms[1])

    def stop_asking(self) -> None:
        self.timers.cancel(self._retry)
        self.wanted, self._retry, self._pause = None, None, self.retry_ms[0]

    def frame(self) -> None:
        if self.held is None:
            return
        if self.needs_colouring:
            old, self.surface, self.needs_colouring = self.surface, self.colour(self.held), False
            if old is not None:
                old.free()
        self.display.blit(self.surface, self.place(self.held))
        for kind, points in self.lines(self.held):
            self.display.polyline(kind, points)

    def colour(self, held: Held) -> Surface:
        surface = self.display.surface(held.canvas.width, held.canvas.height)
        surface.upload(self.palettes[self.field].paint(held.canvas.fields[self.field]).data)
        return surface

    def place(self, held: Held) -> tuple[float, float, float, float]:
        """The canvas's rectangle on the screen: centred, on a whole pixel."""
        ratio = self.ladder.ratio(held.view.step_index)
        width, height = held.canvas.width * ratio, held.canvas.height * ratio
        return (self.viewport[0] - width) // 2, (self.viewport[1] - height) // 2, width, height

    def lines(self, held: Held) -> Iterator[tuple[str, list[tuple[float, float]]]]:
        """The courses and cliffs on the screen, through the centres of their cells."""
        canvas, (center_x, center_y) = held.canvas, held.view.center
        left, top, width, _ = self.place(held)
        ratio = width / canvas.width
        middle_x, middle_y = left + (canvas.width // 2 + 0.5) * ratio, top + (canvas.height // 2 + 0.5) * ratio
        scale = ratio / self.ladder.spacings[held.view.step_index]
        for kind, features in (("course", canvas.courses), ("cliff", canvas.cliffs)):
            for feature in features:
                points = feature["points"]
                yield kind, [(middle_x + (x - center_x) * scale, middle_y + (y - center_y) * scale) for x, y in points]
