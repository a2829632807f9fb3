"""A step's catalogue, expanded: what the source holds, and so what the pak must."""

import hashlib
import zlib
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from random import Random

from fe_conformance.observers.pak.tuples import U32, Shape
from fe_conformance.steps import Json, Setup

Key = tuple[int, int]

VERSION = 7

# The crowd lies between the two real cells that collided, which puts them far apart.
_CROWD_START, _CROWD_STRIDE = 0x00100000, 16


@dataclass
class Contents:
    """What a pak must hold."""

    name: str
    iteration: int
    payloads: list[bytes] = field(default_factory=list)
    blob_of: dict[Key, int] = field(default_factory=dict)
    """Each key's place in `payloads`."""
    shapes: list[Shape] = field(default_factory=list)
    """The tuples of the first payloads. The rest belong to other assets."""
    notable: list[Key] = field(default_factory=list)
    """Keys that a sample must include."""


def payload(label: object, size: int, twins: bool = False) -> bytes:
    seed = repr(label).encode()
    if not twins:
        return hashlib.shake_128(seed).digest(size + zlib.crc32(seed) % (size // 8))
    # Any bytes followed by their own CRC-32 have one and the same CRC-32.
    body = hashlib.shake_128(seed).digest(size - 4)
    return body + zlib.crc32(body).to_bytes(4, "little")


def encode(data: bytes) -> str:
    return b64encode(data).decode()


def other_types(setup: Setup) -> list[int]:
    cell_type = setup.inputs["cell_type"]
    return [kind for kind in setup.inputs["other_types"] if kind != cell_type] or [cell_type ^ 1]


def _crowd_shapes(count: int) -> list[Shape]:
    random = Random(0)
    return [
        Shape(0x1000 + index, random.randrange(8), tuple(random.randrange(0x2000) for _ in range(1 + index % 6)))
        for index in range(count)
    ]


class Catalogue:
    def __init__(self, setup: Setup, args: Json, found: Sequence[Shape] = (), edition: int = 0) -> None:
        """`found` are the tuples of further cells. Another `edition` has the same keys and other payloads."""
        self.cell_type: int = setup.inputs["cell_type"]
        self.host_ids: bool = args.get("host_ids", False)
        shapes = _crowd_shapes(min(args["shapes"], args["crowd"]))
        # Squares, so that a tuple's cells are neither all adjacent nor evenly spaced.
        picks = (index if index < len(shapes) else index * index // 3 % len(shapes) for index in range(args["crowd"]))
        cells = {_CROWD_START + index * _CROWD_STRIDE: shapes[pick] for index, pick in enumerate(picks)}
        self.named = {index + 1: shape for index, shape in enumerate(found)}
        self.named |= {cell["file"]: Shape.of(cell) for cell in args.get("cells", ())}
        self.cells = dict(sorted((cells | self.named).items()))
        self.shapes = list(dict.fromkeys(self.cells.values()))
        self.assets = self._assets(other_types(setup), args["assets"])
        self._size, self._twins, self._edition = args["size"], args.get("twins", False), edition

    def _assets(self, kinds: list[int], count: int) -> list[Key]:
        """Each type in turn: first with a cell's own file id, then with 0 and ids on both sides of the sign bit."""
        files = [next(iter(self.cells)), *((0x90000001 * turn) & U32 for turn in range(count))]
        return list(dict.fromkeys((kinds[index % len(kinds)], files[index // len(kinds)]) for index in range(count)))

    @cached_property
    def contents(self) -> Contents:
        place = {shape: index for index, shape in enumerate(self.shapes)}
        blob_of = {(self.cell_type, file): place[shape] for file, shape in self.cells.items()}
        blob_of |= {key: len(place) + index for index, key in enumerate(self.assets)}
        payloads = [payload((self._edition, it), self._size, self._twins) for it in (*self.shapes, *self.assets)]
        # An engine may reuse what it baked from the same iteration, so any change to the source is a new one.
        checksum = zlib.crc32(repr((blob_of, self.host_ids)).encode())
        iteration = int.from_bytes(hashlib.shake_128(b"".join(payloads) + b"%d" % checksum).digest(4), "little") >> 1
        notable = [(self.cell_type, file) for file in self.named] + self.assets
        return Contents("world.pak", iteration, payloads, blob_of, self.shapes, notable)

    @cached_property
    def ids(self) -> list[int] | None:
        """The host's 4-bit id of each tuple."""
        return [zlib.crc32(repr(shape).encode()) & 15 for shape in self.shapes] if self.host_ids else None

    @property
    def source_calls(self) -> int:
        return len(self.cells) + len(self.shapes) + len(self.assets)

    def request(self, workers: int, order: int = 0, stall_ms: int = 0) -> Json:
        """The arguments of `bake`, with no plan."""
        contents = self.contents
        files, assets = list(self.cells), sorted(self.assets)
        for items in (files, assets):
            if order == 1:
                items.reverse()
            elif order:
                Random(order).shuffle(items)
        source = {
            "iteration": contents.iteration,
            "cell_type": self.cell_type,
            "cells": files,
            "cell_tuples": [contents.blob_of[self.cell_type, file] for file in files],
            "tuples": self.shapes,
            "payloads": [encode(it) for it in contents.payloads[: len(self.shapes)]],
            "ids": self.ids,
            "assets": [[*key, encode(contents.payloads[contents.blob_of[key]])] for key in assets],
            "stall_ms": stall_ms,
        }
        return {"name": contents.name, "version": VERSION, "workers": workers, "source": source, "plan": None}
