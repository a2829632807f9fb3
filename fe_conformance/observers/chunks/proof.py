"""Proves most of a right picture right without painting it.

The screen is split along every edge at which a piece is cut, into boxes where each piece is whole or absent. Such a
box is right if no tile that touches it is missing, wrong, or drawn over a tall tile in front of it. The proof never
calls a picture wrong: what it cannot prove, it leaves to the compositor.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from fe_conformance.observers.chunks.geometry import HALF_HEIGHT, HALF_WIDTH, Box, Offset, moved, overlap
from fe_conformance.observers.chunks.lattice import Lattice, as_bits, lowest
from fe_conformance.observers.chunks.pieces import BACKDROP, Art, Batch, Piece
from fe_conformance.observers.chunks.tile_map import TileMap

# Beyond this many boxes, painting the frame is quicker.
_MAX_BOXES = 200


class Placed:
    """A piece's tiles as cells of the map. It is compared by identity, which makes it a cheap key."""

    __slots__ = ("right", "wrong")

    def __init__(self, right: int, wrong: int) -> None:
        self.right = right
        """Those that have the map's type."""
        self.wrong = wrong
        """Those that have another, or that are drawn over a tall tile in front of them."""


_COVER = Placed(0, 0)


class Proof:
    """For one state of the map."""

    def __init__(self, tile_map: TileMap) -> None:
        self.map = tile_map
        self._lattice = tile_map.lattice
        self._whole = Placed(self._lattice.solid, 0)
        self._suspects: dict[tuple[Placed, ...], tuple[int, int]] = {}

    def unproved(self, screen: Sequence[Piece], view: Box, offset: Offset) -> Iterator[Box]:
        """Boxes outside which the view is right. A small box comes first where one is likely to show a fault."""
        pending = [(view, screen)]
        for _ in range(_MAX_BOXES):
            box, pieces = pending.pop()
            present, halves = _split(box, pieces)
            if halves:
                pending += [(halves[0], present), (halves[1], present)]
            else:
                yield from self._unproved_within(box, present, offset)
            if not pending:
                return
        yield view

    def place(self, art: Art, x: int, y: int) -> Placed | None:
        """The art's cells when its (0, 0) is at this map pixel, or None if its tiles are not on the map's cells."""
        if type(art) is Batch:
            last = art.placed
            if last[0] is self._whole and last[1] == x and last[2] == y:
                known: Placed | None = last[3]
                return known
            placed = _place_batch(art, x, y, self._lattice)
            # `_whole` stands for this proof without keeping its map alive.
            art.placed = (self._whole, x, y, placed)
            return placed
        if art is BACKDROP:
            return _COVER
        if type(art) is not TileMap or x or y or art.types.shape != self.map.types.shape:
            return None
        if art is self.map:
            return self._whole
        changed = as_bits(art.lattice.grid != self._lattice.grid)
        return Placed(art.lattice.solid & ~changed, art.lattice.solid & changed)

    def _unproved_within(self, box: Box, pieces: list[Piece], offset: Offset) -> tuple[Box, ...]:
        across, down = offset
        layers = []
        for piece in pieces:
            placed = self.place(piece[4], piece[5] - across, piece[6] - down)
            if placed is None:
                return _around((box[0] + box[2]) // 2, (box[1] + box[3]) // 2, box), box
            layers.append(placed)
        if layers == [self._whole]:
            return ()
        lattice = self._lattice
        flat, tall = self._find_suspects(tuple(layers))
        in_map = moved(box, -across, -down)
        suspects = flat and flat & lattice.touching(in_map, 0)
        if tall:
            suspects |= tall & lattice.touching(in_map, lattice.elevation)
        if not suspects:
            return ()
        x, first = lattice.centre(lowest(suspects))
        _, last = lattice.centre(suspects.bit_length() - 1)
        rows = (box[0], first + down - HALF_HEIGHT - lattice.elevation, box[2], last + down + HALF_HEIGHT)
        return _around(x + across, first + down, box), overlap(rows, box) or box

    def _find_suspects(self, layers: tuple[Placed, ...]) -> tuple[int, int]:
        """The cells that must not touch the box: those known to be flat, and those that may be tall."""
        if found := self._suspects.get(layers):
            return found
        lattice = self._lattice
        shown = wrong = 0
        for layer in layers:
            if layer is _COVER:
                shown = wrong = 0
                continue
            if shown and lattice.tall:
                wrong |= layer.right & lattice.hidden_by(shown ^ (shown & layer.right))
            shown |= layer.right
            if layer.wrong:
                wrong |= layer.wrong
        missing = lattice.solid ^ shown
        if len(self._suspects) >= 64:
            self._suspects.clear()
        found = (missing, missing & lattice.tall | wrong)
        self._suspects[layers] = found
        return found


def _around(x: int, y: int, box: Box) -> Box:
    return overlap((x - HALF_WIDTH, y - 2 * HALF_HEIGHT, x + HALF_WIDTH, y + HALF_HEIGHT), box) or box


def _split(box: Box, pieces: Sequence[Piece]) -> tuple[list[Piece], tuple[Box, Box] | None]:
    """The pieces that reach into the box, and its halves on either side of an edge that cuts one of them."""
    box_left, box_top, box_right, box_bottom = box
    present = []
    column = row = None
    for piece in pieces:
        left, top, right, bottom, art, x, y, _ = piece
        if left < box_right and right > box_left and top < box_bottom and bottom > box_top:
            present.append(piece)
            art_left, art_top, art_right, art_bottom = art.bounds
            if top > box_top and top > art_top + y:
                row = top
            elif bottom < box_bottom and bottom < art_bottom + y:
                row = bottom
            elif left > box_left and left > art_left + x:
                column = left
            elif right < box_right and right < art_right + x:
                column = right
    if row is not None:
        return present, ((box_left, row, box_right, box_bottom), (box_left, box_top, box_right, row))
    if column is not None:
        return present, ((column, box_top, box_right, box_bottom), (box_left, box_top, column, box_bottom))
    return present, None


def _place_batch(batch: Batch, x: int, y: int, lattice: Lattice) -> Placed | None:
    stride = lattice.stride
    left, top, right, bottom = batch.bounds
    left, right = left + HALF_WIDTH, right - HALF_WIDTH
    top, bottom = top + HALF_HEIGHT + lattice.elevation, bottom - HALF_HEIGHT
    if (left + x) % HALF_WIDTH or (top + y) % HALF_HEIGHT:
        return None
    column, row = (left + x) // HALF_WIDTH + lattice.origin, (top + y) // HALF_HEIGHT
    columns, rows = (right - left) // HALF_WIDTH + 1, (bottom - top) // HALF_HEIGHT + 1
    if column < 0 or row < 0 or column + columns > stride or row + rows > lattice.rows:
        return None
    types, across, down = batch.tiles[0], batch.tiles[1] - left, batch.tiles[2] - top
    # Both sizes are powers of two, so one OR over all the tiles shows whether any is off the cells.
    if np.bitwise_or.reduce(across) % HALF_WIDTH or np.bitwise_or.reduce(down) % HALF_HEIGHT:
        return None
    # Cells are counted from the batch's own corner, which keeps the arrays and the integers short.
    corner, span = row * stride + column, rows * stride
    cells = down // HALF_HEIGHT * stride + across // HALF_WIDTH
    if np.count_nonzero(types) < len(types):
        cells, types = cells[types != 0], types[types != 0]
    fits = lattice.grid[corner:][cells] == types
    if lattice.tall:
        fits &= ~_drawn_too_late(cells, fits & lattice.is_tall.take(types, mode="clip"), span, lattice.behind)
    wrong = 0 if np.count_nonzero(fits) == len(fits) else _as_set(cells[~fits], span)
    return Placed(_as_set(cells[fits] if wrong else cells, span) << corner, wrong << corner)


def _drawn_too_late(
    cells: NDArray[np.int64], tall: NDArray[np.bool_], span: int, behind: list[int]
) -> NDArray[np.bool_]:
    """The tiles that come after a tall one which may hide a part of them."""
    order = np.arange(len(cells))
    first_tall = np.full(span + behind[-1], len(cells))
    np.minimum.at(first_tall, cells[tall], order[tall])
    late: NDArray[np.bool_] = first_tall[np.add.outer(behind, cells)].min(axis=0) < order
    return late


def _as_set(cells: NDArray[np.int64], span: int) -> int:
    flags = np.zeros(span, np.bool_)
    flags[cells] = True
    return as_bits(flags)
