"""Two canvases that should agree, and where they differ."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fe_conformance.observers.terrain.canvases import Comparison
from fe_conformance.observers.terrain.observer import Match
from fe_conformance.observers.terrain.windows import Window
from fe_viewer.scenes.terrain.shading import shade, stride_for, value_range
from fe_viewer.toolkit import Box, Canvas, Grid, difference, grid, palette, panel, ring
from fe_viewer.toolkit.words import count

_MOST_LINES = 300


@lru_cache(maxsize=8)
def _worst_field(comparison: Comparison) -> tuple[str, NDArray[np.bool_]]:
    """The field that differs most, or else the one with most to see, and where it differs."""
    stride = stride_for(comparison.later.window) * 4 - 3

    def interest(name: str) -> tuple[int, int]:
        values = np.unique(comparison.later.fields[name][::stride, ::stride])
        return int(np.count_nonzero(comparison.wrong_in(name))), len(values)

    name = max(comparison.later.fields, key=interest)
    return name, comparison.wrong_in(name)


def draw_match(canvas: Canvas, box: Box, group: str, match: Match, number: int) -> None:
    comparison = match.comparison
    earlier, later, shared = comparison
    field, wrong = _worst_field(comparison)
    stride = stride_for(earlier.window, later.window)
    wholes = [land.fields[field][::stride, ::stride] for land in (earlier, later)]
    *pictures, common = shade([*wholes, later.part(field, shared)[::stride, ::stride]])
    rooms = box.columns(1, 1, 1)

    def describe(x: int, y: int) -> str:
        cell = Window(x, y, x + 1, y + 1)
        values = [
            f"{land.part(field, cell)[0, 0]} at step {step}"
            for land, step in ((earlier, match.step), (later, number))
            if land.window.shared(cell)
        ]
        return f"({x * later.spacing:,}; {y * later.spacing:,}) m: {field} is {' and '.join(values)}"

    def show(room: Box, picture: Any, window: Window) -> _Map:
        drawn = grid(
            canvas, room.inset(4), picture, lambda x, y: describe(window.left + x * stride, window.top + y * stride)
        )
        return _Map(drawn, window, stride, later.spacing)

    maps = []
    for room, land, picture, step in zip(rooms, (earlier, later), pictures, (match.step, number), strict=False):
        lines = [it["points"] for features in land.lists.values() for it in features]
        note = "white: its features" if group == "lists" else value_range(land.fields[field])
        maps.append(show(panel(canvas, room, f"Step {step}: {field}", note), picture, land.window))
        if group == "lists":
            maps[-1].trace(canvas, lines, palette.WHITE)
        if earlier.window != later.window:
            maps[-1].outline(canvas, shared)
    note = f"{count(match.differing, 'piece' if group == 'lists' else 'cell')} wrong" if match.differing else "none"
    title = "Difference" if earlier.window == later.window else "Difference in the frame"
    # A block is marked if any of its cells is wrong, or thinning a large canvas would hide the fault.
    blocks = np.logical_or.reduceat(wrong, range(0, shared.height, stride), 0)
    blocks = np.logical_or.reduceat(blocks, range(0, shared.width, stride), 1)
    maps.append(
        show(panel(canvas, rooms[2], title, note, fault=match.differing > 0), difference(common, blocks), shared)
    )
    if group == "lists" and match.differing:
        lone = sorted(sorted(points) for _, _, points in comparison.marks(earlier) ^ comparison.marks(later))
        maps[-1].trace(canvas, lone, palette.FAULT)
        for drawn, (x, y) in product(maps, [points[0] for points in lone if len(points) == 1][:20]):
            ring(canvas, Box(*drawn.at(x, y), 0, 0).inset(-9))


class _Map(NamedTuple):
    grid: Grid
    window: Window
    stride: int
    spacing: int

    def at(self, x_m: float, y_m: float) -> tuple[float, float]:
        # A feature may run far beyond the canvas, and Pillow's coordinates have only 32 bits.
        x, y = (max(-(2**52), min(2**52, metres)) / self.spacing for metres in (x_m, y_m))
        box = self.grid.cell((x - self.window.left + 0.5) / self.stride, (y - self.window.top + 0.5) / self.stride)
        return max(-1e5, min(1e5, box.x)), max(-1e5, min(1e5, box.y))

    def trace(self, canvas: Canvas, lines: Sequence[Sequence[Any]], colour: palette.Colour) -> None:
        with canvas.clipped(self.grid.box):
            for line in lines[:_MOST_LINES]:
                canvas.line([self.at(x, y) for x, y in line], colour, 3)

    def outline(self, canvas: Canvas, part: Window) -> None:
        place = part.left - self.window.left, part.top - self.window.top, part.width, part.height
        box = self.grid.cell(*(cells / self.stride for cells in place))
        canvas.rect(box.inset(-3), outline=palette.WHITE, width=4)
        canvas.rect(box.inset(-2), outline=palette.INK, width=2)
