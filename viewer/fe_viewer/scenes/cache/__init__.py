"""The cache: entries by tier over the steps, with hits, evictions and the limits."""

from collections.abc import Iterator
from functools import cached_property

from fe_conformance.engine.cases import Case, Played
from fe_conformance.observers.cache.entry import Presence
from fe_conformance.observers.cache.observer import CacheObserver
from fe_conformance.observers.cache.oracle import FIRST_WALL_S, idle_limit
from fe_conformance.observers.cache.source import REQUESTS, Key
from fe_viewer.scene import Moment, Scene
from fe_viewer.scenes.cache.fields import draw_fields
from fe_viewer.scenes.cache.notes import Entries, Note, duration, letter
from fe_viewer.toolkit import Box, Canvas, around, file_calls, headline, legend, marker, meter, panel, table, words
from fe_viewer.toolkit.palette import BLUE, FAULT, FAULT_TEXT, GREY, INK, MUTED, PAPER, PURPLE, RULE, YELLOW, tint
from fe_viewer.toolkit.timelines import Shape

_COLOURS = {Presence.MUST: tint(BLUE, 0.6), Presence.MAY: tint(YELLOW, 0.55), Presence.GONE: tint(GREY, 0.45)}
_MEANINGS = {Presence.MUST: "must be cached", Presence.MAY: "may be cached", Presence.GONE: "must be gone, or is stale"}
_SHAPES: dict[str, Shape] = {"hit": "dot", "miss": "ring", "new": "diamond", "wrong": "cross", "error": "cross"}
_TIERS = ("global", "geometry", "sim")
_TITLES = {"set_sim_time": "sim time", "set_budget": "budget"}
_COLUMNS, _ROWS = 12, 6


