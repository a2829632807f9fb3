"""What any sight among walls must and must not show, whatever its algorithm does at corners."""

import math
from hashlib import blake2b
from typing import NamedTuple

import numpy as np

from fe_conformance.observers.fog.oracle import Tiles, count, sight
from fe_conformance.steps import Json


class View(NamedTuple):
    facts: Json
    corrected: Tiles
    """The visible tiles, less those that must be hidden and with those that must show."""


def wall_tiles(rooms: list[list[int]]) -> list[tuple[int, int]]:
    return sorted(
        {
            (x, y)
            for left, top, width, height in rooms
            for x in range(left, left + width)
            for y in range(top, top + height)
            if x in (left, left + width - 1) or y in (top, top + height - 1)
        }
    )


def view_facts(visible: Tiles, rooms: list[list[int]], x: float, y: float, radius: int, least: Tiles) -> View | None:
    """`least` is what would be in sight with no walls. None unless the player stands on open ground."""
    height, width = visible.shape
    x, y = math.floor(x), math.floor(y)
    walls = np.zeros_like(visible)
    for column, row in wall_tiles(rooms):
        walls[row, column] = True
    if not (0 <= x < width and 0 <= y < height) or walls[y, x]:
        return None
    reach = sight("square", radius, x, y, width, height)
    window = slice(max(y - radius, 0), y + radius + 1), slice(max(x - radius, 0), x + radius + 1)
    here = y - window[0].start, x - window[1].start
    sealed = ~(walls[window] | _connected(~walls[window], here))
    # A game may well take the map's edge for a wall.
    clear = least[window] & ~_behind(_grown(walls, beyond=True)[window], here)
    corrected = visible & reach
    corrected[window] = (visible[window] & ~sealed) | clear
    facts = {
        "place": [rooms, width, height, x, y, radius],
        "digest": blake2b(visible.tobytes(), digest_size=6).hexdigest(),
        "too_far": count(visible > reach),
        "sealed": count(sealed),
        "sealed_visible": count(sealed & visible[window]),
        "open": count(clear),
        "open_hidden": count(clear > visible[window]),
    }
    return View(facts, corrected)


def _grown(tiles: Tiles, beyond: bool = False) -> Tiles:
    """With all eight neighbours of each."""
    padded = np.full((tiles.shape[0] + 2, tiles.shape[1] + 2), beyond)
    padded[1:-1, 1:-1] = tiles
    rows = padded[:-2] | padded[1:-1] | padded[2:]
    return rows[:, :-2] | rows[:, 1:-1] | rows[:, 2:]


def _connected(floor: Tiles, start: tuple[int, int]) -> Tiles:
    reached = np.zeros_like(floor)
    reached[start] = True
    while count(further := _grown(reached) & floor) > count(reached):
        reached = further
    return reached


def _behind(blocked: Tiles, start: tuple[int, int]) -> Tiles:
    """The tiles that span, with the start, a rectangle with a blocked tile in it."""
    behind = np.zeros_like(blocked)
    for down in (1, -1):
        for right in (1, -1):
            quarter = slice(start[0], None, down), slice(start[1], None, right)
            behind[quarter] = np.logical_or.accumulate(np.logical_or.accumulate(blocked[quarter], 0), 1)
    return behind
