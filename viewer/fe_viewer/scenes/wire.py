"""The decoded frame, where it went, and the decoded reply, with the offending fields marked."""

from base64 import b64decode
from collections.abc import Collection, Iterator
from typing import Any

from fe_conformance.observers.base import Observer
from fe_conformance.observers.wire.canvases import SPARSE
from fe_conformance.observers.wire.frames import MARKERS, STEP_CANVAS
from fe_conformance.observers.wire.png import SIGNATURE
from fe_conformance.observers.wire.replies import ECHOED, UNDECODABLE, brief, decode, frames_in, type_name
from fe_conformance.steps import Facts, Json
from fe_viewer.scene import Moment, Scene
from fe_viewer.toolkit import Box, Canvas, headline, palette, panel, table
from fe_viewer.toolkit.words import count

Rows = list[tuple[str, str]]

_PLACES = ("inputs", "atlas", *MARKERS, "refused")


class WireScene(Scene[Observer, None]):
    def draw(self, canvas: Canvas, moment: Moment[Observer]) -> None:
        played = moment.played
        room = headline(canvas, played.sentence, fault=moment.failing)
        if not moment.facts.keys() & {"frame", "encoding"}:
            return
        left, middle, right = room.columns(5, 3, 6)
        marked = [self.case.variables["key"]] if moment.failing and "key" in self.case.variables else []
        if moment.blames("pixels.wrong"):
            marked.append(moment.facts["pixels"]["first_wrong"]["field"])
        misrouted = moment.blames("frame.handlers", "frame.reached", "frame.refused", "encoding.refused")
        if played.op == "encode":
            _draw_rows(canvas, left, "Given to encode", "", self._given(played.args), marked)
        else:
            spoiled = {"malformed": [played.args.get("key", "")], "markers": [*MARKERS], "oversized": ["extent"]}
            keys = spoiled.get(played.op, []) if misrouted else marked * moment.blames("echo")
            _draw_frame(canvas, left, "Frame sent", b64decode(played.seen["frame"]), keys)
        _draw_route(canvas, middle, moment.facts, fault=misrouted)
        if moment.blames("frame.replies") and self.case.comparison:
            upper, right = right.rows(1, 1)
            alone = bytes.fromhex("".join(self.case.comparison.expected[:1]))
            _draw_frame(canvas, upper, "Reply with no step requests before it", alone, ())
            mixed = _rows(decode(b"".join(frames_in(moment.reply)[:1])))
            marked = [key.strip() for key, _ in set(mixed) - set(_rows(decode(alone)))]
        _draw_reply(canvas, right, moment, ["status"] if moment.blames("reply", "polling") else marked)

    def _given(self, args: Json) -> Rows:
        echoed = _rows(dict(zip(ECHOED, (args["body"], args["step"], [args["x"], args["y"]]), strict=True)))
        kinds = self.case.params["field_types"]
        spoiled = list(kinds)[args["field"] % len(kinds)] if args["spoil"] != "nothing" else None
        size = f"{args['width']}x{args['height']}"
        dense = [
            (name, f"one value {args['spoil']} the range of {kind}" if name == spoiled else f"{size} values of {kind}")
            for name, kind in kinds.items()
        ]
        return [*echoed, *dense, *((name, f"a list of {args[name]}") for name in SPARSE)]


def _draw_route(canvas: Canvas, box: Box, facts: Facts, *, fault: bool) -> None:
    route = facts.get("frame") or facts["encoding"]
    went = ["refused"] if route["refused"] else route.get("reached", [STEP_CANVAS])
    colour = palette.FAULT if fault else palette.BLUE
    room = panel(canvas, box, "Where it went", "" if went else "nowhere", fault=fault)
    for place, slot in zip(_PLACES, room.inset(4).rows(*[1] * len(_PLACES)), strict=True):
        canvas.rect(slot, *((palette.tint(colour), colour) if place in went else (palette.PAPER, palette.RULE)))
        name, note = slot.inset(6).rows(1, 1, gap=0)
        canvas.label(name, "atlas (legacy)" if place == "atlas" else place, style="bold", align="centre")
        canvas.label(note, "went here" * (place in went), size=12, align="centre")


def _draw_reply(canvas: Canvas, box: Box, moment: Moment[Observer], marked: Collection[str]) -> None:
    frames, error = frames_in(moment.reply), moment.reply.error
    if frames:
        title = "Reply" if len(frames) == 1 else f"First of {len(frames)} replies"
        _draw_frame(canvas, box, title, frames[0], marked)
    else:
        text = f"{error.type}: {error.message}" if error else "Nothing was sent."
        canvas.paragraph(panel(canvas, box, "No reply"), text, palette.MUTED)


def _draw_frame(canvas: Canvas, box: Box, title: str, data: bytes, marked: Collection[str]) -> None:
    rows = _rows(decode(data))
    named = {key.strip() for key, _ in rows}
    rows += [(key, "(missing)") for key in marked if key not in {*named, *MARKERS}]
    dump = _draw_rows(canvas, box, title, count(len(data), "byte"), rows, marked)
    canvas.paragraph(dump, data[:200].hex(" "), palette.MUTED, size=11, style="mono")


def _draw_rows(canvas: Canvas, box: Box, title: str, note: str, rows: Rows, marked: Collection[str]) -> Box:
    """Gives the room that is left at the bottom."""
    faults = {number for number, (key, _) in enumerate(rows) if key.strip() in marked}
    dump, room = panel(canvas, box, title, note, fault=bool(faults)).cut_bottom(60)
    table(canvas, room, rows, (2, 4), faults=faults)
    return dump


def _rows(message: Any) -> Rows:
    if message is UNDECODABLE:
        return [("the bytes", "not one whole value")]
    return list(_flattened(message, 0)) if isinstance(message, dict) else [("the value", _text(message))]


def _flattened(message: dict[Any, Any], depth: int) -> Iterator[tuple[str, str]]:
    for key, value in list(message.items())[:40]:
        opened = isinstance(value, dict) and len(value) > 1 and "png_bytes" not in value and depth < 2
        yield "   " * depth + str(key), "a map of:" if opened else _text(value)
        if opened:
            yield from _flattened(value, depth + 1)


def _text(value: Any) -> str:
    if isinstance(value, dict) and "png_bytes" in value:
        data = value["png_bytes"]
        return f"an array of {len(data)} integers" if isinstance(data, list) else _text(data)
    if isinstance(value, bytes):
        if value.startswith(SIGNATURE) and len(value) > 25:
            width, height = int.from_bytes(value[16:20]), int.from_bytes(value[20:24])
            return f"bin, a {width}x{height} PNG, {value[24]} bits a sample"
        return f"bin of {count(len(value), 'byte')}"
    if isinstance(value, bool):
        return str(value).lower()
    return type_name(value) if value is None else brief(value)


SCENE = WireScene
