"""Compares lines by where they run, so that they may be split, joined, clipped, reversed or drawn twice."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fe_conformance.observers.atlas.screen import Size
from fe_conformance.observers.atlas.sight import Sight

_SAMPLES = np.linspace(0, 1, 9)[:, None]
_FARTHEST = 1e15


class Line(NamedTuple):
    kind: str
    points: tuple[float, ...]
    """x0, y0, x1, y1 and so on, on the screen."""


def lines_of(sight: Sight) -> list[Line]:
    """The lines of the canvas that is shown, through the centres of their cells."""
    if sight.fit is None:
        return []
    (x, y), (across, down) = sight.origin, sight.mosaic.scale
    return [
        Line(kind, tuple(value for i, j in cells for value in (x + (i + 0.5) * across, y + (j + 0.5) * down)))
        for kind, cells in sight.fit.ground.lines
    ]


def unmatched(lines: list[Line], others: list[Line], reach: float, area: tuple[float, ...]) -> list[Line]:
    """Those with a part inside (left, top, right, bottom) that is out of reach of all the others of their kind."""
    missed = []
    for line in lines:
        if line in others:
            continue
        starts, spans = _segments([line])
        samples = _samples_inside(starts, spans, np.array(area[:2]), np.array(area[2:]))
        if len(samples) and _farthest(samples, [other for other in others if other.kind == line.kind]) > reach:
            missed.append(line)
    return missed


def whole(viewport: Size) -> tuple[float, ...]:
    return 0, 0, *viewport


def on_canvas(sight: Sight) -> tuple[float, ...]:
    """The part of the screen that the canvas covers. Lines may be clipped to it."""
    assert sight.fit is not None
    (x, y), (across, down), ground = sight.origin, sight.mosaic.scale, sight.fit.ground
    right, bottom = x + ground.width * across, y + ground.height * down
    return max(x, 0), max(y, 0), min(right, sight.viewport[0]), min(bottom, sight.viewport[1])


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
