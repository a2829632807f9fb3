"""The client's end of the wire, with a cache in front of it."""

from collections import deque
from collections.abc import Callable

from msgspec import msgpack

from fe_reference.atlas.client import Client, View
from fe_reference.cache import Cache, Key
from fe_reference.wire.messages import Failure, Packed, StepReply, StepRequest, packed_from
from fe_reference.wire.packing import Packer
from fe_reference.wire.server import GENERATOR_VERSION, cache_key

_LABEL = "label"


class CachedLink:
    """The cache holds the PNGs as they came. It may lose any of them at any time, and the server is asked again."""

    def __init__(self, send: Callable[[bytes], object], cache: Cache, seed: int) -> None:
        self.cache = cache
        self.error: str | None = None
        """What the server said of the last request, if it failed."""
        self.version = GENERATOR_VERSION
        """The server's."""
        self._send = send
        self._seed = seed
        self._packer = Packer()
        self._inbox: deque[tuple[View, str, Packed | None]] = deque()

    def key(self, request: StepRequest) -> Key:
        """Step 0 never expires, so a body has one entry for it, which each pan or resize replaces."""
        key = cache_key(self._seed, request)._replace(version=self.version)
        return key if request.step_index else key._replace(centre=(0, 0), extent=(0, 0))

    def label(self, request: StepRequest) -> bytes:
        """What an entry must carry besides its key: at step 0, which view it holds."""
        return b"" if request.step_index else msgpack.encode([request.center, request.extent])

    def request(self, body_id: str, step_index: int, center: tuple[int, int], extent: tuple[int, int]) -> None:
        self.error = None
        request = StepRequest(body_id, step_index, center, extent, min_wl_m=0)
        packed = self.cache.find(self.key(request))
        if packed and packed.pop(_LABEL, b"") == self.label(request):
            self._inbox.append((View(body_id, step_index, center), "Ready", packed))
        else:
            self._send(msgpack.encode(request))

    def receive(self, frame: bytes) -> None:
        """Takes a step reply. A stale one is cached too, as the player may come back."""
        reply = msgpack.decode(frame, type=StepReply)
        view, packed = View(reply.body_id, reply.step_index, reply.center), None
        if reply.canvas is not None:
            packed, extent = packed_from(reply.canvas), (reply.canvas["width"], reply.canvas["height"])
            request = StepRequest(*view, extent, min_wl_m=0)
            self.cache.put(self.key(request), packed | {_LABEL: self.label(request)})
        if isinstance(reply.status, Failure):
            self.error = reply.status.text
        self._inbox.append((view, "Error" if isinstance(reply.status, Failure) else reply.status, packed))

    def deliver(self, client: Client) -> None:
        """Hands over what has come. Only a canvas that the client still wants is decoded."""
        while self._inbox:
            view, status, packed = self._inbox.popleft()
            if client.is_current(view):
                client.receive(view, status, None if packed is None else self._packer.unpack(packed))
