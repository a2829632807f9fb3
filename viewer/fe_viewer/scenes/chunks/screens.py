"""The frame beside the uncached render, whole and close up."""

from math import ceil

import numpy as np

from fe_conformance.observers.chunks.compositor import as_seen, uncached
from fe_conformance.observers.chunks.pieces import Pixels
from fe_viewer.scenes.chunks.colours import PIXELS, name_of
from fe_viewer.scenes.chunks.notes import Note
from fe_viewer.toolkit import Box, Canvas, compare, grid, paint, panel, ring
from fe_viewer.toolkit.palette import MUTED

_MOST_PIXELS_A_SIDE = 450
_CLOSE_UP = (32, 28)


def draw_screens(canvas: Canvas, box: Box, note: Note, wrong_pixel: dict[str, int] | None) -> None:
    whole, close = box.columns(3, 1)
    if note.screen is None or note.map is None:
        canvas.label(panel(canvas, box, "The screen"), "This step draws no frame.", MUTED, align="centre")
        return
    expected, actual = uncached(note.map, note.offset, note.view), as_seen(note.screen, note.view, note.map.rise)
    wrong = expected != actual

    def describe(x: int, y: int) -> str:
        return f"pixel ({x}, {y})\nexpected: {name_of(expected[y, x])}\nactual: {name_of(actual[y, x])}"

    if max(wrong.shape) <= 2 * _MOST_PIXELS_A_SIDE:
        compare(canvas, whole, paint(expected, PIXELS), paint(actual, PIXELS), wrong, describe)
    else:
        # Too large to draw in full. A sample stands for a square, and is wrong if any pixel of that is.
        stride = ceil(max(wrong.shape) / _MOST_PIXELS_A_SIDE)
        rows, columns = (np.arange(0, side, stride) for side in wrong.shape)
        squares = np.logical_or.reduceat(np.logical_or.reduceat(wrong, rows), columns, axis=1)
        small = [paint(pixels[::stride, ::stride], PIXELS) for pixels in (expected, actual)]
        compare(canvas, whole, small[0], small[1], squares, lambda x, y: describe(x * stride, y * stride), unit="spot")
    x, y = (wrong_pixel["x"], wrong_pixel["y"]) if wrong_pixel else (note.view[2] // 2, note.view[3] // 2)
    left = max(0, min(x - _CLOSE_UP[0] // 2, note.view[2] - _CLOSE_UP[0]))
    top = max(0, min(y - _CLOSE_UP[1] // 2, note.view[3] - _CLOSE_UP[1]))
    near = np.s_[top : top + _CLOSE_UP[1], left : left + _CLOSE_UP[0]]

    def close_up(place: Box, title: str, pixels: Pixels) -> None:
        room = panel(canvas, place, f"{title}, close up").inset(4)
        drawn = grid(canvas, room, paint(pixels[near], PIXELS), lambda i, j: describe(left + i, top + j))
        if wrong_pixel:
            ring(canvas, drawn.cell(x - left, y - top))

    upper, lower = close.rows(1, 1)
    close_up(upper, "Expected", expected)
    close_up(lower, "Actual", actual)
