"""Turns requests, uploads and frames into facts."""

from typing import Any

from fe_conformance.errors import UserError, suggest
from fe_conformance.observers.atlas.ground import Ground, View, spacing_of, view_at
from fe_conformance.observers.atlas.lines import Line
from fe_conformance.observers.atlas.screen import Blit, Surfaces
from fe_conformance.observers.atlas.sight import Sight
from fe_conformance.observers.atlas.stage import Picture, Stage
from fe_conformance.observers.atlas.traffic import Deadline, Request, Traffic
from fe_conformance.observers.base import Observer
from fe_conformance.steps import Facts, Json, Reply, Setup, Step


class AtlasObserver(Observer):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.params = params = setup.params
        if params["first_field"] not in params["palettes"]:
            fix = suggest(params["first_field"], params["palettes"])
            raise UserError(f"The param first_field is {params['first_field']!r}, which has no palette. {fix}")
        self.now: float = 0
        self.traffic = Traffic()
        self.stage = Stage(params)
        self.answered: Request | None = None
        """The request that the last `deliver` answered."""
        self._surfaces = Surfaces()
        self._grounds: dict[tuple[View, int, int], Ground] = {}
        self._arrival: Deadline | None = None
        self._field_change = Deadline()
        self._has_shown = self._after_error = self._after_late_reply = False
        self._missing_frames = self._uploaded = self._largest_upload = 0
        self._allowances: list[int] = []
        """The cells of each canvas that the client has had cause to colour."""
        self._judged: tuple[Sight, str, int] | None = None

    def begin(self, reply: Reply) -> None:
        self._take_effects(reply, {})

    def observe(self, step: Step, reply: Reply, seen: Any) -> Facts:
        args = step.args
        if step.op == "resize":
            self.stage.viewport = args["width"], args["height"]
        elif step.op == "wait":
            self.now += args["ms"]
        elif step.op == "go":
            self._go(view_at(self.params["spacings"], **args))
        elif step.op == "show":
            self._show(args["field"])
        elif step.op == "deliver":
            self._deliver(args["back"], args["status"])
        facts: Facts = {}
        blits, lines = self._take_effects(reply, facts)
        if step.op == "frame" and reply.error is None:
            self._frame(self.stage.draw(blits, lines), facts)
        return facts

    def selected(self, back: int) -> Request | None:
        unanswered = self.traffic.unanswered
        return unanswered[-1 - back % len(unanswered)] if unanswered else None

    def ground_for(self, request: Request) -> Ground:
        width = int(min(max(request.width, 1), self.params["max_width"]))
        height = int(min(max(request.height, 1), self.params["max_height"]))
        key = request.view, width, height
        if key not in self._grounds:
            self._grounds[key] = Ground(self.params, *key)
        return self._grounds[key]

    def _go(self, view: View) -> None:
        self.traffic.go(view)
        self._arrival = None
        # A client may keep what has arrived, and colour it again when the player comes back.
        for ground in self.stage.arrived:
            if ground.view == view:
                self.stage.eligible.append(ground)
                self._recolour(ground)

    def _show(self, field: str) -> None:
        stage = self.stage
        stage.fields.append(field)
        self._recolour(*{*stage.eligible, *stage.arrived[-1:], *filter(None, [stage.shown])})

    def _deliver(self, back: int, status: str) -> None:
        traffic, stage = self.traffic, self.stage
        self.answered = request = self.selected(back)
        if request is None:
            return
        traffic.answer(request, status)
        self._after_error = status == "Error"
        if status != "Ready":
            return
        ground = self.ground_for(request)
        self._after_late_reply |= ground.view != traffic.view
        stage.arrived = [it for it in stage.arrived if it is not ground] + [ground]
        self._recolour(ground)
        if ground.view in traffic.current:
            stage.eligible.append(ground)
        if ground.view == traffic.view and traffic.asked and not traffic.failed:
            self._arrival = Deadline()

    def _recolour(self, *grounds: Ground) -> None:
        """A client that spreads the work over frames may start it again, so what is due is due later."""
        self._allowances += [ground.cells for ground in grounds]
        self._field_change = Deadline()
        self._arrival = self._arrival and Deadline()
        self._missing_frames = 0

    def _take_effects(self, reply: Reply, facts: Facts) -> tuple[list[Blit], list[Line]]:
        blits, lines, requests, uploads = [], [], [], []
        for name, *fields in reply.effects:
            if name == "polyline":
                lines.append(Line(fields[0], tuple(fields[1])))
            elif name == "blit":
                if blit := self._surfaces.blit(*fields):
                    blits.append(blit)
            elif name == "request":
                time, body, *numbers = fields
                step, x, y, width, height = (int(it) if it == int(it) else it for it in numbers)
                requests.append(Request(time, View(body, step, x, y), width, height))
            else:
                getattr(self._surfaces, name)(*fields)
                if name == "upload":
                    uploads.append(fields[3] * fields[4])
        if requests:
            self._requested(requests, facts)
        if uploads:
            facts["uploads"] = self._upload_facts(uploads)
        return blits, lines

    def _requested(self, requests: list[Request], facts: Facts) -> None:
        off_grid, extents = [], []
        for request in requests:
            _, step, x, y = request.view
            spacing = spacing_of(self.params["spacings"], step)
            if spacing is None or x % spacing or y % spacing:
                off_grid.append([step, x, y])
            if spacing is not None:
                most, size = self._most_pixels(step), [request.width, request.height]
                extents.append([*size, *(round(cells * most, 6) for cells in size)])
        facts["requests"] = {"off_grid": off_grid, "extents": extents, "viewport": list(self.stage.viewport)}
        if gaps := [gap for request in requests if (gap := self.traffic.request(request)) is not None]:
            facts["retry"] = {"gap_ms": round(min(gaps), 6)}
            facts["pending"] = {"unasked_ms": 0}

    def _upload_facts(self, uploads: list[int]) -> Json:
        self._uploaded += sum(uploads)
        self._largest_upload = max(self._largest_upload, *uploads)
        cells = max((ground.cells for ground in self.stage.arrived), default=0)
        # An upload that is larger than any canvas is one fault, and is not also counted as several uploads.
        least = self._largest_upload if self._largest_upload > cells else 0
        allowed = sum(max(allowance, least) for allowance in self._allowances)
        return {"pixels": self._uploaded, "allowed": allowed, "largest": max(uploads), "cells": cells}

    def _frame(self, picture: Picture, facts: Facts) -> None:
        sight, traffic, react_ms = picture.sight, self.traffic, self.params["react_ms"]
        self._field_change.frame(self.now, react_ms)
        self._has_shown |= sight is not None
        if self._has_shown:
            facts["screen"] = {
                "blank": sight is None,
                "mixed": sight is not None and sight.mixed,
                "holes": sight.holes if sight and sight.recognised else 0,
                "after_error": self._after_error,
            }
        if sight is not None:
            self._sight_facts(sight, facts)
        if (sight and sight.recognised) or picture.stray:
            self._missing_frames += bool(picture.missing)
            late = self._missing_frames if picture.missing else 0
            facts["lines"] = {"missing": len(picture.missing), "missing_frames": late, "stray": len(picture.stray)}
        if sight is not None and not sight.recognised:
            # No one can say whether this is the view, and another invariant has the fault.
            return
        shows_view = sight is not None and self.stage.shown is not None and self.stage.shown.view == traffic.view
        if self._arrival is not None:
            self._arrival.frame(self.now, react_ms)
            facts["arrival"] = {"overdue_frames": 0 if shows_view else self._arrival.overdue_frames}
        if traffic.owed and traffic.view:
            traffic.frame(self.now, react_ms, shows_view=shows_view)
            if traffic.owed == "ask":
                facts["asking"] = {"view": list(traffic.view), "overdue_frames": traffic.deadline.overdue_frames}
            else:
                facts["pending"] = {"unasked_ms": traffic.deadline.waited_ms}

    def _sight_facts(self, sight: Sight, facts: Facts) -> None:
        stage, fit, field = self.stage, sight.fit, self.stage.fields[-1]
        field_before = stage.fields[0]
        if sight.recognised and fit and fit.field in stage.fields:
            del stage.fields[: stage.fields.index(fit.field)]
            field = fit.field
        if not sight.mixed:
            if self._judged is None or self._judged[:2] != (sight, field):
                self._judged = sight, field, int(sight.wrong(field).sum())
            late = 0 if field == stage.fields[-1] else self._field_change.overdue_frames
            facts["picture"] = {"wrong_cells": self._judged[2], "field_overdue_frames": late}
        if not (sight.recognised and fit):
            return
        view = self.traffic.view
        if fit.ground is not stage.shown:
            self._missing_frames = 0
        facts["source"] = {
            "shown": list(fit.ground.view),
            "current": view and list(view),
            "swapped": stage.shown not in (None, fit.ground),
            "recoloured": stage.shown is fit.ground and field != field_before,
            "after_late_reply": self._after_late_reply,
            "stale": stage.swap(fit.ground, self.traffic.current),
            "pixels_per_cell": sight.mosaic.magnified,
        }
        if fit.ground.view == view:
            facts["layout"] = self._layout(sight, fit.ground)

    def _layout(self, sight: Sight, ground: Ground) -> Json:
        bare, short = [0.0], [0.0]
        largest = self.params["max_width"], self.params["max_height"]
        axes = zip(
            (ground.width, ground.height), largest, sight.origin, sight.mosaic.scale, sight.viewport, strict=True
        )
        for cells, most, start, scale, length in axes:
            if cells < most:
                short.append(length - cells * scale)
                bare += [start / scale, (length - start) / scale - cells]
        return {
            "ratio": [round(scale, 6) for scale in sight.mosaic.scale],
            "most": self._most_pixels(ground.view.step),
            "bare_cells": round(max(bare), 3),
            "short_pixels": round(max(short), 3),
        }

    def _most_pixels(self, step: float) -> float:
        which = "first" if step == 0 else "last" if step == len(self.params["spacings"]) - 1 else "between"
        most: float = self.params[f"pixels_{which}"]
        return most
