"""What is asked of the terrain, and what it answers."""

from dataclasses import dataclass
from typing import Any, TypedDict

import numpy as np
from numpy.typing import NDArray

FIELD_TYPES: dict[str, type[np.integer[Any]]] = {
    "morphology": np.uint8,  # a landform, 0 to 8: see `fields.Landform`
    "elev_q": np.uint8,  # height; the sea's surface lies between 95 and 96
    "temp_dc": np.int16,  # tenths of a degree Celsius
    "moisture_q": np.uint8,  # 0 is desert, 255 is rain forest
    "vegetation": np.uint8,  # a plant cover, 0 to 7: see `fields.Cover`
    "glaciation": np.uint8,  # 0 is no ice, 255 is an ice sheet
    "settlement_id": np.uint32,  # 0 is no settlement
}


class Feature(TypedDict):
    """A stretch of river or of cliff: a whole polyline, which may reach beyond the canvas that lists it."""

    id: int  # 32 bits, unsigned
    points: list[list[int]]  # two or more [x, y], in whole metres of the world


@dataclass(frozen=True)
class Request:
    """Cell (i, j) samples `center + (i - width // 2, j - height // 2) * spacing`, the centre floored to the grid."""

    seed: int
    body_id: str
    step_index: int
    center: tuple[int, int]
    extent: tuple[int, int]
    min_wl_m: int = 0
    """The octave cutoff: relief with a shorter wavelength is left out."""


@dataclass(frozen=True)
class Canvas:
    width: int
    height: int
    fields: dict[str, NDArray[Any]]
    """An array for each name in FIELD_TYPES, indexed [j, i], so that y grows with the row."""
    courses: list[Feature]
    cliffs: list[Feature]


class RequestError(ValueError):
    """A request that has no canvas. `kind` is `unknown_step`, `bad_extent` or `out_of_range`."""

    def __init__(self, kind: str, message: str) -> None:
        super().__init__(message)
        self.kind = kind
