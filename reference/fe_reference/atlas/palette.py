"""Colours a field by looking each value up in a table."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

# numpy widens the indexes to 64 bits before a lookup. In bands, that copy never leaves the processor's cache.
_BAND_CELLS = 1 << 15


class Palette:
    """A value has colour number (value - low) // band, or the nearer end of the list. Colours are "#rrggbb"."""

    def __init__(self, colors: Sequence[str], low: int = 0, band: int = 1) -> None:
        if not colors or band < 1:
            raise ValueError("a palette needs a colour, and a band of at least 1")
        self.low = low
        self.band = band
        self._words = np.frombuffer(b"".join(bytes.fromhex(color[1:]) + b"\xff" for color in colors), np.uint32)

    def paint(self, values: NDArray[Any]) -> NDArray[np.uint8]:
        """RGBA by [row, column, channel], one pixel for each value."""
        cells, pixels = values.ravel(), np.empty(values.size, np.uint32)
        for start in range(0, values.size, _BAND_CELLS):
            band = slice(start, start + _BAND_CELLS)
            self._words.take(self.numbers(cells[band]), out=pixels[band], mode="clip")
        return pixels.view(np.uint8).reshape(*values.shape, 4)

    def numbers(self, values: NDArray[Any]) -> NDArray[np.int64]:
        """Each value's place in the list of colours, before that is clipped."""
        numbers = values.astype(np.int64)
        if self.low:
            numbers -= self.low
        if self.band > 1:
            numbers //= self.band
        return numbers


def palettes_from(params: Mapping[str, Any], kind: type[Palette] = Palette) -> dict[str, Palette]:
    """From the `palettes` param of the spec."""
    return {name: kind(it["colors"], it["low"], it["band"]) for name, it in params["palettes"].items()}
