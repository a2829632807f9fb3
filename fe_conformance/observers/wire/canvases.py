"""The canvas that an `encode` step describes."""

import hashlib
from itertools import cycle, islice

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
    lists = {name: list(islice(cycle(params[name]), args[name])) for name in SPARSE}
    return {"width": args["width"], "height": args["height"], "fields": fields, **lists}


def _fill(kind: FieldType, fill: str, start: int, count: int) -> list[int]:
    lowest, highest = kind.lowest, kind.highest
    if fill == "edges":
        edges = [value for value in _EDGES if lowest < value < highest] + [highest, lowest]
        return [edges[(start + cell) % len(edges)] for cell in range(count)]
    if fill == "ramp":
        return [lowest + (start + cell) % (highest - lowest + 1) for cell in range(count)]
    if fill == "noise":
        noise, size = hashlib.shake_128(str(start).encode()).digest(count * kind.size), kind.size
        return [lowest + int.from_bytes(noise[at : at + size]) for at in range(0, len(noise), size)]
    return [lowest if fill == "lowest" else highest] * count
