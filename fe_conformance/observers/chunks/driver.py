"""Sends a whole map in place of its seed."""

from fe_conformance.observers.base import Driver
from fe_conformance.observers.chunks.assets import Projection, tiled_map, tileset
from fe_conformance.observers.chunks.observer import ChunksObserver
from fe_conformance.observers.chunks.tile_map import TileMap
from fe_conformance.steps import Json, Step


class ChunksDriver(Driver[ChunksObserver]):
    def expand(self, step: Step) -> Json:
        if step.op != "load":
            return step.args
        tile_map = TileMap.load(step.args, self.setup.params)
        tiles = (tile_map.types + ord("0")).tobytes().decode()
        sent: Json = {"width": tile_map.width, "height": tile_map.height, "tiles": tiles}
        if "pixels" in self.setup.capabilities and "own-map" not in self.setup.capabilities:
            projection = Projection.of(self.setup.params)
            sent |= {"tiled": tiled_map(tile_map, projection), "tileset": tileset(projection)}
        return sent
