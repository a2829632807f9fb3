"""The host's surfaces, and what a frame's blits put on the screen."""

from base64 import b64decode
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fe_conformance.errors import AdapterFault
from fe_conformance.observers.atlas.ground import Pixels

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


class Surfaces:
    def __init__(self) -> None:
        self._pixels: dict[int, Pixels] = {}
        self._blits: dict[int, dict[tuple[float, ...], Blit]] = {}
        """For each surface, the blits since it last changed. The same blit again is the same object."""

    def surface(self, id: int, width: int, height: int) -> None:
        if id in self._pixels or not (0 < width <= _LARGEST_SIDE and 0 < height <= _LARGEST_SIDE):
            hint = f"A surface needs an id that is not in use, and 1 to {_LARGEST_SIDE:,} pixels each way."
            raise AdapterFault(f"surface {id} was made with {width}x{height} pixels", hint)
        self._pixels[id], self._blits[id] = np.zeros((int(height), int(width)), "<u4"), {}

    def free(self, id: int) -> None:
        self._pixels.pop(id, None)
        self._blits.pop(id, None)

    def upload(self, id: int, x: int, y: int, width: int, height: int, text: str) -> None:
        if id not in self._pixels:
            return
        area = self._area("an upload to", id, x, y, width, height)
        try:
            area[:] = np.frombuffer(b64decode(text), "<u4").reshape(area.shape)
        except ValueError as error:
            cause = f"an upload of {width}x{height} pixels is not Base64 of {4 * width * height} bytes"
            raise AdapterFault(cause, "Send four bytes a pixel: red, green, blue and alpha.") from error
        self._blits[id] = {}

    def blit(self, id: int, *rectangles: Any) -> Blit | None:
        if id not in self._pixels:
            return None
        if rectangles not in self._blits[id]:
            area, (x, y, width, height) = self._area("a blit from", id, *rectangles[:4]), rectangles[4:]
            if not area.size or min(width, height) < _THINNEST or max(abs(x), abs(y), width, height) > _FARTHEST:
                return None
            self._blits[id][rectangles] = Blit(area.copy(), (x, y), (width, height))
        return self._blits[id][rectangles]

    def _area(self, use: str, id: int, x: int, y: int, width: int, height: int) -> Pixels:
        rows, columns = self._pixels[id].shape
        if not (0 <= x <= x + width <= columns and 0 <= y <= y + height <= rows):
            cause = f"{use} surface {id} names {width}x{height} pixels at ({x}, {y}), and it has {columns}x{rows}"
            raise AdapterFault(cause, "The rectangle must lie inside the surface.")
        return self._pixels[id][int(y) : int(y + height), int(x) : int(x + width)]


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
