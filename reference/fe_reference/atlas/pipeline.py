"""The whole chain in one process: terrain, server, its cache, the wire, the client's cache, the client, an image."""

import os
from collections.abc import Mapping
from typing import Any

from PIL import Image

from fe_conformance.sdk.clock import Clock
from fe_reference.atlas.client import Client
from fe_reference.atlas.ladder import Ladder
from fe_reference.atlas.link import CachedLink
from fe_reference.atlas.palette import Palette
from fe_reference.atlas.picture import ImageDisplay
from fe_reference.cache import ClientCache
from fe_reference.terrain.derive import Terrain
from fe_reference.wire.demux import FrameError
from fe_reference.wire.server import Server

_TICK_MS = 50


class NoCanvas(LookupError):
    """The server has no canvas for a view. The message is the server's."""


class Pipeline:
    """Client and server share nothing but the frames that pass between them."""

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
        self.link = CachedLink(self._carry, ClientCache(directory), seed)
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
        self._display.new_frame()
        self.client.frame()
        return self._display.screen

    def close(self) -> None:
        self.link.cache.close()

    def _carry(self, frame: bytes) -> None:
        self.link.receive(self.server.handle(frame))


def _no_older_shapes(shape: str, message: Any) -> None:
    raise FrameError(f"this server has no {shape} handler")
