"""What to ask for at each step of the ladder, and how large to draw it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self


@dataclass(frozen=True)
class Ladder:
    spacings: Sequence[int]
    largest_extent: tuple[int, int] = (3840, 2160)
    pixels_first: float = 5
    pixels_between: float = 1
    pixels_last: float = 10

    def ratio(self, step: int) -> float:
        """Screen pixels per cell."""
        if step == 0:
            return self.pixels_first
        return self.pixels_last if step == len(self.spacings) - 1 else self.pixels_between

    def snap(self, step: int, metres: float) -> int:
        if not 0 <= step < len(self.spacings):
            raise ValueError(f"the ladder has steps 0 to {len(self.spacings) - 1}, not {step}")
        return math.floor(metres) // self.spacings[step] * self.spacings[step]

    def extent(self, step: int, viewport: tuple[int, int]) -> tuple[int, int]:
        width, height = (math.ceil(pixels / self.ratio(step)) for pixels in viewport)
        return min(width, self.largest_extent[0]), min(height, self.largest_extent[1])

    @classmethod
    def from_params(cls, params: Mapping[str, Any]) -> Self:
        """From the params of the spec."""
        ratios = params["pixels_first"], params["pixels_between"], params["pixels_last"]
        return cls(params["spacings"], (params["max_width"], params["max_height"]), *ratios)
