"""Draws what was on the client's screen."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from fe_conformance.observers.atlas.canvases import Pixels
from fe_conformance.observers.atlas.frames import Frame
from fe_conformance.observers.atlas.lines import Line
from fe_conformance.observers.atlas.recognition import Terrain
from fe_conformance.observers.atlas.screen import Blit, Size, composite
from fe_viewer.toolkit import Box, Canvas, bounds, palette, ring

_LINE_COLOURS = {"course": palette.BLUE, "cliff": palette.INK}

# A panel is narrower than this, so a larger viewport is sampled.
_MOST_PIXELS = 512
_MOST_LINES = 60


class Screen:
    """The viewport, fitted into a box."""

    def __init__(self, canvas: Canvas, box: Box, viewport: Size, *, faded: bool = False) -> None:
        """Terrain that is `faded` lets the lines stand out."""
        self.canvas, self.viewport, self.faded = canvas, viewport, faded
        self.box = box.fit(*viewport)
        self.scale = self.box.w / viewport[0]
        canvas.rect(self.box, palette.PAPER)
        canvas.hatch(self.box, palette.RULE, 12)

    def frame(self, frame: Frame, blank: str = "blank", *, mark_farthest: bool = False) -> None:
        if frame.terrain is None:
            self.canvas.label(self.box, blank, palette.MUTED, size=18, style="bold", align="centre")
        else:
            self.blits(tuple(frame.blits))
        self.lines(frame.lines, frame.drawn if mark_farthest else {})

    def blits(self, blits: tuple[Blit, ...]) -> None:
        pixels = _rendered(blits, self.viewport)
        self.canvas.image(self.box, 204 + pixels // 5 if self.faded else pixels)

    def cells(self, terrain: Terrain, pixels: Pixels) -> None:
        """Other pixels in the mosaic's place."""
        (rows, columns), (across, down) = pixels.shape, terrain.mosaic.scale
        self.blits((Blit(pixels, terrain.mosaic.origin, (columns * across, rows * down)),))

    def difference(self, terrain: Terrain, wrong: NDArray[np.bool_]) -> None:
        fault, right = (int.from_bytes(bytes((*colour, 255)), "little") for colour in (palette.FAULT, palette.WHITE))
        self.cells(terrain, np.where(wrong, fault, right).astype("<u4"))
        self.ring(terrain, wrong)

    def lines(self, lines: list[Line], distances: dict[Line, float]) -> None:
        """Those with the greatest of the distances are marked."""
        farthest = max(distances.values(), default=-1)
        with self.canvas.clipped(self.box):
            for line in lines[:_MOST_LINES]:
                points = [self._at(x, y) for x, y in zip(line.points[::2], line.points[1::2], strict=False)]
                colour = (
                    palette.FAULT if distances.get(line) == farthest else _LINE_COLOURS.get(line.kind, palette.GREY)
                )
                self.canvas.line(points, palette.WHITE, 7)
                self.canvas.line(points, colour, 3)

    def ring(self, terrain: Terrain, mask: NDArray[np.bool_]) -> None:
        if area := bounds(mask):
            (x, y), (across, down) = terrain.mosaic.origin, terrain.mosaic.scale
            corner = self._at(x + area[0] * across, y + area[1] * down)
            box = Box(*corner, area[2] * across * self.scale, area[3] * down * self.scale)
            ring(self.canvas, box.overlap(self.box.inset(4)))

    def describe(self, terrain: Terrain, field: str) -> None:
        """On hover, the cell's value, and its expected and actual colour."""

        def tip(x: float, y: float) -> str | None:
            mosaic, fit = terrain.mosaic, terrain.fit
            column = int(((x - self.box.x) / self.scale - mosaic.origin[0]) // mosaic.scale[0])
            row = int(((y - self.box.y) / self.scale - mosaic.origin[1]) // mosaic.scale[1])
            if fit is None or row not in range(mosaic.pixels.shape[0]) or column not in range(mosaic.pixels.shape[1]):
                return None
            i, j = column + fit.offset[0], row + fit.offset[1]
            if i not in range(fit.canvas.width) or j not in range(fit.canvas.height):
                return None
            expected, actual = _hex(fit.canvas.colours(field)[j, i]), _hex(mosaic.pixels[row, column])
            return f"cell ({i}, {j}): {field} {fit.canvas.values(field)[j, i]}, expected {expected}, actual {actual}"

        self.canvas.hover(self.box, tip)

    def _at(self, x: float, y: float) -> tuple[float, float]:
        far = 100 * max(self.viewport)
        return self.box.x + min(max(x, -far), far) * self.scale, self.box.y + min(max(y, -far), far) * self.scale


def _hex(pixel: np.uint32) -> str:
    return "#" + int(pixel).to_bytes(4, "little")[:3].hex()


@lru_cache(maxsize=8)
def _rendered(blits: tuple[Blit, ...], viewport: Size) -> NDArray[np.uint8]:
    share = min(1, _MOST_PIXELS / max(viewport))
    size = max(1, round(viewport[0] * share)), max(1, round(viewport[1] * share))
    scaled = [
        Blit(it.pixels, (it.origin[0] * share, it.origin[1] * share), (it.size[0] * share, it.size[1] * share))
        for it in blits
    ]
    screen, owners = composite(scaled, size)
    pixels = screen.view(np.uint8).reshape(*screen.shape, 4)[..., :3].copy()
    pixels[owners < 0] = palette.PAPER
    return pixels
