"""The cache: entries by tier over the steps, with hits, evictions and the limits."""

from collections.abc import Iterator
from functools import cached_property

from fe_conformance.engine.cases import Played
from fe_conformance.observers.cache.entry import Presence
from fe_conformance.observers.cache.observer import CacheObserver
from fe_conformance.observers.cache.oracle import FIRST_WALL_S, idle_limit
from fe_conformance.observers.cache.source import REQUESTS, Key
from fe_viewer.scene import Moment, Scene
from fe_viewer.scenes.cache.fields import draw_fields
from fe_viewer.scenes.cache.notes import Note, Notebook, duration, letter
from fe_viewer.scenes.cache.words import Teller
from fe_viewer.toolkit import Box, Canvas, around, headline, legend, marker, meter, panel, table, words
from fe_viewer.toolkit.palette import BLUE, FAULT, FAULT_TEXT, GREY, INK, MUTED, PAPER, PURPLE, RULE, YELLOW, tint
from fe_viewer.toolkit.timelines import Shape

_COLOURS = {Presence.MUST: tint(BLUE, 0.6), Presence.MAY: tint(YELLOW, 0.55), Presence.GONE: tint(GREY, 0.45)}
_MEANINGS = {Presence.MUST: "must be cached", Presence.MAY: "may be cached", Presence.GONE: "must be gone, or is stale"}
_SHAPES: dict[str, Shape] = {"hit": "dot", "miss": "ring", "new": "diamond", "wrong": "cross", "error": "cross"}
_TIERS = ("global", "geometry", "sim")
_TITLES = {"set_sim_time": "sim time", "set_budget": "budget"}
_COLUMNS, _ROWS = 12, 9


