"""What is sent for a step, and which steps a correct implementation must cope with."""

from collections.abc import Sequence

from fe_conformance.observers.base import Driver
from fe_conformance.observers.chunks.observer import ChunksObserver
from fe_conformance.observers.chunks.tile_map import TileMap
from fe_conformance.steps import Json, Setup, Step


class ChunksDriver(Driver[ChunksObserver]):
    def expand(self, step: Step) -> Json:
        if step.op != "load":
            return step.args
        tile_map = TileMap.load(step.args, self.setup.params)
        tiles = (tile_map.types + ord("0")).tobytes().decode()
        return {"width": tile_map.width, "height": tile_map.height, "tiles": tiles}


def legal(setup: Setup, steps: Sequence[Step]) -> bool:
    params = setup.params
    width = height = 0
    for step in steps:
        args = step.args
        if step.op == "load":
            width, height = args["width"], args["height"]
            allowed = (width, height) == (params["width"], params["height"]) or (
                not setup.inputs["fixed_size"] and width * height <= params["width"] * params["height"]
            )
        elif step.op == "resize":
            allowed = not setup.inputs["fixed_viewports"] or [args["width"], args["height"]] in params["viewports"]
        elif step.op == "edit":
            allowed = args["x"] < width and args["y"] < height and args["tile"] <= params["tile_types"]
        else:
            allowed = width > 0
        if not allowed:
            return False
    return True
