"""The strip of all steps, with the current one and the failure marked."""

from fe_viewer.film import Film
from fe_viewer.toolkit import Box, Canvas, palette, words

# Narrower slots would only shimmer, so on a long case each stands for several steps.
_NARROWEST = 6


def step_at(box: Box, film: Film, x: float) -> int:
    return min(film.last, max(0, int((x - box.x) / max(1, box.w) * (film.last + 1))))


def draw_track(canvas: Canvas, box: Box, film: Film, index: int) -> None:
    steps = film.case.steps
    if not steps:
        return
    slots = max(1, min(len(steps), int(box.w // _NARROWEST)))
    pitch, gap = box.w / slots, 1 if slots == len(steps) else 0
    for slot in range(slots):
        step = slot * len(steps) // slots
        cell = Box(box.x + slot * pitch, box.y, pitch - gap, box.h)
        canvas.rect(cell, palette.tint(palette.GOOD, 0.72) if step <= index else palette.tint(palette.GREY, 0.7))

    def place(step: int) -> Box:
        width = box.w / len(steps)
        return Box(box.x + step * width, box.y, width - gap, box.h).inset(min(0, (width - 6) / 2), 0)

    if film.fails_at(film.failure):
        canvas.rect(failure := place(film.failure), palette.FAULT)
        canvas.cross((failure.centre[0], box.y - 9), 4, palette.FAULT)
    if pitch >= 44:
        for step, played in enumerate(steps):
            colour = palette.WHITE if film.fails_at(step) else palette.INK
            canvas.label(place(step).inset(3, 0), f"{step + 1} {played.op}", colour, size=12, align="centre")
    canvas.rect(place(index).inset(0, -2), outline=palette.INK, width=2)

    def tip(x: float, y: float) -> str:
        step = step_at(box, film, x)
        return f"step {step + 1:,}: {words.call(steps[step].op, steps[step].args)}"

    canvas.hover(box, tip)
