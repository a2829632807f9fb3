"""Steps that come back to the last pak: a second bake, a stale stamp, and damage."""

from fe_conformance.engine.cases import Played
from fe_conformance.steps import Json
from fe_viewer.scenes.pak import ranges
from fe_viewer.toolkit import Canvas, headline, panel, table, words


def draw(canvas: Canvas, played: Played, sound: Json | None, broken: str | None) -> None:
    facts, seen, fault = played.facts, played.seen, bool(broken)
    after, mark = seen.get("picture"), seen.get("offset")
    titles = ("Before the damage", "With the damage")
    if again := facts.get("again"):
        mark, titles = again["first_difference"], ("The first bake", "The same source, baked again")
        outcome = "gives the same bytes" if mark is None else f"gives another file, from byte {mark:,} on"
        text = f"Baking the same source again {'fails' if again['error'] else outcome}."
    elif "stale" in facts:
        refused = "served" not in facts["stale"]["answers"]
        text = f"A pak from another {played.args['what']} is {'refused' if refused else 'opened and read'}."
    elif hurt := facts.get("hurt"):
        answers = " or ".join("wrong bytes" if it == "served" else f"“{it}”" for it in hurt["answers"])
        outcome = "The pak no longer opens" if hurt["error"] else f"Its keys give {answers}"
        text = f"One byte of {ranges.mesh_name(seen['blob'])} is damaged. {outcome}"
        text += ", where each should give “corrupt”." if fault and hurt["answers"] != ["corrupt"] else "."
        text += f" {words.count(hurt['bystanders'], 'other key')} failed too." if hurt["bystanders"] else ""
    elif facts["table"]["crashed"]:
        text = f"With damage at byte {mark:,}, the reader crashes."
    elif facts["table"]["misread"]:
        text = f"With damage at byte {mark:,}, outside the meshes, a key reads data that is not its own."
    else:
        text = f"Damage in {words.count(facts['table']['tried'], 'place')} never made a key read wrong data."
    room = headline(canvas, text, fault=fault)
    if "stale" in facts:
        strip, room = room.cut_top(92)
        rows = [("the pak was baked with", f"{seen['own']:,}"), ("the reader was asked for", f"{seen['asked']:,}")]
        inside = panel(canvas, strip, "Stamps", fault=fault)
        table(canvas, inside, rows, (1, 3), header=("", played.args["what"]), faults=[1] * fault)
    if sound and after:
        top, bottom = room.rows(1, 1)
        ranges.draw(canvas, top, sound, titles[0])
        ranges.draw(canvas, bottom, after, titles[1], damaged=mark, fault=fault)
    elif sound:
        ranges.draw(canvas, room, sound, "The pak")
