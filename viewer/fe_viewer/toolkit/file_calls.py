"""The disk host's account of a step: the calls in order, where the crash came, what it lost, and the files left."""

from typing import Annotated, NotRequired, TypedDict

from msgspec import Meta

from fe_viewer.toolkit import words
from fe_viewer.toolkit.box import Box
from fe_viewer.toolkit.canvas import Canvas
from fe_viewer.toolkit.palette import FAULT, FAULT_TEXT, GOOD, GREY, INK, MUTED, PAPER, WHITE, tint
from fe_viewer.toolkit.panels import ROW, around, panel, table

Number = Annotated[int, Meta(ge=0, le=1 << 62)]


class Call(TypedDict):
    number: Number
    kind: str
    path: str
    target: NotRequired[str]
    offset: NotRequired[Number]
    size: NotRequired[Number]
    how: NotRequired[str]
    process: NotRequired[Number]
    fate: NotRequired[str]


class Trace(TypedDict):
    calls: list[Call]
    count: Number
    at: Number | None
    files: dict[str, Number] | None
    file_count: Number
    event: NotRequired[str]
    advice: NotRequired[str]


_FATES = {"lost": "lost", "zeros": "left as zeros", "head": "torn: only its start", "tail": "torn: only its end"}
_EVENTS = {"kill": "The process is killed", "power cut": "The power is cut"}


def file_calls(canvas: Canvas, box: Box, trace: Trace, *, fault: bool = False) -> None:
    """Draws what `Recording.json` or `Disk.json` gave. The advice is shown only with `fault`."""
    if fault and trace.get("advice"):
        strip, box = box.cut_bottom(66)
        canvas.paragraph(panel(canvas, strip, "What to do"), trace["advice"])
    left, right = box.columns(5, 3)
    left = box if trace["files"] is None else left
    lost = sum("fate" in call for call in trace["calls"])
    note = words.count(trace["count"], "call") + (f", {lost:,} not on the disk" if lost else "")
    _calls(canvas, panel(canvas, left, "File calls, in order", note), trace)
    if trace["files"] is None:
        return
    title = "Files left" if trace["at"] is not None else "Files"
    room = panel(canvas, right, title, words.count(trace["file_count"], "file"), fault=fault)
    table(canvas, room, [[name, words.size(size)] for name, size in trace["files"].items()] or [["None"]], [5, 2])


def _calls(canvas: Canvas, box: Box, trace: Trace) -> None:
    rows = _rows(trace)
    marks = [index for index, row in enumerate(rows) if isinstance(row, str) and row != "…"]
    lost = [index for index, row in enumerate(rows) if not isinstance(row, str) and "fate" in row]
    room = max(1, int(box.h // ROW))
    if len(rows) > room:
        # Those nearest to the crash, and then to what it lost.
        wanted = [*marks, *reversed(lost)] or [len(rows) - 1]
        rows = _thinned(rows, wanted, room)
    for line, row in enumerate(rows or ["No call changed a file."]):
        strip = Box(box.x, box.y + ROW * line, box.w, ROW)
        if not isinstance(row, str):
            _call(canvas, strip, row, trace, striped=line % 2 == 1)
        elif row in _EVENTS.values():
            canvas.rect(strip.inset(0, 1), INK)
            canvas.label(strip, row, WHITE, size=12, style="bold", align="centre")
        else:
            canvas.label(strip.inset(6, 0), row, MUTED, size=12)


def _rows(trace: Trace) -> list[Call | str]:
    rows: list[Call | str] = []
    event, last = _EVENTS.get(trace.get("event", "")), 0
    for call in trace["calls"]:
        if event and call["number"] > (trace["at"] or 0):
            rows.append(event)
            event = None
        rows += ["…"] * (call["number"] > last + 1) + [call]
        last = call["number"]
    return rows + ["…"] * (last < trace["count"]) + ([event] if event else [])


def _thinned(rows: list[Call | str], wanted: list[int], room: int) -> list[Call | str]:
    """As many rows round each wanted one as fit, with an ellipsis for each gap."""
    for width in range(room, 0, -1):
        for count in range(len(wanted), 0, -1) if width == 1 else [len(wanted)]:
            kept = {index for it in wanted[:count] for index in around(it, len(rows), width)}
            shown: list[Call | str] = []
            for index, row in enumerate(rows):
                row = row if index in kept else "…"
                if row != "…" or shown[-1:] != ["…"]:
                    shown.append(row)
            if len(shown) <= room:
                return shown
    return [rows[wanted[0]]]


def _call(canvas: Canvas, strip: Box, call: Call, trace: Trace, striped: bool) -> None:
    failed = trace.get("event") == "failure" and call["number"] == (trace["at"] or 0) + 1
    unmade = trace.get("event") in _EVENTS and call["number"] > (trace["at"] or 0)
    verdict = "made to fail" if failed else "never made" if unmade else _FATES.get(call.get("fate", ""), "")
    if verdict and not unmade:
        canvas.rect(strip, tint(FAULT))
        canvas.rect(strip._replace(w=3), FAULT)
    elif striped:
        canvas.rect(strip, PAPER)
    number, rest = strip.inset(6, 0).cut_left(34, gap=6)
    kind, rest = rest.cut_left(62, gap=4)
    ink = GREY if unmade else INK
    canvas.label(number, f"{call['number']:,}", MUTED, size=12, align="right")
    canvas.label(kind, call["kind"], GOOD if call["kind"] == "sync" and not unmade else ink, size=12, style="bold")
    used = canvas.label(rest, verdict, GREY if unmade else FAULT_TEXT, size=12, align="right")
    canvas.label(rest.cut_right(used)[1], _subject(call), ink, size=12)


def _subject(call: Call) -> str:
    text = {".": "the directory", "*": "everything"}.get(call["path"], call["path"])
    if "target" in call:
        text += f" → {call['target']}"
    elif call["kind"] == "write":
        text += f", {words.size(call.get('size', 0))} at {call.get('offset', 0):,}" + " through mmap" * (
            call.get("how") == "mapped"
        )
    elif call["kind"] == "truncate":
        text += f", to {words.size(call.get('size', 0))}"
    return f"process {call['process'] + 1}: {text}" if "process" in call else text
