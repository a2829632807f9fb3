"""Derives a canvas in row bands on threads. Nothing is kept from one request to the next."""

import hashlib
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fe_reference.terrain.canvas import FIELD_TYPES, Canvas, Request, RequestError
from fe_reference.terrain.features import MARGIN, Nodes
from fe_reference.terrain.fields import AMPLITUDES, dense_fields
from fe_reference.terrain.noise import Box, Noise, Patch, mix
from fe_reference.terrain.settlements import settlement_ids

RANGE_M = 2**40
"""How far from the origin a centre may lie, each way."""

_BAND_CELLS = 2**17
"""Few enough for a band's arrays to stay in the processor's cache, and enough for numpy to outweigh Python."""
_NODE_LEVELS = 3
"""How far above the cells' lattice lies that of the rivers and cliffs, from which each band is subdivided."""


class Terrain:
    def __init__(self, spacings: Sequence[int], largest_extent: tuple[int, int] = (3840, 2160)) -> None:
        self.spacings = spacings
        self.largest_extent = largest_extent

    def derive(self, request: Request, workers: int = 1) -> Canvas:
        """Raises RequestError before any work is done."""
        if workers < 1:
            raise ValueError(f"a canvas needs at least one worker, not {workers}")
        self.check(request)
        return self.paint(self.noise(request), self.cells(request), self.spacings[request.step_index], workers)

    def check(self, request: Request) -> None:
        if not 0 <= request.step_index < len(self.spacings):
            raise RequestError("unknown_step", f"the ladder has steps 0 to {len(self.spacings) - 1}")
        if not all(1 <= side <= most for side, most in zip(request.extent, self.largest_extent, strict=True)):
            raise RequestError("bad_extent", "an extent runs from 1x1 to {}x{}".format(*self.largest_extent))
        if max(map(abs, request.center)) > RANGE_M:
            raise RequestError("out_of_range", f"the world ends {RANGE_M} m from the origin")

    def key(self, request: Request) -> int:
        digest = hashlib.blake2b(f"{request.seed}/{request.body_id}".encode(), digest_size=8).digest()
        return int.from_bytes(digest, "little")

    def noise(self, request: Request) -> Noise:
        wavelengths = 2 << np.arange(len(AMPLITUDES), dtype=np.int64)
        # Relief that is only a few cells wide would show as grain, so it fades out.
        weights = np.minimum(wavelengths / (12 * self.spacings[request.step_index]), 1)
        weights[wavelengths < request.min_wl_m] = 0
        return Noise(self.key(request), AMPLITUDES * weights.astype(np.float32)[:, None])

    def cells(self, request: Request) -> Box:
        """The window, counted in cells from the origin."""
        spacing, (x, y), (width, height) = self.spacings[request.step_index], request.center, request.extent
        left, top = x // spacing - width // 2, y // spacing - height // 2
        return Box(left, top, left + width, top + height)

    def bands(self, cells: Box, workers: int) -> list[Box]:
        width, height = cells.right - cells.left, cells.bottom - cells.top
        count = workers * -(-width * height // (_BAND_CELLS * workers))
        rows = -(-height // count)
        tops = range(cells.top, cells.bottom, rows)
        return [Box(cells.left, top, cells.right, min(top + rows, cells.bottom)) for top in tops]

    def paint(self, noise: Noise, cells: Box, spacing: int, workers: int) -> Canvas:
        width, height = cells.right - cells.left, cells.bottom - cells.top
        fields: dict[str, NDArray[Any]] = {name: np.empty((height, width), kind) for name, kind in FIELD_TYPES.items()}
        node_level = _level(spacing) + _NODE_LEVELS
        trunk = noise.patch(node_level, cells.under(spacing, node_level).grown(MARGIN))

        def fill(band: Box) -> None:
            for name, values in self.band(noise, trunk, band, spacing).items():
                fields[name][band.top - cells.top : band.bottom - cells.top] = values

        # On a small canvas, threads lose more in passing the interpreter's lock than they gain.
        threaded = workers > 1 and width * height > _BAND_CELLS
        with ThreadPoolExecutor(workers) as pool:
            filled = (pool.map if threaded else map)(fill, self.bands(cells, workers))
            nodes = Nodes(mix(noise.key, -2, node_level), trunk)
            metres = Box(*(end * spacing for end in cells))
            canvas = Canvas(width, height, fields, nodes.courses(metres), nodes.cliffs(metres))
            list(filled)
        return canvas

    def band(self, noise: Noise, trunk: Patch, cells: Box, spacing: int) -> dict[str, NDArray[Any]]:
        level = _level(spacing)
        values = noise.patch(level, cells.under(spacing, level), trunk).at_cells(cells, spacing)
        fields = dense_fields(values, np.arange(cells.top, cells.bottom, dtype=np.int64) * spacing)
        fields["settlement_id"] = settlement_ids(mix(noise.key, -3), cells, spacing, fields["morphology"])
        return fields


def _level(spacing: int) -> int:
    """The finest lattice whose points are at least a cell apart."""
    return (spacing - 1).bit_length()
