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

_REFUSED = "refused"
_PLACES = ("inputs", "atlas", *MARKERS, _REFUSED)
_ROUTING = ("demux", "exclusive", "marker", "no_fallthrough", "bad_frame", "step_zero")
_OF_THE_CANVAS = ("dense", "sparse", "lossless")
_QUIET = {"settle": "The background work finishes.", "restart": "A new instance starts."}
_DAMAGE = {
    "cut": "cut short",
    "trailing_nil": "with a byte after its end",
    "trailing_rubbish": "with two bytes after its end",
    "twice": "written twice in one frame",
}


class WireScene(Scene[Observer, None]):
    def draw(self, canvas: Canvas, moment: Moment[Observer]) -> None:
        played, facts = moment.played, moment.facts
        if played.op in _QUIET:
            headline(canvas, _QUIET[played.op], fault=moment.failing)
            return
        broken = (self.case.invariant or "").removeprefix("wire.") if moment.failing else ""
        complaint, in_sent, in_reply = _complaint(broken, facts, played.args)
        room = headline(canvas, complaint or _story(moment, misrouted=broken in _ROUTING), fault=moment.failing)
        left, middle, right = room.columns(5, 3, 6)
        if played.op == "encode":
            _draw_rows(canvas, left, "Given to encode", "", self._given(played.args), in_sent)
        else:
            marked = () if broken in _OF_THE_CANVAS else in_sent
            _draw_frame(canvas, left, "Frame sent", b64decode(played.seen["frame"]), marked)
        _draw_route(canvas, middle, facts, fault=broken in _ROUTING)
        if broken == "legacy":
            upper, right = right.rows(1, 1)
            alone = bytes.fromhex("".join(facts["legacy"]["alone"][:1]))
            _draw_frame(canvas, upper, "Reply with no step requests before it", alone, ())
            mixed = _rows(decode(b"".join(frames_in(moment.reply)[:1])))
            in_reply = [key.strip() for key, _ in set(mixed) - set(_rows(decode(alone)))]
        _draw_reply(canvas, right, moment, in_reply)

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


def _complaint(broken: str, facts: Facts, args: Json) -> tuple[str, list[str], list[str]]:
    """What is wrong, and the keys to mark in the frame and in the reply. With no sentence, the story tells it."""
    canvas, pixels = facts.get("canvas", {}), facts.get("pixels", {})
    found = {
        "dense": canvas.get("dense_problems"),
        "sparse": canvas.get("sparse_problems"),
        "lossless": pixels.get("problems") or ([pixels["first_wrong"]] if pixels.get("wrong") else None),
    }
    if problems := found.get(broken):
        keys = [problem.partition(":")[0] for problem in problems]
        return f"In the reply, {problems[0].replace(':', '', 1)}.", keys, keys
    if broken == "lossless":
        legal = facts["encoding"]["legal"]
        return "A legal canvas was refused." if legal else "A value that does not fit was not refused.", ["spoiled"], []
    if broken == "echo":
        pairs = zip(ECHOED, facts["echo"]["asked"], facts["echo"]["got"], strict=True)
        wrong = {key: f"{key} was {asked} and came back as {got}." for key, asked, got in pairs if asked != got}
        return " ".join(wrong.values()), list(wrong), list(wrong)
    if broken == "status":
        has = "a canvas" if facts["reply"]["has_canvas"] else "no canvas"
        return f"The reply's status is {facts['reply']['status']}, and it has {has}.", [], ["status", "canvas"]
    if broken == "pending_ends":
        return f"After {facts['polling']['tries']} tries, the reply still says Pending.", [], ["status"]
    if broken == "flat":
        answer = facts["answer"]
        if answer["problem"]:
            return f"The message is not a plain reply: {answer['problem']}.", [], ["top"]
        if answer["messages"] != 1:
            return f"The reply came as {answer['messages']} messages, not one.", [], []
        return f"The canvas lacks {', '.join(canvas['missing'])}.", [], canvas["missing"]
    if broken == "legacy":
        return "The same older frame got another reply once step requests had been sent.", [], []
    if broken == "step_zero" and facts["frame"]["reached"] == [STEP_CANVAS] and not facts["frame"]["refused"]:
        return "Step 0 is not answered in the same form as the other steps.", ["step_index"], ["top"]
    if broken not in _ROUTING:
        return "", [], []
    kind = facts["frame"]["kind"]
    marked = {"malformed": [args.get("key", "")], "oversized": ["extent"], "broken": ["top"], "scalar": ["top"]}
    return "", ["step_index"] if broken == "step_zero" else marked.get(kind, list(MARKERS)), []


