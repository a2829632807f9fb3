"""Works out which canvas and field a mosaic shows, and where. Nothing but the pixels is asked."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from fe_conformance.observers.atlas.canvases import Pixels, ServedCanvas
from fe_conformance.observers.atlas.mosaic import Mask, Mosaic
from fe_conformance.observers.atlas.screen import Pair, Size

Layer = tuple[ServedCanvas, str]
"""A canvas and one of its fields."""

# A cell has at least one bit of noise, so this many rule out a match by chance at any offset.
_PROBES = 64
_TELLING_BITS = 32
# Below this share of right cells, the likeliest canvas is only a guess.
_RECOGNISED = 0.9


class Fit(NamedTuple):
    canvas: ServedCanvas
    field: str
    offset: tuple[int, int]
    """The cell under the mosaic's first pixel."""
    wrong: Mask
    """The pixels, of those that were compared, that differ."""


@dataclass(frozen=True, eq=False)
class Terrain:
    """What a frame shows under its lines."""

    mosaic: Mosaic
    viewport: Size
    fit: Fit | None
    """None if no canvas has arrived."""
    recognised: bool
    other: Layer | None = None
    """A second layer, which accounts for all the pixels that the first does not."""

    @property
    def mixed(self) -> bool:
        return self.mosaic.patched or self.other is not None

    @cached_property
    def visible(self) -> Mask:
        return self.mosaic.visible(self.viewport)

    @property
    def origin(self) -> Pair:
        """Where the canvas's top left corner is on the screen."""
        (x, y), (across, down), (i, j) = self.mosaic.origin, self.mosaic.scale, self.fit.offset if self.fit else (0, 0)
        return x - i * across, y - j * down

    def expected(self, field: str) -> Pixels:
        """What the mosaic would be in this field."""
        if self.fit is None:
            return np.zeros_like(self.mosaic.pixels)
        return window(self.fit.canvas.colours(field), self.fit.offset, self.mosaic.pixels.shape)

    def wrong(self, field: str) -> Mask:
        return np.asarray(self.visible & (self.mosaic.pixels != self.expected(field)))

    @cached_property
    def wrong_cells(self) -> int:
        """In the field that fits best."""
        return int(np.count_nonzero(self.wrong(self.fit.field) if self.fit else self.visible))

    @cached_property
    def holes(self) -> int:
        """Cells that lie wholly on the screen and are not drawn."""
        if self.fit is None:
            return 0
        canvas, (i, j) = self.fit.canvas, self.fit.offset
        (left, right), (top, bottom) = self._on_screen(0, canvas.width), self._on_screen(1, canvas.height)
        drawn = window(self.mosaic.pixels, (left - i, top - j), (max(0, bottom - top), max(0, right - left)))
        return int(np.count_nonzero(drawn >> 24 == 0))

    def _on_screen(self, axis: int, cells: int) -> tuple[int, int]:
        start, scale = self.origin[axis], self.mosaic.scale[axis]
        return max(0, math.ceil(-start / scale)), min(cells, math.floor((self.viewport[axis] - start) / scale))


def recognise(mosaic: Mosaic, viewport: Size, layers: Sequence[Layer], likely: int) -> Terrain:
    """`layers` holds every candidate, the `likely` ones first, and the earliest wins a tie."""
    for canvas, field in layers[:likely]:
        if (canvas.height, canvas.width) == mosaic.pixels.shape and (canvas.colours(field) == mosaic.pixels).all():
            return Terrain(mosaic, viewport, Fit(canvas, field, (0, 0), np.zeros(mosaic.pixels.shape, bool)), True)
    mosaic = _unmagnified(mosaic, viewport, layers) or mosaic
    compared = _compared(mosaic, viewport)
    fit = _best_fit(mosaic, compared, layers)
    if fit is None or not fit.wrong.any():
        return Terrain(mosaic, viewport, fit, fit is not None)
    wrong, rest = int(fit.wrong.sum()), [layer for layer in layers if layer != fit[:2]]
    other = _best_fit(mosaic, fit.wrong, rest)
    bits = wrong * math.log2(len(np.unique(mosaic.pixels[compared])))
    if other and not other.wrong.any() and bits >= _TELLING_BITS:
        return Terrain(mosaic, viewport, fit, False, other[:2])
    if wrong <= (1 - _RECOGNISED) * compared.sum():
        return Terrain(mosaic, viewport, fit, True)
    return Terrain(mosaic, viewport, _best_fit(mosaic, compared, layers[:likely]) or fit, False)


def window(image: Pixels, corner: tuple[int, int], shape: tuple[int, ...]) -> Pixels:
    """A rectangle of the image, transparent where it overhangs."""
    (x, y), (rows, columns) = corner, shape
    inside = image[max(y, 0) : max(y + rows, 0), max(x, 0) : max(x + columns, 0)]
    if inside.shape == shape:
        return inside
    cut = np.zeros(shape, image.dtype)
    cut[max(-y, 0) :, max(-x, 0) :][: inside.shape[0], : inside.shape[1]] = inside
    return cut


def _unmagnified(mosaic: Mosaic, viewport: Size, layers: Sequence[Layer]) -> Mosaic | None:
    """A few cells can be equal by chance, so it takes many squares, all of the right colour, to count."""
    small = mosaic.unmagnified()
    if small is None or small.pixels.size < _TELLING_BITS:
        return None
    fit = _best_fit(small, _compared(small, viewport), layers)
    return small if fit and not fit.wrong.any() else None


def _compared(mosaic: Mosaic, viewport: Size) -> Mask:
    """An old canvas may be magnified until a cell fills the screen, and then the rest of it has to identify it."""
    visible = mosaic.visible(viewport)
    return visible if np.count_nonzero(visible) >= _PROBES else mosaic.opaque


def _best_fit(mosaic: Mosaic, compared: Mask, layers: Sequence[Layer]) -> Fit | None:
    rows, columns = np.nonzero(compared)
    picks = np.linspace(0, len(rows) - 1, min(len(rows), _PROBES)).astype(int)
    probes = list(zip(rows[picks].tolist(), columns[picks].tolist(), strict=True))
    best, fewest = None, math.inf
    for canvas, field in layers:
        image = canvas.colours(field)
        offset = _likeliest_offset(mosaic.pixels, probes, image)
        wrong = compared & (mosaic.pixels != window(image, offset, mosaic.pixels.shape))
        if (count := int(np.count_nonzero(wrong))) < fewest:
            best, fewest = Fit(canvas, field, offset, wrong), count
            if not count:
                break
    return best


def _likeliest_offset(pixels: Pixels, probes: list[tuple[int, int]], image: Pixels) -> tuple[int, int]:
    """Of the offsets at which the smaller lies within the larger, the one where most probes agree."""
    spare_y, spare_x = image.shape[0] - pixels.shape[0], image.shape[1] - pixels.shape[1]
    if not (spare_x or spare_y):
        return 0, 0
    left, top, across, down = min(spare_x, 0), min(spare_y, 0), abs(spare_x) + 1, abs(spare_y) + 1
    padded = window(image, (left, top), (pixels.shape[0] + down - 1, pixels.shape[1] + across - 1))
    votes = np.zeros((down, across), np.uint8)
    for row, column in probes:
        votes += padded[row : row + down, column : column + across] == pixels[row, column]
    y, x = divmod(int(votes.argmax()), across)
    return left + x, top + y
