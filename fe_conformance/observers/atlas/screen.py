"""The host's surfaces, and what a frame's blits put on the screen."""

from base64 import b64decode
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fe_conformance.errors import AdapterFault
from fe_conformance.observers.atlas.canvases import Pixels

Size = tuple[int, int]
Pair = tuple[float, float]

OPAQUE_FROM = 1 << 24
"""The least pixel whose alpha is not 0."""

_LARGEST_SIDE = 16384
# Beyond these a double no longer places a pixel, and no screen is that large.
_FARTHEST, _THINNEST = 1e15, 1e-6


@dataclass(frozen=True, eq=False)
class Blit:
    pixels: Pixels
    origin: Pair
    size: Pair

    @property
    def scale(self) -> Pair:
        return self.size[0] / self.pixels.shape[1], self.size[1] / self.pixels.shape[0]


class _Surface:
    def __init__(self, pixels: Pixels) -> None:
        self.pixels = pixels
        self.blits: dict[tuple[float, ...], Blit] = {}
        """Those since the pixels last changed. The same blit again is the same object."""
        self.copies: dict[tuple[float, ...], Pixels] = {}
        """The areas that they took. A canvas that glides over the screen is copied once, not in every frame."""


class Surfaces:
    def __init__(self) -> None:
        self._live: dict[int, _Surface] = {}
        self.live_pixels = 0

    def surface(self, id: int, width: int, height: int) -> None:
        if id in self._live or not (0 < width <= _LARGEST_SIDE and 0 < height <= _LARGEST_SIDE):
            hint = f"A surface needs an id that is not in use, and 1 to {_LARGEST_SIDE:,} pixels each way."
            raise AdapterFault(f"surface {id} was made with {width}x{height} pixels", hint)
        self._live[id] = _Surface(np.zeros((int(height), int(width)), "<u4"))
        self.live_pixels += self._live[id].pixels.size

    def free(self, id: int) -> None:
        if surface := self._live.pop(id, None):
            self.live_pixels -= surface.pixels.size

    def upload(self, id: int, x: int, y: int, width: int, height: int, text: str) -> None:
        if id not in self._live:
            return
        area = self._area("an upload to", id, x, y, width, height)
        try:
            area[:] = np.frombuffer(b64decode(text), "<u4").reshape(area.shape)
        except ValueError as error:
            cause = f"an upload of {width}x{height} pixels is not Base64 of {4 * width * height} bytes"
            raise AdapterFault(cause, "Send four bytes a pixel: red, green, blue and alpha.") from error
        self._live[id] = _Surface(self._live[id].pixels)

    def blit(self, id: int, *rectangles: Any) -> Blit | None:
        surface = self._live.get(id)
        if surface is None:
            return None
        if rectangles not in surface.blits:
            source, (x, y, width, height) = rectangles[:4], rectangles[4:]
            area = self._area("a blit from", id, *source)
            if not area.size or min(width, height) < _THINNEST or max(abs(x), abs(y), width, height) > _FARTHEST:
                return None
            if source not in surface.copies:
                surface.copies[source] = area.copy()
            surface.blits[rectangles] = Blit(surface.copies[source], (x, y), (width, height))
        return surface.blits[rectangles]

    def _area(self, use: str, id: int, x: int, y: int, width: int, height: int) -> Pixels:
        pixels = self._live[id].pixels
        rows, columns = pixels.shape
        if not (0 <= x <= x + width <= columns and 0 <= y <= y + height <= rows):
            cause = f"{use} surface {id} names {width}x{height} pixels at ({x}, {y}), and it has {columns}x{rows}"
            raise AdapterFault(cause, "The rectangle must lie inside the surface.")
        return pixels[int(y) : int(y + height), int(x) : int(x + width)]


def composite(blits: list[Blit], viewport: Size) -> tuple[Pixels, NDArray[np.int32]]:
    """The screen, sampled at the centre of each pixel, and the blit that each pixel came from, or -1."""
    screen, owners = np.zeros(viewport[::-1], "<u4"), np.full(viewport[::-1], -1, np.int32)
    for number, blit in enumerate(blits):
        (columns, across), (rows, down) = (_covered(blit, axis, viewport[axis]) for axis in (0, 1))
        pixels = blit.pixels[down][:, across]
        opaque = pixels >= OPAQUE_FROM
        np.copyto(screen[rows, columns], pixels, where=opaque)
        owners[rows, columns][opaque] = number
    return screen, owners


def _covered(blit: Blit, axis: int, length: int) -> tuple[slice, NDArray[np.intp]]:
    """The screen's pixels that a blit covers along one axis, and the source of each."""
    sources = np.floor((np.arange(length) + 0.5 - blit.origin[axis]) / blit.scale[axis])
    first, end = np.searchsorted(sources, [0, blit.pixels.shape[1 - axis]])
    return slice(first, end), sources[first:end].astype(np.intp)