class CacheScene(Scene[CacheObserver, Note]):
    observer = CacheObserver

    def __init__(self, case: Case) -> None:
        super().__init__(case)
        self._entries = Entries()
        self._keys = [Key.of(step.args) if step.op in REQUESTS else None for step in case.steps]

    def note(self, observer: CacheObserver, played: Played) -> Note:
        oracle = observer.oracle
        self._entries.record(oracle, len(self.notes))
        return Note(oracle.now, oracle.sim_time, oracle.budget, oracle.instance)

    def draw(self, canvas: Canvas, moment: Moment[CacheObserver]) -> None:
        key = self._keys[moment.index]
        room = headline(canvas, moment.played.sentence, fault=moment.failing)
        top, bottom = room.cut_top(min(245, 100 + 40 * max(1, len(self._names))))
        self._history(canvas, panel(canvas, top, "Entries, step by step"), moment)
        limits, files = bottom.columns(3, 5)
        if key and moment.facts.get("served", {}).get("origin") == "unknown":
            given = [it for it in moment.observer.oracle.entries[key].values if it.given_in <= moment.index + 1]
            draw_fields(canvas, limits, moment.reply.result or {}, given)
        else:
            self._limits(canvas, limits, moment)
        self._files(canvas, files, moment)

    @cached_property
    def _names(self) -> dict[Key, str]:
        return {key: letter(number) for number, key in enumerate(self._entries.changes)}

    def _shown_keys(self, steps: range, index: int) -> list[Key]:
        nearest = (self._keys[step] for step in sorted(steps, key=lambda step: abs(step - index)))
        known = [key for key in reversed(self._names) if self._entries.after(index, key)]
        shown = [key for key in dict.fromkeys([*nearest, *known]) if key and key in self._names][:_ROWS]
        return sorted(shown, key=lambda key: (_TIERS.index(key.tier), len(self._names[key]), self._names[key]))

    def _history(self, canvas: Canvas, box: Box, moment: Moment[CacheObserver]) -> None:
        key_box, box = box.cut_bottom(16, gap=4)
        legend(canvas, key_box, [*((_COLOURS[it], _MEANINGS[it]) for it in _COLOURS), (PURPLE, "restart")])
        steps = around(moment.index, len(self.notes), _COLUMNS)
        keys = self._shown_keys(steps, moment.index)
        names, plot = box.cut_left(190)
        columns = plot._replace(w=min(plot.w, 130 * len(steps))).columns(*[1] * len(steps), gap=0)
        lanes = box.cut_top(32, gap=4)[1].rows(*[1] * max(1, len(keys)), gap=3)
        for key, lane in zip(keys, lanes, strict=False):
            label = lane._replace(w=names.w)
            canvas.label(label, self._names[key], style="bold")
            canvas.label(label.cut_left(16)[1], _describe(key, keys), MUTED, size=12)
            canvas.hover(label, words.brief(key._asdict(), 300))
        for step, column in zip(steps, columns, strict=True):
            self._heading(canvas, column, step, step == moment.index)
            cells = {key: column.overlap(lane) for key, lane in zip(keys, lanes, strict=False)}
            for key, cell in cells.items():
                self._cell(canvas, cell, key, step)
            if self.notes[step].instance > (self.notes[step - 1].instance if step else 0):
                canvas.rect(Box(column.centre[0] - 1, lanes[0].y, 3, lanes[-1].bottom - lanes[0].y), PURPLE)
            if (asked := self._keys[step]) in cells:
                _badge(canvas, cells[asked], self.case.steps[step], moment.failing and step == moment.index)
        canvas.rect(columns[moment.index - steps.start], None, FAULT if moment.failing else INK, 2)

    def _heading(self, canvas: Canvas, column: Box, step: int, current: bool) -> None:
        played = self.case.steps[step]
        title, detail = column.cut_top(32)[0].inset(2, 1).rows(1, 1, gap=0)
        text = f"{step + 1} {_TITLES.get(played.op, played.op)}"
        canvas.label(title, text, size=12, style="bold" if current else "plain", align="centre")
        struck = bool((played.seen or {}).get("struck"))
        canvas.label(detail, _detail(played), FAULT_TEXT if struck else MUTED, size=11, align="centre")

    def _cell(self, canvas: Canvas, cell: Box, key: Key, step: int) -> None:
        """Its left half is the entry before the step, and its right half after."""
        for half, at in zip(cell.columns(1, 1, gap=0), (step - 1, step), strict=True):
            held = self._entries.after(at, key)
            colour = _COLOURS.get(held.presence, PAPER) if held else PAPER
            canvas.rect(half, colour)
            if held and held.presence in _MEANINGS:
                unread = duration(self.notes[at].now - held.read_at)
                canvas.hover(half, f"{_MEANINGS[held.presence]}: {words.size(held.size)}, unread for {unread}")

    def _limits(self, canvas: Canvas, box: Box, moment: Moment[CacheObserver]) -> None:
        note = self.notes[moment.index]
        box = panel(canvas, box, "Limits", f"{duration(note.now - FIRST_WALL_S)} in, sim time {note.sim_time:,}")
        for value, limit, text, fact in self._meters(moment):
            place, box = box.cut_top(32, gap=8)
            meter(canvas, place, value, limit, text, fault=moment.blames(fact))

    def _meters(self, moment: Moment[CacheObserver]) -> Iterator[tuple[float, float, str, str]]:
        note, facts, key = self.notes[moment.index], moment.facts, self._keys[moment.index]
        if (kept := facts.get("kept")) and kept["bytes"]:
            text = f"Left by a sweep: {kept['bytes']:,} of {kept['budget']:,} bytes"
            yield kept["bytes"], kept["budget"], text, "kept"
        elif note.budget is not None:
            # Before a get, since a miss stores the entry anew.
            held = [self._entries.after(moment.index - bool(key), it) for it in self._names if it.tier == "geometry"]
            size = sum(it.size for it in held if it and it.presence in (Presence.MUST, Presence.MAY))
            yield size, note.budget, f"May be cached: {size:,} of {note.budget:,} bytes", ""
        if key and key.tier == "geometry" and (before := self._entries.after(moment.index - 1, key)):
            unread, limit = note.now - before.read_at, idle_limit(self.case.setup, key.step)
            yield unread, limit, f"{self._names[key]} unread: {duration(unread)} of {duration(limit)}", "gone"
        if "plane" in facts and facts["served"]["hit"]:
            age, ttl = facts["plane"]["age"], self.case.params["sim_ttl"]
            yield max(age, 0), ttl, f"Age of the plane: {age:,} of {ttl:,} ticks", "plane"
        if disk := facts.get("disk"):
            text = f"On disk: {disk['bytes']:,} bytes, for {disk['live_bytes']:,} of entries"
            yield disk["bytes"], disk["live_bytes"], text, "disk.bytes"

    def _files(self, canvas: Canvas, box: Box, moment: Moment[CacheObserver]) -> None:
        seen = moment.played.seen or {}
        struck = [(step, it) for step, it in enumerate(self.case.steps[: moment.index + 1], 1) if "fault" in it.facts]
        if "files" in seen:
            sizes = {name: size for name, (size, _) in seen["files"].items()}
            rows = [(name, "outside") for name in seen["escaped"]]
            rows += [(it, words.size(sizes[it])) for it in sorted(sizes, key=lambda name: -sizes[name])]
            room = panel(canvas, box, "The directory", words.count(len(sizes), "file"), fault=moment.failing)
            table(canvas, room, rows, (5, 1), faults=range(len(seen["escaped"])))
        elif struck and "trace" in struck[-1][1].seen:
            file_calls(canvas, box, struck[-1][1].seen["trace"], fault=moment.failing)
        elif struck:
            rows = [(f"step {step}", _harm(it)) for step, it in struck]
            table(canvas, panel(canvas, box, "Faults so far"), rows, (1, 7), focus=len(struck) - 1)
        else:
            canvas.label(panel(canvas, box, "Faults so far"), "None.", MUTED, align="centre")


