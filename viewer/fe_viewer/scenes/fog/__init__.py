"""Fog: expected, actual and difference, and the store's writes along the clock."""

from functools import cached_property

import numpy as np

from fe_conformance.engine.cases import Case, Played
from fe_conformance.observers.fog.observer import FogObserver
from fe_conformance.observers.fog.oracle import decode_save
from fe_conformance.observers.fog.visit import States
from fe_conformance.observers.fog.walls import wall_tiles
from fe_viewer.inspection import blamed
from fe_viewer.scene import Moment, Scene
from fe_viewer.scenes.fog.clock import Event, draw_clock, events_of, stretch_at
from fe_viewer.scenes.fog.notes import STATES, Ground, Note, NoteTaker
from fe_viewer.toolkit import Box, Canvas, Grid, compare, grid, headline, legend, meter, paint, panel, table, words
from fe_viewer.toolkit.palette import FAULT, FAULT_TEXT, GREEN, INK, MUTED, ORANGE, PURPLE, WHITE, YELLOW, mix, tint

# They differ in lightness as well as in hue.
_COLOURS = [(38, 44, 58), (104, 146, 186), tint(YELLOW, 0.55), PURPLE, ORANGE]
_UNSAVED = 4
_MARGIN, _LEAST = 3, (24, 18)


