"""The client's end of the wire, with a cache in front of it."""

from collections import deque
from collections.abc import Callable

from msgspec import msgpack

from fe_reference.atlas.client import Client, View
from fe_reference.cache import Cache
from fe_reference.wire.messages import Failure, Packed, StepReply, StepRequest, packed_from
from fe_reference.wire.packing import Packer
from fe_reference.wire.server import cache_key


class CachedLink:
    """The cache holds the PNGs as they came. It may lose any of them at any time, and the server is asked again."""

    def __init__(self, send: Callable[[bytes], object], cache: Cache, seed: int) -> None:
        self.cache = cache
        self.error: str | None = None
        """What the server said of the last request, if it failed."""
        self._send = send
        self._seed = seed
        self._packer = Packer()
        self._inbox: deque[tuple[View, str, Packed | None]] = deque()

    def request(self, body_id: str, step_index: int, center: tuple[int, int], extent: tuple[int, int]) -> None:
        self.error = None
        request = StepRequest(body_id, step_index, center, extent, min_wl_m=0)
        if packed := self.cache.find(cache_key(self._seed, request)):
            self._inbox.append((View(body_id, step_index, center), "Ready", packed))
        else:
            self._send(msgpack.encode(request))

    def receive(self, frame: bytes) -> None:
        """Takes a step reply. A stale one is cached too, as the player may come back."""
        reply = msgpack.decode(frame, type=StepReply)
        view, packed = View(reply.body_id, reply.step_index, reply.center), None
        if reply.canvas is not None:
            packed, extent = packed_from(reply.canvas), (reply.canvas["width"], reply.canvas["height"])
            self.cache.put(cache_key(self._seed, StepRequest(*view, extent, min_wl_m=0)), packed)
        if isinstance(reply.status, Failure):
            self.error = reply.status.text
        self._inbox.append((view, "Error" if isinstance(reply.status, Failure) else reply.status, packed))

    def deliver(self, client: Client) -> None:
        """Hands over what has come. Only a canvas that the client still wants is decoded."""
        while self._inbox:
            view, status, packed = self._inbox.popleft()
            if client.is_current(view):
                client.receive(view, status, None if packed is None else self._packer.unpack(packed))
