"""Bakes one catalogue again and again, each time with a fault at another point, and records what each one left."""

from collections.abc import Callable
from pathlib import Path

from msgspec import Struct

from fe_conformance.errors import AdapterFault
from fe_conformance.observers import disk
from fe_conformance.observers.base import Link
from fe_conformance.observers.pak.baking import source_calls
from fe_conformance.observers.pak.catalogue import Catalogue
from fe_conformance.observers.pak.engine import Engine, error_type
from fe_conformance.observers.pak.reading import Reading
from fe_conformance.steps import Json, Reply, Setup


class Trial(Struct, omit_defaults=True):
    """One bake whose fault really happened."""

    call: int
    """The pause point's number, or the size past which writes were refused."""
    kind: str
    path: str = ""
    during: dict[str, int] = {}
    """The directory at the pause."""
    changed_by_pause: bool = False
    from_afar: bool = False
    """Whether the paused call renames onto the destination, with no file in the directory that could be its source."""
    error: str | None = None
    counted_failures: bool = False
    """Whether the bake gave a report that admits a failure."""
    after: dict[str, int] = {}
    destination: str = ""
    """As the bake ended: `old` (which may be no file), `new`, the `rival`'s, `gone` or `broken`."""
    leftovers: list[str] = []
    late_calls: int = 0
    calls_left: int = 0
    second_error: str | None = None
    """Of the rival's bake, or of the bake after a kill."""
    unreaped: list[str] = []
    next_error: str | None = None
    """Of the next bake, if that met no fault."""

    @property
    def point(self) -> str:
        return f"{self.kind} {self.call}"


