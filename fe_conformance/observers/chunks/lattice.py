"""Sets of tiles as the bits of one integer, laid out as on the screen, so that a union or a test is one operation.

The cell in row `x + y` and column `x - y` holds tile (x, y). Every other cell is empty, and so is a border column on
each side, which keeps a shift by one column from reaching the next row.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from fe_conformance.observers.chunks.geometry import HALF_HEIGHT, HALF_WIDTH, Box


def as_bits(flags: NDArray[np.bool_]) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


def lowest(cells: int) -> int:
    return (cells & -cells).bit_length() - 1


@lru_cache(maxsize=256)
def _block(columns: int, rows: int, stride: int) -> int:
    return sum(((1 << columns) - 1) << (row * stride) for row in range(rows))


class Lattice:
    def __init__(self, types: NDArray[np.uint8], rise: tuple[int, ...]) -> None:
        height, width = int(types.shape[0]), int(types.shape[1])
        self.origin = height
        """The cell of tile (0, 0)."""
        self.stride = width + height + 1
        self.rows = width + height - 1
        self.elevation = max(rise)
        self.grid = np.zeros(self.rows * self.stride, np.uint8)
        np.ndarray(types.shape, np.uint8, self.grid, self.origin, (self.stride - 1, self.stride + 1))[:] = types
        self.solid = as_bits(self.grid != 0)
        self.is_tall = np.array(rise) > 0
        """By type."""
        self.tall = as_bits(self.is_tall.take(self.grid)) if self.elevation else 0
        reach = -(-self.elevation // HALF_HEIGHT) + 1 if self.elevation else 0
        self.behind = [
            rows * self.stride + columns for rows in range(1, reach + 1) for columns in ((-1, 1) if rows % 2 else (0,))
        ]
        """How many cells before a tall tile are those that it may hide a part of."""

    def cell(self, x: int, y: int) -> int:
        return (x + y) * self.stride + x - y + self.origin

    def centre(self, cell: int) -> tuple[int, int]:
        """In map pixels."""
        row, column = divmod(cell, self.stride)
        return (column - self.origin) * HALF_WIDTH, row * HALF_HEIGHT

    def hidden_by(self, cells: int) -> int:
        """The cells that the tall tiles among these may hide a part of."""
        tall, hidden = cells & self.tall, 0
        for distance in self.behind:
            hidden |= tall >> distance
        return hidden

    def touching(self, box: Box, rise: int) -> int:
        """Exactly the cells where a tile that rises this far covers a pixel of the box, given in map pixels."""
        left, top, right, bottom = box
        bottom += rise
        first, last = -(-top // HALF_HEIGHT), bottom // HALF_HEIGHT
        # A diamond reaches 30 pixels sideways, and 2 less for each pixel row between its centre and the box.
        reach = HALF_WIDTH - 2
        cells = self._rows(first, last, left - reach, right + reach)
        for row, gap in ((first - 1, top - (first - 1) * HALF_HEIGHT), (last + 1, (last + 1) * HALF_HEIGHT - bottom)):
            if gap < HALF_HEIGHT:
                cells |= self._rows(row, row, left - reach + 2 * gap, right + reach - 2 * gap)
        return cells

    def _rows(self, first: int, last: int, left: int, right: int) -> int:
        """The cells of these rows whose centres are from `left` to `right`, all inclusive."""
        start, end = self.origin - (-left // HALF_WIDTH), self.origin + right // HALF_WIDTH + 1
        if first < 0:
            first = 0
        if last >= self.rows:
            last = self.rows - 1
        if start < 0:
            start = 0
        if end > self.stride:
            end = self.stride
        if first > last or start >= end:
            return 0
        return _block(end - start, last - first + 1, self.stride) << (first * self.stride + start)
