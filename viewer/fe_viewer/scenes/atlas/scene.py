"""Lays out the screen, what it should be compared with, and the traffic."""

from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from fe_conformance.engine.cases import Played
from fe_conformance.observers.atlas.lines import lines_of
from fe_conformance.observers.atlas.observer import AtlasObserver
from fe_conformance.observers.atlas.recognition import Terrain
from fe_conformance.observers.atlas.server import Request
from fe_viewer.scene import Moment, Scene
from fe_viewer.scenes.atlas.diagrams import draw_cover, draw_largest, draw_snap
from fe_viewer.scenes.atlas.notes import Note, named, shown
from fe_viewer.scenes.atlas.screens import Screen
from fe_viewer.toolkit import Box, Canvas, Timeline, around, headline, palette, panel

_STEPS_SHOWN = 30
_REQUESTS_SHOWN = 5
_STATUS_COLOURS = {"Ready": palette.GREEN, "Pending": palette.YELLOW, "Error": palette.PURPLE}


class Flight(NamedTuple):
    request: Request
    sent: int
    answered: int | None
    status: str


class AtlasScene(Scene[AtlasObserver, Note]):
    observer = AtlasObserver

    def note(self, observer: AtlasObserver, played: Played) -> Note:
        before, frames, waiting = self.notes[-1] if self.notes else None, observer.frames, observer.server.unanswered
        gone = [it for it in before.unanswered if it not in waiting] if before and played.op == "deliver" else []
        now = (before.now if before else 0) + played.args.get("ms", 0)
        spot = (played.args["x"], played.args["y"]) if played.op == "go" else before.spot if before else (0, 0)
        answered = gone[0] if gone else None
        return Note(
            now, observer.view, spot, frames.field, frames.viewport, frames.last, tuple(waiting[-50:]), answered
        )

    @cached_property
    def flights(self) -> list[Flight]:
        flights: dict[Request, Flight] = {}
        for index, note in enumerate(self.notes):
            if note.answered in flights and note.answered:
                status = self.case.steps[index].args["status"]
                flights[note.answered] = flights[note.answered]._replace(answered=index, status=status)
            flights |= {it: Flight(it, index, None, "") for it in note.unanswered if it not in flights}
        return list(flights.values())

    def draw(self, canvas: Canvas, moment: Moment[AtlasObserver]) -> None:
        note, params = self.notes[moment.index], self.case.params
        lower, upper = headline(canvas, moment.played.sentence, fault=moment.failing).cut_bottom(200)
        left, right = upper.columns(1, 1)
        if (terrain := note.frame.terrain) and moment.facts.get("picture", {}).get("wrong_cells"):
            left, right, third = upper.columns(1, 1, 1)
            screen = Screen(canvas, panel(canvas, third, "Wrong cells", fault=True), note.viewport)
            screen.difference(terrain, terrain.wrong(note.field))
            screen.describe(terrain, note.field)
        in_traffic = moment.blames(
            "uploads", "source.pixels_per_cell", "request", "retry", "next.due_late", "next.due_since"
        )
        self._draw_screen(canvas, right, note, moment, fault=moment.failing and not in_traffic)
        if moment.blames("screen"):
            before = next((it.frame for it in self.notes[moment.index :: -1] if it.frame is not note.frame), note.frame)
            Screen(canvas, panel(canvas, left, "The frame before"), note.viewport).frame(before)
        elif moment.blames("request.extent"):
            view, extent = self.case.variables["request"]["view"], self.case.variables["request"]["extent"]
            if moment.blames("largest_extent"):
                draw_largest(canvas, left, extent, (params["max_width"], params["max_height"]))
            else:
                draw_cover(canvas, left, note, extent, self._most_pixels(view[1]))
        elif moment.blames("request", "next.due_late") and note.view is not None:
            draw_snap(canvas, left, note, params["spacings"])
        else:
            self._draw_expected(canvas, left, note, moment)
        self._draw_traffic(canvas, lower, moment, fault=in_traffic)

    def _most_pixels(self, step: float) -> float:
        params = self.case.params
        return float(
            params[{0: "pixels_first", len(params["spacings"]) - 1: "pixels_last"}.get(int(step), "pixels_between")]
        )

    def _draw_screen(self, canvas: Canvas, box: Box, note: Note, moment: Moment[AtlasObserver], *, fault: bool) -> None:
        room = panel(
            canvas, box, "Screen" if moment.played.op == "frame" else "Last frame", shown(note.frame), fault=fault
        )
        screen = Screen(canvas, room, note.viewport, faded=moment.blames("lines", "next.lines_late"))
        had_one = any(earlier.frame.terrain for earlier in self.notes[: moment.index])
        screen.frame(note.frame, "blank" if had_one else "no canvas yet", mark_farthest=moment.blames("lines.drawn"))
        if (terrain := note.frame.terrain) and terrain.fit:
            screen.describe(terrain, note.field)
            if terrain.mixed:
                screen.ring(terrain, terrain.fit.wrong)

    def _draw_expected(self, canvas: Canvas, box: Box, note: Note, moment: Moment[AtlasObserver]) -> None:
        terrain = note.frame.terrain
        if terrain is None or terrain.fit is None or moment.blames("may_show", "has"):
            room = panel(canvas, box, "The player is at")
            canvas.label(room, named(note.view), size=16, style="bold", align="centre")
            return
        room = panel(canvas, box, "Expected", note.field)
        screen = Screen(canvas, room, note.viewport, faded=moment.blames("lines", "next.lines_late"))
        if moment.blames("layout.ratio"):
            terrain = _at_ratio(terrain, self._most_pixels(terrain.fit.canvas.view.step))
        screen.cells(terrain, np.where(terrain.mosaic.opaque, terrain.expected(note.field), 0).astype("<u4"))
        screen.describe(terrain, note.field)
        screen.lines(lines_of(terrain), note.frame.due if moment.blames("next.lines_late") else {})

    def _draw_traffic(self, canvas: Canvas, box: Box, moment: Moment[AtlasObserver], *, fault: bool) -> None:
        index = moment.index
        steps = around(index, len(self.notes), _STEPS_SHOWN)
        flights = [
            it for it in self.flights if it.sent <= index and (it.answered is None or it.answered >= steps.start)
        ]
        flights = flights[-_REQUESTS_SHOWN:]
        clock = f"step {index + 1}, at {self.notes[index].now:,} ms"
        room = panel(canvas, box, "Requests and replies, by step", clock, fault=fault)
        lanes = ["step", "pixels uploaded", *(named(it.request.view) for it in flights)]
        room = room.cut_top(min(room.h, 30 * len(lanes) + 18))[0]
        line = Timeline(canvas, room, steps.start + 0.5, steps.stop + 0.5, lanes, names_width=240)
        for step in steps:
            if step <= index:
                self._draw_step(line, step, fault=step == index and moment.blames("uploads", "source.pixels_per_cell"))
        blamed = self._blamed(flights, moment)
        for lane, flight in enumerate(flights, 2):
            done = flight.answered is not None and flight.answered <= index
            end = flight.answered if done and flight.answered is not None else index
            colour = palette.FAULT if flight is blamed else _STATUS_COLOURS[flight.status] if done else palette.SKY
            asked = f"{flight.request.width}x{flight.request.height} cells asked at {flight.request.time:,g} ms"
            outcome = f"{flight.status} at {self.notes[end].now:,} ms" if done else "unanswered"
            line.span(lane, flight.sent + 0.6, end + 1.4, colour, f"{asked}: {outcome}")

    def _blamed(self, flights: list[Flight], moment: Moment[AtlasObserver]) -> Flight | None:
        if moment.blames("may_show", "next.due_since", "has"):
            view = (
                tuple(moment.facts["source"]["canvas"]["view"])
                if moment.blames("may_show")
                else self.notes[moment.index].view
            )
            flights = [
                it
                for it in flights
                if it.request.view == view and it.answered is not None and it.answered <= moment.index
            ]
        elif not moment.blames("request", "retry", "next.due_late"):
            return None
        return flights[-1] if flights else None

    def _draw_step(self, line: Timeline, step: int, *, fault: bool) -> None:
        played, lane = self.case.steps[step], line.lanes[0]
        slot = Box(line.x(step + 0.5), lane.y, line.x(step + 1.5) - line.x(step + 0.5), lane.h).inset(1, 2)
        line.canvas.rect(slot, palette.WHITE, palette.RULE)
        line.canvas.label(slot, played.op, size=11, align="centre")
        line.canvas.hover(slot, played.sentence)
        if uploads := played.facts.get("uploads"):
            colour = palette.FAULT if fault else palette.GOOD
            line.span(1, step + 0.6, step + 1.4, colour, tip=f"{uploads['largest']:,} pixels")
            line.canvas.label(slot._replace(y=line.lanes[1].y + 2), f"{uploads['largest']:,}", size=11, align="centre")


def _at_ratio(terrain: Terrain, ratio: float) -> Terrain:
    rows, columns = terrain.mosaic.pixels.shape
    origin = (terrain.viewport[0] - columns * ratio) / 2, (terrain.viewport[1] - rows * ratio) / 2
    return replace(terrain, mosaic=replace(terrain.mosaic, origin=origin, scale=(ratio, ratio)))
