"""The canvas that an `encode` step describes."""

import hashlib
from collections.abc import Sequence
from itertools import chain, cycle, islice
from typing import Any

from fe_conformance.observers.field_types import FIELD_TYPES, FieldType
from fe_conformance.steps import Json

SPARSE = ("courses", "cliffs")

# Where a cast, a sign or a swapped byte shows. 2^24 + 1 is the first integer that a 32-bit float lacks.
_EDGES = (256, 255, -1, 0, 1, 127, 128, -128, -129, -256, 258, 32767, 32768, 65535, 65536, 2**24 + 1, 2**31, 0x01020304)


def given_canvas(params: Json, args: Json) -> Json:
    kinds = {name: FIELD_TYPES[kind] for name, kind in params["field_types"].items()}
    count = args["width"] * args["height"]
    # Each field starts elsewhere, so that two that changed places do not look alike.
    fields = {
        name: _fill(kind, args["fill"], args["start"] + position, count)
        for position, (name, kind) in enumerate(kinds.items())
    }
    if args["spoil"] != "nothing":
        name = list(kinds)[args["field"] % len(kinds)]
        outside = kinds[name].highest + 1 if args["spoil"] == "above" else kinds[name].lowest - 1
        fields[name][(args["start"] - 1) % count] = outside
    lists = {name: _cycled(params[name], 0, args[name]) for name in SPARSE}
    return {"width": args["width"], "height": args["height"], "fields": fields, **lists}


def _fill(kind: FieldType, fill: str, start: int, count: int) -> list[int]:
    lowest, highest = kind.lowest, kind.highest
    if fill == "edges":
        edges = [value for value in _EDGES if lowest < value < highest] + [highest, lowest]
        return _cycled(edges, start, count)
    if fill == "ramp":
        return _cycled(range(lowest, highest + 1), start, count)
    if fill == "noise":
        return kind.unpacked(hashlib.shake_128(str(start).encode()).digest(count * kind.size))
    return [lowest if fill == "lowest" else highest] * count


def _cycled(values: Sequence[Any], start: int, count: int) -> list[Any]:
    return list(islice(chain(values[start % len(values) :], cycle(values)), count))
