"""Binds the renderers to the `chunks` suite, with their budgets taken from the params."""

from fe_conformance.sdk.chunks import ChunksAdapter
from fe_reference.chunks.chunk_renderer import ChunkRenderer
from fe_reference.chunks.scroll_renderer import ScrollRenderer


class RendererAdapter(ChunksAdapter):
    renderer: ChunkRenderer | ScrollRenderer

    @property
    def surface_bytes(self) -> int:
        """What the largest map leaves of the budget."""
        return int(self.params["ram_bytes"] - self.params["width"] * self.params["height"])

    def load(self, width: int, height: int, tiles: bytearray) -> None:
        self.renderer.load(width, height, tiles)

    def edit(self, x: int, y: int, tile: int) -> None:
        self.renderer.edit(x, y, tile)

    def frame(self, x: float, y: float) -> None:
        self.renderer.draw(x, y)


class LargeChunks(RendererAdapter):
    profiles = ["ram-16", "elevated"]
    capabilities = {"slots": {"size": 16, "count": 8}}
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
    capabilities = {"slots": {"size": 8, "count": 16}}
    size = 8


class Scroll(RendererAdapter):
    renderer_class = ScrollRenderer

    def start(self) -> None:
        elevation = self.params["elevation"]
        self.renderer = self.renderer_class(self.host, elevation=elevation, surface_bytes=self.surface_bytes)


class LeanScroll(Scroll):
    profiles = ["lean"]


VARIANTS = {"": (LargeChunks, SmallChunks, LeanScroll), "scroll": (Scroll,)}
