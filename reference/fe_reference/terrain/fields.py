"""From noise to land, climate and what grows there."""

from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fe_reference.terrain.noise import Floats, Integers

SEA_LEVEL = 96
EQUATOR_TO_POLE_M = 10_000_000
"""The plane has no poles, so the climate's belts repeat to the north and south."""


class Landform(IntEnum):
    DEEP_SEA = 0
    SHELF = 1
    BEACH = 2
    PLAIN = 3
    HILLS = 4
    UPLAND = 5
    MOUNTAIN = 6
    PEAK = 7
    ICE = 8


class Cover(IntEnum):
    NONE = 0
    DESERT = 1
    TUNDRA = 2
    GRASS = 3
    SCRUB = 4
    CONIFERS = 5
    BROADLEAF = 6
    RAIN_FOREST = 7


def _spectrum(*knots: tuple[int, float]) -> NDArray[np.float64]:
    """An amplitude for each level, on straight lines between (level, amplitude) knots, and 0 outside them."""
    levels, amplitudes = zip(*knots, strict=True)
    return np.asarray(np.interp(np.arange(24), levels, amplitudes, left=0, right=0))


AMPLITUDES: Floats = np.stack(
    [
        _spectrum((1, 0.05), (8, 0.4), (12, 1.6), (15, 5), (18, 15), (20, 26), (22, 62), (23, 45)),  # continents
        _spectrum((1, 0.3), (3, 1.5), (6, 9), (8, 2), (10, 4), (13, 12), (16, 20), (18, 9)),  # hills
        _spectrum((13, 0.02), (17, 0.2), (19, 0.35), (21, 1), (22, 0.6)),  # mountain belts, where this is near 0
        _spectrum((6, 0.01), (9, 0.07), (11, 0.2), (13, 0.6), (15, 0.9), (16, 0.6), (19, 0.4)),  # ridges, likewise
        _spectrum((1, 14), (3, 24), (5, 36), (8, 10), (12, 22), (16, 30), (19, 35), (22, 80)),  # rain
    ],
    axis=1,
).astype(np.float32)

# The least height of each landform, from DEEP_SEA to PEAK.
_LANDFORMS = (np.searchsorted([0, 80, SEA_LEVEL, 98, 118, 140, 165, 200], np.arange(256), "right") - 1).astype(np.uint8)

# A row for every 6.4 °C from -12.8 °C up, and a column for every 32 of moisture.
_COVERS = np.array(
    [
        [0, 0, 0, 0, 2, 2, 2, 2],
        [2, 2, 2, 2, 2, 2, 5, 5],
        [2, 2, 3, 3, 5, 5, 5, 5],
        [1, 4, 3, 3, 6, 5, 5, 5],
        [1, 4, 4, 3, 6, 6, 6, 7],
        [1, 1, 4, 3, 6, 6, 7, 7],
        [1, 1, 4, 3, 6, 7, 7, 7],
    ],
    np.uint8,
)


def height(noise: Floats) -> Floats:
    """Above the sea, in units of `elev_q`."""
    continents, hills, belts, ridges, _ = noise
    base = continents - 7
    inland = (base * 0.07 + 0.35).clip(0, 1)
    ranges = (1 - np.abs(belts) * 3.2).clip(0, 1)
    ranges *= ranges
    ranges *= inland
    crests = (1 - np.abs(ridges)).clip(0, 1)
    total: Floats = base + hills * (inland * 0.5 + 0.35) + ranges * (crests * crests * 85 + 15)
    return total


def dense_fields(noise: Floats, ys: Integers) -> dict[str, NDArray[Any]]:
    """Every field but `settlement_id`, for rows that lie at `ys` metres."""
    rain = noise[4]
    altitude = height(noise)
    elevation = (altitude + SEA_LEVEL).clip(0, 255).astype(np.uint8)
    land = elevation >= SEA_LEVEL
    altitude = altitude.clip(0, 255)

    from_equator = np.abs((ys + EQUATOR_TO_POLE_M) % (2 * EQUATOR_TO_POLE_M) - EQUATOR_TO_POLE_M)
    latitude = (from_equator / EQUATOR_TO_POLE_M).astype(np.float32)[:, None]
    temperature = (300 - 470 * latitude * latitude) - altitude * (altitude * 0.022 + 0.6) - rain * 0.4
    # The tropics are wet, and the deserts lie a third of the way to the pole.
    zonal = np.minimum(np.abs(latitude - 0.3) * 240 + 95, 150)
    moisture = (rain + zonal - altitude * 0.15).clip(0, 255).astype(np.uint8)
    glaciation = ((-70 - temperature) * 4).clip(0, 255).astype(np.uint8)
    thawed = glaciation < 128

    warmth = (temperature * (1 / 64) + 2).clip(0, len(_COVERS) - 1).astype(np.uint8)
    vegetation = _COVERS.take(warmth * 8 + (moisture >> 5))
    vegetation *= land & thawed
    return {
        "morphology": np.maximum(_LANDFORMS.take(elevation), ~thawed * np.uint8(Landform.ICE)),
        "elev_q": elevation,
        "temp_dc": np.floor(temperature).astype(np.int16),
        "moisture_q": moisture,
        "vegetation": vegetation,
        "glaciation": glaciation,
    }
