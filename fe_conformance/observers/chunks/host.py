"""Plays the effects on the harness's own surfaces, and counts the work that they stand for."""

import struct
from collections.abc import Callable
from functools import lru_cache
from itertools import combinations, groupby
from typing import Any, NamedTuple

import numpy as np

from fe_conformance.errors import AdapterFault
from fe_conformance.observers.chunks.geometry import Box, Offset, moved, overlap, snap, snap_box
from fe_conformance.observers.chunks.pieces import BACKDROP, Batch, Piece, inside
from fe_conformance.observers.chunks.surface import Surface
from fe_conformance.observers.chunks.tile_map import TileMap

SCREEN = 0

Effect = list[Any]

# A thrashing cache bakes the same few chunks in every frame. These bound what is kept to recognise them.
_REMEMBERED_BATCHES = 256
_LONGEST_REMEMBERED = 3 * 32 * 32


class Blit(NamedTuple):
    """One that reached the screen."""

    source: Surface
    changes: int
    """The source's count at the time."""
    box: Box
    """In the source."""
    dx: int
    dy: int
    pieces: list[Piece]
    """On the screen."""


class Work:
    """What one step's effects did."""

    bakes = creates = blits = direct_tiles = tiles = baked_batches = 0
    peak_bytes = peak_surfaces = 0
    """Right after a surface was created or resized."""
    misuse: str | None = None
    painted: str | None = None
    """The call of a `paint` effect, on any surface."""
    only_blits = True
    """Whether the screen shows nothing but the blits in `shown`."""

    def __init__(self) -> None:
        self.shown: list[Blit] = []


