"""What the hosts recorded: the clock, restarts and the store."""

import re
from typing import Any

import msgspec

from fe_conformance.engine.cases import Case, Played
from fe_conformance.steps import Json
from fe_viewer.toolkit import Box, Canvas, Timeline, around, palette, panel, words
from fe_viewer.toolkit.file_calls import Trace

_STEPS_ON_THE_CLOCK = 60
_DEADLINE = re.compile(r"was due within \S+ ms of step (\d+), and \S+ ms passed$")


def _fact(played: Played, group: str, name: str) -> Any:
    facts = played.facts.get(group)
    return facts.get(name) if isinstance(facts, dict) else None


def _is_time(value: Any) -> bool:
    return isinstance(value, int | float) and 0 <= value < 1e15


def times_of(case: Case) -> list[float]:
    """The time before the first step and after each. Empty for a suite with no clock."""
    known = [_fact(played, "clock", "now") for played in case.steps]
    times: list[float] = [0]
    for now in known:
        times.append(now if _is_time(now) else times[-1])
    return times if any(map(_is_time, known)) else []


def stored(case: Case, index: int) -> Json | None:
    values = _fact(case.steps[index], "store", "values") if index >= 0 else None
    return values if isinstance(values, dict) else None


def store_title(played: Played) -> str:
    return "The store, which throws" if _fact(played, "store", "broken") else "The store"


def draw_clock(canvas: Canvas, box: Box, case: Case, times: list[float], index: int, failing: bool) -> None:
    shown = around(index, len(case.steps), _STEPS_ON_THE_CLOCK)
    has_store = stored(case, index) is not None
    room = panel(canvas, box, "The clock", f"{times[index + 1]:,} ms")
    lanes = ["steps", *["store"] * has_store, *["deadline"] * bool(due := _DEADLINE.search(case.detail[-200:]))]
    line = Timeline(canvas, room, times[shown.start], times[shown.stop], lanes, unit="ms", names_width=56)
    # Waits go first, so that the steps between them stand on top.
    for number in sorted(shown, key=lambda number: times[number] == times[number + 1]):
        played, start, end = case.steps[number], times[number], times[number + 1]
        colour = palette.GOOD if number <= index else palette.GREY
        tip = f"step {number + 1:,}: {words.call(played.op, played.args)}"
        if end > start:
            line.span(0, start, end, colour, tip=tip)
        else:
            line.mark(0, end, colour, "diamond" if _fact(played, "process", "restarted") else "dot", tip)
        for effect in played.reply.effects if played.reply and has_store and number <= index else ():
            match effect:
                case ["write" | "remove" | "refuse" as kind, time, what, *_] if _is_time(time):
                    tip = f"{kind} {words.brief(what)} at {time:,} ms"
                    line.mark(1, time, palette.GREEN, "square" if kind == "write" else "ring", tip)
    if due and case.comparison and _is_time(limit := case.comparison.expected) and int(due[1]) <= index + 1:
        since = times[int(due[1])]
        line.span(len(lanes) - 1, since, since + limit, palette.ORANGE, f"{limit:,} ms from step {due[1]}")
        if failing and _is_time(waited := case.comparison.actual):
            line.span(len(lanes) - 1, since + limit, since + waited, palette.FAULT, tip="too late")
            line.mark(len(lanes) - 1, since + waited, palette.FAULT, "cross", "too late")
    line.cursor(times[index + 1])


def trace_of(case: Case, index: int, failing: bool) -> Trace | None:
    """The step's file calls. A crash has a trace for each outcome, and the one that failed is shown."""
    seen = case.steps[index].seen
    outcomes = [it for it in case.variables.values() if failing and isinstance(it, dict) and "advice" in it]
    try:
        found = seen["traces"][outcomes[0]["number"] if outcomes else 0] if "traces" in seen else seen["trace"]
        return msgspec.convert(found, Trace)
    except (LookupError, TypeError, msgspec.ValidationError):  # It has none, or the case was edited.
        return None
