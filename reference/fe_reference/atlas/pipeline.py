"""The whole chain in one process: terrain, server, its cache, the wire, the client's cache, the client, an image."""

import os
from collections.abc import Callable, Mapping
from typing import Any

from PIL import Image

from fe_conformance.sdk.clock import Clock
from fe_reference.atlas.client import Client, Held, View
from fe_reference.atlas.ladder import Ladder
from fe_reference.atlas.link import CachedLink
from fe_reference.atlas.palette import Palette
from fe_reference.atlas.picture import ImageDisplay
from fe_reference.cache import ClientCache
from fe_reference.terrain.canvas import Request
from fe_reference.terrain.derive import Terrain
from fe_reference.wire.demux import FrameError
from fe_reference.wire.server import Server

_TICK_MS = 50


class NoCanvas(LookupError):
    """The server has no canvas for a view. The message is the server's."""


class Pipeline:
    """Client and server share nothing but the frames that pass between them."""

    link_type = CachedLink

    def __init__(
        self,
        directory: str | os.PathLike[str],
        seed: int,
        ladder: Ladder,
        palettes: Mapping[str, Palette],
        viewport: tuple[int, int],
        workers: int = 2,
    ) -> None:
        """`directory` is the client's cache."""
        self.server = Server(Terrain(ladder.spacings, ladder.largest_extent), seed, _no_older_shapes)
        self.link = self.link_type(self._carry, ClientCache(directory), seed)
        self.on_request: Callable[[], object] = lambda: None
        self._workers = workers
        self._clock = Clock()
        self._display = ImageDisplay(viewport)
        self.client = Client(
            ladder,
            palettes,
            next(iter(palettes)),
            viewport,
            network=self.link,
            display=self._display,
            timers=self._clock,
        )

    def look(self, body_id: str, step_index: int, x: float, y: float, field: str) -> Image.Image:
        """Goes there, runs until the canvas has come, and gives the screen."""
        self.client.show(field)
        self.client.go(body_id, step_index, x, y)
        while self.client.wanted is not None:
            self.server.work(self._workers)
            self._clock.advance(_TICK_MS)
            self.link.deliver(self.client)
            if self.link.error is not None:
                error, self.link.error = self.link.error, None
                raise NoCanvas(error)
        return self._frame()

    def colour(self, body_id: str, step_index: int, x: float, y: float, field: str) -> Image.Image:
        """The same screen straight from derivation, with no wire and no cache."""
        ladder = self.client.ladder
        view = View(body_id, step_index, (ladder.snap(step_index, x), ladder.snap(step_index, y)))
        request = Request(self.server.seed, *view, ladder.extent(step_index, self.client.viewport))
        self.client.show(field)
        self.client.held, self.client.needs_colouring = Held(view, self.server.terrain.derive(request)), True
        return self._frame()

    def resize(self, viewport: tuple[int, int]) -> None:
        self.client.viewport = viewport
        self._display.screen = Image.new("RGB", viewport)

    def _frame(self) -> Image.Image:
        self._display.new_frame()
        self.client.frame()
        return self._display.screen

    def close(self) -> None:
        self.link.cache.close()

    def _carry(self, frame: bytes) -> None:
        self.on_request()
        self.link.receive(self.server.handle(frame))


def _no_older_shapes(shape: str, message: Any) -> None:
    raise FrameError(f"this server has no {shape} handler")
