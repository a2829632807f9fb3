"""Things along a clock or along the steps."""

import math
from collections.abc import Callable, Sequence
from typing import Literal

from fe_viewer.toolkit.box import Box
from fe_viewer.toolkit.canvas import Canvas
from fe_viewer.toolkit.palette import FAULT, FAULT_TEXT, GOOD, INK, MUTED, PAPER, RULE, WHITE, Colour, tint
from fe_viewer.toolkit.panels import around

Shape = Literal["dot", "ring", "square", "diamond", "cross", "tick"]


class Timeline:
    """Named lanes over an axis from `start` to `end`. Marks outside that range are left out."""

    def __init__(
        self,
        canvas: Canvas,
        box: Box,
        start: float,
        end: float,
        lanes: Sequence[str],
        *,
        unit: str = "",
        names_width: float = 110,
    ) -> None:
        self.canvas, self.start, self.end = canvas, start, max(end, start + 1)
        names, rest = box.cut_left(names_width, gap=6)
        axis, self.box = rest.inset(10, 0).cut_bottom(16, gap=2)
        self.lanes = self.box.rows(*[1] * len(lanes), gap=2)
        self._marked: set[tuple[int, int, Colour, Shape]] = set()
        for name, lane in zip(lanes, self.lanes, strict=True):
            canvas.rect(lane.inset(-8, 0), PAPER)
            canvas.label(Box(names.x, lane.y, names.w, lane.h), name, MUTED, size=12, align="right")
        for tick in ticks(self.start, self.end, int(self.box.w // 110)):
            canvas.line([(self.x(tick), self.box.y), (self.x(tick), axis.y)], RULE)
            text = f"{tick:,} {unit}".rstrip()
            x = min(self.x(tick), box.right - canvas.measure(text, size=11) / 2)
            canvas.text((x, axis.y + 1), text, MUTED, size=11, align="centre")

    def x(self, time: float) -> float:
        return self.box.x + self.box.w * min(1, max(0, (time - self.start) / (self.end - self.start)))

    def mark(self, lane: int, time: float, colour: Colour = GOOD, shape: Shape = "dot", tip: str = "") -> None:
        centre = self.x(time), self.lanes[lane].centre[1]
        place = lane, int(centre[0] * self.canvas.scale / 2), colour, shape
        if self.start <= time <= self.end and place not in self._marked:
            self._marked.add(place)
            marker(self.canvas, Box(*centre, 0, 0).inset(-min(5, self.lanes[lane].h / 2)), colour, shape)
            self.canvas.hover(Box(*centre, 0, 0).inset(-7), tip)

    def span(self, lane: int, start: float, end: float, colour: Colour = GOOD, text: str = "", tip: str = "") -> Box:
        """A bar. Its text stands beside it if it does not fit inside."""
        row = self.lanes[lane]
        bar = Box(self.x(start), row.y, max(2, self.x(end) - self.x(start)), row.h).inset(0, min(2, row.h / 5))
        if end < self.start or start > self.end:
            return bar
        self.canvas.rect(bar, tint(colour, 0.7), colour, 2 if colour == FAULT else 1)
        self.canvas.hover(bar, tip or text)
        if text:
            before, after = bar.x - row.x, row.right - bar.right
            if self.canvas.measure(text, size=12) <= bar.w - 8 or bar.w >= max(before, after):
                self.canvas.label(bar.inset(4, 0), text, size=12, align="centre")
            elif after > before:
                self.canvas.label(row.cut_right(after - 6)[0], text, size=12)
            else:
                self.canvas.label(row.cut_left(before - 6)[0], text, size=12, align="right")
        return bar

    def cursor(self, time: float, colour: Colour = INK) -> None:
        x = self.x(time)
        self.canvas.line([(x, self.box.y), (x, self.box.bottom)], colour)
        self.canvas.polygon([(x - 4, self.box.y - 5), (x + 4, self.box.y - 5), (x, self.box.y)], colour)


def marker(canvas: Canvas, box: Box, colour: Colour, shape: Shape) -> None:
    x, y = box.centre
    match shape:
        case "dot":
            canvas.circle((x, y), box.w / 2, colour)
        case "ring":
            canvas.circle((x, y), box.w / 2, WHITE, colour, 2)
        case "square":
            canvas.rect(box, colour)
        case "diamond":
            canvas.polygon([(x, box.y - 1), (box.right + 1, y), (x, box.bottom + 1), (box.x - 1, y)], colour)
        case "cross":
            canvas.cross((x, y), box.w / 2, colour)
        case "tick":
            canvas.rect(Box(x - 1, box.y - 1, 2, box.h + 2), colour)


def bars(
    canvas: Canvas,
    box: Box,
    values: Sequence[float | None],
    index: int,
    *,
    limit: float | None = None,
    show: Callable[[float], str] = "{:,.6g}".format,
    room: int = 60,
) -> None:
    """A value for each step (None where it has none) in the steps around `index`, against a dashed limit."""
    shown = around(index, len(values), room)
    top = max([limit or 0, *(values[step] or 0 for step in shown)]) or 1
    axis, plot = box.cut_top(14, gap=0)[1].cut_bottom(14, gap=1)
    pitch = min(56, plot.w / max(1, len(shown)))
    canvas.line([(plot.x, plot.bottom), (plot.right, plot.bottom)], RULE)
    for step in shown:
        slot = Box(plot.x + (step - shown.start) * pitch, plot.y, pitch, plot.h)
        if step == index or (pitch > 30 and step < 999):
            colour = INK if step == index else MUTED
            canvas.text((slot.centre[0], axis.y), str(step + 1), colour, size=11, align="centre")
        if (value := values[step]) is None:
            continue
        over = limit is not None and value > limit
        bar = slot.inset(pitch / 8, 0).cut_bottom(plot.h * max(0, value) / top)[0]
        colour = FAULT if over else GOOD
        canvas.rect(bar, colour if step <= index else tint(colour), INK if step == index else None)
        canvas.hover(slot, f"step {step + 1}: {show(value)}")
        if step == index:
            half = canvas.measure(show(value), size=11, style="bold") / 2
            at = min(max(bar.centre[0], box.x + half), box.right - half), bar.y - 14
            canvas.text(at, show(value), FAULT_TEXT if over else INK, size=11, style="bold", align="centre")
    if limit is not None:
        y = plot.bottom - plot.h * limit / top
        canvas.dashed((plot.x, y), (plot.right, y))
        if (index - shown.start) * pitch < plot.w / 2:
            canvas.text((plot.right, y - 14), f"limit {show(limit)}", size=11, align="right")
        else:
            canvas.text((plot.x, y - 14), f"limit {show(limit)}", size=11)


def ticks(start: float, end: float, most: int) -> range:
    """Round whole numbers between the two."""
    rough = max(1, (end - start) / max(1, most))
    power = 10 ** math.floor(math.log10(rough))
    pitch = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
    return range(math.ceil(start / pitch) * pitch, math.floor(end) + 1, pitch)
