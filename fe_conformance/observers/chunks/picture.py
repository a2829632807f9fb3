"""Judges one frame's picture: by proof where that works, and pixel by pixel where it does not."""

from collections.abc import Sequence

import numpy as np

from fe_conformance.observers.chunks.compositor import as_seen, uncached
from fe_conformance.observers.chunks.geometry import HALF_HEIGHT, HALF_WIDTH, Box, Offset, area
from fe_conformance.observers.chunks.pieces import BACKDROP, Batch, Piece
from fe_conformance.observers.chunks.proof import Proof
from fe_conformance.observers.chunks.tile_map import TileMap
from fe_conformance.steps import Json


class Judge:
    """For one state of the map."""

    def __init__(self, tile_map: TileMap) -> None:
        self._map = tile_map
        self.proof = Proof(tile_map)

    def judge(self, screen: Sequence[Piece], view: Box, offsets: list[Offset]) -> tuple[Offset, Json | None]:
        """An offset at which the picture is right, or else the likeliest one and a pixel that is wrong at it."""
        if len(offsets) > 1 and screen:
            offsets = _likeliest_first(offsets, max(screen, key=_weight))
        wrong = self._find_wrong_pixel(screen, view, offsets[0])
        if wrong:
            for offset in offsets[1:]:
                if not self._find_wrong_pixel(screen, view, offset):
                    return offset, None
        return offsets[0], wrong

    def _find_wrong_pixel(self, screen: Sequence[Piece], view: Box, offset: Offset) -> Json | None:
        for box in self.proof.doubts(screen, view, offset):
            expected, actual = uncached(self._map, offset, box), as_seen(screen, box, self._map.rise)
            y, x = divmod(int(np.argmax(expected != actual)), box[2] - box[0])
            if expected[y, x] != actual[y, x]:
                return {"x": box[0] + x, "y": box[1] + y, "expected": expected.item(y, x), "actual": actual.item(y, x)}
        return None


def _weight(piece: Piece) -> int:
    return 0 if piece[4] is BACKDROP else area(piece[:4])


def _likeliest_first(offsets: list[Offset], piece: Piece) -> list[Offset]:
    """The offset that puts this piece's tiles on the map's cells goes first."""
    art, x, y = piece[4:7]
    if isinstance(art, Batch):
        x, y = x + art.tiles.item(1, 0), y + art.tiles.item(2, 0)
    return sorted(offsets, key=lambda offset: bool((x - offset[0]) % HALF_WIDTH) + bool((y - offset[1]) % HALF_HEIGHT))