def _describe(key: Key, shown: list[Key]) -> str:
    """Its tier, and the parts in which the keys that are shown differ."""
    parts = [part for part in Key._fields[1:-1] if len({getattr(other, part) for other in shown}) > 1]
    return ", ".join([key.tier, words.brief(key.body, 12), *(f"{part} {getattr(key, part)}" for part in parts)])


def _badge(canvas: Canvas, cell: Box, played: Played, failing: bool) -> None:
    outcome = _outcome(played)
    badge = Box(*cell.centre, 0, 0).inset(-min(34, cell.w / 2), -min(11, cell.h / 2))
    canvas.rect(badge, tint(FAULT) if failing else PAPER, FAULT if failing else RULE, 2 if failing else 1)
    sign, text = badge.inset(4, 0).cut_left(9, gap=3)
    marker(canvas, sign.fit(1, 1), FAULT if failing else BLUE, _SHAPES[outcome])
    canvas.label(text, outcome, FAULT_TEXT if failing else INK, size=11, style="bold" if failing else "plain")


def _outcome(played: Played) -> str:
    if played.reply and played.reply.error:
        return "error"
    if "served" not in played.facts:
        return "new"
    served = played.facts["served"]
    if served["origin"] not in ("now", "earlier"):
        return "wrong"
    return "hit" if served["hit"] else "miss"


def _detail(played: Played) -> str:
    args = played.args
    if args.get("fault", "none") != "none":
        return str(args["fault"])
    if "seconds" in args:
        return f"+{duration(args['seconds'])}"
    if played.op in REQUESTS:
        return "" if played.facts.get("served", {}).get("hit") else f"{args['size']:,} B"
    return next((str(args[name]) for name in ("how", "body", "ticks", "bytes") if name in args), "")


def _harm(played: Played) -> str:
    seen = played.seen
    if played.op != "damage":
        return played.sentence
    where = f" at byte {seen['offset']:,}" if played.args["how"] in ("truncate", "alter") else ""
    return f"{played.args['how']}{where}: {seen['file']}" + (f" with {seen['other']}" if "other" in seen else "")


SCENE = CacheScene