class Host:
    def __init__(self, width: int, height: int, rise: tuple[int, ...], *, only_counts: bool = False) -> None:
        self._rise, self._only_counts = rise, only_counts
        self.screen = Surface(SCREEN, rise)
        self.screen.resize(width, height)
        self.surfaces = {SCREEN: self.screen}
        """Those that have not been released, by number."""
        self.bytes = 0
        self.step = 0
        self.work = Work()
        self._released: set[int] = set()
        self._remembered = lru_cache(_REMEMBERED_BATCHES)(_batch)

    def play(self, effects: list[Effect]) -> Work:
        self.step += 1
        self.work = Work()
        for effect in _joined(effects) if len(effects) > 64 else effects:
            _PLAYERS[effect[0]](self, *effect)
        return self.work

    def simplify(self, tile_map: TileMap, offset: Offset) -> None:
        """Takes in that this step's picture is right. Where a blit had the screen to itself, so is its source."""
        shown = self.work.shown
        if not self.work.only_blits or all(len(blit.pieces) < 2 for blit in shown):
            return
        boxes = [moved(blit.box, blit.dx, blit.dy) for blit in shown]
        if len(boxes) > 16 or any(overlap(a, b) for a, b in combinations(boxes, 2)):
            return
        for blit in shown:
            if blit.source.changes == blit.changes:
                blit.source.simplify(blit.box, tile_map, offset[0] - blit.dx, offset[1] - blit.dy)

    def lose_context(self) -> None:
        for surface in self.surfaces.values():
            surface.resize(*surface.box[2:])

    def _misused(self, effect: str, number: int) -> None:
        if number == SCREEN:
            state = "is the screen"
        elif number in self.surfaces:
            state = "exists already" if effect == "create" else "has size zero"
        else:
            state = "was released" if number in self._released else "was never created"
        self.work.misuse = self.work.misuse or f"{effect} names surface {number}, which {state}"

    def _usable(self, effect: str, number: int) -> Surface | None:
        surface = self.surfaces.get(number)
        if surface is not None and surface.box[2]:
            return surface
        self._misused(effect, number)
        return None

    def _create(self, effect: str, number: int, width: int, height: int) -> None:
        if number in self.surfaces:
            self._misused(effect, number)
        else:
            self.surfaces[number] = Surface(number, self._rise)
        self._resize(effect, number, width, height)

    def _resize(self, effect: str, number: int, width: int, height: int) -> None:
        surface = self.surfaces.get(number)
        if surface is None:
            self._misused(effect, number)
        elif surface is self.screen:
            self._clear("clear", number, *surface.box)
        else:
            self.bytes -= surface.bytes
            surface.resize(snap(width), snap(height))
            self.bytes += surface.bytes
            if surface.bytes:
                self.work.creates += 1
                if self.bytes > self.work.peak_bytes:
                    self.work.peak_bytes, self.work.peak_surfaces = self.bytes, len(self.surfaces) - 1

    def _release(self, effect: str, number: int) -> None:
        if number == SCREEN or number not in self.surfaces:
            self._misused(effect, number)
            return
        self._resize(effect, number, 0, 0)
        del self.surfaces[number]
        self._released.add(number)

    def _clear(self, effect: str, number: int, x: Any, y: Any, width: Any, height: Any) -> None:
        if number != SCREEN:
            self.work.bakes += 1
        elif self.work.shown:
            self.work.only_blits = False
        surface = self._usable(effect, number)
        if surface and (box := overlap(snap_box(x, y, width, height), surface.box)):
            surface.clear(box)
            if effect == "fill":
                surface.draw([(*box, BACKDROP, 0, 0, 0)])

    def _paint(self, effect: str, number: int, call: str) -> None:
        if number != SCREEN:
            self.work.bakes += 1
            self.work.baked_batches += 1
        self.work.painted = call or "an unnamed call"
        if surface := self._usable(effect, number):
            surface.paint(self.work.painted)

    def _tiles(self, effect: str, number: int, clip: list[float] | None, tiles: list[float]) -> None:
        if len(tiles) % 3 or (clip is not None and len(clip) != 4):
            raise AdapterFault(
                "A `tiles` effect is malformed", "It takes three numbers a tile, and null or four numbers as its clip."
            )
        if not tiles:
            return
        work = self.work
        work.tiles += len(tiles) // 3
        if number == SCREEN:
            work.direct_tiles += len(tiles) // 3
            work.only_blits = False
        else:
            work.bakes += 1
            work.baked_batches += 1
        surface = self._usable(effect, number)
        if self._only_counts:
            return
        if surface and (box := surface.box if clip is None else overlap(snap_box(*clip), surface.box)):
            batch = (self._remembered if len(tiles) <= _LONGEST_REMEMBERED else _batch)(_packed(tiles), max(self._rise))
            if box := overlap(box, batch.bounds):
                surface.draw([(*box, batch, 0, 0, self.step)])

    def _blit(
        self, effect: str, to: int, number: int, x: Any, y: Any, width: Any, height: Any, to_x: Any, to_y: Any
    ) -> None:
        work = self.work
        if to == SCREEN:
            work.blits += 1
        else:
            work.bakes += 1
        target, source = self._usable(effect, to), self._usable(effect, number)
        if target is None or source is None or self._only_counts:
            return
        if type(x) is type(y) is type(width) is type(height) is type(to_x) is type(to_y) is int:
            dx, dy = to_x - x, to_y - y
            left, top, right, bottom = x, y, x + width, y + height
        else:
            dx, dy = snap(to_x - x), snap(to_y - y)
            left, top, right, bottom = moved(snap_box(to_x, to_y, width, height), -dx, -dy)
        box = overlap((left, top, right, bottom), source.box)
        if not (box and (box := overlap(box, (-dx, -dy, target.box[2] - dx, target.box[3] - dy)))):
            return
        pieces, painted = inside(source.pieces, box, dx, dy), source.painted
        if to == SCREEN:
            if number == SCREEN:
                work.only_blits = False
            else:
                work.shown.append(Blit(source, source.changes, box, dx, dy, pieces))
        if effect == "copy":
            target.clear(moved(box, dx, dy))
        target.draw(pieces)
        if painted:
            target.paint(painted)


_PLAYERS: dict[str, Callable[..., None]] = {
    "create": Host._create,
    "resize": Host._resize,
    "release": Host._release,
    "clear": Host._clear,
    "fill": Host._clear,
    "paint": Host._paint,
    "tiles": Host._tiles,
    "blit": Host._blit,
    "copy": Host._blit,
}


def _packed(numbers: list[float]) -> bytes:
    try:
        return struct.pack(f"{len(numbers)}q", *numbers)
    except struct.error:
        return struct.pack(f"{len(numbers)}q", *map(snap, numbers))


def _batch(packed: bytes, elevation: int) -> Batch:
    return Batch(np.frombuffer(packed, np.int64).reshape(-1, 3).T.copy(), elevation)


def _joined(effects: list[Effect]) -> list[Effect]:
    """Makes one batch of consecutive tiles, for an adapter that sends each by itself."""
    joined: list[Effect] = []
    for head, run in groupby(effects, lambda effect: effect[:3] if effect[0] == "tiles" else None):
        if head is None:
            joined += run
        else:
            joined.append([*head, [number for effect in run for number in effect[3]]])
    return joined
