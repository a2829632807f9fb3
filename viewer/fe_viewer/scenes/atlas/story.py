"""What a step showed, in words."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from fe_conformance.engine.cases import Played
from fe_conformance.observers.atlas.ground import View
from fe_conformance.observers.atlas.screen import Size
from fe_conformance.observers.atlas.stage import Picture
from fe_conformance.observers.atlas.traffic import Request
from fe_conformance.steps import Facts, Json
from fe_viewer.toolkit.words import count


class Note(NamedTuple):
    now: float
    view: View | None
    spot: tuple[float, float]
    """Where the player is, before it is floored to the grid."""
    field: str
    viewport: Size
    picture: Picture
    """Of the last frame."""
    unanswered: tuple[Request, ...]
    answered: Request | None


def named(view: Sequence[Any] | None) -> str:
    return "nothing" if view is None else f"{view[0]}, step {view[1]}, at ({view[2]}, {view[3]})"


def story(played: Played, note: Note) -> str:
    args = played.args
    if played.op == "go":
        return f"The player goes to {named([args['body'], args['step'], args['x'], args['y']])}."
    if played.op == "deliver":
        if note.answered is None:
            return "No request is waiting for an answer."
        late = "" if note.answered.view == note.view else " The player is elsewhere by now."
        return f"The server answers {args['status']} for {named(note.answered.view)}.{late}"
    if played.op == "frame":
        source = played.facts.get("source")
        return f"A frame shows {named(source['shown'])}." if source else "A frame is drawn."
    if played.op == "resize":
        return f"The viewport is {args['width']}x{args['height']} pixels."
    return f"The player chooses {args['field']}." if played.op == "show" else f"{args['ms']:,} ms pass."


def complaint(broken: str, facts: Facts, note: Note, params: Json) -> tuple[str, str] | None:
    """What is wrong, and where to look: "screen", "uploads", "requests" or "replies". None for a user's invariant."""
    screen, source, uploads = facts.get("screen", {}), facts.get("source", {}), facts.get("uploads", {})
    if broken == "colors":
        if wrong := facts["picture"]["wrong_cells"]:
            return f"{count(wrong, 'cell has', 'cells have')} the wrong colour for {note.field}.", "screen"
        return f"The player chose {note.field} long ago, and the screen still shows another field.", "screen"
    if broken == "once":
        sent, allowed = uploads["pixels"], uploads["allowed"]
        return f"Nothing changed, yet it uploads again: {sent:,} pixels so far, where {allowed:,} would do.", "uploads"
    if broken == "per_cell":
        if (side := source.get("pixels_per_cell", 1)) > 1:
            return f"Each cell was uploaded as {side}x{side} pixels, not as one.", "uploads"
        return f"{uploads['largest']:,} pixels were uploaded for at most {uploads['cells']:,} cells.", "uploads"
    if broken == "ratio":
        (across, down), least, most = facts["layout"]["ratio"], params["pixels_least"], facts["layout"]["most"]
        allowed = f"{most:g}" if least == most else f"{least:g} to {most:g}"
        return f"A cell is drawn {across:g}x{down:g} pixels large, and this step allows {allowed}.", "screen"
    if broken == "extent":
        return _extent(facts, note, params)
    if broken == "snap":
        if off_grid := facts.get("requests", {}).get("off_grid"):
            step, x, y = off_grid[0]
            return f"It asked for step {step} at ({x}, {y}), which is not on that step's grid.", "requests"
        instead = f" It asked for {named(note.unanswered[-1].view)}." if note.unanswered else ""
        return f"It never asked for {named(note.view)}.{instead}", "requests"
    if broken == "stale_guard":
        if source.get("stale"):
            return f"It shows {named(source['shown'])}, and the player is at {named(note.view)}.", "screen"
        return f"The canvas for {named(note.view)} came long ago, and is still not shown.", "replies"
    if broken == "annotations":
        lines = facts["lines"]
        if lines["stray"]:
            return f"{count(lines['stray'], 'line is', 'lines are')} drawn where this canvas has none.", "screen"
        missing = count(lines["missing"], "line is", "lines are")
        return f"After {lines['missing_frames']} frames, {missing} still missing from this canvas.", "screen"
    if broken == "pending" and (gap := facts.get("retry", {}).get("gap_ms", 1e99)) < params["retry_min_ms"]:
        return f"After Pending it asked again within {gap:g} ms. The least is {params['retry_min_ms']}.", "requests"
    if broken == "pending" and not (screen.get("blank") and screen["after_error"]):
        return f"{facts['pending']['unasked_ms']:,} ms after Pending, it has not asked again.", "replies"
    if broken not in ("hold_swap", "pending"):
        return None
    if screen.get("blank"):
        return f"The old canvas is gone{' after an error' * screen['after_error']}, and the screen is blank.", "screen"
    if screen.get("mixed"):
        return "This frame shows parts of two different pictures.", "screen"
    return f"{count(screen.get('holes', 0), 'cell is', 'cells are')} missing from the canvas.", "screen"


def _extent(facts: Facts, note: Note, params: Json) -> tuple[str, str]:
    (wide, high), widest, tallest = note.viewport, params["max_width"], params["max_height"]
    for width, height, across, down in facts.get("requests", {}).get("extents", []):
        asked = f"It asked for {width}x{height} cells"
        if width not in range(1, widest + 1) or height not in range(1, tallest + 1):
            return f"{asked}, and the largest extent is {widest}x{tallest}.", "requests"
        if (across < wide and width < widest) or (down < high and height < tallest):
            return f"{asked}, which cover {across:g}x{down:g} pixels of a {wide}x{high} viewport.", "requests"
    return "The canvas leaves part of the screen bare.", "screen"
