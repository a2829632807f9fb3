"""Faulty clients."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fe_reference.atlas.adapter import ReferenceAtlas
from fe_reference.atlas.client import Client, Held, View
from fe_reference.atlas.ladder import Ladder
from fe_reference.atlas.palette import Palette
from fe_reference.atlas.platform import Surface
from fe_reference.mutants import mutant
from fe_reference.terrain.canvas import Canvas

Lines = Iterator[tuple[str, list[tuple[float, float]]]]


@mutant("atlas.stale-reply", "atlas.stale_guard")
class StaleReply(ReferenceAtlas):
    """Whichever canvas comes is shown."""

    class Faulty(Client):
        def receive(self, view: View, status: str, canvas: Canvas | None) -> None:
            if canvas is not None:
                self.held, self.needs_colouring = Held(view, canvas), True
            super().receive(view, status, canvas)

    client_type = Faulty


@mutant("atlas.guard-ignores-body", "atlas.stale_guard")
class GuardIgnoresBody(ReferenceAtlas):
    """A reply is matched by its step and centre alone."""

    class Faulty(Client):
        def is_current(self, view: View) -> bool:
            return self.wanted is not None and view[1:] == self.wanted[1:]

    client_type = Faulty


@mutant("atlas.guard-unsnapped", "atlas.stale_guard")
class GuardUnsnapped(ReferenceAtlas):
    """A reply's centre is compared with the spot that the player chose, not with the one that was asked for."""

    class Faulty(Client):
        def go(self, body_id: str, step_index: int, x: float, y: float) -> None:
            self.spot = x, y
            super().go(body_id, step_index, x, y)

        def receive(self, view: View, status: str, canvas: Canvas | None) -> None:
            if canvas is None or view.center == self.spot:
                super().receive(view, status, canvas)
            elif view == self.wanted:
                self.stop_asking()

    client_type = Faulty


@mutant("atlas.colours-every-frame", "atlas.once")
class ColoursEveryFrame(ReferenceAtlas):
    """Each frame colours and uploads the canvas."""

    def frame(self) -> None:
        self.client.needs_colouring = True
        super().frame()


@mutant("atlas.blanks-on-request", "atlas.hold_swap")
class BlanksOnRequest(ReferenceAtlas):
    """The old canvas is dropped when the new one is asked for."""

    class Faulty(Client):
        def ask(self) -> None:
            self.held = None
            super().ask()

    client_type = Faulty


@mutant("atlas.swaps-in-halves", "atlas.hold_swap")
class SwapsInHalves(ReferenceAtlas):
    """The work is spread over two frames, and the first shows the new top half over the old picture."""

    class Faulty(Client):
        under: tuple[Surface, tuple[float, ...]] | None = None

        def frame(self) -> None:
            if self.held is None or self.under is None or not self.needs_colouring:
                super().frame()
                self.under = (self.surface, self.place(self.held)) if self.held and self.surface else None
                return
            display: Any = self.display
            self.surface, self.needs_colouring = self.colour(self.held), False
            (x, y, width, height), canvas = self.place(self.held), self.held.canvas
            rows = canvas.height // 2
            display.blit(*self.under)
            display.blit(self.surface, (x, y, width, height * rows / canvas.height), (0, 0, canvas.width, rows))

    client_type = Faulty


@mutant("atlas.truncates-centres", "atlas.snap")
class TruncatesCentres(ReferenceAtlas):
    """A negative centre is rounded toward zero."""

    class Faulty(Ladder):
        def snap(self, step: int, metres: float) -> int:
            return int(metres / self.spacings[step]) * self.spacings[step]

    ladder_type = Faulty


