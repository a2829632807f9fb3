"""Binds the renderers to the `chunks` suite, with their budgets taken from the params."""

import io
from typing import Any

import numpy as np
from PIL import Image

from fe_conformance.sdk.chunks import ChunksAdapter, PixelsAdapter
from fe_reference.chunks.chunk_renderer import ChunkRenderer
from fe_reference.chunks.page_renderer import PageRenderer
from fe_reference.chunks.scroll_renderer import ScrollRenderer

ANIMATED = 9
_ALWAYS: dict[str, dict[str, Any]] = {"context-loss": {}, "animation": {}}


class RendererAdapter(ChunksAdapter):
    capabilities = _ALWAYS
    renderer: ChunkRenderer | ScrollRenderer | PageRenderer
    animated: set[tuple[int, int]]
    art = ANIMATED

    @property
    def surface_bytes(self) -> int:
        """What the largest map leaves of the budget."""
        return int(self.params["ram_bytes"] - self.params["width"] * self.params["height"])

    def load(self, width: int, height: int, tiles: bytearray) -> None:
        assert not isinstance(self.renderer, PageRenderer)
        self.renderer.load(width, height, tiles)
        self.animated, self.art = set(), ANIMATED

    def edit(self, x: int, y: int, tile: int) -> None:
        (self.animated.add if tile == ANIMATED else self.animated.discard)((x, y))
        self.renderer.edit(x, y, self.art if tile == ANIMATED else tile)

    def animate(self, tile: int) -> None:
        self.art = tile
        for x, y in self.animated:
            self.renderer.edit(x, y, tile)

    def lose_context(self) -> None:
        self.renderer.lose_context()

    def frame(self, x: float, y: float) -> None:
        self.renderer.draw(x, y)


class LargeChunks(RendererAdapter):
    profiles = ["ram-16", "elevated"]
    capabilities = _ALWAYS | {"slots": {"size": 16, "count": 8}}
    size = 16
    renderer_class = ChunkRenderer

    def start(self) -> None:
        self.renderer = self.renderer_class(
            self.host,
            size=self.size,
            elevation=self.params["elevation"],
            surface_bytes=self.surface_bytes,
            max_blits=self.params["blits_peak"],
        )


class SmallChunks(LargeChunks):
    profiles = ["ram-8"]
    capabilities = _ALWAYS | {"slots": {"size": 8, "count": 16}}
    size = 8


class Scroll(RendererAdapter):
    renderer_class = ScrollRenderer

    def start(self) -> None:
        elevation = self.params["elevation"]
        self.renderer = self.renderer_class(self.host, elevation=elevation, surface_bytes=self.surface_bytes)


class LeanScroll(Scroll):
    profiles = ["lean"]


class Pages(PixelsAdapter, RendererAdapter):
    capabilities = _ALWAYS | {"pixels": {"effects": "counted"}, "overlay": {}}
    renderer: PageRenderer
    renderer_class = PageRenderer

    def start(self) -> None:
        zoom, ratio = self.params["zoom"], self.params["pixel_ratio"]
        self.renderer = self.renderer_class(self.host, zoom=zoom, pixel_ratio=ratio, surface_bytes=self.surface_bytes)

    def load_assets(self, tiled: dict[str, Any], tileset: bytes) -> None:
        self.renderer.load(tiled, tileset)
        self.animated, self.art = set(), ANIMATED

    def fog(self, x: int, y: int, width: int, height: int, state: str) -> None:
        self.renderer.cover(x, y, width, height, self.params["fog_alphas"][state])

    def screenshot(self) -> bytes:
        Image.fromarray(np.ascontiguousarray(self.renderer.screen())).save(
            file := io.BytesIO(), "PNG", compress_level=1
        )
        return file.getvalue()


VARIANTS = {"": (LargeChunks, SmallChunks, LeanScroll, Pages), "scroll": (Scroll,)}
