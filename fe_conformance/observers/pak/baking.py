"""A plain bake, and all that can be seen of it."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from random import Random

from fe_conformance.observers import disk
from fe_conformance.observers.pak.catalogue import Catalogue
from fe_conformance.observers.pak.engine import Engine, error_type
from fe_conformance.observers.pak.reading import Reading
from fe_conformance.observers.pak.tuples import U16, Fields, Shape, legacy
from fe_conformance.steps import Json, Reply

_MOST_PAIRS = 32
_MOST_IDS = 1000
# Each is looked for through the whole file.
_MOST_COUNTED = 4


def birthday_search(engine: Engine, count: int) -> list[Shape]:
    """The tuples of the first pairs, among `count` that look like a game's, to which the engine gives one id."""
    random = Random(0)
    draws = [random.getrandbits(64) for _ in range(count)]
    first: dict[str, int] = {}
    found: list[int] = []
    for id_, draw in zip(engine.ids(map(_tuple_of, draws)), draws, strict=False):
        if first.setdefault(id_, draw) != draw and len(found) < 2 * _MOST_PAIRS:
            found += [first[id_], draw]
    return [Shape(*_tuple_of(draw)) for draw in found]


def _tuple_of(bits: int) -> Fields:
    return bits >> 52, bits >> 48 & 15, (bits >> 32 & U16, bits >> 16 & U16, bits & U16)


def source_calls(reply: Reply) -> Json:
    """The fields of the bake's `source` effect, or nothing if it has none."""
    names = ("headers", "cells", "extractions", "extracted", "late")
    return next((dict(zip(names, it[1:], strict=True)) for it in reply.effects if it[0] == "source"), {})


def bake(engine: Engine, catalogue: Catalogue, args: Json, baked_before: bool) -> tuple[Reply, Json]:
    contents, setup = catalogue.contents, engine.setup
    old, files_before = engine.file(contents.name), disk.listing(engine.link.directory)
    reply = engine.bake(catalogue.request(args["workers"], args["order"]))
    new, calls = engine.file(contents.name), source_calls(reply)
    most_shared = Counter(contents.blob_of.values()).most_common(_MOST_COUNTED)
    # A large crowd's ids cost as much as its bake, and matter only if that was refused.
    every = reply.error or catalogue.host_ids or len(catalogue.shapes) <= _MOST_IDS
    shapes = catalogue.shapes if every else list(dict.fromkeys(catalogue.named.values()))
    ids: Sequence[Hashable] = catalogue.ids or (engine.ids(shapes) if "identity" in setup.operations else [])
    id_of = dict(zip(shapes, ids, strict=False))
    seen: Json = {"files": disk.listing(engine.link.directory), "twins": _twins(catalogue, id_of)}
    seen["baked"] = {
        "error": error_type(reply),
        "cells": len(catalogue.cells),
        "tuples": len(catalogue.shapes),
        "keys": len(contents.blob_of),
        "blobs": len(contents.payloads),
        "unique_bytes": sum(map(len, contents.payloads)),
        "bytes": len(new or b""),
        "most_copies": max((new or b"").count(contents.payloads[blob]) for blob, _ in most_shared),
        "host_ids": catalogue.host_ids,
        "collisions": _repeats(ids),
        "legacy_collisions": _repeats(map(legacy, shapes)),
        "kept": new == old,
        "headers": calls.get("headers", 0),
        "extractions": calls.get("extractions", 0),
        "repeated_headers": calls.get("headers", 0) - calls.get("cells", 0),
        "repeated_extractions": calls.get("extractions", 0) - calls.get("extracted", 0),
    }
    if reply.error and reply.error.type == "collision":
        litter = [name for name, size in seen["files"].items() if size and name not in (*files_before, contents.name)]
        cells = _named(catalogue, id_of, reply.error.details)
        seen["refusal"] = {"cells": cells, "litter": litter if baked_before else []}
    elif not reply.error and "read" in setup.operations:
        reading = Reading(engine, contents)
        seen |= {"pak": reading.facts(), "whole": reading.whole}
    return reply, seen


def _repeats(ids: Iterable[Hashable]) -> int:
    every = list(ids)
    return len(every) - len(set(every))


def _cell(catalogue: Catalogue, id_of: dict[Shape, Hashable], file: int) -> Json:
    shape = catalogue.cells[file]
    return {"file": file, "tuple": str(shape), "id": str(id_of.get(shape))}


def _named(catalogue: Catalogue, id_of: dict[Shape, Hashable], details: object) -> list[Json]:
    """The catalogue's cells that a collision error names."""
    named = details.get("cells") if isinstance(details, dict) else None
    files = [it for it in named if isinstance(it, int)] if isinstance(named, list) else []
    return [_cell(catalogue, id_of, file) for file in files if file in catalogue.cells]


def _twins(catalogue: Catalogue, id_of: dict[Shape, Hashable]) -> list[Json]:
    """A cell each of the first two tuples that have one id, for the viewer."""
    first: dict[Hashable, Shape] = {}
    for shape, id_ in id_of.items():
        if first.setdefault(id_, shape) != shape:
            file_of = {it: file for file, it in reversed(catalogue.cells.items())}
            return [_cell(catalogue, id_of, file_of[it]) for it in (first[id_], shape)]
    return []
