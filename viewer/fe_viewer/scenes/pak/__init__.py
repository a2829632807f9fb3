"""The `pak` suite: keys to byte ranges, colliding tuples, and the file calls around each fault."""

from fe_conformance.observers.base import Observer
from fe_conformance.observers.pak.tuples import Shape
from fe_conformance.steps import Json
from fe_viewer.scene import Moment, Scene
from fe_viewer.scenes.pak import bakes, faults, ranges
from fe_viewer.toolkit import Box, Canvas, headline, panel, table, words


class PakScene(Scene[Observer, None]):
    def draw(self, canvas: Canvas, moment: Moment[Observer]) -> None:
        played, facts = moment.played, moment.facts
        named = self.case.variables if moment.failing else {}
        room = headline(canvas, played.sentence, fault=moment.failing)
        if "ids" in facts:
            _ids(canvas, room, facts["ids"]["given"], named.get("it"))
        elif "baked" in facts:
            bakes.draw(canvas, room, moment, named)
        elif "fault" in facts:
            faults.draw(canvas, room, played, named.get("it"))
        elif played.op in ("open_writer", "add_blob", "add_alias", "finish"):
            self._writer(canvas, room, moment, named)
        elif "pak" in facts:
            ranges.draw(canvas, room, facts["pak"], "The pak of an undisturbed bake", named, fault=moment.failing)
        else:
            self._reread(canvas, room, moment, named)

    def _writer(self, canvas: Canvas, room: Box, moment: Moment[Observer], named: Json) -> None:
        if "pak" in moment.facts:
            right, room = room.cut_right(600)
            ranges.draw(canvas, right, moment.facts["pak"], "The finished file", named, fault=moment.blames("pak"))
        steps = self.case.steps[: moment.index + 1]
        rows = [
            (words.call(it.op, it.args), it.reply.error.type if it.reply and it.reply.error else "accepted")
            for it in steps
        ]
        last, fault = len(rows) - 1, moment.blames("error")
        inside = panel(canvas, room, "Calls on the writer", fault=fault)
        table(canvas, inside, rows, (2.6, 1), faults=[last] * fault, focus=last)

    def _reread(self, canvas: Canvas, room: Box, moment: Moment[Observer], named: Json) -> None:
        """A step that comes back to the last pak: a second bake, another stamp, or damage."""
        facts, earlier = moment.facts, reversed(self.case.steps[: moment.index])
        sound = next((it.facts["pak"] for it in earlier if "pak" in it.facts), None)
        after = (
            named.get("reading") or facts.get("damaged") or next(iter(facts.get("table", {}).get("readings", ())), None)
        )
        titles = ("Before the damage", "With the damage")
        if rebaked := (moment.played.seen or {}).get("rebaked"):
            after = {"pak": rebaked, "offset": facts["again"]["first_difference"]}
            titles = ("The first bake", "The same source, baked again")
        if sound and after:
            top, bottom = room.rows(1, 1)
            ranges.draw(canvas, top, sound, titles[0], {})
            ranges.draw(canvas, bottom, after["pak"], titles[1], named, damaged=after["offset"], fault=moment.failing)
        elif sound:
            ranges.draw(canvas, room, sound, "The pak", {})


def _ids(canvas: Canvas, box: Box, given: list[Json], named: Json | None) -> None:
    rows = [(it["change"], str(Shape(*it["tuple"])), it["id"], it["earlier"] or "") for it in given]
    inside = panel(canvas, box, "The tuple and its near misses", "hexadecimal")
    header = ("change", "environment, structure, surfaces", "id", "earlier in this case")
    table(canvas, inside, rows, (1.5, 2.4, 1.5, 1.5), header=header, faults=[given.index(named)] if named else ())


SCENE = PakScene
