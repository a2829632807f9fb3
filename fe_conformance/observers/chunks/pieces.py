"""A surface's content without its pixels: the things drawn on it, in order, each moved and cut to a rectangle."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fe_conformance.observers.chunks.geometry import EVERYWHERE, HALF_HEIGHT, HALF_WIDTH, Box
from fe_conformance.observers.chunks.tile_map import TileMap

Pixels = NDArray[np.uint8]
"""Indexed [y, x]. Each is 0 for transparent, a tile's type, UNKNOWN_TYPE or BACKDROP_PIXEL."""

UNKNOWN_TYPE = 254
BACKDROP_PIXEL = 255


class Batch:
    """Tiles that were drawn one after another."""

    __slots__ = ("bounds", "placed", "tiles")

    def __init__(self, tiles: NDArray[np.int64], elevation: int) -> None:
        self.tiles = tiles
        """Three rows: the types, the xs and the ys."""
        (_, left, top), (_, right, bottom) = tiles.min(axis=1).tolist(), tiles.max(axis=1).tolist()
        self.bounds: Box = (left - HALF_WIDTH, top - HALF_HEIGHT - elevation, right + HALF_WIDTH, bottom + HALF_HEIGHT)
        self.placed: tuple[Any, ...] = (None, 0, 0, None)
        """The proof's last answer about this batch. A chunk is shown at one place on the map, frame after frame."""


class Bitmap:
    """What a surface held when it had too many pieces to keep."""

    bounds = EVERYWHERE

    def __init__(self, pixels: Pixels) -> None:
        self.pixels = pixels
        self.has_backdrop = bool((pixels == BACKDROP_PIXEL).any())


class Backdrop:
    bounds = EVERYWHERE


BACKDROP = Backdrop()

Art = Batch | TileMap | Bitmap | Backdrop

Piece = tuple[int, int, int, int, Art, int, int, int]
"""The box that it is cut to, its art, where the art's (0, 0) is, and the step that drew it. A frame handles dozens,
so it is a plain tuple."""


def inside(pieces: Iterable[Piece], box: Box, dx: int = 0, dy: int = 0) -> list[Piece]:
    """The parts within the box, moved by (dx, dy)."""
    box_left, box_top, box_right, box_bottom = box
    parts = []
    for left, top, right, bottom, art, x, y, step in pieces:
        if left < box_right and right > box_left and top < box_bottom and bottom > box_top:
            parts.append(
                (
                    (left if left > box_left else box_left) + dx,
                    (top if top > box_top else box_top) + dy,
                    (right if right < box_right else box_right) + dx,
                    (bottom if bottom < box_bottom else box_bottom) + dy,
                    art,
                    x + dx,
                    y + dy,
                    step,
                )
            )
    return parts


def outside(pieces: Iterable[Piece], box: Box) -> list[Piece]:
    """What is left when the box is cleared."""
    box_left, box_top, box_right, box_bottom = box
    parts = []
    for piece in pieces:
        left, top, right, bottom, art, x, y, step = piece
        if left >= box_right or right <= box_left or top >= box_bottom or bottom <= box_top:
            parts.append(piece)
            continue
        if top < box_top:
            parts.append((left, top, right, box_top, art, x, y, step))
            top = box_top
        if bottom > box_bottom:
            parts.append((left, box_bottom, right, bottom, art, x, y, step))
            bottom = box_bottom
        if left < box_left:
            parts.append((left, top, box_left, bottom, art, x, y, step))
        if right > box_right:
            parts.append((box_right, top, right, bottom, art, x, y, step))
    return parts
