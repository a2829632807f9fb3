"""Lays out the screen, what it should be compared with, and the traffic."""

from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from fe_conformance.engine.cases import Played
from fe_conformance.observers.atlas.lines import lines_of
from fe_conformance.observers.atlas.observer import AtlasObserver
from fe_conformance.observers.atlas.sight import Sight
from fe_conformance.observers.atlas.traffic import Request
from fe_viewer.scene import Moment, Scene
from fe_viewer.scenes.atlas.diagrams import draw_extent, draw_snap
from fe_viewer.scenes.atlas.screens import LINE_COLOURS, Screen
from fe_viewer.scenes.atlas.story import Note, complaint, named, story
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
        stage, traffic = observer.stage, observer.traffic
        answered = observer.answered if played.op == "deliver" else None
        flying = tuple(traffic.unanswered[-50:])
        spot = self.notes[-1].spot if self.notes else (0, 0)
        spot = (played.args["x"], played.args["y"]) if played.op == "go" else spot
        return Note(observer.now, traffic.view, spot, stage.fields[-1], stage.viewport, stage.picture, flying, answered)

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
        note = self.notes[moment.index]
        broken = (self.case.invariant or "").removeprefix("atlas.") if moment.failing else ""
        text, place = complaint(broken, moment.facts, note, self.case.params) or (story(moment.played, note), "")
        lower, upper = headline(canvas, text, fault=moment.failing).cut_bottom(200)
        left, right = upper.columns(1, 1)
        if (sight := note.picture.sight) and moment.facts.get("picture", {}).get("wrong_cells"):
            left, right, third = upper.columns(1, 1, 1)
            screen = Screen(canvas, panel(canvas, third, "Wrong cells", fault=True), note.viewport)
            screen.difference(sight, sight.wrong(note.field))
            screen.describe(sight, note.field)
        self._draw_screen(canvas, right, note, moment, broken, fault=place == "screen")
        if broken in ("hold_swap", "pending") and place == "screen":
            self._draw_before(canvas, left, moment.index)
        elif broken == "extent" and place == "requests":
            largest = self.case.params["max_width"], self.case.params["max_height"]
            draw_extent(canvas, left, note, moment.facts["requests"]["extents"][-1], largest)
        elif broken == "snap" and note.view is not None:
            draw_snap(canvas, left, note, self.case.params["spacings"])
        else:
            self._draw_expected(canvas, left, note, moment, broken)
        self._draw_traffic(canvas, lower, moment.index, "replies" if broken == "stale_guard" else place)

    def _draw_screen(
        self, canvas: Canvas, box: Box, note: Note, moment: Moment[AtlasObserver], broken: str, *, fault: bool
    ) -> None:
        picture, sight = note.picture, note.picture.sight
        shown = f"{named(sight.fit.ground.view)}: {sight.fit.field}" if sight and sight.fit and sight.recognised else ""
        shown = "" if sight and sight.mixed else shown
        title = "Screen" if moment.played.op == "frame" else "Last frame"
        screen = Screen(
            canvas, panel(canvas, box, title, shown, fault=fault), note.viewport, faded=broken == "annotations"
        )
        had_one = any(earlier.picture.sight for earlier in self.notes[: moment.index])
        screen.picture(picture, "blank" if had_one else "no canvas yet")
        if sight and sight.fit:
            screen.describe(sight, note.field)
            if sight.mixed:
                screen.ring(sight, sight.fit.wrong)

    def _draw_before(self, canvas: Canvas, box: Box, index: int) -> None:
        now = self.notes[index]
        before = next((note for note in self.notes[index::-1] if note.picture is not now.picture), now)
        Screen(canvas, panel(canvas, box, "The frame before"), now.viewport).picture(before.picture)

    def _draw_expected(self, canvas: Canvas, box: Box, note: Note, moment: Moment[AtlasObserver], broken: str) -> None:
        sight = note.picture.sight
        if sight is None or sight.fit is None or broken == "stale_guard":
            room = panel(canvas, box, "The player is at")
            canvas.label(room, named(note.view), size=16, style="bold", align="centre")
            return
        room = panel(canvas, box, "Expected", note.field)
        screen = Screen(canvas, room, note.viewport, faded=broken == "annotations")
        if broken == "ratio":
            sight = _at_ratio(sight, moment.facts["layout"]["most"])
        screen.cells(sight, np.where(sight.mosaic.opaque, sight.expected(note.field), 0).astype("<u4"))
        screen.describe(sight, note.field)
        for line in lines_of(sight):
            missing = broken == "annotations" and line in note.picture.missing and not note.picture.stray
            screen.line(line, palette.FAULT if missing else LINE_COLOURS[line.kind])

    def _draw_traffic(self, canvas: Canvas, box: Box, index: int, place: str) -> None:
        steps = around(index, len(self.notes), _STEPS_SHOWN)
        flights = [
            it for it in self.flights if it.sent <= index and (it.answered is None or it.answered >= steps.start)
        ]
        flights = flights[-_REQUESTS_SHOWN:]
        clock = f"step {index + 1}, at {self.notes[index].now:,} ms"
        room = panel(canvas, box, "Requests and replies, by step", clock, fault=place not in ("", "screen"))
        lanes = ["step", "pixels uploaded", *(named(it.request.view) for it in flights)]
        room = room.cut_top(min(room.h, 30 * len(lanes) + 18))[0]
        line = Timeline(canvas, room, steps.start + 0.5, steps.stop + 0.5, lanes, names_width=240)
        for step in steps:
            if step <= index:
                self._draw_step(line, step, fault=step == index and place == "uploads")
        for lane, flight in enumerate(flights, 2):
            done = flight.answered is not None and flight.answered <= index
            end = flight.answered if done and flight.answered is not None else index
            blamed = flight is self._blamed(flights, index, place)
            colour = palette.FAULT if blamed else _STATUS_COLOURS[flight.status] if done else palette.SKY
            asked = f"{flight.request.width}x{flight.request.height} cells asked at {flight.request.time:,g} ms"
            outcome = f"{flight.status} at {self.notes[end].now:,} ms" if done else "unanswered"
            line.span(lane, flight.sent + 0.6, end + 1.4, colour, f"{asked}: {outcome}")

    def _blamed(self, flights: list[Flight], index: int, place: str) -> Flight | None:
        if place != "replies":
            return flights[-1] if place == "requests" else None
        source = self.case.steps[index].facts.get("source", {})
        view = tuple(source["shown"]) if source.get("stale") else self.notes[index].view
        answered = [
            it for it in flights if it.request.view == view and it.answered is not None and it.answered <= index
        ]
        return answered[-1] if answered else None

    def _draw_step(self, line: Timeline, step: int, *, fault: bool) -> None:
        played, lane = self.case.steps[step], line.lanes[0]
        slot = Box(line.x(step + 0.5), lane.y, line.x(step + 1.5) - line.x(step + 0.5), lane.h).inset(1, 2)
        line.canvas.rect(slot, palette.WHITE, palette.RULE)
        line.canvas.label(slot, played.op, size=11, align="centre")
        line.canvas.hover(slot, story(played, self.notes[step]))
        if uploads := played.facts.get("uploads"):
            colour = palette.FAULT if fault else palette.GOOD
            line.span(1, step + 0.6, step + 1.4, colour, tip=f"{uploads['largest']:,} pixels")
            line.canvas.label(slot._replace(y=line.lanes[1].y + 2), f"{uploads['largest']:,}", size=11, align="centre")


def _at_ratio(sight: Sight, ratio: float) -> Sight:
    rows, columns = sight.mosaic.pixels.shape
    origin = (sight.viewport[0] - columns * ratio) / 2, (sight.viewport[1] - rows * ratio) / 2
    return replace(sight, mosaic=replace(sight.mosaic, origin=origin, scale=(ratio, ratio)))
