"""Which chunks were baked again, and how many others had been used in between.

Whatever cannot be told from the effects counts as one more use of another chunk, so doubt favours the implementation.
"""

from collections.abc import Hashable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from fe_conformance.observers.chunks.geometry import Box, Offset
from fe_conformance.observers.chunks.host import Blit, Work
from fe_conformance.observers.chunks.pieces import BACKDROP
from fe_conformance.observers.chunks.proof import Placed, Proof
from fe_conformance.observers.chunks.tile_map import TileMap
from fe_conformance.steps import Json

Chunk = tuple[int, int]

# Well above the most slots that an adapter may declare.
_MAX_HISTORY = 10_000


class _Use(NamedTuple):
    step: int
    cells: int
    """The tiles that it showed, or 0 when baking it again would be fair."""


@lru_cache(maxsize=64)
def _chunk_cells(width: int, height: int, stride: int) -> int:
    """A chunk's cells, counted from that of its first tile."""
    return sum(1 << (x + y) * stride + x - y for x in range(width) for y in range(height))


class Reuse:
    def __init__(self, size: int) -> None:
        self._size = size
        self._uses: dict[Hashable, _Use] = {}
        """Oldest first."""
        self._empty_chunks = 0
        self._last_step = 0
        self._last_sources: list[tuple[int, Box]] = []
        self._last_chunks: dict[tuple[Placed, ...], tuple[Chunk | None, int]] = {}
        """The chunk and the cells that each blit's layers made up. Most of them are in the next frame too."""

    def forget(self) -> None:
        """An engine may start afresh after a new map or viewport."""
        self._uses.clear()
        self._last_sources = []

    def map_changed(self, tile_map: TileMap, edit: Chunk | None) -> None:
        if edit is None:
            self._empty_chunks = self._count_empty(tile_map)
            self.forget()
            return
        x, y = edit
        if not tile_map.types[y, x]:
            self._empty_chunks = max(self._empty_chunks, self._count_empty(tile_map))
        # An edit on a border counts for the neighbour too: engines with joined-up art bake both.
        for chunk in {((x + i) // self._size, (y + j) // self._size) for i in (-1, 0, 1) for j in (-1, 0, 1)}:
            if chunk in self._uses:
                self._uses[chunk] = _Use(self._uses[chunk].step, 0)

    def _count_empty(self, tile_map: TileMap) -> int:
        """A chunk of holes may hold a slot, and be kept fresh, without a trace in the effects."""
        # A chunk whose first tile is there is not empty, which settles most maps at a glance.
        if tile_map.types[:: self._size, :: self._size].all():
            return 0
        columns, rows = (np.arange(0, side, self._size) for side in (tile_map.width, tile_map.height))
        fullest = np.maximum.reduceat(np.maximum.reduceat(tile_map.types, columns, axis=1), rows)
        return int(np.count_nonzero(fullest == 0))

    def used_unseen(self, step: int, chunks: int) -> None:
        for index in range(chunks):
            self._uses["unseen", step, index] = _Use(step, 0)

    def frame(self, step: int, work: Work, tile_map: TileMap, proof: Proof, offset: Offset) -> Json | None:
        sources = [(blit.source.number, blit.box) for blit in work.shown]
        off_screen = work.blits - len(sources)
        if not (work.bakes or off_screen) and sources == self._last_sources:
            return None
        self._last_sources = sources
        returned = []
        shown: dict[Hashable, _Use] = {}
        fresh_batches = 0
        known, self._last_chunks = self._last_chunks, {}
        for index, blit in enumerate(work.shown):
            fresh_batches += step in [piece[7] for piece in blit.pieces]
            drawn, layers = self._layers(blit, proof, offset)
            chunk, cells = self._last_chunks[layers] = known.get(layers) or self._chunk_of(layers, tile_map)
            if chunk is None:
                shown["unknown", step, index] = _Use(step, 0)
                continue
            shown[chunk] = _Use(step, cells)
            last = self._uses.get(chunk)
            if last and last.cells:
                rebaked = max(drawn) > last.step and any(
                    when > last.step and layer.right & last.cells for when, layer in zip(drawn, layers, strict=True)
                )
                if rebaked or last.step < self._last_step:
                    returned.append((chunk, last.step, rebaked))
        self.used_unseen(step, off_screen + max(work.baked_batches - fresh_batches, 0))
        for key, use in shown.items():
            self._uses.pop(key, None)
            self._uses[key] = use
        self._last_step = step
        if len(self._uses) > 2 * _MAX_HISTORY:
            self._uses = dict(list(self._uses.items())[-_MAX_HISTORY:])
        if not returned:
            return None
        gaps = [(chunk, self._used_since(since) - 1, rebaked) for chunk, since, rebaked in returned]
        return {
            "fewest_others": min(others for _, others, _ in gaps),
            "rebaked": [[*chunk, others] for chunk, others, rebaked in gaps if rebaked],
        }

    def _used_since(self, step: int) -> int:
        count = self._empty_chunks
        for use in reversed(self._uses.values()):
            if use.step < step:
                break
            count += 1
        return count

    @staticmethod
    def _layers(blit: Blit, proof: Proof, offset: Offset) -> tuple[list[int], tuple[Placed, ...]]:
        """The steps that drew the blit's pieces, and their cells. Nothing if any is not on the map's cells."""
        steps, layers = [], []
        for _, _, _, _, art, x, y, drawn in blit.pieces:
            placed = proof.place(art, x - offset[0], y - offset[1])
            if placed is None:
                return [], ()
            if art is not BACKDROP:
                steps.append(drawn)
                layers.append(placed)
        return steps, tuple(layers)

    def _chunk_of(self, layers: tuple[Placed, ...], tile_map: TileMap) -> tuple[Chunk | None, int]:
        """The one chunk that holds all the layers' cells, if there is one, and those cells."""
        cells = 0
        for layer in layers:
            cells |= layer.right
        if not cells:
            return None, 0
        lattice, size = tile_map.lattice, self._size
        depth, column = divmod(cells.bit_length() - 1, lattice.stride)
        x = (depth + column - lattice.origin) // 2
        left, top = x - x % size, (depth - x) - (depth - x) % size
        whole = _chunk_cells(min(size, tile_map.width - left), min(size, tile_map.height - top), lattice.stride)
        within = cells & whole << lattice.cell(left, top) == cells
        return (left // size, top // size) if within else None, cells