@mutant("atlas.unsnapped", "atlas.snap")
class Unsnapped(ReferenceAtlas):
    """The centre is floored to a metre at every step."""

    class Faulty(Ladder):
        def snap(self, step: int, metres: float) -> int:
            return int(metres // 1)

    ladder_type = Faulty


@mutant("atlas.display-size-upload", "atlas.per_cell")
class DisplaySizeUpload(ReferenceAtlas):
    """The pixels are magnified before they are uploaded."""

    class Faulty(Client):
        def colour(self, held: Held) -> Surface:
            ratio = int(self.ladder.ratio(held.view.step_index))
            values = held.canvas.fields[self.field].repeat(ratio, axis=0).repeat(ratio, axis=1)
            height, width = values.shape
            return super().colour(Held(held.view, Canvas(width, height, {self.field: values}, [], [])))

    client_type = Faulty


@mutant("atlas.asks-every-frame", "atlas.pending")
class AsksEveryFrame(ReferenceAtlas):
    """After "Pending", the next frame asks again."""

    class Faulty(Client):
        pending = False

        def ask_later(self) -> None:
            self.pending = True

        def frame(self) -> None:
            if self.pending:
                self.pending = False
                self.ask()
            super().frame()

    client_type = Faulty


@mutant("atlas.endless-back-off", "atlas.pending")
class EndlessBackOff(ReferenceAtlas):
    """The pause after "Pending" doubles with no ceiling."""

    class Faulty(Client):
        retry_ms = (1000, float("inf"))

    client_type = Faulty


@mutant("atlas.error-clears", "atlas.pending")
class ErrorClears(ReferenceAtlas):
    """An error takes the old canvas away."""

    class Faulty(Client):
        def receive(self, view: View, status: str, canvas: Canvas | None) -> None:
            if status == "Error" and self.is_current(view):
                self.held = None
            super().receive(view, status, canvas)

    client_type = Faulty


@mutant("atlas.band-edge", "atlas.colors")
class BandEdge(ReferenceAtlas):
    """The first value of each band has the colour of the band below."""

    class Faulty(Palette):
        def numbers(self, values: NDArray[Any]) -> NDArray[np.int64]:
            return super().numbers(values.astype(np.int64) - (self.band > 1))

    palette_type = Faulty


@mutant("atlas.field-waits-for-canvas", "atlas.colors")
class FieldWaitsForCanvas(ReferenceAtlas):
    """A change of field shows only with the next canvas."""

    def show(self, field: str) -> None:
        self.client.field = field


@mutant("atlas.one-ratio", "atlas.ratio")
class OneRatio(ReferenceAtlas):
    """The steps between are drawn at the ratio of step 0."""

    class Faulty(Client):
        def place(self, held: Held) -> tuple[float, float, float, float]:
            x, y, width, height = super().place(held)
            more = max(1, self.ladder.ratio(0) / self.ladder.ratio(held.view.step_index))
            return x - width * (more - 1) / 2, y - height * (more - 1) / 2, width * more, height * more

    client_type = Faulty


@mutant("atlas.extent-rounds-down", "atlas.extent")
class ExtentRoundsDown(ReferenceAtlas):
    """The cells that the viewport only partly holds are not asked for."""

    class Faulty(Ladder):
        def extent(self, step: int, viewport: tuple[int, int]) -> tuple[int, int]:
            width, height = (int(pixels // self.ratio(step) * self.ratio(step)) for pixels in viewport)
            return super().extent(step, (width, height))

    ladder_type = Faulty


@mutant("atlas.extent-unlimited", "atlas.extent")
class ExtentUnlimited(ReferenceAtlas):
    """The extent grows with the viewport, past the largest."""

    class Faulty(Ladder):
        def extent(self, step: int, viewport: tuple[int, int]) -> tuple[int, int]:
            return Ladder.extent(replace(self, largest_extent=viewport), step, viewport)

    ladder_type = Faulty


@mutant("atlas.lines-linger", "atlas.annotations")
class LinesLinger(ReferenceAtlas):
    """The old canvas's lines stay for one frame more than it does."""

    class Faulty(Client):
        drawn: Held | None = None

        def lines(self, held: Held) -> Lines:
            before, self.drawn = self.drawn or held, held
            return super().lines(before)

    client_type = Faulty


@mutant("atlas.no-cliffs", "atlas.annotations")
class NoCliffs(ReferenceAtlas):
    """Only the courses are drawn."""

    class Faulty(Client):
        def lines(self, held: Held) -> Lines:
            return (line for line in super().lines(held) if line[0] == "course")

    client_type = Faulty


@mutant("atlas.remembers-errors", "atlas.retry")
class RemembersErrors(ReferenceAtlas):
    """A view that has failed once is never asked for again."""

    class Faulty(Client):
        failed: frozenset[View] = frozenset()

        def holds(self, view: View) -> bool:
            return view in self.failed or super().holds(view)

        def receive(self, view: View, status: str, canvas: Canvas | None) -> None:
            if status == "Error" and self.is_current(view):
                self.failed |= {view}
            super().receive(view, status, canvas)

    client_type = Faulty


@mutant("atlas.keeps-surfaces", "atlas.memory")
class KeepsSurfaces(ReferenceAtlas):
    """The surface of a canvas that is replaced is not freed, though that of a field is."""

    class Faulty(Client):
        def receive(self, view: View, status: str, canvas: Canvas | None) -> None:
            if canvas is not None and self.is_current(view):
                self.surface = None
            super().receive(view, status, canvas)

    client_type = Faulty


@mutant("atlas.cell-for-each-pixel", "atlas.request_size")
class CellForEachPixel(ReferenceAtlas):
    """The extent is the viewport's size in pixels, even at the steps that are magnified."""

    class Faulty(Ladder):
        def extent(self, step: int, viewport: tuple[int, int]) -> tuple[int, int]:
            return min(viewport[0], self.largest_extent[0]), min(viewport[1], self.largest_extent[1])

    ladder_type = Faulty


@mutant("atlas.gives-up", "atlas.pending")
class GivesUp(ReferenceAtlas):
    """A view is asked for at most 64 times."""

    class Faulty(Client):
        tries = 0

        def stop_asking(self) -> None:
            self.tries = 0
            super().stop_asking()

        def ask(self) -> None:
            self.tries += 1
            if self.tries <= 64:
                super().ask()

    client_type = Faulty
