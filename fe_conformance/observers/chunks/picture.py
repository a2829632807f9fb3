"""Compares a frame with the uncached render: by proof where that works, and pixel by pixel where it does not."""

import numpy as np

from fe_conformance.observers.chunks.compositor import as_seen, uncached
from fe_conformance.observers.chunks.geometry import HALF_HEIGHT, HALF_WIDTH, Offset, area
from fe_conformance.observers.chunks.pieces import BACKDROP, Batch, Piece
from fe_conformance.observers.chunks.proof import Proof
from fe_conformance.observers.chunks.surface import Surface
from fe_conformance.steps import Json


def compare(proof: Proof, screen: Surface, offsets: list[Offset]) -> tuple[Offset, Json | None]:
    """An offset at which the picture is right, or else the likeliest one and a pixel that is wrong at it."""
    if len(offsets) > 1 and screen.pieces:
        offsets = _likeliest_first(offsets, max(screen.pieces, key=_weight))
    wrong = _find_wrong_pixel(proof, screen, offsets[0])
    if wrong:
        for offset in offsets[1:]:
            if not _find_wrong_pixel(proof, screen, offset):
                return offset, None
    return offsets[0], wrong


def _find_wrong_pixel(proof: Proof, screen: Surface, offset: Offset) -> Json | None:
    for box in proof.unproved(screen.pieces, screen.box, offset):
        expected, actual = uncached(proof.map, offset, box), as_seen(screen.pieces, box, screen.rise)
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