class Trials:
    """One `interrupt` or `starve` step. The method for each `how` gives whether its fault really happened."""

    def __init__(self, engine: Engine, setup: Setup, args: Json, second_process: Callable[[], Link]) -> None:
        self._engine = engine
        self._args = args
        self._second_process = second_process
        self._reaps = "reaps" in setup.capabilities
        self._older, self._catalogue, self._other = (Catalogue(setup, args, edition=it) for it in (1, 0, 2))
        self._name = self._catalogue.contents.name
        self._request = self._catalogue.request(args["workers"])

    def run(self, op: str) -> list[Trial]:
        """Leaves no file in the directory."""
        sound = self._prepare()
        self._usual_folders = self._folders()
        trials = [] if not sound else self._starve() if op == "starve" else self._interrupt()
        self._reset({})
        return trials

    def _prepare(self) -> bool:
        """Bakes undisturbed, to get an old file and to learn what the engine keeps beside a pak, such as a backup."""
        older = self._clean_bake(self._older, {})
        if older is None:
            return False
        self._start = older if self._args["old"] else {}
        newer = self._clean_bake(self._catalogue, self._start)
        if newer is None:
            return False
        self._usual_files = {self._name, *self._start, *newer}
        self._size = len(newer.get(self._name, b""))
        return True

    def _clean_bake(self, catalogue: Catalogue, start: dict[str, bytes]) -> dict[str, bytes] | None:
        """The files that it leaves, or None if it gives no whole pak."""
        self._engine.restore(start)
        whole = not self._engine.bake(catalogue.request(1)).error and Reading(self._engine, catalogue.contents).whole
        return self._engine.snapshot() if whole else None

    def _reset(self, files: dict[str, bytes]) -> None:
        # A folder may be a lock, which a kill or a failed removal would leave in the next bake's way.
        for folder in self._folders() - self._usual_folders:
            disk.delete(folder)
        self._engine.restore(files)

    def _folders(self) -> set[Path]:
        return {Path(it) for _, it in disk.walk(self._engine.link.directory) if it.is_dir(follow_symlinks=False)}

    def _interrupt(self) -> list[Trial]:
        first = self._args["first"]
        trials: list[Trial] = []
        for call in range(first, first + self._args["count"]):
            self._reset(self._start)
            plan = {"at": call, "do": "pause", "part": self._args["part"]}
            reply = self._engine.call("bake", self._request | {"plan": plan})
            if reply.paused is None:
                if trials:
                    trials[-1].next_error = error_type(reply)
                break
            where = reply.paused if isinstance(reply.paused, dict) else {}
            if not all(isinstance(where.get(field), str) for field in ("kind", "path")):
                raise AdapterFault(f"a bake paused with {reply.paused!r}", 'Send {"call", "kind", "path"}.')
            trial = Trial(call, where["kind"], where["path"], self._engine.listing(), not self._is_old())
            if trial.kind == "rename" and trial.path == self._name:
                least = sum(map(len, self._catalogue.contents.payloads))
                trial.from_afar = all(size < least for name, size in trial.during.items() if name != self._name)
            if getattr(self, f"_{self._args['how']}")(trial):
                trials.append(trial)
            if self._engine.crash:
                break
        return trials

    def _starve(self) -> list[Trial]:
        count, trials = self._args["count"], []
        # Under the limit, Python would leave half-written bytecode beside any module that it first imports.
        self._engine.restart({"PYTHONDONTWRITEBYTECODE": "1"})
        for limit in ((self._size - 1) * (count - index) // count for index in range(count)):
            self._reset(self._start)
            with disk.failing_writes(self._engine.link.pid, limit):
                reply = self._engine.bake(self._request)
            trial = Trial(limit, "limit")
            self._look(trial, reply)
            # The whole file cannot fit under the limit, so if it is there, the limit did not reach the writer.
            if trial.destination != "new":
                trials.append(trial)
            if self._engine.crash:
                break
        return trials

    def _fail(self, trial: Trial, how: str = "fail") -> bool:
        reply = self._resume(trial, {"at": trial.call, "do": how})
        return any(effect[0] == "fault" for effect in reply.effects)

    def _full(self, trial: Trial) -> bool:
        return self._fail(trial, "full") if trial.kind == "write" else self._pass(trial)

    def _cancel(self, trial: Trial) -> bool:
        if calls := source_calls(self._resume(trial, {"cancel": True})):
            trial.late_calls = calls["late"]
            trial.calls_left = self._catalogue.source_calls - calls["headers"] - calls["extractions"] + calls["late"]
        return True

    def _spoil(self, trial: Trial) -> bool:
        # Only at a write: damage that comes after the engine's last look at the file is beyond any engine.
        if trial.kind != "write" or trial.path == self._name or not trial.during.get(trial.path):
            return self._pass(trial)
        offset = disk.position(trial.during[trial.path], self._args["at"])
        try:
            spoiled = disk.flip(self._engine.link.directory / trial.path, offset)
        except PermissionError:
            # Windows lets a writer keep everyone else out.
            return self._pass(trial)
        self._resume(trial, {})
        return spoiled

    def _kill(self, trial: Trial) -> bool:
        self._engine.restart()
        self._look(trial, Reply())
        if self._reaps and trial.leftovers:
            trial.second_error = error_type(self._engine.bake(self._other.request(1)))
            trial.unreaped = [name for name in self._engine.listing() if name in trial.leftovers]
        return True

    def _rival(self, trial: Trial) -> bool:
        try:
            reply = self._engine.note(self._second_process().call("bake", self._other.request(1)))
        except AdapterFault as fault:
            hint = "Another bake to the same file was paused. If yours take turns, declare the input `serial_bakes`."
            raise AdapterFault(fault.cause, hint) from fault
        trial.second_error = error_type(reply)
        self._resume(trial, {})
        if trial.destination == "broken" and Reading(self._engine, self._other.contents).whole:
            trial.destination = "rival"
        return True

    def _pass(self, trial: Trial) -> bool:
        self._engine.resume({})
        return False

    def _resume(self, trial: Trial, args: Json) -> Reply:
        reply = self._engine.resume(args)
        self._look(trial, reply)
        return reply

    def _look(self, trial: Trial, reply: Reply) -> None:
        trial.error = error_type(reply)
        failures = (reply.result or {}).get("failures")
        trial.counted_failures = isinstance(failures, int) and failures > 0
        trial.after = self._engine.listing()
        trial.leftovers = [name for name in trial.after if name not in self._usual_files]
        if self._is_old():
            trial.destination = "old"
        elif self._name not in trial.after:
            trial.destination = "gone"
        else:
            trial.destination = "new" if Reading(self._engine, self._catalogue.contents).whole else "broken"

    def _is_old(self) -> bool:
        return self._engine.file(self._name) == self._start.get(self._name)
