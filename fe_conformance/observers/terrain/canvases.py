"""Decoded canvases, and what two of them disagree on."""

import base64
import zlib
from collections.abc import Hashable
from dataclasses import dataclass
from itertools import pairwise, zip_longest
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fe_conformance.errors import AdapterFault
from fe_conformance.observers.terrain.windows import Window
from fe_conformance.steps import Json, Setup


class Misshapen(Exception):
    """The reply keeps to the protocol, but is not the canvas that was asked for."""


@dataclass(frozen=True, eq=False)
class Canvas:
    request: Json
    spacing: int
    window: Window
    fields: dict[str, NDArray[Any]]
    """Indexed [j, i], whichever way the rows travelled."""
    lists: dict[str, list[Json]]

    def part(self, field: str, window: Window) -> NDArray[Any]:
        left, top = self.window.left, self.window.top
        return self.fields[field][window.top - top : window.bottom - top, window.left - left : window.right - left]


def decode(setup: Setup, request: Json, result: Json) -> Canvas:
    spacing = int(setup.params["spacings"][request["step_index"]])
    window = Window.of(request, spacing)
    fields = {}
    for name, declared in setup.inputs["fields"].items():
        if name not in result["fields"]:
            raise Misshapen(f"{name} is missing")
        kind = np.dtype(f"<{declared['type'][0]}{int(declared['type'][1:]) // 8}")
        size = window.width * window.height * kind.itemsize
        data = _bytes(name, result["fields"][name], result.get("deflated", False), size)
        if len(data) != size:
            found = "more" if len(data) > size else f"{len(data) // kind.itemsize:,}"
            raise Misshapen(
                f"{name} should have {window.width}x{window.height} cells of {declared['type']}, and has {found}"
            )
        rows = np.frombuffer(data, kind).reshape(window.height, window.width)
        fields[name] = rows if setup.inputs["rows"] == "ascending" else rows[::-1]
    return Canvas(request, spacing, window, fields, result.get("lists", {}) if "sparse" in setup.capabilities else {})


def _bytes(name: str, text: str, deflated: bool, size: int) -> bytes:
    try:
        data = base64.b64decode(text, validate=True)
        return zlib.decompressobj().decompress(data, size + 1) if deflated else data
    except (ValueError, zlib.error) as error:
        packing = "Base64 of zlib data" if deflated else "Base64"
        raise AdapterFault(f"the field {name!r} is not {packing} ({error})") from None


def unequal(first: NDArray[Any], second: NDArray[Any]) -> NDArray[np.bool_]:
    """By value: -0.0 is 0.0, and NaN is NaN."""
    differs: NDArray[np.bool_] = first != second
    if first.dtype.kind == "f":
        differs &= ~(np.isnan(first) & np.isnan(second))
    return differs


class Comparison(NamedTuple):
    """Two canvases of one world, where they overlap."""

    earlier: Canvas
    later: Canvas
    window: Window

    def wrong_in(self, field: str) -> NDArray[np.bool_]:
        return unequal(self.earlier.part(field, self.window), self.later.part(field, self.window))

    def differing(self) -> int:
        wrong = np.zeros((self.window.height, self.window.width), np.bool_)
        for field in self.later.fields:
            wrong |= self.wrong_in(field)
        return int(np.count_nonzero(wrong))

    def varied(self) -> bool:
        parts = (self.later.part(field, self.window) for field in self.later.fields)
        return any(unequal(part, part[:1, :1]).any() for part in parts)

    def list_counts(self) -> tuple[int, int]:
        """How many things were compared, and how many of them differ."""
        if self.earlier.window != self.later.window:
            before, after = self.marks(self.earlier), self.marks(self.later)
            return len(before | after), len(before ^ after)
        pairs = [
            pair
            for name in self.earlier.lists.keys() | self.later.lists.keys()
            for pair in zip_longest(self.earlier.lists.get(name, []), self.later.lists.get(name, []))
        ]
        return len(pairs), sum(first != second for first, second in pairs)

    def marks(self, canvas: Canvas) -> set[tuple[str, Hashable, frozenset[tuple[float, float]]]]:
        """The points and segments strictly inside the overlap: all that clipping, splitting and reversing keep."""
        left, top, right, bottom = self.window.in_metres(canvas.spacing)
        right, bottom = right - canvas.spacing, bottom - canvas.spacing
        marks: set[tuple[str, Hashable, frozenset[tuple[float, float]]]] = set()
        for name, features in canvas.lists.items():
            for feature in features:
                points = [(x, y) if left < x < right and top < y < bottom else None for x, y in feature["points"]]
                marks.update((name, feature.get("id"), frozenset([point])) for point in points if point)
                marks.update((name, feature.get("id"), frozenset([a, b])) for a, b in pairwise(points) if a and b)
        return marks
