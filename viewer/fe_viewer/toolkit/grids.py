"""Arrays of cells or pixels, and expected, actual and difference side by side."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from fe_viewer.toolkit.box import Box
from fe_viewer.toolkit.canvas import Canvas
from fe_viewer.toolkit.palette import FAULT, GREY, INK, RULE, WHITE, Colour
from fe_viewer.toolkit.panels import panel
from fe_viewer.toolkit.words import count

Pixels = NDArray[np.uint8] | Image.Image
"""RGB: an image, or an array of (rows, columns, 3)."""
Describe = Callable[[int, int], str | None]
"""The hover text of the cell at (x, y)."""

_LARGEST_CELL = 96
_FADE = [170 + value // 3 for value in range(256)]


@dataclass(frozen=True)
class Grid:
    """Where an array was drawn."""

    box: Box
    columns: int
    rows: int

    def cell(self, x: float, y: float, w: float = 1, h: float = 1) -> Box:
        side = self.box.w / self.columns
        return Box(self.box.x + x * side, self.box.y + y * side, w * side, h * side)

    def under(self, x: float, y: float) -> tuple[int, int]:
        side = self.box.w / self.columns
        return min(self.columns - 1, int((x - self.box.x) / side)), min(self.rows - 1, int((y - self.box.y) / side))


def paint(values: NDArray[Any], colours: Sequence[Colour]) -> Image.Image:
    """An array of (rows, columns) in which each value is an index into at most 256 colours."""
    image = Image.fromarray(values.astype(np.uint8))
    image.putpalette([band for colour in colours for band in colour])
    return image.convert("RGB")


def grid(canvas: Canvas, box: Box, pixels: Pixels, describe: Describe | None = None) -> Grid:
    """Draws square cells, as large as fit."""
    image = _image(pixels)
    box = box.overlap(Box(*box.centre, 0, 0).inset(-_LARGEST_CELL * image.width / 2, -_LARGEST_CELL * image.height / 2))
    drawn = Grid(box.fit(*image.size), *image.size)
    canvas.image(drawn.box, image)
    if drawn.cell(0, 0).w >= 9:
        for x in range(1, drawn.columns):
            canvas.line([(edge := drawn.cell(x, 0).x, drawn.box.y), (edge, drawn.box.bottom)], GREY, 0)
        for y in range(1, drawn.rows):
            canvas.line([(drawn.box.x, edge := drawn.cell(0, y).y), (drawn.box.right, edge)], GREY, 0)
    canvas.rect(drawn.box.inset(-1), outline=RULE)
    if describe:
        canvas.hover(drawn.box, lambda x, y: describe(*drawn.under(x, y)))
    return drawn


def bounds(mask: NDArray[np.bool_]) -> tuple[int, int, int, int] | None:
    """The x, y, width and height of the true cells."""
    xs, ys = np.flatnonzero(mask.any(axis=0)), np.flatnonzero(mask.any(axis=1))
    return (int(xs[0]), int(ys[0]), int(xs[-1] - xs[0]) + 1, int(ys[-1] - ys[0]) + 1) if xs.size else None


def ring(canvas: Canvas, box: Box, colour: Colour = FAULT) -> None:
    """Draws the eye to a box, however small it is and whatever lies behind it."""
    canvas.rect(box.inset(-6), outline=WHITE, width=4)
    canvas.rect(box.inset(-5), outline=colour, width=2)


def difference(actual: Pixels, wrong: NDArray[np.bool_]) -> Image.Image:
    """The wrong cells in the fault's colour, on a faded copy."""
    image = _image(actual).convert("L").point(_FADE).convert("RGB")
    image.paste(FAULT, mask=Image.fromarray(wrong))
    return image


def compare(
    canvas: Canvas,
    box: Box,
    expected: Pixels,
    actual: Pixels,
    wrong: NDArray[np.bool_],
    describe: Describe | None = None,
    *,
    titles: tuple[str, str] = ("Expected", "Actual"),
    unit: str = "pixel",
) -> list[Grid]:
    """Three panels in a row, with the wrong cells ringed in each. Gives their grids, for marks of your own."""
    total, area = int(np.count_nonzero(wrong)), bounds(wrong)
    left, middle, right = box.columns(1, 1, 1)
    rooms = [
        panel(canvas, left, titles[0]),
        panel(canvas, middle, titles[1]),
        panel(canvas, right, "Difference", f"{count(total, unit)} wrong" if total else "none", fault=total > 0),
    ]
    images = [expected, actual, difference(actual, wrong)]
    grids = [grid(canvas, room.inset(4), image, describe) for room, image in zip(rooms, images, strict=True)]
    if area:
        for drawn in grids:
            ring(canvas, drawn.cell(*area), FAULT if drawn is grids[-1] else INK)
    return grids


def _image(pixels: Pixels) -> Image.Image:
    return pixels if isinstance(pixels, Image.Image) else Image.fromarray(pixels)
