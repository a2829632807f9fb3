"""The reference server as an adapter."""

from collections.abc import Callable
from typing import Any

import numpy as np

from fe_conformance.sdk import Adapter, Rejected
from fe_conformance.sdk.wire import WireAdapter
from fe_reference.terrain.canvas import Canvas, Request
from fe_reference.terrain.derive import RANGE_M, Terrain
from fe_reference.wire.demux import FrameError
from fe_reference.wire.messages import StepRequest
from fe_reference.wire.packing import DTYPES, Packer, PackingError
from fe_reference.wire.server import Server

_SEED = 1


class _FallibleTerrain(Terrain):
    before_deriving: Callable[[], None]

    def derive(self, request: Request, workers: int = 1) -> Canvas:
        self.before_deriving()
        return super().derive(request, workers)


class ReferenceWire(WireAdapter):
    capabilities = ["packing", "failing-handlers"]
    inputs = {"bodies": ["earth", "luna"], "cutoffs": [0, 512], "range_m": RANGE_M}
    server_type = Server
    packer_type = Packer

    def start(self) -> None:
        params = self.params
        terrain = _FallibleTerrain(params["spacings"], (params["max_width"], params["max_height"]))
        terrain.before_deriving = self.handlers.deriving
        packer = self.packer_type({name: DTYPES[kind] for name, kind in params["field_types"].items()})
        self.server = self.server_type(terrain, _SEED, self.handlers.call, packer)

    def handle(self, frame: bytes) -> list[bytes]:
        try:
            return [self.server.handle(frame)]
        except FrameError as error:
            raise Rejected("rejected", str(error)) from error

    def settle(self) -> None:
        self.server.work()

    def encode(self, body_id: str, step_index: int, center: tuple[int, int], canvas: dict[str, Any]) -> list[bytes]:
        width, height = canvas["width"], canvas["height"]
        fields = {name: np.array(values, np.int64).reshape(height, width) for name, values in canvas["fields"].items()}
        try:
            packed = self.server.packer.pack(Canvas(width, height, fields, canvas["courses"], canvas["cliffs"]))
        except PackingError as error:
            raise Rejected("rejected", str(error)) from error
        return [self.server.reply(StepRequest(body_id, step_index, center, (width, height), 0), "Ready", packed)]


VARIANTS: dict[str, list[type[Adapter]]] = {"": [ReferenceWire]}
