"""A frame's blits put back together before scaling, so that tiles, crops and spare room make no difference."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from fe_conformance.observers.atlas.canvases import Pixels
from fe_conformance.observers.atlas.screen import OPAQUE_FROM, Blit, Pair, Size, composite

Mask = NDArray[np.bool_]

# Both edges of a tile may be rounded to whole pixels of the screen.
_ROUNDING = 2
_MOST_PIXELS = 1 << 27


@dataclass(frozen=True, eq=False)
class Mosaic:
    pixels: Pixels
    origin: Pair
    scale: Pair
    patched: bool = False
    """Whether the screen also shows blits of another scale, which are left out."""
    magnified: int = 1
    """How many uploaded pixels each of these stands for, along a side."""

    @property
    def opaque(self) -> Mask:
        return self.pixels >= OPAQUE_FROM

    def visible(self, viewport: Size) -> Mask:
        """The opaque pixels that reach onto the screen."""
        starts = [self.origin[axis] + np.arange(self.pixels.shape[1 - axis]) * self.scale[axis] for axis in (0, 1)]
        across, down = ((starts[axis] + self.scale[axis] > 0) & (starts[axis] < viewport[axis]) for axis in (0, 1))
        return np.asarray(self.opaque & across & down[:, None])

    def unmagnified(self) -> "Mosaic | None":
        """With each square of equal pixels as one, if it is all such squares."""
        pixels = self.pixels
        columns = np.flatnonzero((pixels[:, 1:] != pixels[:, :-1]).any(axis=0)) + 1
        rows = np.flatnonzero((pixels[1:] != pixels[:-1]).any(axis=1)) + 1
        side = int(np.gcd.reduce(np.concatenate([np.diff(columns), np.diff(rows)])))
        if side < 2 or not columns.size or not rows.size:
            return None
        left, top = -(-columns[0] % side), -(-rows[0] % side)
        down, across = (
            np.arange(start, end, side).clip(0) for start, end in zip((top, left), pixels.shape, strict=True)
        )
        scale = self.scale[0] * side, self.scale[1] * side
        return replace(self, pixels=pixels[down][:, across], origin=self._at(left, top), scale=scale, magnified=side)

    def trimmed(self) -> "Mosaic | None":
        """Without its transparent border, or None if that is all there is."""
        opaque = self.opaque
        columns, rows = np.flatnonzero(opaque.any(axis=0)), np.flatnonzero(opaque.any(axis=1))
        if not columns.size:
            return None
        pixels = self.pixels[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
        return replace(self, pixels=pixels, origin=self._at(columns[0], rows[0]))

    def _at(self, column: int, row: int) -> Pair:
        return self.origin[0] + int(column) * self.scale[0], self.origin[1] + int(row) * self.scale[1]


def assemble(blits: list[Blit], viewport: Size) -> Mosaic | None:
    """None if the screen is blank."""
    if len(blits) > 1:
        areas = np.bincount(composite(blits, viewport)[1].ravel() + 1, minlength=len(blits) + 1)[1:]
        shown = [blit for blit, area in zip(blits, areas, strict=True) if area]
        mosaic = _joined(shown, blits[int(areas.argmax())]) if shown else None
    else:
        mosaic = Mosaic(blits[0].pixels, blits[0].origin, blits[0].scale) if blits else None
    mosaic = mosaic and mosaic.trimmed()
    return mosaic if mosaic and mosaic.visible(viewport).any() else None


def _joined(blits: list[Blit], main: Blit) -> Mosaic:
    scale = np.array(main.scale)
    tiles = [it for it in blits if np.abs(scale * it.pixels.shape[::-1] - it.size).max() <= _ROUNDING]
    origins = np.array([tile.origin for tile in tiles], float)
    sizes = np.array([tile.pixels.shape[::-1] for tile in tiles])
    corner, far_corner = origins.min(axis=0), (origins + [tile.size for tile in tiles]).max(axis=0)
    places = np.stack([_places(origins[:, axis], sizes[:, axis], scale[axis]) for axis in (0, 1)], axis=1)
    width, height = (places + sizes).max(axis=0).tolist()
    if width * height > _MOST_PIXELS:
        return Mosaic(main.pixels, main.origin, main.scale, patched=True)
    pixels = np.zeros((height, width), "<u4")
    for tile, (x, y), (columns, rows) in zip(tiles, places, sizes, strict=True):
        np.copyto(pixels[y : y + rows, x : x + columns], tile.pixels, where=tile.pixels >= OPAQUE_FROM)
    (left, top), (across, down) = corner.tolist(), ((far_corner - corner) / (width, height)).tolist()
    return Mosaic(pixels, (left, top), (across, down), patched=len(tiles) < len(blits))


def _places(origins: NDArray[np.float64], sizes: NDArray[np.int64], scale: float) -> NDArray[np.int64]:
    """Each tile's place along one axis, reckoned from the tile before so that rounding does not add up."""
    places = np.zeros(len(origins), np.int64)
    order = np.argsort(origins, kind="stable")
    for before, tile in pairwise(order):
        distance = origins[tile] - origins[before]
        abuts = scale != round(scale) and abs(distance - sizes[before] * scale) <= _ROUNDING
        places[tile] = places[before] + (sizes[before] if abuts and distance else min(round(distance / scale), 1 << 28))
    return places
