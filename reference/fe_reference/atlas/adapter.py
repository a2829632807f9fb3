"""The reference client as an adapter."""

from typing import Any

import numpy as np

from fe_conformance.sdk import Adapter
from fe_conformance.sdk.atlas import AtlasAdapter
from fe_reference.atlas.client import Client, View
from fe_reference.atlas.ladder import Ladder
from fe_reference.atlas.palette import Palette, palettes_from
from fe_reference.terrain.canvas import Canvas


class ReferenceAtlas(AtlasAdapter):
    capabilities = ["resize"]
    client_type = Client
    ladder_type = Ladder
    palette_type = Palette

    def start(self) -> None:
        params = self.params
        self.client = self.client_type(
            self.ladder_type.from_params(params),
            palettes_from(params, self.palette_type),
            params["first_field"],
            (params["viewport"][0], params["viewport"][1]),
            network=self.network,
            display=self.display,
            timers=self.clock,
        )

    def resize(self, width: int, height: int) -> None:
        self.client.viewport = width, height

    def go(self, body: str, step: int, x: float, y: float) -> None:
        self.client.go(body, step, x, y)

    def show(self, field: str) -> None:
        self.client.show(field)

    def receive(
        self, body_id: str, step_index: int, center: tuple[int, int], status: str, canvas: dict[str, Any] | None
    ) -> None:
        self.client.receive(View(body_id, step_index, center), status, None if canvas is None else _canvas(**canvas))

    def frame(self) -> None:
        self.client.frame()


def _canvas(width: int, height: int, fields: dict[str, Any], courses: list[Any], cliffs: list[Any]) -> Canvas:
    arrays = {name: np.asarray(values).reshape(height, width) for name, values in fields.items()}
    return Canvas(width, height, arrays, courses, cliffs)


VARIANTS: dict[str, list[type[Adapter]]] = {"": [ReferenceAtlas]}
