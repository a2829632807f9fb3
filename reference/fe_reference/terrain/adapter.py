"""Plugs the reference terrain into the `terrain` suite."""

from typing import Any

import numpy as np

from fe_conformance.sdk.adapter import Rejected
from fe_conformance.sdk.terrain import TerrainAdapter
from fe_reference.terrain.canvas import FIELD_TYPES, Request, RequestError
from fe_reference.terrain.derive import RANGE_M, Terrain

_SMOOTH = ("elev_q", "temp_dc", "moisture_q", "glaciation")


class ReferenceTerrain(TerrainAdapter):
    engine = Terrain
    capabilities = ("workers", "sparse")
    inputs = {
        "fields": {
            name: {"type": f"{np.dtype(kind).kind}{np.iinfo(kind).bits}", "smooth": name in _SMOOTH}
            for name, kind in FIELD_TYPES.items()
        },
        "bodies": ["terra", "kepler-22b", "kepler-22c", "Þule"],
        "cutoffs": [0, 64, 4096],
        "seed_bits": 64,
        "range_m": RANGE_M,
    }

    def start(self) -> None:
        self.terrain = self.engine(self.params["spacings"], (self.params["max_width"], self.params["max_height"]))

    def derive(
        self,
        seed: int,
        body_id: str,
        step_index: int,
        center: list[int],
        extent: list[int],
        min_wl_m: int,
        workers: int,
    ) -> dict[str, Any]:
        request = Request(seed, body_id, step_index, (center[0], center[1]), (extent[0], extent[1]), min_wl_m)
        try:
            canvas = self.terrain.derive(request, workers)
        except RequestError as error:
            raise Rejected(error.kind, str(error)) from error
        return {**canvas.fields, "courses": canvas.courses, "cliffs": canvas.cliffs}


VARIANTS = {"": [ReferenceTerrain]}
