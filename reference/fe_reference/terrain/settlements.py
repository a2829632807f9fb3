"""Cities, towns, villages and farms. Each keeps its place and its id at every step that is fine enough to show it."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fe_reference.terrain.fields import Landform
from fe_reference.terrain.noise import Box, mix, random_bytes

# The side of the square plots, of which every other one has a settlement, and its largest radius: metres, small first.
_KINDS = ((192, 24), (3_000, 160), (24_000, 1_100), (110_000, 6_000), (4_800_000, 0))
_HOUSE_PLOT_M = 8
_LANE_M = 2


def settlement_ids(key: int, cells: Box, spacing: int, morphology: NDArray[Any]) -> NDArray[np.uint32]:
    ids = np.zeros(morphology.shape, np.uint32)
    for identity, x, y, radius in _sites(key, cells, spacing):
        left, right = max(x - radius, cells.left), min(x + radius + 1, cells.right)
        top, bottom = max(y - radius, cells.top), min(y + radius + 1, cells.bottom)
        if left < right and top < bottom:
            built = _built(identity, Box(left - x, top - y, right - x, bottom - y), radius, spacing)
            ids[top - cells.top : bottom - cells.top, left - cells.left : right - cells.left][built] = identity
    ids *= (morphology >= Landform.BEACH.value) & (morphology <= Landform.UPLAND.value)
    return ids


def _built(identity: int, cells: Box, radius: int, spacing: int) -> NDArray[np.bool_]:
    """Which of these cells, counted from the middle, have houses. They thin out toward the edge."""
    side = max(1, _HOUSE_PLOT_M // spacing)
    across, down = np.arange(cells.left, cells.right), np.arange(cells.top, cells.bottom)[:, None]
    columns, rows = across // side, down // side
    plots = Box(cells.left // side, cells.top // side, cells.right // side + 1, cells.bottom // side + 1)
    luck = random_bytes(identity, plots)[rows - plots.top, columns - plots.left, 0] + np.int64(160)
    built: NDArray[np.bool_] = (columns**2 + rows**2) * (side * side * 288) <= radius * (radius + 1) * luck
    if side > 2 * _LANE_M:
        built &= (across % side >= _LANE_M) & (down % side >= _LANE_M)
    return built


def _sites(key: int, cells: Box, spacing: int) -> Iterator[tuple[int, int, int, int]]:
    """The id, the middle cell and the radius in cells of each settlement whose plot touches these cells."""
    for plot_m, radius_m in _KINDS:
        # A kind with no radius is a capital: one cell, so that the coarsest map has places on it too.
        if radius_m and radius_m < 2 * spacing:
            continue
        left, top, right, bottom = (end * spacing // plot_m for end in cells.grown(2))
        for row, column in product(range(top, bottom + 1), range(left, right + 1)):
            bits = mix(key + plot_m, column + (row << 32))
            if bits & 1:
                room = plot_m - 2 * radius_m
                x = column * plot_m + radius_m + room * (bits >> 1 & 1023) // 1024
                y = row * plot_m + radius_m + room * (bits >> 11 & 1023) // 1024
                radius = radius_m * (128 + (bits >> 21 & 127)) // 256
                yield bits >> 32 or 1, x // spacing, y // spacing, radius // spacing