def _story(moment: Moment[Observer], *, misrouted: bool) -> str:
    facts, args = moment.facts, moment.played.args
    if "frame" not in facts:
        return "A canvas was refused." if facts["encoding"]["refused"] else "A canvas was encoded as a reply."
    frame = facts["frame"]
    shape = "step request" if frame["shape"] == STEP_CANVAS else f"{frame['shape']} frame"
    sent = {
        "good": f"A good {shape}" + (f" for step {frame['step']}" if frame["step"] is not None else ""),
        "unservable": "A request for something that may not exist",
        "many_markers": "A frame with more than one marker",
        "untrue_marker": f"A frame whose {frame['shape']} marker is not true",
        "malformed": f"A step request with {'no' if args.get('how') == 'missing' else 'a bad'} {args.get('key')}",
        "stripped": f"A {shape} with the legacy request's keys",
        "broken": f"A {shape} {_DAMAGE.get(args.get('how', ''))}",
        "scalar": "A frame that is neither a map nor an array",
        "oversized": "A request for a canvas beyond the largest extent",
    }[frame["kind"]]
    if frame["handlers"]:
        outcome = f"went to the {' and '.join(frame['handlers'])} handler"
    elif moment.reply.error and not frame["refused"]:
        outcome = "raised an exception"
    else:
        outcome = "was refused" if frame["refused"] else "was served" if frame["reached"] else "got no answer"
    if not misrouted:
        return f"{sent} {outcome}."
    if frame["served_before"]:
        return f"{sent} {outcome}. It was served before the bad frame came."
    return f"{sent} {outcome}." + ("" if frame["kind"] == "good" else " It should have been refused.")


def _draw_route(canvas: Canvas, box: Box, facts: Facts, *, fault: bool) -> None:
    if frame := facts.get("frame"):
        went = [_REFUSED] if frame["refused"] else frame["reached"]
        either = frame["kind"] in ("unservable", "stripped") or (frame["step"] is not None and not frame["in_range"])
        right = [frame["shape"], _REFUSED] if either else [frame["shape"] if frame["kind"] == "good" else _REFUSED]
    else:
        went = [_REFUSED if facts["encoding"]["refused"] else STEP_CANVAS]
        right = [STEP_CANVAS if facts["encoding"]["legal"] else _REFUSED]
    fault = fault and not (len(went) == 1 and went[0] in right)
    room = panel(canvas, box, "Where it went", fault=fault)
    for place, slot in zip(_PLACES, room.inset(4).rows(*[1] * len(_PLACES)), strict=True):
        colour = palette.GOOD if place in right else palette.FAULT
        if place in went:
            canvas.rect(slot, palette.tint(colour), colour, 2)
        else:
            canvas.rect(slot, palette.PAPER, palette.GOOD if place in right else palette.RULE)
        name, note = slot.inset(6).rows(1, 1, gap=0)
        canvas.label(name, "atlas (legacy)" if place == "atlas" else place, style="bold", align="centre")
        words = (
            "went here" if place in went else "belongs here" if place in right and not set(went) & set(right) else ""
        )
        canvas.label(note, words, palette.MUTED if place in right else palette.FAULT_TEXT, size=12, align="centre")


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
    rows += [(key, "(missing)") for key in marked if key not in {*named, *MARKERS, "top", "spoiled"}]
    dump = _draw_rows(canvas, box, title, count(len(data), "byte"), rows, marked)
    canvas.paragraph(dump, data[:200].hex(" "), palette.MUTED, size=11, style="mono")


def _draw_rows(canvas: Canvas, box: Box, title: str, note: str, rows: Rows, marked: Collection[str]) -> Box:
    """Gives the room that is left at the bottom. "top" marks the outermost keys, and "spoiled" the illegal value."""
    faults = {
        number
        for number, (key, value) in enumerate(rows)
        if key.strip() in marked
        or ("top" in marked and key == key.strip())
        or ("spoiled" in marked and "range" in value)
    }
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
