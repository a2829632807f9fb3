"""A pak as its keys, each joined to the bytes that it reads."""

from fe_conformance.steps import Json
from fe_viewer.toolkit import Box, Canvas, Colour, palette, panel, table, words
from fe_viewer.toolkit.canvas import Align

_BLOB_HEIGHT = 46


def _name(payload: int | str | None) -> str:
    if isinstance(payload, int):
        return f"payload {payload}"
    return "nothing" if payload is None else "other bytes" if payload == "other" else f"the error “{payload}”"


def draw(
    canvas: Canvas, box: Box, pak: Json, title: str, named: Json, *, damaged: int | None = None, fault: bool = False
) -> None:
    """`named` has the failing check's variables. A row or a key among them is marked."""
    inside = panel(canvas, box, title, f"{words.count(pak['keys'], 'key')}, {words.size(pak['bytes'])}", fault=fault)
    strip, inside = inside.cut_bottom(34)
    rows = [it for it in pak["rows"] if it["want"] is not None or it["got"] != "missing" or it == named.get("it")]
    marked = {index for index, it in enumerate(rows) if it == named.get("it") or it["key"] in named.get("pair", ())}
    colours = {tuple(row["span"]): _colour(row["got"]) for row in rows if row.get("span")}
    _file(canvas, strip, pak["bytes"], colours, damaged)
    if pak["error"]:
        canvas.label(inside, f"The pak does not open: {pak['error']}", palette.MUTED, size=15, align="centre")
        return
    left, _, right = inside.columns(6, 0.9, 3.1, gap=0)
    cells = [("{}:{:08X}".format(*row["key"]), _name(row["want"]), _name(row["got"])) for row in rows]
    lines = table(canvas, left, cells, (1.05, 1, 1.6), header=("key", "was given", "reads"), faults=marked)
    blobs = _blobs(canvas, right, [rows[index] for index in lines], pak["tuples"])
    for index, line in lines.items():
        canvas.hover(line, f"tuple {pak['tuples'].get(str(rows[index]['want']), 'none: not a cell')}")
        if span := rows[index].get("span"):
            ends = (line.right, line.centre[1]), (blobs[tuple(span)].x, blobs[tuple(span)].centre[1])
            canvas.arrow(*ends, palette.FAULT if index in marked else palette.GREY, 2 if index in marked else 1)


def _colour(got: int | str) -> Colour:
    return palette.SERIES[got % len(palette.SERIES)] if isinstance(got, int) else palette.GREY


def _blobs(canvas: Canvas, box: Box, rows: list[Json], tuples: dict[str, str]) -> dict[tuple[int, ...], Box]:
    heading, box = box.cut_top(19, gap=0)
    canvas.label(heading, "bytes in the file, in order", palette.MUTED, size=12, style="bold")
    held = dict(sorted({tuple(row["span"]): row["got"] for row in rows if row.get("span")}.items()))
    height = min(_BLOB_HEIGHT, box.h / max(1, len(held)))
    boxes: dict[tuple[int, ...], Box] = {}
    for index, ((offset, length), got) in enumerate(held.items()):
        blob = boxes[offset, length] = Box(box.x, box.y + index * height, box.w, height - 2)
        canvas.rect(blob, palette.tint(_colour(got), 0.7), _colour(got))
        roomy = height >= _BLOB_HEIGHT and str(got) in tuples
        first, second = blob.inset(6, 2).rows(1, 1, gap=0) if roomy else (blob.inset(6, 0), None)
        canvas.label(first, f"{_name(got)}: {offset:,} to {offset + length:,}", size=12)
        if second:
            canvas.label(second, f"of tuple {tuples[str(got)]}", palette.MUTED, size=11)
    return boxes


def _file(canvas: Canvas, box: Box, size: int, colours: dict[tuple[int, ...], Colour], damaged: int | None) -> None:
    bar, below = box.cut_top(16, gap=2)
    canvas.rect(bar, palette.PAPER, palette.RULE)
    unit = bar.w / max(size, 1)
    for (offset, length), colour in colours.items():
        span = Box(bar.x + offset * unit, bar.y, length * unit, bar.h).overlap(bar)
        canvas.rect(span, palette.tint(colour, 0.4), palette.WHITE)
    if damaged is None:
        canvas.label(below, "the whole file, to scale", palette.MUTED, size=11)
        return
    x = bar.x + min(damaged, size) * unit
    canvas.cross((x, bar.centre[1]), 7, palette.FAULT, 3)
    align: Align = "right" if x > bar.centre[0] else "left"
    canvas.text((x, below.y), f"byte {damaged:,}", palette.FAULT_TEXT, size=12, style="bold", align=align)
