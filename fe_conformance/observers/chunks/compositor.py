"""Pixels, painted the obvious way. This is the truth that the proof has to agree with."""

from collections.abc import Iterable
from functools import cache

import numpy as np
from numpy.typing import NDArray

from fe_conformance.observers.chunks.geometry import HALF_HEIGHT, HALF_WIDTH, Box, Offset, moved
from fe_conformance.observers.chunks.pieces import BACKDROP_PIXEL, UNKNOWN_TYPE, Batch, Bitmap, Piece, Pixels, inside
from fe_conformance.observers.chunks.tile_map import TileMap


@cache
def tile_shape(
    rise: int, width: int = 2 * HALF_WIDTH, height: int = 2 * HALF_HEIGHT, *, diamond: bool = True
) -> NDArray[np.bool_]:
    dy, dx = np.ogrid[-(height // 2) : height // 2, -(width // 2) : width // 2]
    ground = abs(dx + 0.5) / (width // 2) + abs(dy + 0.5) / (height // 2) <= (1 if diamond else 2)
    shape = np.zeros((height + rise, width), np.bool_)
    for top in range(rise + 1):
        shape[top : top + height] |= ground
    return shape


def _blank(box: Box) -> Pixels:
    return np.zeros((box[3] - box[1], box[2] - box[0]), np.uint8)


def _paint_tiles(pixels: Pixels, box: Box, tiles: Iterable[tuple[int, int, int]], rise: tuple[int, ...]) -> None:
    """`pixels` is the part of the tiles' plane that `box` gives."""
    height, width = pixels.shape
    reach_left, reach_right = box[0] - HALF_WIDTH, box[2] + HALF_WIDTH
    reach_top, reach_bottom = box[1] - HALF_HEIGHT, box[3] + HALF_HEIGHT + max(rise)
    for tile, x, y in tiles:
        if not (reach_top < y < reach_bottom and reach_left < x < reach_right and tile):
            continue
        known = 0 < tile < len(rise)
        shape = tile_shape(rise[tile] if known else 0)
        left, top = x - HALF_WIDTH - box[0], y + HALF_HEIGHT - len(shape) - box[1]
        if top < height:
            part = shape[max(-top, 0) : height - top, max(-left, 0) : width - left]
            target = pixels[max(top, 0) : top + len(shape), max(left, 0) : left + 2 * HALF_WIDTH]
            target[part] = tile if known else UNKNOWN_TYPE


def _back_to_front(tile_map: TileMap, box: Box) -> Iterable[tuple[int, int, int]]:
    """At least the tiles that reach into the box, which is in map pixels."""
    left, top, right, bottom = box
    last_depth = min((bottom + max(tile_map.rise)) // HALF_HEIGHT + 1, tile_map.width + tile_map.height - 2)
    for depth in range(max(top // HALF_HEIGHT, 0), last_depth + 1):
        first = max((depth + left // HALF_WIDTH) // 2, depth - tile_map.height + 1, 0)
        last = min((depth + right // HALF_WIDTH + 1) // 2, depth, tile_map.width - 1)
        for x in range(first, last + 1):
            yield tile_map.types.item(depth - x, x), (2 * x - depth) * HALF_WIDTH, depth * HALF_HEIGHT


def composite(pieces: Iterable[Piece], box: Box, rise: tuple[int, ...]) -> Pixels:
    """This box of a surface."""
    pixels = _blank(box)
    for left, top, right, bottom, art, x, y, _ in inside(pieces, box, -box[0], -box[1]):
        target = pixels[top:bottom, left:right]
        part = (left - x, top - y, right - x, bottom - y)
        if isinstance(art, Batch):
            _paint_tiles(target, part, art.tiles.T.tolist(), rise)
        elif isinstance(art, TileMap):
            _paint_tiles(target, part, _back_to_front(art, part), rise)
        elif isinstance(art, Bitmap):
            source = art.pixels[part[1] : part[3], part[0] : part[2]]
            np.copyto(target, source, where=source != 0)
        else:
            target[:] = BACKDROP_PIXEL
    return pixels


def as_seen(screen: Iterable[Piece], box: Box, rise: tuple[int, ...]) -> Pixels:
    """This box of the screen, where the backdrop cannot be told from a hole."""
    pixels = composite(screen, box, rise)
    pixels[pixels == BACKDROP_PIXEL] = 0
    return pixels


def uncached(tile_map: TileMap, offset: Offset, box: Box) -> Pixels:
    """What this box of the screen should show."""
    pixels = _blank(box)
    part = moved(box, -offset[0], -offset[1])
    _paint_tiles(pixels, part, _back_to_front(tile_map, part), tile_map.rise)
    return pixels