class CacheScene(Scene[CacheObserver, Note]):
    observer = CacheObserver

    def note(self, observer: CacheObserver, played: Played) -> Note:
        return self._notebook.note(observer, len(self.notes))

    def draw(self, canvas: Canvas, moment: Moment[CacheObserver]) -> None:
        room = headline(canvas, self._teller.tell(moment.index, moment.failing), fault=moment.failing)
        top, bottom = room.cut_top(min(318, 100 + 60 * max(1, len(self._names))))
        self._history(canvas, panel(canvas, top, "Entries, step by step"), moment)
        limits, files = bottom.columns(1, 1)
        key = self._keys[moment.index]
        if key and moment.facts.get("served", {}).get("origin") == "unknown":
            asked = sum(map(bool, self._keys[: moment.index + 1]))
            given = [value for value in moment.observer.oracle.entries[key].values if value.nonce <= asked]
            draw_fields(canvas, limits, moment.reply.result or {}, given)
        else:
            self._limits(canvas, limits, moment)
        self._files(canvas, files, moment)

    @cached_property
    def _notebook(self) -> Notebook:
        return Notebook()

    @cached_property
    def _names(self) -> dict[Key, str]:
        return {key: letter(number) for number, key in enumerate(self.notes[-1].entries)}

    @cached_property
    def _teller(self) -> Teller:
        return Teller(self.case, self.notes, self._names)

    @cached_property
    def _keys(self) -> list[Key | None]:
        """What each step asks for."""
        return [Key.of(step.args) if step.op in REQUESTS else None for step in self.case.steps]

    def _shown_keys(self, steps: range, index: int) -> list[Key]:
        nearest = (self._keys[step] for step in sorted(steps, key=lambda step: abs(step - index)))
        shown = list(dict.fromkeys([*filter(None, nearest), *reversed(list(self.notes[index].entries))]))[:_ROWS]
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
            if self.notes[step].life > (self.notes[step - 1].life if step else 0):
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
            held = self.notes[at].entries.get(key) if at >= 0 else None
            colour = _COLOURS.get(held.presence, PAPER) if held else PAPER
            canvas.rect(half, colour)
            if held and held.presence in _MEANINGS:
                unread = duration(self.notes[at].now - held.read_at)
                canvas.hover(half, f"{_MEANINGS[held.presence]}: {words.size(held.size)}, unread for {unread}")

    def _limits(self, canvas: Canvas, box: Box, moment: Moment[CacheObserver]) -> None:
        note = self.notes[moment.index]
        box = panel(canvas, box, "Limits", f"{duration(note.now - FIRST_WALL_S)} in, sim time {note.sim_time:,}")
        for value, limit, text, invariants in self._meters(moment):
            place, box = box.cut_top(32, gap=8)
            fault = moment.failing and value > limit and self.case.invariant in invariants
            meter(canvas, place, value, limit, text, fault=fault)

    def _meters(self, moment: Moment[CacheObserver]) -> Iterator[tuple[float, float, str, tuple[str, ...]]]:
        note, facts, params = self.notes[moment.index], moment.facts, self.case.params
        if "kept" in facts and facts["kept"]["bytes"]:
            kept, budget = facts["kept"]["bytes"], facts["kept"]["budget"]
            yield kept, budget, f"Geometry that outlasted a sweep: {kept:,} of {budget:,} bytes", ("cache.budget",)
        elif note.budget is not None:
            # Before a get, since a miss stores the entry anew.
            before = self.notes[moment.index - 1] if moment.index and self._keys[moment.index] else note
            held = [it for key, it in before.entries.items() if key.tier == "geometry"]
            size = sum(it.size for it in held if it.presence in (Presence.MUST, Presence.MAY))
            yield (
                size,
                note.budget,
                f"Geometry that may be cached: {size:,} bytes, with a budget of {note.budget:,}",
                (),
            )
        key = self._keys[moment.index]
        if key and key.tier == "geometry" and moment.index and key in self.notes[moment.index - 1].entries:
            unread = note.now - self.notes[moment.index - 1].entries[key].read_at
            limit = idle_limit(self.case.setup, key.step)
            text = f"{self._names[key]} was unread for {duration(unread)}, with a limit of {duration(limit)}"
            yield unread, limit, text, (self.case.invariant or "",) if "gone" in facts else ()
        if "plane" in facts and facts["served"]["hit"]:
            age, ttl = facts["plane"]["age"], params["sim_ttl"]
            yield max(age, 0), ttl, f"The plane served is {age:,} ticks old, with a TTL of {ttl:,}", ("cache.sim_ttl",)
        if disk := facts.get("disk"):
            most = disk["live_bytes"] + disk["entries"] * params["entry_overhead_bytes"]
            most += disk["bodies"] * params["body_overhead_bytes"]
            text = f"On disk: {disk['bytes']:,} bytes, of {most:,} allowed with overheads"
            yield disk["bytes"], most, text, ("cache.disk_use",)

    def _files(self, canvas: Canvas, box: Box, moment: Moment[CacheObserver]) -> None:
        seen = moment.played.seen or {}
        if "files" in seen:
            odd = {name for name, _ in moment.facts["names"]["unportable"]}
            rows = [(name, "outside") for name in seen["escaped"]] + [(name, "not portable") for name in sorted(odd)]
            faults = range(len(rows))
            largest = sorted(seen["files"].items(), key=lambda file: -file[1][0])
            rows += [(_short(name), words.size(size)) for name, (size, _) in largest]
            room = panel(canvas, box, "The directory", words.count(len(largest), "file"), fault=moment.failing)
            table(canvas, room, rows, (3, 1), faults=faults)
            return
        struck = [(step, it) for step, it in enumerate(self.case.steps[: moment.index + 1], 1) if _harm(it)]
        room = panel(canvas, box, "Faults so far")
        if struck:
            table(canvas, room, [(f"step {step}", _harm(it)) for step, it in struck], (1, 7), focus=len(struck) - 1)
        else:
            canvas.label(room, "None: no kill, no damage and no failed write.", MUTED, align="centre")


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
    seen, args = played.seen or {}, played.args
    if not seen.get("struck"):
        return ""
    if "at" in seen:
        call = seen["at"] if isinstance(seen["at"], dict) else {}
        return f"killed in a {played.op}, at the {call.get('kind')} of {_short(str(call.get('path')))}"
    if played.op == "damage":
        where = f" at byte {seen['offset']:,} of {seen['size']:,}" if args["how"] in ("truncate", "alter") else ""
        other = f" with {_short(seen['other'])}" if "other" in seen else ""
        return f"{args['how']} {_short(seen['file'])}{where}{other}"
    if played.op == "delete":
        return f"the directory was deleted while the game was {'running' if args['running'] else 'closed'}"
    return "killed between two steps" if played.op == "kill" else f"{args['fault']} in a {played.op}"


def _short(path: str) -> str:
    """Without the middle of each digest."""
    return "/".join(name if len(name) <= 16 else f"{name[:8]}…{name[-6:]}" for name in path.split("/"))


SCENE = CacheScene
