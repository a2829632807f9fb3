"""The host and the adapter base of the `chunks` suite."""

import itertools
from binascii import a2b_base64
from collections.abc import Collection, Iterable, Mapping
from typing import Any, ClassVar

from fe_conformance.sdk.adapter import Adapter, Session, in_base64, unimplemented

Rect = tuple[float, float, float, float]
"""x, y, width and height, in pixels."""

_TYPES = bytes.maketrans(b"0123456789", bytes(range(10)))


class Surface:
    """Like a canvas. It holds no pixels: each call is an effect, from which the harness rebuilds them."""

    def __init__(self, number: int, width: int, height: int, effects: list[Any]) -> None:
        self.number = number
        self.width = width
        self.height = height
        self._effects = effects

    def resize(self, width: int, height: int) -> None:
        """Also clears it. At size zero it holds no memory until it is resized again."""
        self.width, self.height = width, height
        self._effects.append(("resize", self.number, width, height))

    def release(self) -> None:
        """A surface that is only dropped goes on counting as memory."""
        self._effects.append(("release", self.number))

    def clear(self, area: Rect | None = None) -> None:
        self._effects.append(("clear", self.number, *(area or (0, 0, self.width, self.height))))

    def fill(self, area: Rect | None = None) -> None:
        """Paints the backdrop, which looks like a hole but is opaque."""
        self._effects.append(("fill", self.number, *(area or (0, 0, self.width, self.height))))

    def draw_tile(self, tile: int, x: float, y: float, clip: Rect | None = None) -> None:
        """Draws a tile of this type with its diamond centred on (x, y)."""
        self.draw_tiles((tile, x, y), clip)

    def draw_tiles(self, tiles: Iterable[float], clip: Rect | None = None) -> None:
        """Draws a sprite batch: type, x, y, type, x, y and so on."""
        clip = clip and (clip[0], clip[1], clip[2], clip[3])  # The caller may go on to change a list.
        if self._effects:
            last = self._effects[-1]
            if last[0] == "tiles" and last[1] == self.number and last[2] == clip:
                last[3].extend(tiles)
                return
        self._effects.append(("tiles", self.number, clip, list(tiles)))

    def blit(self, source: "Surface", x: float, y: float, area: Rect | None = None) -> None:
        """Draws `source`, or that area of it, with its top left corner at (x, y)."""
        self._effects.append(("blit", self.number, source.number, *(area or (0, 0, source.width, source.height)), x, y))

    def copy(self, source: "Surface", x: float, y: float, area: Rect | None = None) -> None:
        """A blit with blending off: transparent pixels replace what was there."""
        self._effects.append(("copy", self.number, source.number, *(area or (0, 0, source.width, source.height)), x, y))

    def paint(self, call: str) -> None:
        """Reports a draw that no other method describes, such as text. Frames that show it cannot be judged."""
        self._effects.append(("paint", self.number, call))


class Host:
    """The screen, and the source of off-screen surfaces."""

    def __init__(self, width: int, height: int, effects: list[Any]) -> None:
        self.screen = Surface(0, width, height, effects)
        self._effects = effects
        self._numbers = itertools.count(1)

    def create_surface(self, width: int, height: int) -> Surface:
        surface = Surface(next(self._numbers), width, height, self._effects)
        self._effects.append(("create", surface.number, width, height))
        return surface


class ChunksAdapter(Adapter):
    """Subclass this, and let the implementation draw through `self.host`."""

    suite = "chunks"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        width, height = self.params["viewports"][0]
        self.host = Host(width, height, session.effects)

    @unimplemented
    def load(self, width: int, height: int, tiles: bytearray) -> None:
        """Replace the map. Tile (x, y) has the type `tiles[y * width + x]`."""

    @unimplemented
    def edit(self, x: int, y: int, tile: int) -> None:
        """Give one tile this type."""

    @unimplemented
    def frame(self, x: float, y: float) -> None:
        """Draw one frame on `self.host.screen`, with the camera here."""

    def resize(self, width: int, height: int) -> None:
        """The screen has changed to this size. An engine that reads it in every frame need not override this."""

    @unimplemented
    def lose_context(self) -> None:
        """Every surface has lost its pixels, and is usable again. Tell the engine as the platform would."""

    @unimplemented
    def animate(self, tile: int) -> None:
        """Every tile of type 9 now looks like this type."""

    @unimplemented
    def fog(self, x: int, y: int, width: int, height: int, state: str) -> None:
        """These tiles are now "hidden", "seen" or "visible"."""

    def serve_load(self, width: int, height: int, tiles: str) -> None:
        self.load(width, height, bytearray(tiles.encode().translate(_TYPES)))

    def serve_resize(self, width: int, height: int) -> None:
        self.host.screen.width, self.host.screen.height = width, height
        self.resize(width, height)


class PixelsAdapter(ChunksAdapter):
    """For a renderer that draws real pixels. Whatever it reports to `self.host` is only counted."""

    profiles = ["pixels"]
    capabilities: ClassVar[Collection[str] | Mapping[str, Mapping[str, Any]]] = ["pixels"]

    def load_assets(self, tiled: dict[str, Any], tileset: bytes) -> None:
        """Replace the map with this Tiled map, whose tile set is this PNG. It is not called under `own-map`."""
        raise NotImplementedError("write load_assets, or claim the capability own-map")

    def screenshot(self) -> bytes:
        """A PNG of the screen as the last frame left it."""
        raise NotImplementedError("write screenshot")

    def load(self, width: int, height: int, tiles: bytearray) -> None:
        pass

    def serve_load(self, width: int, height: int, tiles: str, tiled: Any = None, tileset: str = "") -> None:
        if tiled:
            self.load_assets(tiled, a2b_base64(tileset))

    def snapshot(self, x: float, y: float) -> str:
        self.frame(x, y)
        return in_base64(self.screenshot())