class FogScene(Scene[FogObserver, Note]):
    observer = FogObserver

    def __init__(self, case: Case) -> None:
        super().__init__(case)
        self._taker = NoteTaker()
        self._blamed = {name.partition(".")[0] for name in blamed(case)}

    def note(self, observer: FogObserver, played: Played) -> Note:
        return self._taker.note(observer, played)

    def draw(self, canvas: Canvas, moment: Moment[FogObserver]) -> None:
        note = self.notes[moment.index]
        stretch = stretch_at(self.case, self.notes, moment.index) if moment.failing else None
        room = headline(canvas, moment.played.sentence, fault=moment.failing)
        bottom, top = room.cut_bottom(170)
        if self._about_the_store:
            clock, (top, store) = bottom, top.columns(1, 1)
        else:
            clock, store = bottom.columns(2, 1)
        if "look" in moment.facts:
            self._look(canvas, top, moment)
        elif "save" in self._blamed and "save" in moment.facts:
            self._save(canvas, top, moment)
        elif self._about_the_store and moment.failing and moment.index:
            # What was to be saved, which this step may have left behind or saved at last.
            self._ground(canvas, top, self.notes[moment.index - 1].ground or note.ground)
        else:
            self._ground(canvas, top, note.ground)
        draw_clock(canvas, clock, self._events, moment.index, note.now, self.case.params, stretch)
        self._store(canvas, store, moment, note)

    @cached_property
    def _events(self) -> list[Event]:
        return events_of(self.case, self.notes)

    @cached_property
    def _about_the_store(self) -> bool:
        """Decided for the whole case, so that the panels stay put from step to step."""
        return not self._blamed & {"grid", "load", "look", "tile", "view", "save", "wipe"}

    @cached_property
    def _crops(self) -> dict[tuple[int, int], tuple[slice, slice]]:
        """For each size of map, the rows and columns in which anything ever happens."""
        areas: dict[tuple[int, int], set[tuple[int, int, int, int]]] = {}
        for ground in (note.ground for note in self.notes if note.ground):
            areas.setdefault(ground.size, set()).update([ground.area] if ground.area else [])

        def span(size: tuple[int, int], axis: int) -> slice:
            low = min((area[axis] for area in areas[size]), default=0) - _MARGIN
            high = max((area[axis] + area[axis + 2] for area in areas[size]), default=0) + _MARGIN
            length = min(size[axis], max(_LEAST[axis], high - low))
            start = max(0, min((low + high - length) // 2, size[axis] - length))
            return slice(start, start + length)

        return {size: (span(size, 1), span(size, 0)) for size in areas}

    def _ground(self, canvas: Canvas, box: Box, ground: Ground | None) -> None:
        if ground is None:
            canvas.label(panel(canvas, box, "The map"), "The player is in no zone.", MUTED, align="centre")
            return
        key, box = box.cut_bottom(16, gap=6)
        expected, actual = ground.states()
        rows, columns = self._crops[ground.size]
        shown = [0, 1, 2]
        if actual is not None and not self._about_the_store:
            grids = self._compare(canvas, box, ground, expected, actual, ("Expected", "Actual"))
            shown += [3] * bool((actual == 3).any())
        else:
            if not self._about_the_store:
                box, *unread = box.columns(1, 1, 1)
                for place, title in zip(unread, ("Actual", "Difference"), strict=True):
                    canvas.label(panel(canvas, place, title), "This step gave no grid.", MUTED, align="centre")
            tiles = np.where(ground.unsaved() & self._about_the_store, _UNSAVED, expected)[rows, columns]
            shown += [_UNSAVED] * self._about_the_store
            room = panel(canvas, box, "What the player has seen" if self._about_the_store else "Expected").inset(4)
            grids = [grid(canvas, room, paint(tiles, _COLOURS), lambda x, y: _tip(columns, rows, x, y, tiles[y, x]))]
            _name_tiles(canvas, grids[0], tiles)
        walls = [(x - columns.start, y - rows.start) for x, y in wall_tiles(ground.rooms)]
        for drawn in grids:
            for x, y in filter(lambda at: Box(0, 0, grids[0].columns, grids[0].rows).holds(*at), walls):
                canvas.hatch(drawn.cell(x, y), MUTED)
            player = drawn.cell(ground.x - columns.start, ground.y - rows.start).centre
            if drawn.box.holds(*player):
                canvas.circle(player, 4, GREEN, WHITE)
        on_map = Box(0, 0, *ground.size).holds(ground.x, ground.y)
        whereabouts = (
            "player" if on_map or self._about_the_store else f"player, off the map at ({ground.x}, {ground.y})"
        )
        legend(
            canvas,
            key,
            [
                *((_COLOURS[state], STATES[state]) for state in shown),
                (GREEN, whereabouts),
                *[(MUTED, "hatched: wall")] * bool(walls),
            ],
        )
        if not self._about_the_store:
            where = f"{ground.name}, {ground.size[0]}x{ground.size[1]}"
            if (grids[0].columns, grids[0].rows) != ground.size:
                where = f"part of {where}"
            canvas.label(key.cut_right(340)[0], where, MUTED, size=12, align="right")

    def _compare(
        self, canvas: Canvas, box: Box, ground: Ground, expected: States, actual: States, titles: tuple[str, str]
    ) -> list[Grid]:
        rows, columns = self._crops[ground.size]
        if np.count_nonzero(actual[rows, columns]) < np.count_nonzero(actual):  # A decoded save may stray outside.
            rows, columns = slice(0, ground.size[1]), slice(0, ground.size[0])
        expected, actual = expected[rows, columns], actual[rows, columns]

        def describe(x: int, y: int) -> str:
            return _tip(columns, rows, x, y, expected[y, x], actual[y, x])

        images = paint(expected, _COLOURS), paint(actual, _COLOURS)
        grids = compare(canvas, box, *images, expected != actual, describe, titles=titles, unit="tile")
        _name_tiles(canvas, grids[0], expected)
        _name_tiles(canvas, grids[1], actual)
        return grids

    def _save(self, canvas: Canvas, box: Box, moment: Moment[FogObserver]) -> None:
        text, vector = moment.facts["save"]["text"], (moment.played.expect or {}).get("save", "")
        saved = decode_save(text)
        # The save may be of the zone that this step has just left.
        grounds = [note.ground for note in self.notes[max(0, moment.index - 1) : moment.index + 1] if note.ground]
        for ground in grounds:
            if not isinstance(saved, str) and saved.shape[::-1] == ground.size:
                explored, actual = np.minimum(ground.states()[0], 1), saved.astype(np.uint8)
                if (explored != actual).any() == moment.failing:
                    key, box = box.cut_bottom(16, gap=6)
                    self._compare(canvas, box, ground, explored, actual, ("What was explored", "What the save says"))
                    legend(canvas, key, list(zip(_COLOURS[:2], STATES, strict=False)))
                    return
        texts = [("The save should be", vector)] * bool(vector) + [("The save that was written", text)]
        for place, (title, value) in zip(box.rows(*[1] * len(texts)), texts, strict=True):
            problem = moment.facts["save"]["problem"] or "" if value is text else ""
            room = panel(canvas, place, title, problem, fault=moment.failing and value is text)
            canvas.paragraph(room, value, size=15, style="mono")

    def _look(self, canvas: Canvas, box: Box, moment: Moment[FogObserver]) -> None:
        answers = dict(zip(moment.facts["look"]["states"], moment.reply.result, strict=False))
        wrong_state, wrong_value = self.case.variables.get("tile", (None, None)) if moment.failing else (None, None)
        for state, place in enumerate(box.columns(1, 1, 1)):
            room = panel(canvas, place, f"A monster on {STATES[state]} ground", fault=state == wrong_state)
            left, right = room.inset(0, 24).columns(1, 1)
            _swatch(canvas, left, "Expected", None, self.case.params["alphas"][state], state == 2)
            if state in answers:
                wrong = ("entity" if isinstance(wrong_value, bool) else "alpha") if state == wrong_state else None
                answer = answers[state] | ({wrong: wrong_value} if wrong else {})
                _swatch(canvas, right, "Actual", wrong, answer["alpha"], answer["entity"])
            else:
                canvas.label(right, "not asked", MUTED, align="centre")

    def _store(self, canvas: Canvas, box: Box, moment: Moment[FogObserver], note: Note) -> None:
        stray = self.case.variables.get("key") if moment.failing else None
        too_large, skipped = moment.blames("store.values"), moment.blames("flush")
        remark = "not written in this step" if skipped else "throws" * moment.facts["store"]["broken"]
        gauge, rows = panel(canvas, box, "The store", remark, fault=too_large or skipped or bool(stray)).cut_top(34)
        sizes = {key: len(value.encode(errors="replace")) for key, value in note.store.items()}
        total, limit = sum(sizes.values()), self.case.params["save_chars"] * max(1, note.zones)
        meter(canvas, gauge, total, limit, f"{total:,} bytes; it must stay under {limit:,}", fault=too_large)
        wide = self._about_the_store
        lines = [[key, f"{size:,}", *[note.store[key][:200]] * wide] for key, size in sizes.items()]
        faults = [row for row, key in enumerate(sizes) if too_large or key == stray]
        header = ["Key", "Bytes", *["Value"] * wide]
        table(canvas, rows, lines or [["nothing is stored"]], [4, 1.3, *[4] * wide], header=header, faults=faults)


def _name_tiles(canvas: Canvas, drawn: Grid, tiles: States) -> None:
    """A shrunk map often has only a tile or two, with room to spare the reader the legend."""
    if drawn.cell(0, 0).w >= 80:
        for (y, x), state in np.ndenumerate(tiles):
            line = drawn.cell(x, y).inset(2, 6).cut_bottom(18)[0]
            canvas.label(line, STATES[state], INK if state else WHITE, size=12, align="centre")


def _tip(columns: slice, rows: slice, x: int, y: int, expected: int, actual: int | None = None) -> str:
    lines = [f"tile ({x + columns.start}, {y + rows.start})", f"expected: {STATES[expected]}"]
    return "\n".join(lines if actual is None else [*lines, f"actual: {STATES[actual]}"])


def _swatch(canvas: Canvas, box: Box, title: str, wrong: str | None, alpha: float, entity: bool) -> None:
    line, rest = box.cut_top(18, gap=4)
    canvas.label(line, title, MUTED, align="centre")
    tile, rest = rest.cut_top(box.w - 16, gap=8)
    tile = tile.fit(1, 1)
    canvas.rect(tile, mix(_COLOURS[2], INK, min(1, max(0, alpha))), FAULT if wrong else MUTED, 4 if wrong else 1)
    if entity:
        canvas.circle(tile.centre, 26, PURPLE, WHITE, 2)
        canvas.label(tile, "☠", size=34, align="centre")
    texts = f"fog alpha {words.brief(alpha, 6)}", "shown" if entity else "hidden"
    for text, bad in zip(texts, (wrong == "alpha", wrong == "entity"), strict=True):
        line, rest = rest.cut_top(18, gap=0)
        canvas.label(line, text, FAULT_TEXT if bad else INK, style="bold" if bad else "plain", align="centre")


SCENE = FogScene
