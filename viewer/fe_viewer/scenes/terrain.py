"""The two canvases that should agree and where they differ, or the evidence that a survey gathered."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fe_conformance.engine.cases import Played
from fe_conformance.observers.terrain.canvases import Canvas as Land
from fe_conformance.observers.terrain.canvases import Comparison
from fe_conformance.observers.terrain.observer import Match, TerrainObserver
from fe_conformance.observers.terrain.surveys import Reach, Seam, Survey, Variety, finite
from fe_conformance.observers.terrain.windows import Window
from fe_viewer.scene import Moment, Scene
from fe_viewer.toolkit import Box, Canvas, Grid, difference, grid, headline, palette, panel, ring, table
from fe_viewer.toolkit.words import brief, call, count

# Viridis, whose lightness alone carries the order.
_RAMP = np.array([(68, 1, 84), (59, 82, 139), (33, 145, 140), (94, 201, 98), (253, 231, 37)])
_COLOURS = np.stack([np.interp(range(256), np.linspace(0, 255, 5), band) for band in _RAMP.T], 1).astype(np.uint8)
_MOST_CELLS_ACROSS = 400
_MOST_LINES = 300
_GROUPS = {
    "terrain.window": "overlap",
    "terrain.spacing": "shift",
    "terrain.limits": "floored",
    "terrain.sparse": "lists",
}
_CIRCUMSTANCES = {
    "other_workers": "with another number of workers",
    "other_coarser": "with other coarser steps cached",
    "other_history": "after other requests",
    "new_process": "in a new process",
}
_FLAWS = {
    "unknown_step": "a step that is not on the ladder",
    "bad_extent": "an extent that is empty or too large",
    "out_of_range": "a place beyond the world's edge",
    "off_grid": "a centre off the grid",
    None: "a good canvas",
}


class Note(NamedTuple):
    land: Land | None
    survey: Survey | None
    matches: dict[str, Match]


class TerrainScene(Scene[TerrainObserver, Note]):
    observer = TerrainObserver

    def note(self, observer: TerrainObserver, played: Played) -> Note:
        return Note(observer.canvas, observer.survey, observer.matches)

    def draw(self, canvas: Canvas, moment: Moment[TerrainObserver]) -> None:
        land, survey, matches = self.notes[moment.index]
        if isinstance(survey, Variety):
            _draw_variety(canvas, survey, moment)
        elif isinstance(survey, Seam):
            _draw_seam(canvas, survey, moment)
        elif isinstance(survey, Reach):
            _draw_reach(canvas, survey, moment)
        elif matches:
            group = max(matches, key=lambda name: matches[name].differing)
            if moment.failing and (blamed := _GROUPS.get(self.case.invariant or "", "repeat")) in matches:
                group = blamed
            room = headline(canvas, _verdict(group, matches[group], moment), fault=matches[group].differing > 0)
            steps, room = room.cut_bottom(150)
            _draw_match(canvas, room, group, matches[group], moment.index + 1)
            self._draw_steps(canvas, steps, moment.index, [matches[group].step - 1, moment.index])
        else:
            steps, room = headline(canvas, _answer(moment), fault=moment.failing).cut_bottom(150)
            if land:
                _draw_fields(canvas, room, land)
            elif "canvas" in moment.facts and moment.played.op == "derive":
                _draw_misshapen(canvas, room, moment)
            else:
                self._draw_limits(canvas, room, moment)
            self._draw_steps(canvas, steps, moment.index, [moment.index] if moment.failing else [])

    def _draw_steps(self, canvas: Canvas, box: Box, index: int, marked: list[int]) -> None:
        columns = ("seed", "body_id", "step_index", "center", "extent", "min_wl_m", "workers")
        rows = [
            [str(number), step.op, *(brief(step.args[name]).strip('"') for name in columns)]
            if step.op == "derive"
            else [str(number), step.op, "a new process" if step.args.get("new_process") else ""]
            for number, step in enumerate(self.case.steps, 1)
        ]
        header = ("Step", "", "Seed", "Body", "Ladder step", "Centre (m)", "Cells", "Cutoff", "Workers")
        canvas.rect(box, palette.WHITE, palette.RULE)
        shown = table(canvas, box.inset(4), rows, (1, 1.4, 4, 2, 2.2, 6, 2, 1.4, 1.6), header=header, focus=index)
        for row in shown.keys() & {*marked, index}:
            canvas.rect(shown[row], outline=palette.INK)

    def _draw_limits(self, canvas: Canvas, box: Box, moment: Moment[TerrainObserver]) -> None:
        if "request" not in moment.facts or moment.played.op != "derive":
            return
        ladder, args = moment.observer.ladder, moment.played.args
        rows = {
            "unknown_step": ("Ladder step", brief(args["step_index"]), f"0 to {len(ladder.spacings) - 1}"),
            "bad_extent": (
                "Cells",
                "{:,} x {:,}".format(*args["extent"]),
                "1 x 1 to {:,} x {:,}".format(*ladder.largest),
            ),
            "out_of_range": ("Centre (m)", "{:,}; {:,}".format(*args["center"]), f"within {ladder.range_m:,} each way"),
        }
        bad = [row for row, flaw in enumerate(rows) if flaw == moment.facts["request"]["flaw"]]
        room = panel(canvas, box, "The request", f"answer: {moment.facts['request']['answer']}", fault=moment.failing)
        table(canvas, room, list(rows.values()), (1, 2, 2), header=("", "Asked", "Allowed"), faults=bad)


def _draw_misshapen(canvas: Canvas, box: Box, moment: Moment[TerrainObserver]) -> None:
    width, height = moment.played.args["extent"]
    asked, answered = box.columns(1, 1)
    room = panel(canvas, asked, "Asked for", f"{width:,} x {height:,} = {count(width * height, 'cell')}")
    grid(canvas, room, np.full((height, width, 3), palette.tint(palette.BLUE), np.uint8))
    canvas.paragraph(panel(canvas, answered, "Answered", fault=True), moment.facts["canvas"]["problem"], size=15)


def _answer(moment: Moment[TerrainObserver]) -> str:
    facts, played = moment.facts, moment.played
    if "canvas" in facts:
        return f"The canvas is not the one that was asked for: {facts['canvas']['problem']}."
    if "request" in facts:
        answer = facts["request"]["answer"]
        outcome = {"canvas": "derived it", "uncaught": "crashed"}.get(answer, f"rejected it as {answer}")
        return f"Asked for {_FLAWS[facts['request']['flaw']]}, the engine {outcome}."
    if played.op == "restart":
        return "The engine starts again in a new process." if played.args["new_process"] else "A new instance starts."
    return "The engine drops its cached canvases." if played.op == "evict" else call(played.op, played.args)


def _verdict(group: str, match: Match, moment: Moment[TerrainObserver]) -> str:
    earlier, later, _ = match.comparison
    if group == "lists":
        return f"The features, such as rivers, here and at step {match.step} " + (
            f"disagree on {count(match.differing, 'piece')} that both should show." if match.differing else "agree."
        )
    if group == "repeat":
        how = [words for name, words in _CIRCUMSTANCES.items() if moment.facts["repeat"][name]]
        subject = f"The request of step {match.step}, made again {how[0] if how else 'at once'}"
    elif group == "shift":
        dx, dy = later.window.left - earlier.window.left, later.window.top - earlier.window.top
        subject = f"The window of step {match.step}, moved by ({dx}, {dy}) cells of {later.spacing:,} m"
    elif group == "floored":
        subject = f"A centre off the grid, which floors to that of step {match.step}"
    else:
        subject = f"This window, where it overlaps that of step {match.step}"
    return f"{subject}, " + (f"has other values in {count(match.differing, 'cell')}." if match.differing else "agrees.")


def _shade(arrays: Sequence[NDArray[Any]]) -> list[NDArray[np.uint8]]:
    """Pictures on one scale, so that one colour is one value in all of them."""
    values = [finite(array) for array in arrays]
    low, high = min(array.min() for array in values), max(array.max() for array in values)
    return [_COLOURS[((array - low) / (high - low or 1) * 255).astype(np.uint8)] for array in values]


def _stride(*windows: Window) -> int:
    return -(-max(max(window.width, window.height) for window in windows) // _MOST_CELLS_ACROSS)


def _draw_fields(canvas: Canvas, box: Box, land: Land) -> None:
    names, stride = list(land.fields)[:8], _stride(land.window) * 2 - 1
    rooms = [room for row in box.rows(1, 1) for room in row.columns(1, 1, 1, 1)] if len(names) > 1 else [box]
    for name, room in zip(names, rooms, strict=False):
        values = land.fields[name][::stride, ::stride]
        room = panel(canvas, room, name, _range(values))
        grid(canvas, room, _shade([values])[0], lambda x, y, values=values: str(values[y, x]))  # type: ignore[misc]


@lru_cache(maxsize=8)
def _worst_field(comparison: Comparison) -> tuple[str, NDArray[np.bool_]]:
    """The field that differs most, or else the one with most to see, and where it differs."""
    stride = _stride(comparison.later.window) * 4 - 3

    def interest(name: str) -> tuple[int, int]:
        return int(np.count_nonzero(comparison.wrong_in(name))), len(
            np.unique(comparison.later.fields[name][::stride, ::stride])
        )

    name = max(comparison.later.fields, key=interest)
    return name, comparison.wrong_in(name)


def _draw_match(canvas: Canvas, box: Box, group: str, match: Match, number: int) -> None:
    comparison = match.comparison
    earlier, later, shared = comparison
    field, wrong = _worst_field(comparison)
    stride = _stride(earlier.window, later.window)
    wholes = [land.fields[field][::stride, ::stride] for land in (earlier, later)]
    *pictures, common = _shade([*wholes, later.part(field, shared)[::stride, ::stride]])
    rooms = box.columns(1, 1, 1)

    def describe(x: int, y: int) -> str:
        cell = Window(x, y, x + 1, y + 1)
        values = [
            f"{land.part(field, cell)[0, 0]} at step {step}"
            for land, step in ((earlier, match.step), (later, number))
            if land.window.shared(cell)
        ]
        return f"({x * later.spacing:,}; {y * later.spacing:,}) m: {field} is {' and '.join(values)}"

    def show(room: Box, picture: Any, window: Window) -> _Map:
        drawn = grid(
            canvas, room.inset(4), picture, lambda x, y: describe(window.left + x * stride, window.top + y * stride)
        )
        return _Map(drawn, window, stride, later.spacing)

    maps = []
    for room, land, picture, step in zip(rooms, (earlier, later), pictures, (match.step, number), strict=False):
        lines = [it["points"] for features in land.lists.values() for it in features]
        note = "white: its features" if group == "lists" else _range(land.fields[field])
        maps.append(show(panel(canvas, room, f"Step {step}: {field}", note), picture, land.window))
        if group == "lists":
            maps[-1].trace(canvas, lines, palette.WHITE)
        if earlier.window != later.window:
            maps[-1].outline(canvas, shared)
    note = f"{count(match.differing, 'piece' if group == 'lists' else 'cell')} wrong" if match.differing else "none"
    title = "Difference" if earlier.window == later.window else "Difference in the frame"
    # A block is marked if any of its cells is wrong, or thinning a large canvas would hide the fault.
    blocks = np.logical_or.reduceat(wrong, range(0, shared.height, stride), 0)
    blocks = np.logical_or.reduceat(blocks, range(0, shared.width, stride), 1)
    maps.append(
        show(panel(canvas, rooms[2], title, note, fault=match.differing > 0), difference(common, blocks), shared)
    )
    if group == "lists" and match.differing:
        lone = sorted(sorted(points) for _, _, points in comparison.marks(earlier) ^ comparison.marks(later))
        maps[-1].trace(canvas, lone, palette.FAULT)
        for drawn, (x, y) in product(maps, [points[0] for points in lone if len(points) == 1][:20]):
            ring(canvas, Box(*drawn.at(x, y), 0, 0).inset(-9))


def _range(values: NDArray[Any]) -> str:
    return f"{values.min():.5g} to {values.max():.5g}"


class _Map(NamedTuple):
    grid: Grid
    window: Window
    stride: int
    spacing: int

    def at(self, x_m: float, y_m: float) -> tuple[float, float]:
        # A feature may run far beyond the canvas, and Pillow's coordinates have only 32 bits.
        x, y = (max(-(2**52), min(2**52, metres)) / self.spacing for metres in (x_m, y_m))
        box = self.grid.cell((x - self.window.left + 0.5) / self.stride, (y - self.window.top + 0.5) / self.stride)
        return max(-1e5, min(1e5, box.x)), max(-1e5, min(1e5, box.y))

    def trace(self, canvas: Canvas, lines: Sequence[Sequence[Any]], colour: palette.Colour) -> None:
        with canvas.clipped(self.grid.box):
            for line in lines[:_MOST_LINES]:
                canvas.line([self.at(x, y) for x, y in line], colour, 3)

    def outline(self, canvas: Canvas, part: Window) -> None:
        place = part.left - self.window.left, part.top - self.window.top, part.width, part.height
        box = self.grid.cell(*(cells / self.stride for cells in place))
        canvas.rect(box.inset(-3), outline=palette.WHITE, width=4)
        canvas.rect(box.inset(-2), outline=palette.INK, width=2)


def _draw_variety(canvas: Canvas, survey: Variety, moment: Moment[TerrainObserver]) -> None:
    what, facts = survey.args["what"], moment.facts["variety"]
    change = {"seed": f"bit {survey.args['which']} of the seed", "body": "the body"}.get(
        what, f"the position along {what}"
    )
    outcome = (
        "changes the land" if facts["differing"] else f"changes nothing, in any of {count(facts['pairs'], 'place')}"
    )
    room = headline(canvas, f"Changing {change} {outcome}.", fault=moment.failing)
    key = {"seed": "seed", "body": "body_id"}.get(what, "center")
    for column, pair in zip(room.columns(1, 1, 1, 1), survey.pairs[-4:], strict=False):
        field = max(pair[0].fields, key=lambda name: len(np.unique([land.fields[name] for land in pair])))
        pictures = _shade([land.fields[field] for land in pair])
        above, sign, below = column.rows(8, 1, 8, gap=0)
        for box, land, picture in zip((above, below), pair, pictures, strict=True):
            label, inside = panel(canvas, box, field, f"cells of {land.spacing:,} m").cut_top(16, gap=4)
            canvas.label(label, f"{key} {brief(land.request[key])}", size=12)
            grid(canvas, inside, picture)
        same = np.array_equal(pictures[0], pictures[1])
        colour = palette.FAULT_TEXT if moment.failing else palette.INK
        canvas.label(sign, "the same" if same else "different", colour, style="bold", align="centre")


def _draw_profiles(canvas: Canvas, box: Box, profiles: Sequence[NDArray[np.float64]]) -> None:
    """Side views, each on a baseline of its own."""
    for row, profile in zip(box.rows(*[1] * max(4, len(profiles)), gap=6), profiles, strict=False):
        xs = np.linspace(row.x, row.right, len(profile))
        ys = row.bottom - 3 - (profile - profile.min()) / (np.ptp(profile) or 1) * (row.h - 6)
        points = list(zip(xs.tolist(), ys.tolist(), strict=True))
        canvas.polygon([(row.x, row.bottom), *points, (row.right, row.bottom)], palette.tint(palette.BLUE))
        canvas.line(points, palette.BLUE, 2)
        canvas.hover(row, _range(profile))


def _draw_seam(canvas: Canvas, survey: Seam, moment: Moment[TerrainObserver]) -> None:
    line = f"{survey.args['axis']} = {survey.args['at']:,} m"
    if not survey.smooth:
        headline(canvas, f"No field is declared smooth, so there is nothing to look for at {line}.", fault=False)
        return
    field = max(survey.smooth, key=lambda name: (survey.ratio(name), np.ptp(survey.profile(survey.canvases[0], name))))
    wall = f"There is a wall at {line}: {field} jumps {survey.ratio(field):,.0f} times as far as anywhere near it."
    room = headline(canvas, wall if moment.failing else f"The land runs on across {line}.", fault=moment.failing)
    room = panel(
        canvas, room, f"{field} from the side, in different worlds", f"cells of {survey.canvases[0].spacing:,} m"
    )
    label, room = room.cut_top(18)
    _draw_profiles(canvas, room, [survey.profile(strip, field) for strip in survey.canvases[:6]])
    colour, middle = palette.FAULT if moment.failing else palette.MUTED, room.centre[0]
    canvas.label(label, line, palette.FAULT_TEXT if moment.failing else palette.INK, style="bold", align="centre")
    canvas.dashed((middle, room.y), (middle, room.bottom), colour, 2)


def _draw_reach(canvas: Canvas, survey: Reach, moment: Moment[TerrainObserver]) -> None:
    field, near, far = survey.best()
    args = survey.args
    edge = f"{args['axis']} = {-survey.ladder.range_m if args['negative'] else survey.ladder.range_m:,} m"
    text = f"Near the origin {field} changes at {near:.0%} of the cells. At the world's edge, {far:.0%} at best."
    rooms = headline(canvas, text, fault=moment.failing).columns(1, 1)
    sides = [[finite(survey.along(pair[side], field)[0]) for pair in survey.pairs[:6]] for side in (0, 1)]
    _draw_profiles(canvas, panel(canvas, rooms[0], "Near the origin", f"{field} from the side"), sides[0])
    _draw_profiles(canvas, panel(canvas, rooms[1], f"At the edge, {edge}", fault=moment.failing), sides[1])


SCENE = TerrainScene
