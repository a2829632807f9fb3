"""What a player sees, and what a save says, worked out the obvious way."""

import base64
import binascii
import math
import struct
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

Tiles = NDArray[np.bool_]
"""A set of tiles, indexed [y, x]."""


@cache
def _stamp(shape: str, radius: int) -> Tiles:
    dy, dx = np.abs(np.mgrid[-radius : radius + 1, -radius : radius + 1])
    inside: Tiles = {
        "disc": dx * dx + dy * dy <= radius * radius,
        "square": np.maximum(dx, dy) <= radius,
        "diamond": dx + dy <= radius,
    }[shape]
    return inside


def sight(shape: str, radius: int, x: float, y: float, width: int, height: int) -> Tiles:
    tiles = np.zeros((height, width), bool)
    left, top, side = math.floor(x) - radius, math.floor(y) - radius, 2 * radius + 1
    x0, x1, y0, y1 = max(left, 0), min(left + side, width), max(top, 0), min(top + side, height)
    if x0 < x1 and y0 < y1:
        tiles[y0:y1, x0:x1] = _stamp(shape, radius)[y0 - top : y1 - top, x0 - left : x1 - left]
    return tiles


def count(tiles: Tiles) -> int:
    return int(np.count_nonzero(tiles))


def resized(tiles: Tiles, width: int, height: int) -> Tiles:
    """The same coordinates on a map of another size."""
    result = np.zeros((height, width), bool)
    result[: tiles.shape[0], : tiles.shape[1]] = tiles[:height, :width]
    return result


# The driver and then the observer ask for the same tiles.
@lru_cache(maxsize=1)
def noise(width: int, height: int, share: float, seed: int) -> Tiles:
    """From the raw bit stream, which numpy keeps the same in every release, so that saved cases keep their tiles."""
    if share in (0, 1):
        return np.full((height, width), bool(share))
    # A tile is explored if its top 53 bits, as a fraction, are below the share.
    return (np.random.PCG64(seed).random_raw(width * height) < math.ceil(share * 2**53) << 11).reshape(height, width)


def encode_save(tiles: Tiles) -> str:
    height, width = tiles.shape
    return base64.b64encode(
        struct.pack("<HH", width, height) + np.packbits(tiles, bitorder="little").tobytes()
    ).decode()


def decode_save(text: str) -> Tiles | str:
    """The tiles, or what is wrong with the text."""
    try:
        data = base64.b64decode(text, validate=True)
    except (binascii.Error, ValueError):
        return "it is not padded standard Base64"
    if base64.b64encode(data).decode() != text:
        return "its Base64 has spare bits or padding"
    if len(data) < 4:
        return "it is shorter than its header"
    width, height = struct.unpack_from("<HH", data)
    if len(data) != (expected := 4 + math.ceil(width * height / 8)):
        return f"it has {len(data)} bytes, and {width}x{height} needs {expected}"
    bits = np.unpackbits(np.frombuffer(data, np.uint8, offset=4), bitorder="little").astype(bool)
    if bits[width * height :].any():
        return "a spare bit is 1"
    return bits[: width * height].reshape(height, width)
