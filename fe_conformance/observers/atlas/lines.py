"""Compares lines by where they run, so that they may be split, joined, clipped, reversed or drawn twice."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fe_conformance.observers.atlas.recognition import Terrain

_SAMPLES = np.linspace(0, 1, 9)[:, None]
_FARTHEST = 1e15


class Line(NamedTuple):
    kind: str
    points: tuple[float, ...]
    """x0, y0, x1, y1 and so on, on the screen."""


def lines_of(terrain: Terrain) -> list[Line]:
    """The lines of the canvas that is shown, through the centres of their cells."""
    if terrain.fit is None:
        return []
    (x, y), (across, down) = terrain.origin, terrain.mosaic.scale
    return [
        Line(kind, tuple(value for i, j in cells for value in (x + (i + 0.5) * across, y + (j + 0.5) * down)))
        for kind, cells in terrain.fit.canvas.lines
    ]


def distances(lines: list[Line], others: list[Line], area: tuple[float, ...], cell: float) -> dict[Line, float]:
    """How far each line strays from the others of its kind, within (left, top, right, bottom).

    It is in cells of this many pixels, after one pixel is taken off for rounding.
    """
    found = {}
    for line in lines:
        if line in others:
            found[line] = 0.0
        elif len(samples := _samples_inside(*_segments([line]), np.array(area[:2]), np.array(area[2:]))):
            pixels = _farthest(samples, [other for other in others if other.kind == line.kind])
            found[line] = round(min(max(pixels - 1, 0) / cell, _FARTHEST), 6)
    return found


def on_canvas(terrain: Terrain) -> tuple[float, ...]:
    """The part of the screen that the canvas covers. Lines may be clipped to it."""
    assert terrain.fit is not None
    (x, y), (across, down), canvas = terrain.origin, terrain.mosaic.scale, terrain.fit.canvas
    right, bottom = x + canvas.width * across, y + canvas.height * down
    return max(x, 0), max(y, 0), min(right, terrain.viewport[0]), min(bottom, terrain.viewport[1])


Points = NDArray[np.float64]


def _segments(lines: list[Line]) -> tuple[Points, Points]:
    paths = [np.array(line.points[: len(line.points) // 2 * 2], float).reshape(-1, 2) for line in lines]
    paths = [path.clip(-_FARTHEST, _FARTHEST) for path in paths] or [np.zeros((0, 2))]
    return np.concatenate([path[:-1] for path in paths]), np.concatenate([path[1:] - path[:-1] for path in paths])


def _samples_inside(starts: Points, spans: Points, least: Points, most: Points) -> Points:
    """Evenly spaced points along the part of each segment that is inside the rectangle."""
    slopes = np.where(np.abs(spans) < 1e-9, 1e-9, spans)
    near, far = (least - starts) / slopes, (most - starts) / slopes
    enters, leaves = np.minimum(near, far).max(axis=1, initial=0), np.maximum(near, far).min(axis=1, initial=1)
    shares = enters + _SAMPLES * (leaves - enters)
    return np.asarray((starts + shares[..., None] * spans)[:, enters < leaves].reshape(-1, 2))


def _farthest(samples: Points, lines: list[Line]) -> float:
    starts, spans = _segments(lines)
    offsets = samples[:, None] - starts
    shares = ((offsets * spans).sum(axis=2) / np.maximum((spans**2).sum(axis=1), 1e-18)).clip(0, 1)
    return float(np.linalg.norm(offsets - shares[..., None] * spans, axis=2).min(axis=1, initial=np.inf).max())
