"""Answers frames. A canvas is derived in the background and kept in a cache, and the client asks until it is there."""

from collections.abc import Callable
from typing import Any

from msgspec import msgpack

from fe_reference.cache import Cache, Key, ServerCache
from fe_reference.terrain.canvas import Request, RequestError
from fe_reference.terrain.derive import Terrain
from fe_reference.wire.demux import STEP_CANVAS, Demux, FrameError
from fe_reference.wire.messages import Failure, Packed, Status, StepReply, StepRequest, canvas_message
from fe_reference.wire.packing import Packer

GENERATOR_VERSION = 1
"""Part of every cache key. Raise it when the terrain or the packing changes, and old entries are never read."""

OlderHandler = Callable[[str, Any], Any]
"""Takes an older shape and its message, and gives the reply."""


def cache_key(seed: int, request: StepRequest) -> Key:
    body, step = request.body_id, request.step_index
    return Key(GENERATOR_VERSION, seed, body, step, request.center, request.extent, request.min_wl_m)


class Server:
    """`handle` never derives, so it is safe on the game's tick. Call `work` when there is time, on the same thread."""

    demux = Demux()

    def __init__(
        self, terrain: Terrain, seed: int, older: OlderHandler, packer: Packer | None = None, cache: Cache | None = None
    ) -> None:
        self.terrain = terrain
        self.seed = seed
        self.older = older
        self.packer = packer or Packer()
        self.cache = cache or ServerCache()
        self.queue: dict[StepRequest, None] = {}
        self._failures: dict[StepRequest, Failure] = {}

    def handle(self, frame: bytes) -> bytes:
        """The reply. Raises FrameError for a frame that has none."""
        return self.dispatch(*self.demux.read(frame))

    def dispatch(self, shape: str, message: Any) -> bytes:
        if shape == STEP_CANVAS:
            return self.answer(message)
        try:
            return msgpack.encode(self.older(shape, message))
        except Exception as error:  # A fault in one handler must not end the session.
            raise FrameError(f"the {shape} handler failed: {error}") from error

    def answer(self, request: StepRequest) -> bytes:
        try:
            self.terrain.check(self._terrain_request(request))
        except RequestError as error:
            return self.reply(request, Failure(str(error)))
        if failure := self._failures.pop(request, None):
            return self.reply(request, failure)
        if packed := self.cache.find(cache_key(self.seed, request)):
            return self.reply(request, "Ready", packed)
        self.queue[request] = None
        return self.reply(request, "Pending")

    def work(self, workers: int = 1) -> None:
        """Derives all that is pending, the newest request first: the player has left the others behind."""
        while self.queue:
            request, _ = self.queue.popitem()
            try:
                packed = self.packer.pack(self.terrain.derive(self._terrain_request(request), workers))
            except Exception as error:  # Or the client would be told to wait for ever.
                self._failures[request] = Failure(str(error))
            else:
                self.cache.put(cache_key(self.seed, request), packed)

    def reply(self, request: StepRequest, status: Status, packed: Packed | None = None) -> bytes:
        canvas = None if packed is None else canvas_message(request.extent, packed)
        return self.encode(StepReply(request.body_id, request.step_index, request.center, status, canvas))

    def encode(self, reply: StepReply) -> bytes:
        return msgpack.encode(reply)

    def _terrain_request(self, request: StepRequest) -> Request:
        body, step = request.body_id, request.step_index
        return Request(self.seed, body, step, request.center, request.extent, request.min_wl_m)
