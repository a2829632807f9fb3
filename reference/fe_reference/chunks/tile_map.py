"""The map and its projection. In map pixels, tile (x, y) is centred on (32 (x - y), 16 (x + y))."""

from math import floor
from typing import NamedTuple

HALF_WIDTH, HALF_HEIGHT = 32, 16
BYTES_PER_PIXEL = 4


class Area(NamedTuple):
    """A rectangle in map pixels. Its right and bottom edges are exclusive."""

    left: int
    top: int
    right: int
    bottom: int


class Block(NamedTuple):
    """A rectangle of tiles, with both ends included."""

    first_x: int
    first_y: int
    last_x: int
    last_y: int


class Reach(NamedTuple):
    """The tiles that can touch an area. A diamond misses a rectangle only if one of four axes parts them."""

    block: Block
    first_column: int
    """The least x - y."""
    last_column: int
    first_depth: int
    """The least x + y."""
    last_depth: int


def view_of(camera_x: float, camera_y: float, width: int, height: int) -> Area:
    """The camera is rounded once, here. Rounding each chunk's position by itself would open seams."""
    left = -floor(width / 2 - (camera_x - camera_y) * HALF_WIDTH)
    top = -floor(height / 2 - (camera_x + camera_y) * HALF_HEIGHT)
    return Area(left, top, left + width, top + height)


class TileMap:
    def __init__(self, width: int, height: int, tiles: bytearray, elevation: int) -> None:
        self.width = width
        self.height = height
        self.tiles = tiles
        self.elevation = elevation
        """How far above its diamond a tile may reach."""

    def area_of(self, block: Block) -> Area:
        first_x, first_y, last_x, last_y = block
        return Area(
            (first_x - last_y - 1) * HALF_WIDTH,
            (first_x + first_y - 1) * HALF_HEIGHT - self.elevation,
            (last_x - first_y + 1) * HALF_WIDTH,
            (last_x + last_y + 1) * HALF_HEIGHT,
        )

    def reach(self, area: Area) -> Reach:
        # The area's outermost pixels. A tall tile below it reaches in as if the area were that much longer.
        left, top, right, bottom = area.left, area.top, area.right - 1, area.bottom - 1 + self.elevation
        # The pixel (i, j) belongs to the tile x = (2j + i + 33) // 64, y = (2j - i + 32) // 64.
        block = Block(
            max((2 * top + left + 33) // 64, 0),
            max((2 * top - right + 32) // 64, 0),
            min((2 * bottom + right + 33) // 64, self.width - 1),
            min((2 * bottom - left + 32) // 64, self.height - 1),
        )
        return Reach(
            block, (left + 1) // HALF_WIDTH, (right + 31) // HALF_WIDTH, top // HALF_HEIGHT, bottom // HALF_HEIGHT + 1
        )

    def sprites(self, area: Area, origin_x: int, origin_y: int, within: Block | None = None) -> list[int]:
        """Type, x and y of each tile that can touch the area, counted from this origin in map pixels.

        They come row by row, which is back to front: a tile only ever hides those with a lesser x or y.
        """
        block, first_column, last_column, first_depth, last_depth = self.reach(area)
        first_x, first_y, last_x, last_y = block
        if within:
            first_x, first_y = max(first_x, within.first_x), max(first_y, within.first_y)
            last_x, last_y = min(last_x, within.last_x), min(last_y, within.last_y)
        sprites: list[int] = []
        for y in range(first_y, last_y + 1):
            start = max(first_x, y + first_column, first_depth - y)
            end = min(last_x, y + last_column, last_depth - y) + 1
            if start < end:
                across, down = (start - y) * HALF_WIDTH - origin_x, (start + y) * HALF_HEIGHT - origin_y
                for tile in self.tiles[y * self.width + start : y * self.width + end]:
                    if tile:
                        sprites += tile, across, down
                    across += HALF_WIDTH
                    down += HALF_HEIGHT
        return sprites
