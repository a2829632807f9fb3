"""The calls on a writer so far, and the file once it is finished."""

from fe_conformance.engine.cases import Played
from fe_viewer.scenes.pak import ranges
from fe_viewer.toolkit import Canvas, headline, panel, table, words

_MOST_ROWS = 40


def draw(canvas: Canvas, steps: list[Played], broken: str | None) -> None:
    rows = [_row(it) for it in steps[-_MOST_ROWS:] if "writing" in it.facts]
    call, wanted, given = rows[-1]
    written = steps[-1].facts.get("written", {})
    text = f"“{call}” is {given}."
    if given != wanted:
        objection = steps[-1].facts["writing"]["objection"]
        text = f"“{call}” is {given}, though {objection or 'nothing is wrong with it'}."
    elif written.get("stray_payloads"):
        text = "The bytes of a blob that was rejected are in the finished file."
    elif written.get("faults"):
        text = "The finished file is not what the accepted calls describe."
    room = headline(canvas, text, fault=bool(broken))
    if picture := steps[-1].seen.get("picture"):
        right, room = room.cut_right(560)
        ranges.draw(canvas, right, picture, "The finished file", fault=bool(broken) and given == wanted)
    faults = {index for index, row in enumerate(rows) if row[1] != row[2]}
    inside = panel(canvas, room, "Calls on the writer", fault=bool(faults))
    table(canvas, inside, rows, (2.4, 1, 1), header=("call", "should be", "is"), faults=faults, focus=len(rows) - 1)


def _row(played: Played) -> tuple[str, str, str]:
    error = played.reply.error if played.reply else None
    wanted = "rejected" if played.facts["writing"]["objection"] else "accepted"
    return words.call(played.op, played.args), wanted, error.type if error else "accepted"
