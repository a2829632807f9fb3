"""Follows what is on the screen from frame to frame."""

from typing import NamedTuple

from fe_conformance.observers.atlas.ground import Ground, View
from fe_conformance.observers.atlas.lines import Line, lines_of, on_canvas, unmatched, whole
from fe_conformance.observers.atlas.mosaic import assemble
from fe_conformance.observers.atlas.screen import Blit, Size
from fe_conformance.observers.atlas.sight import Layer, Sight, recognise
from fe_conformance.steps import Json


class Picture(NamedTuple):
    """One frame. It is never changed, and is reused while the same things are drawn."""

    blits: list[Blit]
    lines: list[Line]
    sight: Sight | None
    missing: list[Line]
    stray: list[Line]


class Stage:
    def __init__(self, params: Json) -> None:
        self.params = params
        self.viewport: Size = params["viewport"][0], params["viewport"][1]
        self.picture = Picture([], [], None, [], [])
        self.arrived: list[Ground] = []
        self.eligible: list[Ground] = []
        """The canvases that may be swapped in, oldest first. Each has matched the current request since it came."""
        self.shown: Ground | None = None
        self.fields: list[str] = [params["first_field"]]
        """The field that was last seen on the screen, and those chosen since."""

    def draw(self, blits: list[Blit], lines: list[Line]) -> Picture:
        before = self.picture
        if blits == before.blits and lines == before.lines:
            return before
        sight = before.sight if blits == before.blits else self._look(blits)
        missing, stray = [], []
        if sight is None:
            stray = unmatched(lines, [], 0, whole(self.viewport))
        elif sight.recognised:
            due, reach = lines_of(sight), self.params["line_cells"] * max(sight.mosaic.scale) + 1
            missing, stray = (
                unmatched(due, lines, reach, on_canvas(sight)),
                unmatched(lines, due, reach, whole(self.viewport)),
            )
        self.picture = Picture(blits, lines, sight, missing, stray)
        return self.picture

    def swap(self, ground: Ground, current: set[View]) -> bool:
        """Notes that this canvas is on the screen, and gives whether it had no right to come."""
        if ground is self.shown:
            return False
        stale = ground not in self.eligible
        if not stale:
            place = self.eligible.index(ground)
            self.eligible = [it for at, it in enumerate(self.eligible) if at >= place or it.view in current]
        self.shown = ground
        return stale

    def _look(self, blits: list[Blit]) -> Sight | None:
        mosaic = assemble(blits, self.viewport)
        if mosaic is None:
            return None
        likely = dict.fromkeys([*filter(None, [self.shown]), *self.eligible[::-1], *self.arrived[-1:]])
        layers: dict[Layer, None] = {(ground, field): None for ground in likely for field in self.fields}
        count = len(layers)
        layers |= {
            (ground, field): None for field in (*self.fields, *self.params["palettes"]) for ground in self.arrived
        }
        return recognise(mosaic, self.viewport, list(layers), count)
