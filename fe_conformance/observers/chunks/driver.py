"""Sends a whole map in place of its seed."""

from fe_conformance.observers.base import Driver
from fe_conformance.observers.chunks.observer import ChunksObserver
from fe_conformance.observers.chunks.tile_map import TileMap
from fe_conformance.steps import Json, Step


class ChunksDriver(Driver[ChunksObserver]):
    def expand(self, step: Step) -> Json:
        if step.op != "load":
            return step.args
        tile_map = TileMap.load(step.args, self.setup.params)
        tiles = (tile_map.types + ord("0")).tobytes().decode()
        return {"width": tile_map.width, "height": tile_map.height, "tiles": tiles}
