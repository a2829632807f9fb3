"""What the steps so far have told the renderer to show."""

import hashlib
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fe_conformance.observers.chunks.tile_map import TileMap
from fe_conformance.steps import Json, Step

ANIMATED = 9
"""The type whose art `animate` changes."""


class World(NamedTuple):
    """It is never changed, so the viewer can keep one for each step."""

    given: TileMap
    art: int = ANIMATED
    """The type that animated tiles look like now."""
    light: NDArray[np.float64] | None = None
    """The share of each tile's colour that the fog lets through, once there is fog."""

    def after(self, step: Step, params: Json) -> "World":
        args = step.args
        if step.op == "edit":
            return self._replace(given=self.given.edited(**args))
        if step.op == "animate":
            return self._replace(art=args["tile"])
        light = np.ones(self.given.types.shape) if self.light is None else self.light.copy()
        covered = np.s_[args["y"] : args["y"] + args["height"], args["x"] : args["x"] + args["width"]]
        light[covered] = 1 - params["fog_alphas"][args["state"]]
        return self._replace(light=light)

    def shown(self) -> TileMap:
        types = self.given.types
        if self.art == ANIMATED:
            return self.given
        return TileMap(np.where(types == ANIMATED, np.uint8(self.art), types), self.given.rise)

    def digest(self) -> str:
        types = self.shown().types
        return digest(types if self.light is None else np.stack([types, self.light]))


def digest(values: NDArray[np.generic]) -> str:
    return hashlib.sha256(repr(values.shape).encode() + values.tobytes()).hexdigest()[:16]
