"""Chunks: the map around the viewport, what was baked, every live surface, memory, and wrong pixels."""

import re
from functools import cached_property

import numpy as np

from fe_conformance.engine.cases import Played
from fe_conformance.observers.chunks.observer import ChunksObserver
from fe_conformance.observers.chunks.tile_map import rise_by_type
from fe_viewer.scene import Moment, Scene
from fe_viewer.scenes.chunks.notes import Note, take_note
from fe_viewer.scenes.chunks.overview import draw_overview
from fe_viewer.scenes.chunks.screens import draw_screens
from fe_viewer.scenes.chunks.screenshots import draw_comparison, draw_last
from fe_viewer.scenes.chunks.surfaces import draw_memory, draw_surfaces
from fe_viewer.toolkit import Box, Canvas, bars, headline, panel
from fe_viewer.toolkit.palette import FAULT, FAULT_TEXT, GOOD, INK

# For a fact that a failure names: the kind of work to mark, the frame's fact to chart, and the param that limits it.
_SUBJECTS = {
    "frame.direct_tiles": ("direct", "direct_tiles", "direct_tiles"),
    "frame.blits": ("blits", "blits", "blits_peak"),
    "run.mean_blits": ("blits", "blits", "blits_mean"),
    "run.mean_tiles": ("baked", "tiles", "pan_tiles"),
    "memory": ("created", "tiles", ""),
    **dict.fromkeys(("frame.bakes", "frame.creates", "edit", "reuse", "animate", "fog"), ("baked", "tiles", "")),
}
_TITLES = {"tiles": "Tiles drawn", "direct_tiles": "Tiles drawn straight to the screen", "blits": "Blits"}
_BUCKETS = 150


class ChunksScene(Scene[ChunksObserver, Note]):
    observer = ChunksObserver

    def note(self, observer: ChunksObserver, played: Played) -> Note:
        return take_note(observer, played, self.notes[-1] if self.notes else None)

    def draw(self, canvas: Canvas, moment: Moment[ChunksObserver]) -> None:
        case, index = self.case, moment.index
        room, title = headline(canvas, moment.played.sentence, fault=moment.failing), "The map"
        blame, fact, param = next((it for name, it in _SUBJECTS.items() if moment.blames(name)), ("", "tiles", ""))
        if moment.blames("run"):
            index = max(range(len(self.notes)), key=lambda step: (self._values[fact][step] or 0, step))
            title = f"The map at the worst frame, step {index + 1:,}"
        played, note = case.steps[index], self.notes[index]
        about_picture = case.invariant == "chunks.picture" or (moment.blames("frame.wrong_pixel") and not blame)
        if "snapshot" in played.facts and note.world and (about_picture or moment.blames("first_seen")):
            draw_comparison(canvas, room, case, index, note.world, with_first=moment.blames("first_seen"))
            return
        if note.screen is not None and about_picture and moment.observer.by_effects:
            draw_screens(canvas, room, note, played.facts["frame"]["wrong_pixel"])
            return
        overview, side = room.columns(10, 9)
        if moment.observer.by_effects:
            draw_overview(canvas, overview, note, title, blame=blame, edited=self._edited(index))
        else:
            draw_last(canvas, overview, case.steps[: index + 1])
        chart, side = side.cut_bottom(130)
        gauge, thumbnails = side.cut_top(34)
        used = played.facts.get("memory", {}).get("peak_bytes", note.bytes)
        draw_memory(canvas, gauge, used, case.params["ram_bytes"])
        named = re.search(r"surface (-?\d+)", played.facts.get("surfaces", {}).get("misuse") or "")
        effects = played.reply.effects if played.reply else []
        rise = rise_by_type(case.params)
        draw_surfaces(
            canvas, thumbnails, note.surfaces, effects, rise, blame=blame, misused=int(named[1]) if named else None
        )
        self._chart(canvas, chart, moment, fact, case.params.get(param))

    @cached_property
    def _values(self) -> dict[str, list[float | None]]:
        return {fact: [played.facts.get("frame", {}).get(fact) for played in self.case.steps] for fact in _TITLES}

    def _edited(self, index: int) -> tuple[int, int] | None:
        """The tile that this step edited, or the step before it."""
        edits = [played.args for played in self.case.steps[max(0, index - 1) : index + 1] if played.op == "edit"]
        return (edits[-1]["x"], edits[-1]["y"]) if edits else None

    def _chart(self, canvas: Canvas, box: Box, moment: Moment[ChunksObserver], fact: str, limit: float | None) -> None:
        title = _TITLES[fact]
        if limit is None or not moment.blames("run"):
            bars(canvas, panel(canvas, box, f"{title}, by step"), self._values[fact], moment.index, limit=limit)
            return
        values = np.array([value for value in self._values[fact] if value is not None])
        means = [float(part.mean()) for part in np.array_split(values, min(_BUCKETS, len(values)))]
        plot = panel(canvas, box, f"{title}, over all {len(values):,} frames", fault=True)
        names, plot = plot.cut_right(96, gap=4)
        unit = plot.h / (max(*means, limit) or 1)
        for place, mean in zip(plot.columns(*[1] * len(means), gap=0), means, strict=True):
            canvas.rect(place.cut_bottom(mean * unit)[0], FAULT if mean > limit else GOOD)
        for name, value, colour, shift in (("mean", values.mean(), FAULT_TEXT, -13), ("limit", limit, INK, 0)):
            y = plot.bottom - value * unit
            canvas.dashed((plot.x, y), (plot.right, y), INK)
            canvas.text((names.x, min(y + shift, plot.bottom - 10)), f"{name} {value:,.2f}", colour, size=11)


SCENE = ChunksScene
