"""The canvases that the harness serves. They are noise, so that any patch of a screen says where it came from."""

import hashlib
import math
from base64 import b64encode
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fe_conformance.errors import UserError
from fe_conformance.observers.field_types import FIELD_TYPES, FieldType
from fe_conformance.steps import Json

Pixels = NDArray[np.uint32]
"""RGBA bytes read as little-endian words, by [row, column]."""

LINE_KINDS = {"course": "courses", "cliff": "cliffs"}

# The values that a cast to 8 or 16 bits, or to a signed word, would spoil.
_CASTS = (-1, 256, 65536, 2**31)


class View(NamedTuple):
    body: str
    step: float
    x: float
    y: float


def view_at(spacings: list[int], body: str, step: int, x: float, y: float) -> View:
    spacing = spacings[step]
    return View(body, step, math.floor(x) // spacing * spacing, math.floor(y) // spacing * spacing)


class ServedCanvas:
    """One canvas. A hash makes it, not a generator of random numbers, so a saved case means the same for ever."""

    def __init__(self, params: Json, view: View, width: int, height: int) -> None:
        self.view = view
        self.width = width
        self.height = height
        self.cells = width * height
        self.identity: Json = {"view": list(view), "extent": [width, height]}
        self._params = params
        self._picked: dict[str, NDArray[np.uint8]] = {}

    def values(self, field: str) -> NDArray[Any]:
        return self._pool(field).values.take(self._picks(field))

    def colours(self, field: str) -> Pixels:
        return self._pool(field).colours.take(self._picks(field))

    @cached_property
    def lines(self) -> list[tuple[str, list[tuple[int, int]]]]:
        """Each line's kind and cells. Most pass near the centre, some leave the canvas, and a kind may have none."""
        noise = iter(self._noise("lines", 64))

        def cell(spread: float) -> tuple[int, int]:
            i, j = (side // 2 + round((next(noise) / 255 - 0.5) * side * spread) for side in (self.width, self.height))
            return i, j

        counts = {kind: (0, 1, 1, 2)[next(noise) % 4] for kind in LINE_KINDS}
        middle = min(0.5, 32 / max(self.width, self.height))
        return [(kind, [cell(1.1), cell(middle), cell(1.1)]) for kind in LINE_KINDS for _ in range(counts[kind])]

    def message(self) -> Json:
        fields = {name: b64encode(self.values(name).tobytes()).decode() for name in self._params["palettes"]}
        canvas: Json = {"width": self.width, "height": self.height, "fields": fields, "courses": [], "cliffs": []}
        spacing = dict(enumerate(self._params["spacings"])).get(int(self.view.step), 1)
        left, top = self.view.x - self.width // 2 * spacing, self.view.y - self.height // 2 * spacing
        for number, (kind, cells) in enumerate(self.lines):
            points = [[left + i * spacing, top + j * spacing] for i, j in cells]
            canvas[LINE_KINDS[kind]].append({"id": number, "points": points})
        return canvas

    def _picks(self, field: str) -> NDArray[np.uint8]:
        if field not in self._picked:
            self._picked[field] = np.frombuffer(self._noise(field, self.cells), np.uint8).reshape(-1, self.width)
        return self._picked[field]

    def _noise(self, purpose: str, size: int) -> bytes:
        return hashlib.shake_128(repr((purpose, *self.view, self.width, self.height)).encode()).digest(size)

    def _pool(self, field: str) -> "Pool":
        palette = self._params["palettes"][field]
        return pool(FIELD_TYPES[palette["type"]], palette["low"], palette["band"], tuple(palette["colors"]))


class Pool(NamedTuple):
    """The 256 values from which a field's cells are picked, and their colours."""

    values: NDArray[Any]
    colours: Pixels


@lru_cache(maxsize=64)
def pool(kind: FieldType, low: int, band: int, colours: tuple[str, ...]) -> Pool:
    """Each distinct colour is about as likely as another, which is what makes a few cells enough to go by."""
    last = len(colours) - 1
    by_colour: dict[int, list[list[int]]] = {}
    for number, colour in enumerate(colours):
        first, final = low + number * band, low + (number + 1) * band - 1
        least = kind.lowest if number == 0 else max(first, kind.lowest)
        most = kind.highest if number == last else min(final, kind.highest)
        if least <= most:
            telling = [least, most, first, final, (least + most) // 2, *_CASTS]
            by_colour.setdefault(_word(colour), []).append([value for value in telling if least <= value <= most])
    if len(by_colour) < 2:
        raise UserError(f"The palette that starts with {colours[0]} gives all of its type's values the same colour.")
    groups, values = list(by_colour.values()), []
    for place in range(256):
        turn, group = divmod(place, len(groups)) if len(groups) < 256 else (place, place * (len(groups) - 1) // 255)
        choices = groups[group][turn % len(groups[group])]
        values.append(choices[(turn + group) % len(choices)])
    words = [_word(colours[min(max((value - low) // band, 0), last)]) for value in values]
    return Pool(np.array(values, f"<{'i' if kind.signed else 'u'}{kind.size}"), np.array(words, "<u4"))


def _word(colour: str) -> int:
    return int.from_bytes(bytes.fromhex(colour[1:]) + b"\xff", "little")
