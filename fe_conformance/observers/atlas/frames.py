"""Follows what is on the screen from frame to frame."""

from typing import NamedTuple

from fe_conformance.observers.atlas.canvases import ServedCanvas
from fe_conformance.observers.atlas.lines import Line, distances, lines_of, on_canvas
from fe_conformance.observers.atlas.mosaic import assemble
from fe_conformance.observers.atlas.recognition import Terrain, recognise
from fe_conformance.observers.atlas.screen import Blit, Size
from fe_conformance.steps import Json


class Frame(NamedTuple):
    """It is never changed, and is reused while the same things are drawn."""

    blits: list[Blit]
    lines: list[Line]
    terrain: Terrain | None
    due: dict[Line, float]
    """The canvas's lines, each with its distance from those that are drawn."""
    drawn: dict[Line, float]
    """The other way round."""


class Frames:
    def __init__(self, params: Json) -> None:
        self.viewport: Size = params["viewport"][0], params["viewport"][1]
        self.last = Frame([], [], None, {}, {})
        self.arrived: list[ServedCanvas] = []
        self.field: str = params["first_field"]
        """The one that was chosen last."""
        self._fields = params["palettes"]

    def draw(self, blits: list[Blit], lines: list[Line]) -> Frame:
        if (blits, lines) != self.last[:2]:
            terrain = self.last.terrain if blits == self.last.blits else self._recognise(blits)
            screen, due, drawn = (0, 0, *self.viewport), {}, {}
            if terrain is None:
                drawn = distances(lines, [], screen, 1)
            elif terrain.recognised:
                own, cell = lines_of(terrain), max(terrain.mosaic.scale)
                due, drawn = distances(own, lines, on_canvas(terrain), cell), distances(lines, own, screen, cell)
            self.last = Frame(blits, lines, terrain, due, drawn)
        return self.last

    def _recognise(self, blits: list[Blit]) -> Terrain | None:
        if not (mosaic := assemble(blits, self.viewport)):
            return None
        before = self.last.terrain
        likely = [before.fit[:2]] if before and before.fit and before.recognised else []
        likely += [(canvas, self.field) for canvas in [*(it for it, _ in likely), *self.arrived[:-3:-1]]]
        others = [(canvas, field) for field in (self.field, *self._fields) for canvas in self.arrived[::-1]]
        return recognise(mosaic, self.viewport, list(dict.fromkeys(likely + others)), len(set(likely)))
