"""The adapter base of the `terrain` suite, which has no host."""

import sys
import zlib
from array import array
from base64 import b64encode
from collections.abc import Mapping
from typing import Any

from fe_conformance.sdk.adapter import Adapter, unimplemented

_CODES = {"u8": "B", "i8": "b", "u16": "H", "i16": "h", "u32": "I", "i32": "i", "u64": "Q", "i64": "q"}
_CODES |= {"f32": "f", "f64": "d"}
_DEFLATE_FROM_CELLS = 2**16


def _pack(values: Any, code: str) -> memoryview:
    """Little-endian bytes. A numpy array is copied whole if it has the right type, and else value by value."""
    packed: array[Any] = array(code)
    if hasattr(values, "tolist") and memoryview(values).format == code:
        packed.frombytes(values.tobytes())
    else:
        for item in values.tolist() if hasattr(values, "tolist") else values:
            packed.extend(iter(item) if hasattr(item, "__iter__") else (item,))
    if sys.byteorder == "big":
        packed.byteswap()
    return memoryview(packed)


class TerrainAdapter(Adapter):
    """Subclass this, declare your fields in `inputs`, and raise `Rejected` for a bad request."""

    suite = "terrain"

    @unimplemented
    def derive(
        self,
        seed: int,
        body_id: str,
        step_index: int,
        center: list[int],
        extent: list[int],
        min_wl_m: int,
        workers: int,
    ) -> Mapping[str, Any]:
        """Each declared field's values by its name: flat, as rows, or as a numpy array.

        Under the capability `sparse`, every other key names a list of features, each `{"points": [[x, y], ...]}`.
        """
        raise NotImplementedError

    def evict(self) -> None:
        """Drop every cached canvas, if there is a cache."""

    def serve_derive(self, seed: str, **request: Any) -> dict[str, Any]:
        canvas = self.derive(seed=int(seed), **request)
        declared = self.inputs.get("fields", {"height": {"type": "f64"}})
        deflated = request["extent"][0] * request["extent"][1] >= _DEFLATE_FROM_CELLS
        fields = {}
        for name in declared:
            if name in canvas:
                packed = _pack(canvas[name], _CODES[declared[name]["type"]])
                fields[name] = b64encode(zlib.compress(packed, 1) if deflated else packed).decode()
        lists = {name: list(canvas[name]) for name in canvas if name not in declared and "sparse" in self.capabilities}
        return {"fields": fields, "deflated": deflated, "lists": lists}
