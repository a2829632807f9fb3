"""Runs adapters and the observer in this process, beside a plain model that keeps every pixel."""

import json
import math
from functools import cache

import numpy as np

from fe_conformance.engine.target import Target
from fe_conformance.observers.chunks import KIT
from fe_conformance.sdk import Session
from fe_conformance.spec.catalog import Catalog
from fe_conformance.steps import Reply, Setup, Step

BACKDROP = 255


@cache
def _suite():
    return Catalog().suite("chunks")


def setup_of(profile="ram-16", capabilities=None, inputs=None, **params):
    inputs = {"fixed_size": False, "fixed_viewports": False} | (inputs or {})
    params = _suite().profiles[profile].params | params
    return Setup("chunks", profile, params, list(_suite().operations), capabilities or {}, inputs)


def target_of(setup):
    return Target(_suite(), KIT, setup, setup.profile, {})


def load(width=120, height=90, seed=0, holes=0):
    return Step("load", {"width": width, "height": height, "seed": seed, "holes": holes})


def frame(x=0, y=0):
    return Step("frame", {"x": x, "y": y})


def edit(x, y, tile):
    return Step("edit", {"x": x, "y": y, "tile": tile})


class Rig:
    def __init__(self, setup, adapter=None):
        self.observer = KIT.observer(setup)
        self.driver = KIT.driver(setup, self.observer)
        self.session = Session({"profile": setup.profile, "params": setup.params}, None)
        if adapter:
            self.adapter = adapter(self.session)
            self.adapter.start()
        self.start_up = self._take()
        self.observer.begin(Reply(effects=self.start_up))

    def effects_of(self, step):
        method = getattr(self.adapter, f"serve_{step.op}", None) or getattr(self.adapter, step.op)
        method(**self.driver.expand(step))
        return self._take()

    def see(self, step, *effects):
        return self.observer.observe(step, Reply(effects=list(effects)), None)

    def run(self, *steps):
        return [self.see(step, *self.effects_of(step)) for step in steps]

    def _take(self):
        effects = json.loads(json.dumps(self.session.effects))
        self.session.effects.clear()
        return effects


@cache
def tile_pixels(rise):
    """Straight from the spec's inequality, as rows and columns from the tile's centre."""
    flat = [(j, i) for j in range(-16, 16) for i in range(-32, 32) if abs(i + 0.5) / 32 + abs(j + 0.5) / 16 < 1]
    return np.array(sorted({(j - up, i) for j, i in flat for up in range(rise + 1)})).T


def snap(value):
    return math.floor(value + 0.5)


class PixelModel:
    """The spec's words on effects, with an array for each surface and nothing shared with the observer."""

    def __init__(self, params):
        self.params = params
        self.surfaces = {}
        self.resize(0, *params["viewports"][0])

    def play(self, effects):
        for name, *fields in effects:
            getattr(self, name)(*fields)

    def resize(self, surface, width, height):
        self.surfaces[surface] = np.zeros((height, width), np.uint8)

    create = resize

    def release(self, surface):
        del self.surfaces[surface]

    def _within(self, surface, x, y, width, height):
        rows, columns = np.ogrid[: self.surfaces[surface].shape[0], : self.surfaces[surface].shape[1]]
        return (rows >= snap(y)) & (rows < snap(y + height)) & (columns >= snap(x)) & (columns < snap(x + width))

    def clear(self, surface, *rect):
        self.surfaces[surface][self._within(surface, *rect)] = 0

    def fill(self, surface, *rect):
        self.surfaces[surface][self._within(surface, *rect)] = BACKDROP

    def tiles(self, surface, clip, tiles):
        before = self.surfaces[surface].copy()
        self._stamp(self.surfaces[surface], zip(tiles[::3], tiles[1::3], tiles[2::3], strict=True))
        if clip:
            np.copyto(self.surfaces[surface], before, where=~self._within(surface, *clip))

    def _stamp(self, pixels, tiles):
        height, width = pixels.shape
        for tile, x, y in tiles:
            if tile and -33 < x < width + 33 and -17 < y < height + 17 + self.params["elevation"]:
                rows, columns = tile_pixels(self.params["elevation"] if tile in self.params["tall_types"] else 0)
                rows, columns = rows + snap(y), columns + snap(x)
                kept = (rows >= 0) & (rows < height) & (columns >= 0) & (columns < width)
                pixels[rows[kept], columns[kept]] = tile

    def blit(self, target, source, x, y, width, height, to_x, to_y, opaque=False):
        rows, columns = np.nonzero(self._within(target, to_x, to_y, width, height))
        from_rows, from_columns = rows - snap(to_y - y), columns - snap(to_x - x)
        pixels = self.surfaces[source]
        kept = (from_rows >= 0) & (from_rows < pixels.shape[0]) & (from_columns >= 0) & (from_columns < pixels.shape[1])
        values = pixels[from_rows[kept], from_columns[kept]]
        shown = (values != 0) | opaque
        self.surfaces[target][rows[kept][shown], columns[kept][shown]] = values[shown]

    def copy(self, *fields):
        self.blit(*fields, opaque=True)

    def is_right(self, types, x, y):
        screen = np.where(self.surfaces[0] == BACKDROP, 0, self.surfaces[0])
        across, down = screen.shape[1] / 2 - (x - y) * 32, screen.shape[0] / 2 - (x + y) * 16
        order = sorted(np.ndindex(types.shape), key=sum)
        for dx in {math.floor(across), math.ceil(across)}:
            for dy in {math.floor(down), math.ceil(down)}:
                truth = np.zeros_like(screen)
                self._stamp(truth, ((types[j, i], (i - j) * 32 + dx, (i + j) * 16 + dy) for j, i in order))
                if (truth == screen).all():
                    return True
        return False
