"""The map as ordinary assets, for a renderer that is judged by its real pixels: a Tiled map and a tile set."""

import io
from base64 import b64encode
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from fe_conformance.observers.chunks.compositor import tile_shape
from fe_conformance.observers.chunks.tile_map import TileMap, rise_by_type
from fe_conformance.steps import Json

# All tiles have the same blue, so that no blend of them can be taken for the black that shows through a seam.
COLOURS = np.array([(0, 0, 0), *((red, green, 200) for red in (40, 140, 240) for green in (140, 240, 40))], np.uint8)
"""By type."""


class Projection(NamedTuple):
    name: str
    width: int
    height: int
    rise: tuple[int, ...]

    @staticmethod
    def of(params: Json) -> "Projection":
        return Projection(params["projection"], params["tile_size"][0], params["tile_size"][1], rise_by_type(params))

    def centre(self, x: float, y: float) -> tuple[float, float]:
        """A tile's, in map pixels."""
        if self.name == "isometric":
            return (x - y) * (self.width // 2), (x + y) * (self.height // 2)
        return x * self.width, y * self.height

    def shape(self, tile: int) -> NDArray[np.bool_]:
        return tile_shape(self.rise[tile], self.width, self.height, diamond=self.name == "isometric")


@lru_cache(maxsize=4)
def tileset(projection: Projection) -> str:
    """Base64 of a PNG with the types from 1 in one row, standing on its lower edge."""
    width, height = projection.width, projection.height + max(projection.rise)
    sheet = np.zeros((height, width * (len(COLOURS) - 1), 4), np.uint8)
    for tile in range(1, len(COLOURS)):
        shape = projection.shape(tile)
        sheet[height - len(shape) :, (tile - 1) * width : tile * width][shape] = (*COLOURS[tile], 255)
    Image.fromarray(sheet).save(file := io.BytesIO(), "PNG")
    return b64encode(file.getvalue()).decode()


def tiled_map(tile_map: TileMap, projection: Projection) -> Json:
    size, count = {"width": tile_map.width, "height": tile_map.height}, len(COLOURS) - 1
    width, height = projection.width, projection.height + max(projection.rise)
    layer = {"id": 1, "name": "ground", "type": "tilelayer", "x": 0, "y": 0, "opacity": 1, "visible": True, **size}
    sheet = {"name": "tiles", "firstgid": 1, "tilecount": count, "columns": count, "margin": 0, "spacing": 0}
    sheet |= {"tilewidth": width, "tileheight": height, "image": "tiles.png"}
    return {
        "type": "map",
        "version": "1.10",
        "infinite": False,
        "nextlayerid": 2,
        "nextobjectid": 1,
        **size,
        "orientation": projection.name,
        "renderorder": "right-down",
        "tilewidth": projection.width,
        "tileheight": projection.height,
        "layers": [layer | {"data": tile_map.types.ravel().tolist()}],
        "tilesets": [sheet | {"imagewidth": width * count, "imageheight": height}],
    }
