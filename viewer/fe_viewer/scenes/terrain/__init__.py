"""Terrain: two canvases that should agree, a survey, or else one request and its answer."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from fe_conformance.engine.cases import Played
from fe_conformance.observers.terrain.canvases import Canvas as Land
from fe_conformance.observers.terrain.observer import Match, TerrainObserver
from fe_conformance.observers.terrain.surveys import Reach, Seam, Survey, Variety
from fe_viewer.scene import Moment, Scene
from fe_viewer.scenes.terrain.matches import draw_match, verdict
from fe_viewer.scenes.terrain.shading import shade, stride_for, value_range
from fe_viewer.scenes.terrain.surveys import draw_reach, draw_seam, draw_variety
from fe_viewer.toolkit import Box, Canvas, grid, headline, palette, panel, table
from fe_viewer.toolkit.words import brief, call, count

_GROUPS = {
    "terrain.window": "overlap",
    "terrain.spacing": "shift",
    "terrain.limits": "floored",
    "terrain.sparse": "lists",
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
            draw_variety(canvas, survey, moment)
        elif isinstance(survey, Seam):
            draw_seam(canvas, survey, moment)
        elif isinstance(survey, Reach):
            draw_reach(canvas, survey, moment)
        elif matches:
            group = max(matches, key=lambda name: matches[name].differing)
            if moment.failing and (blamed := _GROUPS.get(self.case.invariant or "", "repeat")) in matches:
                group = blamed
            room = headline(canvas, verdict(group, matches[group], moment), fault=matches[group].differing > 0)
            steps, room = room.cut_bottom(150)
            draw_match(canvas, room, group, matches[group], moment.index + 1)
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

    @cached_property
    def _rows(self) -> list[list[str]]:
        columns = ("seed", "body_id", "step_index", "center", "extent", "min_wl_m", "workers")
        return [
            [str(number), step.op, *(brief(step.args[name]).strip('"') for name in columns)]
            if step.op == "derive"
            else [str(number), step.op, "a new process" if step.args.get("new_process") else ""]
            for number, step in enumerate(self.case.steps, 1)
        ]

    def _draw_steps(self, canvas: Canvas, box: Box, index: int, marked: list[int]) -> None:
        header = ("Step", "", "Seed", "Body", "Ladder step", "Centre (m)", "Cells", "Cutoff", "Workers")
        canvas.rect(box, palette.WHITE, palette.RULE)
        shown = table(canvas, box.inset(4), self._rows, (1, 1.4, 4, 2, 2.2, 6, 2, 1.4, 1.6), header=header, focus=index)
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


def _draw_fields(canvas: Canvas, box: Box, land: Land) -> None:
    names, stride = list(land.fields)[:8], stride_for(land.window) * 2 - 1
    rooms = [room for row in box.rows(1, 1) for room in row.columns(1, 1, 1, 1)] if len(names) > 1 else [box]
    for name, room in zip(names, rooms, strict=False):
        values = land.fields[name][::stride, ::stride]
        room = panel(canvas, room, name, value_range(values))
        grid(canvas, room, shade([values])[0], lambda x, y, values=values: str(values[y, x]))  # type: ignore[misc]


SCENE = TerrainScene
