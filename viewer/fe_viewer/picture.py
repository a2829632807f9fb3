"""Captioned pictures of a case. They need no display and no OpenGL."""

import io
from collections.abc import Iterable

from PIL import Image

from fe_conformance.engine.cases import Case
from fe_viewer.caption import Caption
from fe_viewer.film import Film
from fe_viewer.scene import HEIGHT, WIDTH
from fe_viewer.toolkit import Box, Canvas, palette, words
from fe_viewer.track import draw_track

GIF_FRAMES = 60
_FOOTER = 66


def picture(film: Film, index: int) -> Image.Image:
    """The caption, the scene at one step, and where that step is in the case."""
    case = film.case
    caption = Caption(Canvas(1, 1), case, Box(0, 0, WIDTH, HEIGHT))
    canvas = Canvas(WIDTH, caption.height + HEIGHT + _FOOTER)
    caption.draw(canvas)
    canvas.picture.paste(film.draw(index).picture, (0, caption.height))
    if case.steps:
        line, below = canvas.box.cut_bottom(_FOOTER)[0].inset(10, 0).cut_top(18, gap=16)
        used = canvas.label(line, f"Step {index + 1:,} of {len(case.steps):,}", style="bold")
        played = case.steps[index]
        canvas.label(line.cut_left(used)[1], words.call(played.op, played.args, 200), palette.MUTED)
        draw_track(canvas, below.cut_top(22)[0], film, index)
    return canvas.picture


def png(film: Film, index: int) -> bytes:
    file = io.BytesIO()
    picture(film, index).save(file, "PNG")
    return file.getvalue()


def failure_png(case: Case) -> bytes:
    film = Film(case)
    return png(film, film.failure)


def gif_steps(end: int) -> range:
    return range(max(0, end + 1 - GIF_FRAMES), end + 1)


def gif(film: Film, end: int) -> bytes:
    """The steps that lead up to the one at `end`, on which it lingers."""
    steps = gif_steps(end)
    pace = max(150, min(1200, 9000 // len(steps)))
    first, *others = _indexed(picture(film, index) for index in steps)
    file = io.BytesIO()
    first.save(file, "GIF", save_all=True, append_images=others, duration=[pace] * len(others) + [4000], loop=0)
    return file.getvalue()


def _indexed(frames: Iterable[Image.Image]) -> list[Image.Image]:
    return [frame.quantize(method=Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE) for frame in frames]
