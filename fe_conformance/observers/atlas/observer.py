"""Turns requests, replies, uploads and frames into facts."""

from typing import Any

from fe_conformance.errors import UserError, suggest
from fe_conformance.observers.atlas.canvases import View, view_at
from fe_conformance.observers.atlas.frames import Frame, Frames
from fe_conformance.observers.atlas.lines import Line
from fe_conformance.observers.atlas.screen import Blit, Surfaces
from fe_conformance.observers.atlas.server import Request, Server
from fe_conformance.observers.base import Observer
from fe_conformance.steps import Facts, Json, Reply, Setup, Step


class AtlasObserver(Observer):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        params = setup.params
        if params["first_field"] not in params["palettes"]:
            fix = suggest(params["first_field"], params["palettes"])
            raise UserError(f"The param first_field is {params['first_field']!r}, which has no palette. {fix}")
        self.server, self.frames, self._surfaces = Server(params), Frames(params), Surfaces()
        self.view: View | None = None
        self._asked = self._has_shown = False
        self._sent: list[Json] = []
        """Start-up is no step, so its requests are told with the first step's."""
        self._uploaded = self._largest_upload = self._peak_pixels = 0

    def begin(self, reply: Reply) -> None:
        self._take_effects(reply, {})

    def observe(self, step: Step, reply: Reply, seen: Any) -> Facts:
        args, facts = step.args, Facts()
        if step.op == "resize":
            self.frames.viewport = args["width"], args["height"]
        elif step.op == "show":
            self.frames.field = args["field"]
        elif step.op == "go":
            self.view, self._asked = view_at(self.setup.params["spacings"], **args), False
            for waiting in self.server.unanswered:
                waiting.before_go = True
        elif step.op == "deliver" and (request := self.server.select(args["back"])):
            facts["reply"] = self._answer(request, args["status"])
        blits, lines = self._take_effects(reply, facts)
        if self._sent:
            facts["requests"], self._sent = {"sent": self._sent, "viewport": list(self.frames.viewport)}, []
        if self._peak_pixels:
            facts["surfaces"], self._peak_pixels = {"peak_pixels": self._peak_pixels}, 0
        if step.op == "frame" and reply.error is None:
            facts |= self._frame_facts(self.frames.draw(blits, lines))
        return facts

    def _answer(self, request: Request, status: str) -> Json:
        self.server.answer(request, status)
        canvas = self.server.canvas_for(request) if status == "Ready" else None
        if canvas:
            self.frames.arrived = [it for it in self.frames.arrived if it is not canvas] + [canvas]
        return {"view": list(request.view), "status": status, "canvas": canvas and canvas.identity}

    def _take_effects(self, reply: Reply, facts: Facts) -> tuple[list[Blit], list[Line]]:
        blits, lines, gaps, uploads = [], [], [], []
        for name, *fields in reply.effects:
            if name == "polyline":
                lines.append(Line(fields[0], tuple(fields[1])))
            elif name == "blit":
                if blit := self._surfaces.blit(*fields):
                    blits.append(blit)
            elif name == "request":
                if (gap := self._request(*fields)) is not None:
                    gaps.append(gap)
            else:
                getattr(self._surfaces, name)(*fields)
                if name == "upload":
                    uploads.append(fields[3] * fields[4])
                elif name == "surface":
                    self._peak_pixels = max(self._peak_pixels, self._surfaces.live_pixels)
        if gaps:
            facts["retry"] = {"gap_ms": min(gaps)}
        if uploads:
            self._uploaded, self._largest_upload = self._uploaded + sum(uploads), max(self._largest_upload, *uploads)
            facts["uploads"] = {"pixels": self._uploaded, "largest": max(uploads), "largest_yet": self._largest_upload}
        return blits, lines

    def _request(self, time: float, body: str, *numbers: float) -> float | None:
        step, x, y, width, height = (int(it) if it == int(it) else it for it in numbers)
        view, viewport = View(body, step, x, y), list(self.frames.viewport)
        self._sent.append({"view": list(view), "extent": [width, height], "viewport": viewport})
        gap = self.server.take(Request(time, view, width, height), may_repeat=self._asked or view != self.view)
        self._asked |= view == self.view
        return gap if view == self.view else None

    def _frame_facts(self, frame: Frame) -> Facts:
        terrain, waiting = frame.terrain, self.server.unanswered
        views = [list(view) for view in dict.fromkeys(it.view for it in waiting)]
        facts: Facts = {"unanswered": {"views": views, "from_before": any(it.before_go for it in waiting)}}
        fit = terrain.fit if terrain and terrain.recognised else None
        self._has_shown |= terrain is not None
        if self._has_shown:
            holes = terrain.holes if terrain and fit else 0
            facts["screen"] = {"blank": terrain is None, "mixed": bool(terrain and terrain.mixed), "holes": holes}
        if fit or frame.drawn:
            facts["lines"] = {"due": list(frame.due.values()), "drawn": list(frame.drawn.values())}
        if terrain and not terrain.mixed:
            facts["picture"] = {"wrong_cells": terrain.wrong_cells}
        if terrain and fit:
            magnified = terrain.mosaic.magnified
            facts["source"] = {"canvas": fit.canvas.identity, "field": fit.field, "pixels_per_cell": magnified}
            if fit.canvas.view == self.view:
                facts["layout"] = {
                    "ratio": [round(scale, 6) for scale in terrain.mosaic.scale],
                    "corner": [round(start, 6) for start in terrain.origin],
                }
        return facts
