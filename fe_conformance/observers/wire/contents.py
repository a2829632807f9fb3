"""The facts about the canvas in a reply."""

from typing import Any

from fe_conformance.observers.field_types import FIELD_TYPES
from fe_conformance.observers.wire.canvases import SPARSE
from fe_conformance.observers.wire.png import COLOUR_TYPES, BadPng, Png, read_png
from fe_conformance.observers.wire.replies import brief, holds, type_name
from fe_conformance.steps import Facts, Json

_PACKED_AS = {1: 0, 2: 4, 4: 6}
"""The PNG colour type for a value of so many bytes."""


def canvas_facts(canvas: Any, params: Json, given: Json | None) -> Facts:
    """Each problem starts with its key and a colon. `given` is what `encode` was handed, if that made the reply."""
    if not isinstance(canvas, dict):
        canvas = {}
    dense, pngs = _read_dense(canvas, params, given)
    facts: Facts = {
        "canvas": {
            "missing": [key for key in ("width", "height", *params["field_types"], *SPARSE) if key not in canvas],
            "dense_problems": dense,
            "sparse_problems": [f"{name}: {why}" for name in SPARSE if (why := _sparse_problem(canvas, name, given))],
            "features": sum(len(items) for items in map(canvas.get, SPARSE) if isinstance(items, list)),
        }
    }
    if pngs:
        facts["pixels"] = _pixel_facts(pngs, params, given)
    return facts


def _read_dense(canvas: Json, params: Json, given: Json | None) -> tuple[list[str], dict[str, Png]]:
    if "width" not in canvas or "height" not in canvas:
        return [], {}
    for side in ("width", "height"):
        size = canvas[side]
        if type(size) is not int or not 1 <= size <= params[f"max_{side}"]:
            return [f"{side}: is {brief(size)}, which no canvas has"], {}
        if given and size != given[side]:
            return [f"{side}: is {size}, and {given[side]} was given"], {}
    problems, pngs = [], {}
    for name in filter(canvas.__contains__, params["field_types"]):
        try:
            data, is_bin = _png_bytes(canvas[name])
            if not is_bin:
                problems.append(f"{name}: png_bytes is an array of {len(data)} integers, not bin")
            pngs[name] = read_png(data, canvas["width"], canvas["height"])
        except BadPng as problem:
            problems.append(f"{name}: {problem}")
    return problems, pngs


def _png_bytes(field: Any) -> tuple[bytes, bool]:
    if not isinstance(field, dict) or "png_bytes" not in field:
        raise BadPng(f"is {type_name(field)} with no png_bytes")
    data = field["png_bytes"]
    if isinstance(data, bytes):
        return data, True
    if isinstance(data, list) and all(type(byte) is int and 0 <= byte <= 255 for byte in data):
        return bytes(data), False
    raise BadPng(f"png_bytes is {type_name(data)}, not bin")


def _sparse_problem(canvas: Json, name: str, given: Json | None) -> str | None:
    if name not in canvas:
        return None
    items = canvas[name]
    if not isinstance(items, list):
        return f"is {type_name(items)}, not a list"
    if any(isinstance(item, bytes) for item in items):
        return "holds bin, not native values"
    if given is None:
        return None
    if len(items) != len(given[name]):
        return f"has {len(items)} items, and {len(given[name])} were given"
    unclaimed = list(items)
    for wanted in given[name]:
        match = next((at for at, item in enumerate(unclaimed) if holds(item, wanted)), None)
        if match is None:
            return f"lacks {brief(wanted)}"
        del unclaimed[match]
    return None


def _pixel_facts(pngs: dict[str, Png], params: Json, given: Json | None) -> Json:
    problems, compared, wrong, first_wrong = [], 0, 0, None
    for name, png in pngs.items():
        kind = FIELD_TYPES[params["field_types"][name]]
        if (png.depth, png.colour_type) != (8, _PACKED_AS[kind.size]):
            found, wanted = COLOUR_TYPES[png.colour_type], COLOUR_TYPES[_PACKED_AS[kind.size]]
            problems.append(f"{name}: is {png.depth}-bit {found}, not 8-bit {wanted}")
        elif given:
            sent, got = given["fields"][name], kind.unpacked(png.samples)
            compared += len(sent)
            if got != sent:
                cells = [cell for cell, value in enumerate(sent) if got[cell] != value]
                wrong += len(cells)
                row, column = divmod(cell := cells[0], given["width"])
                change = f"was {sent[cell]} and came back as {got[cell]}"
                first_wrong = first_wrong or f"{name}: cell ({column}, {row}) {change}"
    return {"problems": problems, "compared": compared, "wrong": wrong, "first_wrong": first_wrong}
