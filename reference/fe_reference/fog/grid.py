"""One zone's tiles. An update touches only the rows in sight, so it costs the same on any map."""

import math
from functools import cache

UNEXPLORED, EXPLORED, VISIBLE = 0, 1, 2

Row = tuple[int, int]
"""A row of the shape: its offset from the player, and how far it reaches each way."""


@cache
def shape_rows(shape: str, radius: int) -> tuple[Row, ...]:
    def reach(dy: int) -> int:
        if shape == "disc":
            return math.isqrt(radius * radius - dy * dy)
        return radius - abs(dy) if shape == "diamond" else radius

    return tuple((dy, reach(dy)) for dy in range(-radius, radius + 1))


@cache
def _between(dx: int, dy: int) -> list[tuple[int, int]]:
    steps = max(abs(dx), abs(dy))
    return [(round(dx * step / steps), round(dy * step / steps)) for step in range(1, steps)]


class Grid:
    def __init__(self, width: int, height: int, shape: str) -> None:
        self.width, self.height, self.shape = width, height, shape
        self.tiles = bytearray(width * height)
        self.walls: frozenset[tuple[int, int]] = frozenset()
        self._lit: list[int] = []
        """Among walls, the tiles in sight."""
        self._runs = {state: memoryview(bytes([state]) * width) for state in (EXPLORED, VISIBLE)}
        self._sight: tuple[int, int, tuple[Row, ...]] = (0, 0, ())

    def look_from(self, x: float, y: float, radius: int) -> bool:
        """Moves the visible shape. Tells whether any tile was seen for the first time."""
        self.paint(*self._sight, EXPLORED)
        if self.walls or self._lit:
            return self._look_among_walls(math.floor(x), math.floor(y), radius)
        self._sight = math.floor(x), math.floor(y), self.rows(radius)
        return self.paint(*self._sight, VISIBLE)

    def _look_among_walls(self, x: int, y: int, radius: int) -> bool:
        tiles, self._sight = self.tiles, (0, 0, ())
        for at in self._lit:
            tiles[at] = EXPLORED
        self._lit = [
            (y + dy) * self.width + x + dx
            for dy, reach in self.rows(radius)
            if 0 <= y + dy < self.height
            for dx in range(max(-reach, -x), min(reach + 1, self.width - x))
            if self.in_line(x, y, dx, dy)
        ]
        discovered = not all(tiles[at] for at in self._lit)
        for at in self._lit:
            tiles[at] = VISIBLE
        return discovered

    def in_line(self, x: int, y: int, dx: int, dy: int) -> bool:
        """Whether no wall stands between a tile and the one this far from it."""
        return self.walls.isdisjoint([(x + across, y + down) for across, down in _between(dx, dy)])

    def rows(self, radius: int) -> tuple[Row, ...]:
        return shape_rows(self.shape, radius)

    def paint(self, x: int, y: int, rows: tuple[Row, ...], state: int) -> bool:
        tiles, width, height, run = self.tiles, self.width, self.height, self._runs[state]
        discovered = False
        for dy, reach in rows:
            left = x - reach if x > reach else 0
            right = x + reach + 1 if x + reach < width else width
            if left < right and 0 <= y + dy < height:
                start = (y + dy) * width
                discovered = discovered or tiles.find(UNEXPLORED, start + left, start + right) >= 0
                tiles[start + left : start + right] = run[: right - left]
        return discovered

    def merge(self, explored: bytes) -> None:
        """Adds tiles, given as one byte of 0 or 1 each, without touching those in sight."""
        merged = int.from_bytes(self.tiles, "big") | int.from_bytes(explored, "big")
        self.tiles[:] = merged.to_bytes(len(self.tiles), "big").replace(bytes([VISIBLE | EXPLORED]), bytes([VISIBLE]))
