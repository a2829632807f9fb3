"""A bake that was interrupted at each of its points, with the file calls and the files of one of them."""

from fe_conformance.engine.cases import Played
from fe_conformance.steps import Json
from fe_viewer.toolkit import Box, Canvas, file_calls, panel, table, words

_DESTINATIONS = {"old": "as it was", "new": "the new pak", "rival": "the second bake's"}


def draw(canvas: Canvas, room: Box, played: Played, named: Json | None) -> None:
    trials = played.facts["fault"]["trials"]
    if not trials:
        return
    focus = trials.index(named) if named else len(trials) - 1
    top, bottom = room.cut_top(170)
    rows = [
        (
            it["point"],
            _said(it, played.args["how"]),
            _DESTINATIONS.get(it["destination"], it["destination"]),
            ", ".join(it["leftovers"]),
        )
        for it in trials
    ]
    header = ("the fault comes", "the bake says", "the pak is", "left behind")
    inside = panel(
        canvas,
        top,
        "Each fault and what it left",
        "the calls of the marked one are below" if named else "the calls of the last are below",
    )
    table(canvas, inside, rows, (5, 1.3, 1.3, 2.4), header=header, faults=[focus] if named else (), focus=focus)
    if "calls" in (trace := played.seen["traces"][focus]):
        file_calls(canvas, bottom, trace, fault=bool(named))
    else:
        files = [(name, words.size(size)) for name, size in trace["files"].items()]
        table(canvas, panel(canvas, bottom, "Files left", "a format 1 case has no file calls"), files, (5, 2))


def _said(trial: Json, how: str) -> str:
    said = "nothing" if how in ("kill", "power_cut") else trial["error"] or "success"
    return f"{said}, second {trial['second_error']}" if trial["second_error"] else said
