"""The real screen, beside the uncached render or beside the first screenshot of the same view."""

from collections.abc import Sequence

import numpy as np

from fe_conformance.engine.cases import Case, Played
from fe_conformance.observers.chunks.screenshot import Colours, Expected, decode
from fe_conformance.observers.chunks.world import World
from fe_viewer.toolkit import Box, Canvas, compare, panel
from fe_viewer.toolkit.palette import MUTED


def draw_last(canvas: Canvas, box: Box, steps: Sequence[Played]) -> None:
    taken = [index for index, played in enumerate(steps) if "snapshot" in played.facts]
    room = panel(canvas, box, "The last screenshot", f"step {taken[-1] + 1:,}" if taken else "")
    if taken:
        pixels = _pixels(steps[taken[-1]])
        canvas.image(room.fit(pixels.shape[1], pixels.shape[0]), pixels)
    else:
        canvas.label(room, "None has been taken yet.", MUTED, align="centre")


def draw_comparison(canvas: Canvas, box: Box, case: Case, index: int, world: World, *, with_first: bool) -> None:
    played = case.steps[index]
    actual = _pixels(played)
    if with_first:
        first = next(step for step, it in enumerate(case.steps) if _view(it) == _view(played))
        expected, title = _pixels(case.steps[first]), f"The same view at step {first + 1:,}"
        wrong = np.asarray((expected != actual).any(axis=2))
    else:
        render = Expected(case.params, world.shown(), world.light, played.args, (actual.shape[1], actual.shape[0]))
        expected, title, wrong = render.colours, "Expected", render.wrong(actual)

    def describe(x: int, y: int) -> str:
        return f"pixel ({x}, {y})\nexpected: #{expected[y, x].tobytes().hex()}\nactual: #{actual[y, x].tobytes().hex()}"

    compare(canvas, box, expected, actual, wrong, describe, titles=(title, "Actual"))


def _pixels(played: Played) -> Colours:
    return np.ascontiguousarray(decode(played.reply.result if played.reply else ""))


def _view(played: Played) -> object:
    snapshot = played.facts.get("snapshot")
    return snapshot and (snapshot["map"], snapshot["size"], played.args)
