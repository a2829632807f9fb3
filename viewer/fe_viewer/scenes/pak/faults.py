"""A bake that was interrupted at each of its points, and the directory that each time left."""

from msgspec import convert

from fe_conformance.engine.cases import Played
from fe_conformance.observers.pak.observer import SYMPTOMS
from fe_conformance.observers.pak.trials import Trial
from fe_conformance.steps import Json
from fe_viewer.toolkit import Box, Canvas, headline, meter, palette, panel, table, words

_EVENTS = {
    "fail": "A failure",
    "cancel": "A cancellation",
    "kill": "A kill",
    "rival": "A second bake",
    "full": "A full disk",
    "spoil": "Damage to the temporary file",
    "starve": "A full disk",
}
_DESTINATIONS = {
    "old": "as it was before",
    "new": "the whole new pak",
    "rival": "the second bake's pak",
    "gone": "GONE",
    "broken": "BROKEN",
}
_SIGNS = {
    "pak.atomic": ("torn",),
    "pak.preserve": ("unreported", "replaced", "crashed"),
    "pak.validate": ("torn", "unreported", "crashed"),
    "pak.cleanup": ("littered", "from_afar", "stuck"),
    "pak.orphans": ("unreaped",),
    "pak.report": ("uncounted",),
}
_OUTCOMES = {
    "torn": "leaves neither the old pak nor a whole new one",
    "unreported": "is reported as success, though there is no whole new pak",
    "uncounted": "is missing from the report, which counts no failures",
    "replaced": "is reported, but the old pak is lost",
    "crashed": "crashes the bake",
    "littered": "leaves a temporary file behind",
    "from_afar": "finds no temporary file beside the destination",
    "stuck": "leaves something that stops the next bake",
    "disturbed": "makes one of the two bakes fail",
    "unreaped": "leaves a file that the next bake does not remove",
}


def draw(canvas: Canvas, played: Played, params: Json, broken: str | None) -> None:
    how, trials = played.facts["fault"]["how"], convert(played.seen["trials"], list[Trial])
    signs = ("disturbed",) if broken and how == "rival" else _SIGNS.get(broken or "", ())
    shown = {index: sign for index, it in enumerate(trials) for sign in reversed(signs) if SYMPTOMS[sign](it)}
    allowed = params["cancel_calls"] * played.args["workers"]
    focus = next(iter(shown), len(trials) - 1)
    text = f"{_EVENTS[how]} at each of {words.count(len(trials), 'point')} in a bake."
    if shown:
        text = f"{_EVENTS[how]} at {_place(trials[focus])} {_OUTCOMES[shown[focus]]}."
    elif broken == "pak.cancel":
        focus = max(range(len(trials)), key=lambda index: trials[index].late_calls)
        shown = {focus: ""}
        text = f"After a cancellation, the bake goes on for {trials[focus].late_calls:,} more source calls."
    left, right = headline(canvas, text, fault=bool(broken)).columns(5, 4)
    rows = [(_place(it), _said(it, how), _DESTINATIONS[it.destination], str(len(it.leftovers) or "")) for it in trials]
    inside = panel(canvas, left, "One bake for each point")
    header = ("interrupted at", "the bake says", "the pak is then", "litter")
    table(canvas, inside, rows, (2, 1.5, 2.1, 0.7), header=header, faults=shown, focus=focus)
    trial = trials[focus]
    if how == "cancel":
        strip, right = right.cut_top(72)
        inside = panel(canvas, strip, "Source calls after the cancellation", fault=broken == "pak.cancel")
        meter(canvas, inside, trial.late_calls, allowed, f"{trial.late_calls:,} made, {allowed:,} allowed")
    during, after = right.rows(1, 1)
    if how != "starve":
        _directory(canvas, during, f"The directory at {_place(trial)}", trial.during, {})
    kept = "still there after the next bake" if trial.unreaped else "left behind"
    notes = dict.fromkeys(trial.leftovers, kept) | {"world.pak": _DESTINATIONS[trial.destination]}
    wrong = [*trial.leftovers] if shown.get(focus) in ("littered", "unreaped") else []
    wrong += ["world.pak"] * (trial.destination in ("gone", "broken") or shown.get(focus) == "unreported")
    _directory(canvas, after, "The directory afterwards", trial.after, notes, wrong)


def _place(trial: Trial) -> str:
    return f"byte {trial.call:,}" if trial.kind == "limit" else f"call {trial.call} ({trial.kind})"


def _said(trial: Trial, how: str) -> str:
    second = f", second {trial.second_error}" if trial.second_error else ""
    return ("nothing" if how == "kill" else trial.error or "success") + second


def _directory(
    canvas: Canvas, box: Box, title: str, files: dict[str, int], notes: dict[str, str], wrong: list[str] | None = None
) -> None:
    inside = panel(canvas, box, title, fault=bool(wrong))
    names = sorted({*files, "world.pak"})
    for index, name in enumerate(names[: int(inside.h // 40)]):
        card, fault = Box(inside.x, inside.y + 40 * index, inside.w, 37), name in (wrong or ())
        fill = palette.tint(palette.FAULT) if fault else palette.PAPER if name in files else palette.WHITE
        canvas.rect(card, fill, palette.FAULT if fault else palette.RULE)
        first, second = card.inset(8, 2).rows(1, 1, gap=0)
        canvas.label(first, name, palette.INK if name in files else palette.GREY, size=12, style="bold")
        details = [words.size(files[name]) if name in files else "no such file", notes.get(name, "")]
        canvas.label(second, ", ".join(filter(None, details)), palette.FAULT_TEXT if fault else palette.MUTED, size=12)
