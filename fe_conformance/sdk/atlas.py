"""The host and the adapter base of the `atlas` suite."""

import itertools
import sys
from array import array
from base64 import b64decode, b64encode
from collections.abc import Iterable, Sequence
from typing import Any

from fe_conformance.sdk.adapter import Adapter, Session, unimplemented
from fe_conformance.sdk.clock import Clock

_TYPECODES = {"u8": "B", "u16": "H", "i16": "h", "u32": "I", "i32": "i"}


class Surface:
    """RGBA pixels on the graphics card, transparent at first. The harness keeps them, and checks each call."""

    def __init__(self, id: int, width: int, height: int, effects: list[Any]) -> None:
        self.id = id
        self.width = width
        self.height = height
        self._effects = effects
        effects.append(("surface", id, width, height))

    def upload(self, pixels: bytes | bytearray | memoryview, area: Sequence[int] | None = None) -> None:
        """Replaces the whole surface, or the area (x, y, width, height), with RGBA bytes, row by row."""
        self._effects.append(("upload", self.id, *(area or self.area), b64encode(pixels).decode()))

    def free(self) -> None:
        self._effects.append(("free", self.id))

    @property
    def area(self) -> tuple[int, int, int, int]:
        return 0, 0, self.width, self.height


class Display:
    """The screen and the layer of lines above it. Both are empty at the start of each frame."""

    def __init__(self, effects: list[Any]) -> None:
        self._effects = effects
        self._ids = itertools.count(1)

    def surface(self, width: int, height: int) -> Surface:
        return Surface(next(self._ids), width, height, self._effects)

    def blit(self, surface: Surface, to: Sequence[float], area: Sequence[int] | None = None) -> None:
        """Scales the whole surface, or an area of it, to (x, y, width, height) on the screen."""
        self._effects.append(("blit", surface.id, *(area or surface.area), *to))

    def polyline(self, kind: str, points: Iterable[Sequence[float]]) -> None:
        """Draws a "course" or a "cliff" through these (x, y) of the screen."""
        self._effects.append(("polyline", kind, [value for point in points for value in point]))


class Network:
    """The way to the server. Replies come back through the adapter's `receive`."""

    def __init__(self, clock: Clock, effects: list[Any]) -> None:
        self._clock = clock
        self._effects = effects

    def request(self, body_id: str, step_index: int, center: Sequence[int], extent: Sequence[int]) -> None:
        self._effects.append(("request", self._clock.now, body_id, step_index, *center, *extent))


class AtlasAdapter(Adapter):
    """Subclass this, and let the implementation use `self.network`, `self.display` and `self.clock`."""

    suite = "atlas"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.clock = Clock()
        self.network = Network(self.clock, session.effects)
        self.display = Display(session.effects)

    @unimplemented
    def resize(self, width: int, height: int) -> None:
        """Give the viewport this size, in place of the param's. It is called only before the first `go`."""

    @unimplemented
    def go(self, body: str, step: int, x: float, y: float) -> None:
        """Look at this body and ladder step, centred on this spot in metres."""

    @unimplemented
    def show(self, field: str) -> None:
        """Choose the field to show."""

    @unimplemented
    def receive(
        self, body_id: str, step_index: int, center: tuple[int, int], status: str, canvas: dict[str, Any] | None
    ) -> None:
        """A reply arrives. `status` is "Ready", "Pending" or "Error", and only the first has a canvas.

        That has `width`, `height`, `courses`, `cliffs`, and `fields`: an `array.array` for each name, row by row.
        """

    @unimplemented
    def frame(self) -> None:
        """Run one frame, and draw all that is to be seen."""

    def wait(self, ms: int) -> None:
        self.clock.advance(ms)

    def serve_receive(self, body_id: str, step_index: int, center: list[int], status: str, canvas: Any) -> None:
        if canvas is not None:
            canvas["fields"] = {name: self._values(name, text) for name, text in canvas["fields"].items()}
        self.receive(body_id, step_index, (center[0], center[1]), status, canvas)

    def _values(self, field: str, text: str) -> "array[int]":
        values = array(_TYPECODES[self.params["palettes"][field]["type"]], b64decode(text))
        if sys.byteorder == "big":
            values.byteswap()
        return values
