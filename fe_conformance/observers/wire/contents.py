"""The facts about the canvas in a reply."""

from typing import Any

from fe_conformance.observers.field_types import FIELD_TYPES
from fe_conformance.observers.wire.canvases import SPARSE
from fe_conformance.observers.wire.png import COLOUR_TYPES, BadPng, read_png
from fe_conformance.observers.wire.replies import holds, type_name
from fe_conformance.steps import Facts, Json


def canvas_facts(canvas: Any, params: Json, given: Json | None) -> Facts:
    """`given` is what `encode` was handed, if that made the reply."""
    canvas = canvas if isinstance(canvas, dict) else {}
    width, height = canvas.get("width"), canvas.get("height")
    size = [width, height] if type(width) is int and type(height) is int else None
    dense, samples = {}, {}
    # A PNG may inflate to any size, so none is opened that is larger than a canvas can be.
    if size and 0 < size[0] <= params["max_width"] and 0 < size[1] <= params["max_height"]:
        for name in filter(canvas.__contains__, params["field_types"]):
            dense[name], samples[name] = _read_dense(canvas[name], *size)
    has = [key for key in ("width", "height", *params["field_types"], *SPARSE) if key in canvas]
    lists = {name: _read_list(canvas[name], given[name] if given else []) for name in SPARSE if name in canvas}
    facts: Facts = {"canvas": {"has": has, "size": size, "dense": dense, "lists": lists}}
    return facts | {"pixels": _pixel_facts(samples, params, given)} if given else facts


def _read_dense(field: Any, width: int, height: int) -> tuple[Json, bytes]:
    data = field.get("png_bytes") if isinstance(field, dict) else None
    facts: Json = {"sent_as": type_name(data), "problem": None, "pixel": None}
    if isinstance(data, list) and all(type(byte) is int and 0 <= byte <= 255 for byte in data):
        data = bytes(data)
    if not isinstance(data, bytes):
        return facts | {"problem": f"is {type_name(field)} with no bytes under png_bytes"}, b""
    try:
        png = read_png(data, width, height)
    except BadPng as problem:
        return facts | {"problem": str(problem)}, b""
    return facts | {"pixel": f"{png.depth}-bit {COLOUR_TYPES[png.colour_type]}"}, png.samples * (png.depth == 8)


def _read_list(sent: Any, given: list[Any]) -> Json:
    items = list(sent) if isinstance(sent, list) else []
    facts = {"sent_as": type_name(sent), "items": len(items), "bin_items": sum(isinstance(it, bytes) for it in items)}
    for wanted in given:
        match = next((at for at, item in enumerate(items) if holds(item, wanted)), None)
        if match is None:
            return facts | {"lacks": str(wanted)}
        del items[match]
    return facts | {"lacks": None}


def _pixel_facts(samples: dict[str, bytes], params: Json, given: Json) -> Json:
    compared, wrong, first = 0, 0, None
    for name, data in samples.items():
        kind, sent = FIELD_TYPES[params["field_types"][name]], given["fields"][name]
        if len(data) == len(sent) * kind.size:
            compared += len(sent)
            if (got := kind.unpacked(data)) != sent:
                cells = [cell for cell, value in enumerate(sent) if got[cell] != value]
                row, column = divmod(cell := cells[0], given["width"])
                first = first or {"field": name, "cell": [column, row], "given": sent[cell], "got": got[cell]}
                wrong += len(cells)
    return {"compared": compared, "wrong": wrong, "first_wrong": first}
