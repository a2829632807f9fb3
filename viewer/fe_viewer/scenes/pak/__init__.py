"""The `pak` suite: keys to byte ranges, colliding tuples, and the directory at each fault."""

from fe_conformance.engine.cases import Played
from fe_conformance.observers.pak.observer import PakObserver
from fe_conformance.steps import Json
from fe_viewer.scene import Moment, Scene
from fe_viewer.scenes.pak import bakes, faults, ids, rereads, writer
from fe_viewer.toolkit import Canvas, headline


class PakScene(Scene[PakObserver, Json | None]):
    observer = PakObserver

    def note(self, observer: PakObserver, played: Played) -> Json | None:
        return observer.picture

    def draw(self, canvas: Canvas, moment: Moment[PakObserver]) -> None:
        played, broken = moment.played, self.case.invariant if moment.failing else None
        if played.op in ("identity", "legacy_identity") and not moment.reply.error:
            ids.draw(canvas, played, moment.observer.ids, broken)
        elif played.op == "bake":
            bakes.draw(canvas, played, self.case.params, broken)
        elif "fault" in played.facts:
            faults.draw(canvas, played, self.case.params, broken)
        elif "writing" in played.facts:
            writer.draw(canvas, self.case.steps[: moment.index + 1], broken)
        elif played.facts:
            rereads.draw(canvas, played, self.notes[moment.index], broken)
        else:
            text = "The adapter is killed and started again." if played.op == "restart" else "Nothing was checked here."
            headline(canvas, text, fault=moment.failing)


SCENE = PakScene
