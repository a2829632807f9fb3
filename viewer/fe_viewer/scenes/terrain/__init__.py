"""Terrain: two canvases that should agree, a survey, or else one request and its answer."""

from functools import cached_property
from typing import NamedTuple

from fe_conformance.engine.cases import Played
from fe_conformance.observers.terrain.canvases import Canvas as Land
from fe_conformance.observers.terrain.observer import Match, TerrainObserver
from fe_conformance.observers.terrain.surveys import Survey
from fe_viewer.scene import Moment, Scene
from fe_viewer.scenes.terrain.matches import draw_match
from fe_viewer.scenes.terrain.shading import shade, stride_for, value_range
from fe_viewer.scenes.terrain.surveys import draw_survey
from fe_viewer.toolkit import Box, Canvas, grid, headline, palette, panel, table
from fe_viewer.toolkit.words import brief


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
        room = headline(canvas, moment.played.sentence, fault=moment.failing)
        if survey:
            draw_survey(
                canvas, room, survey, moment.failing, self.case.variables.get("key") if moment.failing else None
            )
            return
        steps, room = room.cut_bottom(150)
        marked = [moment.index]
        if matches:
            group = max(matches, key=lambda name: (moment.blames(f"{name}.differing"), matches[name].differing))
            draw_match(canvas, room, group, matches[group], moment.index + 1)
            marked.append(matches[group].step - 1)
        elif land:
            _draw_fields(canvas, room, land)
        elif moment.played.op == "derive":
            _draw_request(canvas, room, moment)
        header = ("Step", "", "Seed", "Body", "Ladder step", "Centre (m)", "Cells", "Cutoff", "Workers")
        canvas.rect(steps, palette.WHITE, palette.RULE)
        widths = (1, 1.4, 4, 2, 2.2, 6, 2, 1.4, 1.6)
        shown = table(canvas, steps.inset(4), self._rows, widths, header=header, focus=moment.index)
        for row in shown.keys() & marked:
            canvas.rect(shown[row], outline=palette.INK)

    @cached_property
    def _rows(self) -> list[list[str]]:
        columns = ("seed", "body_id", "step_index", "center", "extent", "min_wl_m", "workers")
        return [
            [str(number), step.op, *(brief(step.args[name]).strip('"') for name in columns)]
            if step.op == "derive"
            else [str(number), step.op, "a new process" if step.args.get("new_process") else ""]
            for number, step in enumerate(self.case.steps, 1)
        ]


def _draw_request(canvas: Canvas, box: Box, moment: Moment[TerrainObserver]) -> None:
    ladder, args, error = moment.observer.ladder, moment.played.args, moment.reply.error
    rows = [
        ("Ladder step", brief(args["step_index"]), f"0 to {len(ladder.spacings) - 1}"),
        ("Cells", "{:,} x {:,}".format(*args["extent"]), "1 x 1 to {:,} x {:,}".format(*ladder.largest)),
        ("Centre (m)", "{:,}; {:,}".format(*args["center"]), f"within {ladder.range_m:,} each way"),
    ]
    room = panel(canvas, box, "The request", f"answer: {error.type if error else 'a canvas'}", fault=moment.failing)
    table(canvas, room, rows, (1, 2, 2), header=("", "Asked", "Allowed"))


def _draw_fields(canvas: Canvas, box: Box, land: Land) -> None:
    names, stride = list(land.fields)[:8], stride_for(land.window) * 2 - 1
    rooms = [room for row in box.rows(1, 1) for room in row.columns(1, 1, 1, 1)] if len(names) > 1 else [box]
    for name, room in zip(names, rooms, strict=False):
        values = land.fields[name][::stride, ::stride]
        room = panel(canvas, room, name, value_range(values))
        grid(canvas, room, shade([values])[0], lambda x, y, values=values: str(values[y, x]))  # type: ignore[misc]


SCENE = TerrainScene
