"""An undisturbed bake, which shows what the engine does when nothing goes wrong, and what a crash could leave."""

from functools import cache

from fe_conformance.disk import Call, Crash, Files
from fe_conformance.observers.pak.catalogue import Catalogue
from fe_conformance.observers.pak.engine import Engine
from fe_conformance.observers.pak.reading import Reading
from fe_conformance.steps import Json


class Rehearsal:
    def __init__(self, engine: Engine, args: Json) -> None:
        self._engine, self._disk = engine, engine.link.disk
        self._older, self.new, self.rival = (Catalogue(engine.setup, args, edition=it) for it in (1, 0, 2))
        self.name = self.new.contents.name
        self._over_old = args["old"]
        self.start: Files = {}
        """The directory that each bake starts from."""
        self.calls: list[Call] = []
        """Those at which the bake can be stopped."""
        self._known: dict[object, str] = {}
        self.crashes = cache(self._crashes)

    def run(self) -> Json:
        """Bakes the old pak and then the new. If one is not whole, gives the facts that show why."""
        self.start = self._engine.folders()
        if setback := self._bake(self._older):
            return setback
        self.start = self._disk.files() if self._over_old else self._engine.folders()
        if setback := self._bake(self.new):
            return setback
        self.recording = self._disk.recording()
        self._known = {None: "gone", self.recording.after.get(self.name): "new", self.start.get(self.name): "old"}
        return {}

    def _bake(self, catalogue: Catalogue) -> Json:
        self._disk.lay(self.start)
        self.calls = []
        with self._disk.before_each(self.calls.append):
            reply = self._engine.bake(catalogue.request(1))
        if reply.error:
            return {"rehearsal": {"error": reply.error.type}}
        reading = Reading(self._engine, catalogue.contents)
        return {} if reading.whole else {"pak": reading.facts()}

    def facts(self) -> Json:
        return {
            "blind": self.recording.blind,
            "payload_bytes": sum(map(len, self.new.contents.payloads)),
            "seen_bytes": sum(it.size for it in self.recording.calls if it.kind == "write"),
            "stoppable_bytes": sum(it.size for it in self.calls if it.kind == "write"),
        }

    def leftovers(self, files: Files) -> list[str]:
        """What a clean bake leaves too, such as a log or a backup, is no leftover."""
        usual = {*self.start, *self.recording.after}
        return sorted(name for name, content in files.items() if content is not None and name not in usual)

    def destination(self, files: Files) -> str:
        """Unknown bytes are read with no file beside them, since a pak that needs a journal is not whole."""
        content = files.get(self.name)
        if content not in self._known:
            self._disk.lay({name: it for name, it in self.start.items() if it is None} | {self.name: content})
            editions = {"new": self.new.contents, "rival": self.rival.contents}
            large = len(content or b"") >= min(sum(map(len, it.payloads)) for it in editions.values())
            whole = (name for name, contents in editions.items() if large and Reading(self._engine, contents).whole)
            self._known[content] = next(whole, "broken")
        return self._known[content]

    def _crashes(self, power: bool) -> tuple[int, dict[str, Crash]]:
        """How many states were looked at, and one for each thing that the destination can end as."""
        count, found = 0, dict[str, Crash]()
        for crash in self.recording.crashes(power=power):
            count += 1
            # One broken state is enough, and each further one would cost a read.
            if "broken" not in found or crash.files.get(self.name) in self._known:
                found.setdefault(self.destination(crash.files), crash)
            if self._engine.crash:
                return count, found
        return count, {ending: self._reduced(crash, ending) for ending, crash in found.items()}

    def _reduced(self, crash: Crash, ending: str) -> Crash:
        return self.recording.reduce(crash, lambda it: self.destination(it.files) == ending)
