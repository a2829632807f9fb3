"""Fractal noise by subdivision, which costs about the same for twenty octaves as for one.

The lattice of level L has a point every 2^L metres. Each level is the cubic B-spline subdivision of the one above,
after hashed offsets are added to that. A point depends only on its few neighbours at each coarser level, so it has
one value whatever window it is computed for. Positions stay integers, and values meet only additions and
multiplications, which IEEE 754 rounds the same way everywhere.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Integers = NDArray[np.int64]

_MASK = 2**64 - 1
_ODD = (0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB)
_ACROSS, _DOWN, _FIRST, _SECOND, _HALF = (np.array(number, np.uint64) for number in (*_ODD, 32))
_ONE_HALF = np.array(0.5, np.float32)


def mix(key: int, *numbers: int) -> int:
    """A 64-bit hash, by SplitMix64's finaliser."""
    for number in numbers:
        key = (key + (number + 1) * _ODD[0]) & _MASK
        key = (key ^ key >> 30) * _ODD[2] & _MASK
        key = (key ^ key >> 27) * _ODD[3] & _MASK
        key ^= key >> 31
    return key


class Box(NamedTuple):
    """A rectangle of lattice points or of cells. The right and bottom ends are outside it."""

    left: int
    top: int
    right: int
    bottom: int

    def grown(self, margin: int) -> "Box":
        return Box(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)

    def parents(self) -> "Box":
        """The points of the next coarser lattice that these depend on."""
        return Box((self.left >> 1) - 1, (self.top >> 1) - 1, (self.right >> 1) + 2, (self.bottom >> 1) + 2)

    def under(self, spacing: int, level: int) -> "Box":
        """The lattice points that surround these cells."""
        left, top, right, bottom = (end * spacing >> level for end in self)
        return Box(left, top, right + 2, bottom + 2)


def random_bytes(key: int, box: Box) -> NDArray[np.int8]:
    """Eight signed bytes for each point, indexed [y, x, byte]."""
    across = np.arange(box.left, box.right, dtype=np.int64).view(np.uint64) * _ACROSS
    down = np.arange(box.top, box.bottom, dtype=np.int64).view(np.uint64) * _DOWN + np.uint64(key)
    bits = across ^ down[:, None]
    bits ^= bits >> _HALF
    bits *= _FIRST
    bits ^= bits >> _HALF
    bits *= _SECOND
    bits ^= bits >> _HALF
    spread: NDArray[np.int8] = bits.astype("<u8", copy=False)[..., None].view(np.int8)
    return spread


class Patch(NamedTuple):
    """Part of one level, before that level's own offsets."""

    level: int
    box: Box
    values: Floats
    """Indexed [channel, y, x]."""

    def within(self, box: Box) -> Floats:
        left, top = self.box.left, self.box.top
        return self.values[:, box.top - top : box.bottom - top, box.left - left : box.right - left]

    def at_cells(self, cells: Box, spacing: int) -> Floats:
        if spacing == 1 << self.level:
            return self.within(cells)
        rows, down = self._places(cells.top, cells.bottom, spacing, self.box.top)
        columns, across = self._places(cells.left, cells.right, spacing, self.box.left)
        above = self.values.take(rows, 1)
        lines = above + (self.values.take(rows + 1, 1) - above) * down[:, None]
        before = lines.take(columns, 2)
        return before + (lines.take(columns + 1, 2) - before) * across

    def _places(self, first: int, end: int, spacing: int, origin: int) -> tuple[Integers, Floats]:
        points, rest = np.divmod(np.arange(first, end, dtype=np.int64) * spacing, 1 << self.level)
        return points - origin, (rest / (1 << self.level)).astype(np.float32)


@dataclass(frozen=True)
class Noise:
    key: int
    amplitudes: Floats
    """The largest offset, indexed [level, channel]. There are at most eight channels."""

    def patch(self, level: int, box: Box, start: Patch | None = None) -> Patch:
        """Subdivides from the top level, or from a coarser patch that holds all the ancestors of `box`."""
        if start is not None and level == start.level:
            return Patch(level, box, start.within(box))
        levels, channels = self.amplitudes.shape
        if level + 1 >= levels:
            return Patch(level, box, np.zeros((channels, box.bottom - box.top, box.right - box.left), np.float32))
        coarse = self.patch(level + 1, box.parents(), start)
        offsets = random_bytes(mix(self.key, coarse.level), coarse.box).transpose(2, 0, 1)[:channels]
        values = offsets.astype(np.float32, order="C")
        values *= self.amplitudes[coarse.level, :, None, None] / 128
        values += coarse.values
        fine = _subdivide(_subdivide(values, 2), 1)
        left, top = box.left & 1, box.top & 1
        return Patch(level, box, fine[:, top : top + box.bottom - box.top, left : left + box.right - box.left])


def _subdivide(values: Floats, axis: int) -> Floats:
    """From n points to 2(n - 2): each inner point, and the one halfway to the next."""
    shape = list(values.shape)
    shape[axis] = 2 * (shape[axis] - 2)
    result = np.empty(shape, np.float32)
    points, fine = values.swapaxes(0, axis), result.swapaxes(0, axis)
    halves = points[:-1] + points[1:]
    halves *= _ONE_HALF
    inner = halves[:-1] + halves[1:]
    inner *= _ONE_HALF
    inner += points[1:-1]
    np.multiply(inner, _ONE_HALF, out=fine[::2])
    fine[1::2] = halves[1:]
    return result
