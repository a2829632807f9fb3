"""Rivers and cliffs, found on a lattice of nodes that is some eight cells wide."""

import numpy as np
from numpy.typing import NDArray

from fe_reference.terrain.canvas import Feature
from fe_reference.terrain.fields import height
from fe_reference.terrain.noise import Box, Floats, Integers, Patch, random_bytes

_CATCHMENT_REACH = 4
_CATCHMENT_NODES = 11
"""A river rises where this many nodes drain to one, from no further than the reach."""
_RUN = 8
"""How many nodes a river flows on from there."""
_BLURS = 3
"""Water follows the land blurred this often, and so gets out of small hollows."""
MARGIN = _BLURS + _CATCHMENT_REACH + _RUN + 4
"""No node depends on one that is further away, so a patch with this margin gives every window the same features."""

_CLIFF_DROPS = np.interp(range(24), [3, 9, 12, 14, 21], [4, 10, 22, 40, 150]).tolist()
"""For nodes of each level, the least drop across two of them that makes a cliff."""
_NEIGHBOURS = np.array([(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1)])
_NEARNESS = np.array([1] * 5 + [0.7] * 4, np.float32)[:, None]


class Nodes:
    """The nodes of a patch, numbered row by row."""

    def __init__(self, key: int, patch: Patch) -> None:
        self._patch = patch
        self._width = patch.box.right - patch.box.left
        self._heights: Floats = height(patch.values).ravel()
        self._random = random_bytes(key, patch.box).reshape(-1, 8)
        # Rows wrap round in this numbering, so only nodes well inside the rim may have features.
        inner = np.zeros(patch.values.shape[1:], np.bool_)
        inner[MARGIN - 2 : 2 - MARGIN, MARGIN - 2 : 2 - MARGIN] = True
        self._ashore = inner.ravel() & (self._heights >= 0)

    def courses(self, metres: Box) -> list[Feature]:
        """Each is a stretch from one node to the next downhill."""
        if not self._ashore.any():
            return []
        count = len(self._heights)
        below = self._downhill()
        flows = (self._heights >= 0) & (below != np.arange(count))
        drained = np.ones(count)
        for _ in range(_CATCHMENT_REACH):
            drained[:] = 1 + np.bincount(below, drained * flows, count)
        wet = drained >= _CATCHMENT_NODES
        for _ in range(_RUN):
            wet[below[wet & flows]] = True
        nodes = np.flatnonzero(wet & flows & self._ashore)
        start, end = self._places(nodes), self._places(below[nodes])
        bend = (start + end) // 2 + self._jitter(nodes, 2) // 2
        return self._features(nodes, np.stack([start, bend, end], 1), metres)

    def cliffs(self, metres: Box) -> list[Feature]:
        """Each follows the contour through a node on steep land."""
        heights, width, level = self._heights, self._width, self._patch.level
        east = heights[width + 1 : 1 - width] - heights[width - 1 : -1 - width]
        south = heights[2 * width :] - heights[: -2 * width]
        slope = np.sqrt(east * east + south * south)
        steep = np.flatnonzero((slope > _CLIFF_DROPS[level]) & self._ashore[width:-width])
        if not steep.size:
            return []
        along = np.stack([-south[steep], east[steep]], 1) / slope[steep, None]
        half = (along * (1 << level) / 2).astype(np.int64)
        middle = self._places(steep + width)
        return self._features(steep + width, np.stack([middle - half, middle + half], 1), metres)

    def _downhill(self) -> Integers:
        """Each node's steepest lower neighbour, or itself. Wrong on the patch's rim, which lies in the margin."""
        offsets = (_NEIGHBOURS @ (1, self._width)).astype(np.int64)
        rim, count = self._width + 1, len(self._heights)
        land = self._heights.copy()
        for stride in (1, self._width) * _BLURS:
            land[stride:-stride] = (land[: -2 * stride] + land[stride:-stride] + land[2 * stride :]) / 3
        around = np.stack([land[rim + offset : count - rim + offset] for offset in offsets.tolist()])
        below = np.arange(count, dtype=np.int64)
        below[rim:-rim] += offsets[((around - around[0]) * _NEARNESS).argmin(0)]
        return below

    def _jitter(self, nodes: Integers, byte: int) -> Integers:
        return self._random[nodes, byte : byte + 2].astype(np.int64) << self._patch.level >> 9

    def _places(self, nodes: Integers) -> Integers:
        rows, columns = np.divmod(nodes, self._width)
        lattice: Integers = np.stack([columns + self._patch.box.left, rows + self._patch.box.top], 1)
        return (lattice << self._patch.level) + self._jitter(nodes, 0)

    def _features(self, nodes: Integers, lines: NDArray[np.int64], metres: Box) -> list[Feature]:
        touches = ((lines.max(1) >= metres[:2]) & (lines.min(1) < metres[2:])).all(1)
        ids = self._random.view("<u4")[nodes[touches], 1].tolist()
        return [{"id": id, "points": points} for id, points in zip(ids, lines[touches].tolist(), strict=True)]
