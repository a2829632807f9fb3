"""A canvas to bytes and back. PNGs have 8-bit channels only, as some engines drop half of a 16-bit sample."""

import io
from collections.abc import Mapping
from typing import Any

import numpy as np
from msgspec import msgpack
from numpy.typing import DTypeLike, NDArray
from PIL import Image

from fe_reference.terrain.canvas import FIELD_TYPES, Canvas
from fe_reference.wire.messages import Packed

DTYPES: dict[str, DTypeLike] = {"u8": np.uint8, "u16": np.uint16, "i16": np.int16, "u32": np.uint32, "i32": np.int32}
"""By the names that the specs use."""

_MODES = {1: "L", 2: "LA", 4: "RGBA"}


class PackingError(ValueError):
    """A value that its field's type cannot hold, or a PNG that is not of that type."""


class Packer:
    def __init__(self, field_types: Mapping[str, DTypeLike] = FIELD_TYPES) -> None:
        self.field_types: dict[str, np.dtype[Any]] = {name: np.dtype(kind) for name, kind in field_types.items()}

    def pack(self, canvas: Canvas) -> Packed:
        if missing := self.field_types.keys() - canvas.fields.keys():
            raise PackingError(f"the canvas has no {', '.join(sorted(missing))}")
        dense = {name: self.to_png(self.checked(name, canvas.fields[name])) for name in self.field_types}
        return dense | {"courses": msgpack.encode(canvas.courses), "cliffs": msgpack.encode(canvas.cliffs)}

    def unpack(self, packed: Packed) -> Canvas:
        fields = {name: self.from_png(name, packed[name]) for name in self.field_types}
        height, width = next(iter(fields.values())).shape
        return Canvas(width, height, fields, msgpack.decode(packed["courses"]), msgpack.decode(packed["cliffs"]))

    def checked(self, name: str, values: NDArray[Any]) -> NDArray[Any]:
        """The values in their field's type. A bare cast would wrap those that do not fit."""
        cast = values.astype(self.field_types[name], copy=False)
        if cast is not values and (cast != values).any():
            raise PackingError(f"{name} holds {values[cast != values][0]}, which does not fit {cast.dtype}")
        return cast

    def to_png(self, values: NDArray[Any]) -> bytes:
        file = io.BytesIO()
        image = Image.frombytes(_MODES[values.itemsize], values.shape[::-1], self.samples(values))
        # The client waits for this, and the default level takes several times as long.
        image.save(file, "PNG", compress_level=1)
        return file.getvalue()

    def samples(self, values: NDArray[Any]) -> bytes:
        unsigned = values.view(f"u{values.itemsize}") ^ _bias(values.dtype)
        return bytes(unsigned.astype(f">u{values.itemsize}").tobytes())

    def from_png(self, name: str, data: bytes) -> NDArray[Any]:
        kind = self.field_types[name]
        try:
            with Image.open(io.BytesIO(data), formats=["PNG"]) as image:
                mode, size, samples = image.mode, image.size, image.tobytes()
        except OSError as error:
            raise PackingError(f"{name} is not a whole PNG") from error
        if mode != _MODES[kind.itemsize]:
            raise PackingError(f"{name} has the channels {mode}, and {kind} needs {_MODES[kind.itemsize]}")
        unsigned = np.frombuffer(samples, f">u{kind.itemsize}").astype(f"u{kind.itemsize}") ^ _bias(kind)
        return np.asarray(unsigned.view(kind).reshape(size[::-1]))


def _bias(kind: np.dtype[Any]) -> int:
    """In two's complement, flipping the top bit adds half the range."""
    return 1 << 8 * kind.itemsize - 1 if kind.kind == "i" else 0
