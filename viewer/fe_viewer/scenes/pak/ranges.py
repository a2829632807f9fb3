"""A pak as its keys, each joined to the bytes that it reads."""

from fe_conformance.steps import Json
from fe_viewer.toolkit import Box, Canvas, Colour, palette, panel, table, words
from fe_viewer.toolkit.canvas import Align

_BLOB_HEIGHT = 46


def key_name(key: list[int]) -> str:
    return f"{key[0]}:{key[1]:08X}"


def is_wrong(row: Json) -> bool:
    return bool(row["got"] != row["want"] or not row["listed"])


def mesh_name(place: int | str | None) -> str:
    if isinstance(place, int):
        return f"mesh {chr(ord('A') + place) if place < 26 else place + 1}"
    return "nothing" if place is None else "wrong bytes" if place == "other" else f"the error “{place}”"


def draw(
    canvas: Canvas, box: Box, picture: Json, title: str, *, damaged: int | None = None, fault: bool = False
) -> None:
    note = f"{words.count(picture['keys'], 'key')}, {words.size(picture['bytes'])}"
    inside = panel(canvas, box, title, note, fault=fault)
    strip, inside = inside.cut_bottom(34)
    rows = picture["rows"]
    colours = {tuple(row["span"]): _colour(row["got"]) for row in rows if row["span"]}
    _file(canvas, strip, picture["bytes"], colours, damaged)
    if picture["error"]:
        canvas.label(inside, f"The pak does not open: {picture['error']}", palette.MUTED, size=15, align="centre")
        return
    left, _, right = inside.columns(6, 0.9, 3.1, gap=0)
    lines = table(
        canvas,
        left,
        [(key_name(row["key"]), mesh_name(row["want"]), mesh_name(row["got"])) for row in rows],
        (1.05, 1, 1.6),
        header=("key", "should read", "reads"),
        faults={index for index, row in enumerate(rows) if is_wrong(row)},
    )
    blobs = _blobs(canvas, right, [rows[index] for index in lines], picture["tuples"])
    for index, line in lines.items():
        row = rows[index]
        canvas.hover(line, f"tuple {picture['tuples'].get(str(row['want']), 'none: not a cell')}")
        if row["span"]:
            blob, wrong = blobs[tuple(row["span"])], is_wrong(row)
            ends = (line.right, line.centre[1]), (blob.x, blob.centre[1])
            canvas.arrow(*ends, palette.FAULT if wrong else palette.GREY, 2 if wrong else 1)


def _colour(got: int | str) -> Colour:
    return palette.SERIES[got % len(palette.SERIES)] if isinstance(got, int) else palette.GREY


def _blobs(canvas: Canvas, box: Box, rows: list[Json], tuples: dict[str, str]) -> dict[tuple[int, ...], Box]:
    heading, box = box.cut_top(19, gap=0)
    canvas.label(heading, "bytes in the file, in order", palette.MUTED, size=12, style="bold")
    held = dict(sorted({tuple(row["span"]): row["got"] for row in rows if row["span"]}.items()))
    height = min(_BLOB_HEIGHT, box.h / max(1, len(held)))
    boxes: dict[tuple[int, ...], Box] = {}
    for index, ((offset, length), got) in enumerate(held.items()):
        blob = boxes[offset, length] = Box(box.x, box.y + index * height, box.w, height - 2)
        canvas.rect(blob, palette.tint(_colour(got), 0.7), _colour(got))
        roomy = height >= _BLOB_HEIGHT and str(got) in tuples
        first, second = blob.inset(6, 2).rows(1, 1, gap=0) if roomy else (blob.inset(6, 0), None)
        canvas.label(first, f"{mesh_name(got)}: {offset:,} to {offset + length:,}", size=12)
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
