"""Lets python-tcod decide what the player sees."""

import math

import numpy as np
import tcod.constants
import tcod.map

from fe_reference.fog import EXPLORED, VISIBLE, Grid, WarFog
from fe_reference.fog.adapter import ReferenceFog as _ReferenceFog

ALGORITHMS = {"disc": tcod.constants.FOV_SHADOW, "square": tcod.constants.FOV_RESTRICTIVE}


class TcodGrid(Grid):
    def look_from(self, x, y, radius):
        tiles = np.frombuffer(self.tiles, np.uint8).reshape(self.height, self.width)
        np.minimum(tiles, EXPLORED, out=tiles)
        x, y = math.floor(x), math.floor(y)
        if not (-radius <= x < self.width + radius and -radius <= y < self.height + radius):
            return False
        # The library wants the viewer inside the array, so the map grows just enough to hold one who is off it.
        left, top = min(x, 0), min(y, 0)
        floor = np.ones((max(y + 1, self.height) - top, max(x + 1, self.width) - left), bool)
        if radius:
            seen = tcod.map.compute_fov(floor, (y - top, x - left), radius, algorithm=ALGORITHMS[self.shape])
        else:
            # To the library, radius 0 means no limit.
            seen = ~floor
            seen[y, x] = True
        seen = seen[-top : self.height - top, -left : self.width - left]
        discovered = not tiles[seen].all()
        tiles[seen] = VISIBLE
        return discovered


class TcodWarFog(WarFog):
    grid_class = TcodGrid


class TcodFog(_ReferenceFog):
    capabilities = ()
    fog_class = TcodWarFog
