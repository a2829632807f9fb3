"""Every live surface, and memory against its budget."""

from collections import Counter
from functools import lru_cache
from math import ceil

from PIL import Image

from fe_conformance.observers.chunks import geometry
from fe_conformance.observers.chunks.compositor import composite
from fe_conformance.observers.chunks.host import Effect
from fe_conformance.observers.chunks.pieces import Piece
from fe_viewer.scenes.chunks.colours import PIXELS
from fe_viewer.scenes.chunks.notes import Live
from fe_viewer.toolkit import Box, Canvas, meter, paint, panel, words
from fe_viewer.toolkit.palette import FAULT, FAULT_TEXT, GREY, INK, MUTED, ORANGE, RULE, tint

_MOST_SHOWN = 30
_MOST_PIXELS = 1 << 23
_THUMBNAIL = 256


def draw_memory(canvas: Canvas, box: Box, used: int, budget: int) -> None:
    meter(canvas, box, used, budget, f"Memory: {words.size(used)} of {words.size(budget)}")


def draw_surfaces(
    canvas: Canvas,
    box: Box,
    surfaces: list[Live],
    effects: list[Effect],
    rise: tuple[int, ...],
    *,
    blame: str,
    misused: int | None,
) -> None:
    """`blame` is "baked" or "created" if the surfaces that were so in this step are at fault."""
    live = [surface for surface in surfaces if surface.box[2]]
    room = panel(canvas, box, words.count(len(live), "live surface"), fault=blame == "created" or misused is not None)
    bakes = Counter(effect[1] for effect in effects if effect[0] == "tiles")
    created = {effect[1] for effect in effects if effect[0] in ("create", "resize")}
    shown = live[-_MOST_SHOWN:]
    count = len(shown) + (misused is not None)
    if not count:
        canvas.label(room, "None.", MUTED, align="centre")
        return
    _, _, width, height = shown[0].box if shown else (0, 0, 2, 1)

    def scale(columns: int) -> float:
        return min(room.w / columns / width, (room.h / ceil(count / columns) - 22) / height)

    columns = max(range(1, count + 1), key=scale)
    rows = room.rows(*[1] * ceil(count / columns), gap=4)
    places = [place for row in rows for place in row.columns(*[1] * columns, gap=6)]
    for surface, place in zip(shown, places, strict=False):
        times, new = bakes[surface.number], surface.number in created
        state = f"baked {times}x" if times > 1 else "new" if new else "baked" if times else ""
        fault = (blame == "baked" and times > 0) or (blame == "created" and new)
        frame = _caption(canvas, place, surface.box, f"#{surface.number} {state}", fault)
        if geometry.area(surface.box) <= _MOST_PIXELS:
            canvas.image(frame, _thumbnail(tuple((*piece[:7], 0) for piece in surface.pieces), surface.box, rise))
        else:
            canvas.hatch(frame, GREY)
        canvas.rect(frame, outline=FAULT if fault else ORANGE if state else RULE, width=2 if state else 1)
        canvas.hover(frame, f"surface {surface.number}: {surface.box[2]}x{surface.box[3]} pixels")
    if misused is not None:
        frame = _caption(canvas, places[count - 1], (0, 0, width, height), f"#{misused} is used, but not live", True)
        canvas.rect(frame, tint(FAULT), FAULT, 2)
        canvas.cross(frame.centre, min(frame.w, frame.h) / 4, FAULT, 3)


def _caption(canvas: Canvas, place: Box, size: geometry.Box, text: str, fault: bool) -> Box:
    """Gives the picture's frame, under the text."""
    frame = place.cut_top(15, gap=0)[1].fit(size[2], size[3])
    line = Box(place.x, frame.y - 15, place.w, 14)
    canvas.label(line, text, FAULT_TEXT if fault else INK, size=11, style="bold" if fault else "plain", align="centre")
    return frame


@lru_cache(maxsize=256)
def _thumbnail(pieces: tuple[Piece, ...], box: geometry.Box, rise: tuple[int, ...]) -> Image.Image:
    stride = ceil(max(box[2:]) / _THUMBNAIL)
    return paint(composite(pieces, box, rise)[::stride, ::stride], PIXELS)
