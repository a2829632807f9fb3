"""What was asked for, against what should have been."""

from fe_viewer.scenes.atlas.notes import Note
from fe_viewer.toolkit import Box, Canvas, Colour, marker, meter, palette, panel
from fe_viewer.toolkit.timelines import Shape


def draw_largest(canvas: Canvas, box: Box, extent: list[float], largest: tuple[int, int]) -> None:
    room = panel(canvas, box, "The request against the largest extent", fault=True).inset(8, 30)
    for line, side, cells, most in zip(room.rows(1, 1, gap=30), ("wide", "high"), extent, largest, strict=True):
        meter(canvas, line, cells, most, f"{cells:,} cells {side}, of at most {most:,}")


def draw_cover(canvas: Canvas, box: Box, note: Note, extent: list[float], ratio: float) -> None:
    (width, height), (across, down) = extent, (cells * ratio for cells in extent)
    room = panel(canvas, box, "The request against the viewport", f"{width}x{height} cells", fault=True).inset(8)
    whole = room.fit(max(across, note.viewport[0]), max(down, note.viewport[1]))
    scale = whole.w / max(across, note.viewport[0])
    viewport = whole._replace(w=note.viewport[0] * scale, h=note.viewport[1] * scale)
    canvas.rect(viewport, palette.FAULT)
    canvas.hatch(viewport, palette.WHITE)
    covered = whole._replace(w=max(0, across) * scale, h=max(0, down) * scale)
    canvas.rect(covered, palette.tint(palette.GOOD), palette.GOOD)
    canvas.label(covered, f"covers {across:g}x{down:g} of {note.viewport[0]}x{note.viewport[1]} pixels", align="centre")


def draw_snap(canvas: Canvas, box: Box, note: Note, spacings: list[int]) -> None:
    """The grid around the player, with the point that is floored to and the one that was asked for."""
    assert note.view is not None
    view, spacing = note.view, spacings[int(note.view.step)]
    room = panel(canvas, box, f"The grid of step {view.step}", f"a line every {spacing:,} m", fault=True)
    square, words = room.inset(8).cut_left(room.h - 16, gap=20)

    def at(x: float, y: float) -> tuple[float, float]:
        across, down = (min(max(metres / spacing + 1, 0), 3) / 3 for metres in (x - view.x, y - view.y))
        return square.x + across * square.w, square.y + down * square.h

    canvas.rect(square.inset(square.w / 3), palette.tint(palette.GOOD))
    for share in (0, 1 / 3, 2 / 3, 1):
        canvas.line([(square.x + share * square.w, y) for y in (square.y, square.bottom)], palette.GREY)
        canvas.line([(x, square.y + share * square.h) for x in (square.x, square.right)], palette.GREY)
    marks: list[tuple[str, tuple[float, float], Colour, Shape]] = [
        ("the player", note.spot, palette.INK, "ring"),
        ("should ask for", (view.x, view.y), palette.GOOD, "square"),
    ]
    marks += [("asked for", (it.view.x, it.view.y), palette.FAULT, "cross") for it in note.unanswered[-1:]]
    for (name, (x, y), colour, shape), line in zip(marks, words.rows(1, 1, 1), strict=False):
        key, text = line.inset(0, 14).cut_left(14)
        for centre in (at(x, y), key.centre):
            marker(canvas, Box(*centre, 0, 0).inset(-7), colour, shape)
        upper, lower = text.rows(1, 1, gap=0)
        canvas.label(upper, name, style="bold")
        canvas.label(lower, f"({x}, {y})")
