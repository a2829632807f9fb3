"""How many chunks a viewport shows, and so how many slots a chunk cache needs.

A chunk shows when its real tiles overlap the viewport with positive area. Every tile is taken to be tall. Lengths are
in half pixels here, so that the centre of an odd viewport is a whole number too.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from fe_conformance.observers.chunks.geometry import HALF_HEIGHT, HALF_WIDTH
from fe_conformance.observers.chunks.surface import BYTES_PER_PIXEL
from fe_conformance.steps import Json

Integers = NDArray[np.int32]

_ACROSS, _DOWN = 2 * HALF_WIDTH, 2 * HALF_HEIGHT


@dataclass(frozen=True)
class Layout:
    width: int
    height: int
    viewport: tuple[int, int]
    chunk: int
    elevation: int

    @property
    def slot_size(self) -> tuple[int, int]:
        return 2 * HALF_WIDTH * self.chunk, 2 * HALF_HEIGHT * self.chunk + self.elevation

    def memory(self, slots: int) -> int:
        """As chunks.ram counts it."""
        return slots * self.slot_size[0] * self.slot_size[1] * BYTES_PER_PIXEL + self.width * self.height

    @property
    def reach(self) -> int:
        """No tile shows that is further than this from the camera, along either axis of the map."""
        return (self.viewport[0] + 2 * (self.viewport[1] + 2 * self.elevation)) // (2 * _ACROSS) + 2


def summarise(layout: Layout, slots: int | None = None) -> Json:
    """The figures ending in `any_pixel` are over every whole-pixel offset of an unbounded map."""
    by_camera, by_pixel = _by_camera(layout), _by_pixel(layout)
    most, most_any_pixel = int(by_camera.max()), int(by_pixel.max())
    y, x = divmod(int(by_camera.argmax()), layout.width)
    summary: Json = {
        "histogram": {str(chunks): int(times) for chunks, times in enumerate(np.bincount(by_camera.ravel())) if times},
        "mean": float(by_camera.mean()),
        "max": most,
        "max_any_pixel": most_any_pixel,
        "worst_camera": [x, y],
        "worst_camera_any_pixel": _worst_camera(layout, by_pixel),
        "memory_bytes": layout.memory(most),
        "memory_bytes_any_pixel": layout.memory(most_any_pixel),
    }
    if slots is not None:
        summary["slots"] = {
            "count": slots,
            "memory_bytes": layout.memory(slots),
            "thrash_share": float((by_camera > slots).mean()),
            "thrash_share_any_pixel": float((by_pixel > slots).mean()),
        }
    return summary


def _worst_camera(layout: Layout, by_pixel: Integers) -> list[float]:
    """Moved by whole chunks to the middle of the map, where a bounded map is likeliest to show as many."""
    down, across = divmod(int(by_pixel.argmax()), by_pixel.shape[1])
    column = (2 * across + layout.viewport[0]) / _ACROSS
    depth = (2 * down + layout.viewport[1]) / _DOWN
    axes = (((depth + column) / 2, layout.width), ((depth - column) / 2, layout.height))
    return [value + round((side / 2 - value) / layout.chunk) * layout.chunk for value, side in axes]


def _shows(layout: Layout, left: Integers, top: Integers, width: int, height: int) -> NDArray[np.bool_]:
    """Whether a block of tiles overlaps viewports whose corners are this far from the centre of its first tile.

    Two convex shapes are apart only if the direction of one of their edges parts them.
    """
    right = left + 2 * layout.viewport[0]
    bottom = top + 2 * (layout.viewport[1] + layout.elevation)
    return (
        ((right > -height * _ACROSS) & (left < width * _ACROSS))
        & ((bottom > -_DOWN) & (top < (width + height - 1) * _DOWN))
        & (2 * bottom + right > -_ACROSS)
        & (2 * top + left < (2 * width - 1) * _ACROSS)
        & (2 * bottom - left > -_ACROSS)
        & (2 * top - right < (2 * height - 1) * _ACROSS)
    )


def _by_camera(layout: Layout) -> Integers:
    """Visible chunks at each whole-tile camera, indexed [y, x]."""
    reach, size = layout.reach, layout.chunk
    near = np.arange(-reach, size + reach, dtype=np.int32)
    x, y = near[None, :], near[:, None]

    @cache
    def cameras_that_show(width: int, height: int) -> NDArray[np.bool_]:
        left, top = (x - y) * _ACROSS - layout.viewport[0], (x + y) * _DOWN - layout.viewport[1]
        return _shows(layout, left, top, width, height)

    counts = np.zeros((layout.height + len(near), layout.width + len(near)), np.int32)
    for first_y in range(0, layout.height, size):
        for first_x in range(0, layout.width, size):
            shown = cameras_that_show(min(size, layout.width - first_x), min(size, layout.height - first_y))
            counts[first_y : first_y + len(near), first_x : first_x + len(near)] += shown
    return counts[reach : reach + layout.height, reach : reach + layout.width]


def _by_pixel(layout: Layout) -> Integers:
    """Visible chunks at each whole-pixel offset, indexed [down, across]."""
    size = layout.chunk
    across, down = size * _ACROSS, size * _DOWN
    # The pattern of chunks repeats, shifted, after half a chunk's height.
    left = np.arange(0, 2 * across, 2, dtype=np.int32)[None, :]
    top = np.arange(0, down, 2, dtype=np.int32)[:, None]
    counts = np.zeros((top.size, left.size), np.int32)
    for depth in range(-2, 2 * (layout.viewport[1] + layout.elevation) // down + 3):
        for column in range(-depth % 2 - 2, 2 * layout.viewport[0] // across + 4, 2):
            counts += _shows(layout, left - column * across, top - depth * down, size, size)
    return counts
