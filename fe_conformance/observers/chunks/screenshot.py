"""Compares a real screen with the uncached render, allowing for the filtering at the edges of tiles."""

import io
from base64 import b64decode
from math import ceil, floor
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from fe_conformance.errors import AdapterFault
from fe_conformance.observers.chunks.assets import COLOURS, Projection
from fe_conformance.observers.chunks.pieces import UNKNOWN_TYPE
from fe_conformance.observers.chunks.tile_map import TileMap
from fe_conformance.steps import Json

Colours = NDArray[np.uint8]
"""Indexed [y, x, channel]."""

# A graphics card may round a blend this far.
_TOLERANCE = 6
# Where two filtered edges meet, up to a quarter of the black behind them shows. In a seam, all of it does.
_LEAST_COVER = 0.7
_MOST_PIXELS = 1 << 26


def decode(text: Any) -> Colours:
    """The PNG as it looks over black."""
    try:
        image = Image.open(io.BytesIO(b64decode(text)), formats=["PNG"])
        if image.width * image.height > _MOST_PIXELS:
            raise ValueError(f"it has {image.width}x{image.height} pixels")
        if image.has_transparency_data:
            return np.asarray(Image.alpha_composite(Image.new("RGBA", image.size, "black"), image.convert("RGBA")))[
                ..., :3
            ]
        return np.asarray(image.convert("RGB"))
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError) as error:
        raise AdapterFault(f"a snapshot cannot be read ({error})", "Give Base64 of a PNG of the screen.") from error


class Expected:
    """What the screen should show, with a margin of `reach` pixels, which is how far an edge may be out of place."""

    def __init__(
        self, params: Json, tile_map: TileMap, light: NDArray[np.float64] | None, camera: Json, size: tuple[int, int]
    ) -> None:
        """`light` is the share of each tile's colour that the fog lets through."""
        projection, scale = Projection.of(params), params["zoom"] * params["pixel_ratio"]
        # The camera may be rounded by a pixel of the art, and a filter spreads an edge by a pixel of the screen.
        self.reach = reach = ceil(scale) + 1
        columns, rows = (
            np.floor(centre + (np.arange(-reach, side + reach) + 0.5 - side / 2) / scale).astype(np.int64)
            for centre, side in zip(projection.centre(camera["x"], camera["y"]), size, strict=True)
        )
        self._tiles = _tile_numbers(projection, tile_map, columns, rows)
        self._types = np.append(np.uint8(0), tile_map.types)
        shades = COLOURS[self._types] if light is None else COLOURS[self._types] * np.append(1, light)[:, None]
        self._padded: Colours = np.rint(shades).astype(np.uint8).take(self._tiles, axis=0)
        self._inner = np.s_[reach:-reach, reach:-reach]
        self.colours = self._padded[self._inner]

    def wrong(self, actual: Colours) -> NDArray[np.bool_]:
        """The pixels that are neither their tile's colour nor a blend of the colours within reach."""
        if np.array_equal(actual, self.colours):
            return np.zeros(actual.shape[:2], np.bool_)
        least, most = (self._nearby(pick, self._padded).astype(np.int16) for pick in (np.minimum, np.maximum))
        at_edge = self._nearby(np.minimum, self._tiles) != self._nearby(np.maximum, self._tiles)
        least[at_edge] = least[at_edge] * _LEAST_COVER
        outside = (actual < least - _TOLERANCE) | (actual > most + _TOLERANCE)
        return np.asarray(outside[..., 0] | outside[..., 1] | outside[..., 2])

    def wrong_pixel(self, actual: Colours) -> Json | None:
        wrong = self.wrong(actual)
        y, x = divmod(int(wrong.argmax()), wrong.shape[1])
        if not wrong[y, x]:
            return None
        like = np.flatnonzero(np.abs(COLOURS.astype(np.int16) - actual[y, x]).max(axis=1) <= _TOLERANCE)
        types = {"expected": self._types.item(self._tiles[self._inner][y, x]), "actual": int([*like, UNKNOWN_TYPE][0])}
        colours = {"expected_colour": self.colours[y, x].tobytes().hex(), "actual_colour": actual[y, x].tobytes().hex()}
        return {"x": x, "y": y, **types, **colours}

    def _nearby(self, pick: np.ufunc, values: NDArray[Any]) -> NDArray[Any]:
        for _ in range(2 * self.reach):
            values = pick(values[1:], values[:-1])
            values = pick(values[:, 1:], values[:, :-1])
        return values


def _tile_numbers(
    projection: Projection, tile_map: TileMap, columns: NDArray[np.int64], rows: NDArray[np.int64]
) -> NDArray[np.int32]:
    """For each of these map pixels, 1 more than the index of the tile on top, or 0."""
    numbers = np.zeros((len(rows), len(columns)), np.int32)
    ys, xs = np.nonzero(tile_map.types)
    across, down = (np.asarray(it) for it in projection.centre(xs, ys))  # type: ignore[arg-type]
    lefts, bottoms = across - floor(projection.width / 2), down + floor(projection.height / 2)
    near = (lefts <= columns[-1]) & (lefts + projection.width > columns[0]) & (bottoms > rows[0])
    near &= bottoms - projection.height - max(projection.rise) <= rows[-1]
    order = np.flatnonzero(near)[np.argsort((xs + ys)[near], kind="stable")]
    for x, y, left, bottom in np.stack([xs, ys, lefts, bottoms], axis=1)[order].tolist():
        shape = projection.shape(tile_map.types.item(y, x))
        top = bottom - len(shape)
        (i, end_i), (j, end_j) = columns.searchsorted((left, left + projection.width)), rows.searchsorted((top, bottom))
        numbers[j:end_j, i:end_i][shape[rows[j:end_j] - top][:, columns[i:end_i] - left]] = 1 + y * tile_map.width + x
    return numbers
