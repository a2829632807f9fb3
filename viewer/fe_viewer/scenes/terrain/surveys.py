"""The evidence that a survey gathered."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from fe_conformance.observers.terrain.surveys import Reach, Seam, Survey, finite
from fe_viewer.scenes.terrain.shading import shade, value_range
from fe_viewer.toolkit import Box, Canvas, grid, palette, panel
from fe_viewer.toolkit.words import brief


def draw_survey(canvas: Canvas, room: Box, survey: Survey, failing: bool, field: str | None) -> None:
    if isinstance(survey, Reach):
        _draw_reach(canvas, room, survey, failing)
    elif not isinstance(survey, Seam):
        _draw_pairs(canvas, room, survey, failing, field)
    elif survey.smooth:
        _draw_seam(canvas, room, survey, failing)


def _draw_pairs(canvas: Canvas, room: Box, survey: Survey, failing: bool, blamed: str | None) -> None:
    pairs = [pair for pair in survey.pairs if not blamed or np.ptp(finite(pair[0].fields[blamed]))]
    for column, pair in zip(room.columns(1, 1, 1, 1), pairs[-4:], strict=False):
        key = next((it for it in ("seed", "body_id") if pair[0].request[it] != pair[1].request[it]), "center")
        field = blamed or max(pair[0].fields, key=lambda name: len(np.unique([land.fields[name] for land in pair])))
        pictures = shade([land.fields[field] for land in pair])
        above, sign, below = column.rows(8, 1, 8, gap=0)
        for box, land, picture in zip((above, below), pair, pictures, strict=True):
            label, inside = panel(canvas, box, field, f"cells of {land.spacing:,} m").cut_top(16, gap=4)
            canvas.label(label, f"{key} {brief(land.request[key])}", size=12)
            grid(canvas, inside, picture)
        same = np.array_equal(pictures[0], pictures[1])
        colour = palette.FAULT_TEXT if failing else palette.INK
        canvas.label(sign, "the same" if same else "different", colour, style="bold", align="centre")


def _draw_profiles(canvas: Canvas, box: Box, profiles: Sequence[NDArray[np.float64]]) -> None:
    """Side views, each on a baseline of its own."""
    for row, profile in zip(box.rows(*[1] * max(4, len(profiles)), gap=6), profiles, strict=False):
        xs = np.linspace(row.x, row.right, len(profile))
        ys = row.bottom - 3 - (profile - profile.min()) / (np.ptp(profile) or 1) * (row.h - 6)
        points = list(zip(xs.tolist(), ys.tolist(), strict=True))
        canvas.polygon([(row.x, row.bottom), *points, (row.right, row.bottom)], palette.tint(palette.BLUE))
        canvas.line(points, palette.BLUE, 2)
        canvas.hover(row, value_range(profile))


def _draw_seam(canvas: Canvas, room: Box, survey: Seam, failing: bool) -> None:
    line = f"{survey.args['axis']} = {survey.args['at']:,} m"
    field = max(survey.smooth, key=lambda name: (survey.ratio(name), np.ptp(survey.profile(survey.canvases[0], name))))
    room = panel(
        canvas, room, f"{field} from the side, in different worlds", f"cells of {survey.canvases[0].spacing:,} m"
    )
    label, room = room.cut_top(18)
    _draw_profiles(canvas, room, [survey.profile(strip, field) for strip in survey.canvases[:6]])
    colour, middle = palette.FAULT if failing else palette.MUTED, room.centre[0]
    canvas.label(label, line, palette.FAULT_TEXT if failing else palette.INK, style="bold", align="centre")
    canvas.dashed((middle, room.y), (middle, room.bottom), colour, 2)


def _draw_reach(canvas: Canvas, room: Box, survey: Reach, failing: bool) -> None:
    field, args = survey.best()[0], survey.args
    edge = f"{args['axis']} = {-survey.ladder.range_m if args['negative'] else survey.ladder.range_m:,} m"
    rooms = room.columns(1, 1)
    sides = [[finite(survey.along(pair[side], field)[0]) for pair in survey.pairs[:6]] for side in (0, 1)]
    _draw_profiles(canvas, panel(canvas, rooms[0], "Near the origin", f"{field} from the side"), sides[0])
    _draw_profiles(canvas, panel(canvas, rooms[1], f"At the edge, {edge}", fault=failing), sides[1])
