"""The furniture of a scene: its headline, panels, legends, tables and meters."""

from collections.abc import Container, Sequence

from fe_viewer.toolkit.box import Box
from fe_viewer.toolkit.canvas import Canvas
from fe_viewer.toolkit.lettering import Style
from fe_viewer.toolkit.palette import FAULT, FAULT_TEXT, GOOD, INK, MUTED, PAPER, RULE, WHITE, Colour, tint

ROW = 19


def headline(canvas: Canvas, text: str, *, fault: bool) -> Box:
    """Says what happened in this step, in a sentence that needs no knowledge of the spec. Gives the room below."""
    strip, rest = canvas.box.inset(10).cut_top(44)
    canvas.rect(strip, tint(FAULT) if fault else WHITE, FAULT if fault else RULE)
    canvas.hover(strip, text)
    room = strip.inset(12, 3)
    if fault:
        mark, room = room.cut_left(16)
        canvas.cross(mark.centre, 6, FAULT, 3)
    style: Style = "bold" if fault else "plain"
    if canvas.measure(text, size=15, style=style) <= room.w:
        canvas.label(room, text, size=15, style=style)
    else:
        canvas.paragraph(room.inset(0, 1), text, style=style)
    return rest


def panel(canvas: Canvas, box: Box, title: str, note: str = "", *, fault: bool = False) -> Box:
    """A titled frame, with `note` at its top right. Gives the room inside."""
    canvas.rect(box, WHITE, FAULT if fault else RULE, 2 if fault else 1)
    top, inside = box.inset(8, 6).cut_top(18, gap=4)
    used = canvas.label(top, title, FAULT_TEXT if fault else INK, style="bold")
    if note:
        canvas.label(top.cut_left(used)[1], note, FAULT_TEXT if fault else MUTED, size=12, align="right")
    return inside


def legend(canvas: Canvas, box: Box, entries: Sequence[tuple[Colour, str]]) -> None:
    """Swatches in a row, 16 high, that flows onto further rows."""
    x, y = box.x, box.y
    for colour, name in entries:
        if x > box.x and x + 16 + canvas.measure(name, size=12) > box.right:
            x, y = box.x, y + 16
        canvas.rect(Box(x, y + 2, 11, 11), colour, MUTED)
        x += 28 + canvas.text((x + 16, y), name, MUTED, size=12, width=box.right - x - 16)


def table(
    canvas: Canvas,
    box: Box,
    rows: Sequence[Sequence[str]],
    weights: Sequence[float],
    *,
    header: Sequence[str] = (),
    faults: Container[int] = (),
    focus: int | None = None,
    style: Style = "plain",
) -> dict[int, Box]:
    """The rows that fit, around `focus` or else the first of `faults`. Gives each shown row's box, by its index."""

    def write(line: Box, cells: Sequence[str], colour: Colour, style: Style) -> None:
        for column, cell in zip(line.inset(6, 0).columns(*weights, gap=8), cells, strict=False):
            canvas.label(column, cell, colour, size=12, style=style)

    if header:
        line, box = box.cut_top(ROW, gap=0)
        write(line, header, MUTED, "bold")
    if focus is None:
        focus = next((index for index in range(len(rows)) if index in faults), 0)
    room = int(box.h // ROW)
    shown = around(focus, len(rows), room if len(rows) <= room else max(1, room - 1))
    boxes = {index: Box(box.x, box.y + ROW * (index - shown.start), box.w, ROW) for index in shown}
    for index, line in boxes.items():
        if index in faults:
            canvas.rect(line, tint(FAULT))
            canvas.rect(line._replace(w=3), FAULT)
        elif index % 2:
            canvas.rect(line, PAPER)
        write(line, rows[index], INK, style)
    if len(shown) < len(rows) and room > 1:
        more = f"rows {shown.start + 1:,} to {shown.stop:,} of {len(rows):,}"
        canvas.label(Box(box.x, box.y + ROW * len(shown), box.w, ROW), more, MUTED, size=11, align="right")
    return boxes


def meter(canvas: Canvas, box: Box, value: float, limit: float, text: str, *, fault: bool | None = None) -> None:
    """A bar against its limit, under `text`. What is over the limit is hatched. It needs a height of about 36."""
    fault = value > limit if fault is None else fault
    words, bar = box.cut_top(16, gap=4)
    canvas.label(words, text, FAULT_TEXT if fault else INK, size=12, style="bold" if fault else "plain")
    unit = bar.w / (max(value, limit * 1.1) or 1)
    canvas.rect(bar, PAPER, RULE)
    if value > 0:
        canvas.rect(bar._replace(w=min(value, limit) * unit), GOOD)
    if value > limit:
        over = bar.cut_left(limit * unit, gap=0)[1]._replace(w=(value - limit) * unit)
        canvas.rect(over, FAULT)
        canvas.hatch(over, WHITE)
    canvas.rect(Box(bar.x + limit * unit - 1, bar.y - 3, 2, bar.h + 6), INK)


def around(focus: int, total: int, room: int) -> range:
    """At most `room` of `total` indexes, with `focus` as near their middle as it can be."""
    first = max(0, min(focus - room // 2, total - room))
    return range(first, min(total, first + room))
