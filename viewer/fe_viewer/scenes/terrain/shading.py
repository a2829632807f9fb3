"""A field as a picture."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fe_conformance.observers.terrain.surveys import finite
from fe_conformance.observers.terrain.windows import Window

# Viridis, whose lightness alone carries the order.
_RAMP = np.array([(68, 1, 84), (59, 82, 139), (33, 145, 140), (94, 201, 98), (253, 231, 37)])
_COLOURS = np.stack([np.interp(range(256), np.linspace(0, 255, 5), band) for band in _RAMP.T], 1).astype(np.uint8)
_MOST_CELLS_ACROSS = 400


def shade(arrays: Sequence[NDArray[Any]]) -> list[NDArray[np.uint8]]:
    """Pictures on one scale, so that one colour is one value in all of them."""
    values = [finite(array) for array in arrays]
    low, high = min(array.min() for array in values), max(array.max() for array in values)
    return [_COLOURS[((array - low) / (high - low or 1) * 255).astype(np.uint8)] for array in values]


def stride_for(*windows: Window) -> int:
    return -(-max(max(window.width, window.height) for window in windows) // _MOST_CELLS_ACROSS)


def value_range(values: NDArray[Any]) -> str:
    return f"{values.min():.5g} to {values.max():.5g}"
