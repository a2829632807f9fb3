"""A height field made of opensimplex's 2D noise."""

import numpy as np
from opensimplex import OpenSimplex

from fe_conformance.sdk import Rejected
from fe_conformance.sdk.terrain import TerrainAdapter

RANGE_M = 2**32
# The wavelength in metres and the amplitude of each octave.
OCTAVES = [(3_000_000, 1000), (20_000, 100), (100, 5)]


class Heights(TerrainAdapter):
    inputs = {"fields": {"height": {"type": "f64", "smooth": True}}, "seed_bits": 64, "range_m": RANGE_M}

    def derive(self, seed, body_id, step_index, center, extent, min_wl_m, workers):
        spacings, (width, height) = self.params["spacings"], extent
        if step_index >= len(spacings):
            raise Rejected("unknown_step")
        if not (0 < width <= self.params["max_width"] and 0 < height <= self.params["max_height"]):
            raise Rejected("bad_extent")
        if max(map(abs, center)) > RANGE_M:
            raise Rejected("out_of_range")
        spacing = spacings[step_index]
        xs, ys = (
            (at // spacing + np.arange(side) - side // 2) * spacing for at, side in zip(center, extent, strict=True)
        )
        noise = OpenSimplex(seed)
        return {"height": sum(amplitude * noise.noise2array(xs / length, ys / length) for length, amplitude in OCTAVES)}
