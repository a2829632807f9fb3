"""The map that the implementation was given."""

import hashlib
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from fe_conformance.observers.chunks.geometry import EVERYWHERE
from fe_conformance.observers.chunks.lattice import Lattice
from fe_conformance.steps import Json


def make_tiles(load: Json, tile_types: int) -> bytes:
    """Noise, in which a misplaced tile shows. A tile does not depend on the map's size, so maps shrink well.

    Saved cases hold only the arguments, so this must give the same map in every release.
    """
    seed, width = load["seed"], load["width"]
    rows = [hashlib.shake_128(f"{seed} {y}".encode()).digest(width) for y in range(load["height"])]
    return b"".join(rows).translate(_type_by_byte(round(load["holes"] * 256), tile_types))


@lru_cache(maxsize=16)
def _type_by_byte(holes: int, tile_types: int) -> bytes:
    return bytes(0 if value < holes else 1 + value % tile_types for value in range(256))


class TileMap:
    """One state of the map. It never changes, so a surface may refer to it as its content."""

    bounds = EVERYWHERE

    def __init__(self, types: NDArray[np.uint8], rise: tuple[int, ...]) -> None:
        self.types = types
        """Indexed [y, x]."""
        self.rise = rise
        """How many pixels each type is extruded."""
        self.height, self.width = types.shape

    @staticmethod
    def load(args: Json, params: Json) -> "TileMap":
        return _loaded(tuple(args.items()), params["tile_types"], rise_by_type(params))

    def edited(self, x: int, y: int, tile: int) -> "TileMap":
        types = self.types.copy()
        types[y, x] = tile
        return TileMap(types, self.rise)

    @cached_property
    def lattice(self) -> Lattice:
        return Lattice(self.types, self.rise)


# The driver and then the observer ask for each map, and shrinking asks for the same one again and again.
@lru_cache(maxsize=32)
def _loaded(args: tuple[tuple[str, float], ...], tile_types: int, rise: tuple[int, ...]) -> TileMap:
    load: Json = dict(args)
    return TileMap(np.frombuffer(make_tiles(load, tile_types), np.uint8).reshape(load["height"], load["width"]), rise)


def rise_by_type(params: Json) -> tuple[int, ...]:
    return tuple(params["elevation"] if tile in params["tall_types"] else 0 for tile in range(10))
