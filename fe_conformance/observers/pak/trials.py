"""Bakes one catalogue again and again, each time with a fault at another point, and records what each one left."""

import errno
import os
import time
from collections.abc import Callable, Iterator
from contextlib import suppress

from msgspec import Struct, to_builtins

from fe_conformance.disk import After, Call, Fail, Kill, Killed
from fe_conformance.errors import AdapterFault
from fe_conformance.observers import disk
from fe_conformance.observers.base import Link
from fe_conformance.observers.pak.baking import source_calls
from fe_conformance.observers.pak.engine import Engine, error_type
from fe_conformance.observers.pak.rehearsal import Rehearsal
from fe_conformance.steps import Json, Reply

# A rival that makes no file call for this long is taken to wait for a lock. If it was only slow, the two take turns.
_WAITING_SECONDS = 0.25


class Trial(Struct):
    """One bake whose fault really happened. The spec describes the fields, under `fault.trials`."""

    point: str = ""
    kind: str = ""
    replaced_before: bool = False
    from_outside: bool = False
    error: str | None = None
    failures: int = 0
    destination: str = ""
    leftovers: list[str] = []
    late_calls: int = 0
    calls_left: int = 0
    damaged_bytes: int = 0
    second_error: str | None = None
    unreaped: list[str] = []
    next_error: str | None = None
    next_destination: str | None = None
    advice: str = ""


class Trials:
    """One `interrupt` step."""

    def __init__(self, engine: Engine, args: Json, second_process: Callable[[], Link]) -> None:
        self._engine, self._disk, self._second_process = engine, engine.link.disk, second_process
        self._args, self._how = args, args["how"]
        self._clean = Rehearsal(engine, args)
        self._request = self._clean.new.request(args["workers"])
        self._cancel_file = engine.link.enclosure / "cancel"
        self._trials: list[Trial] = []
        self._traces: list[Json] = []

    def run(self) -> Json:
        """Leaves no file in the directory."""
        if setback := self._clean.run():
            return setback
        states = self._from_recording() if self._how in ("kill", "power_cut") else 0
        first, count, spread = self._args["first"], self._args["count"], self._args["spread"]
        if self._how == "spoil" and spread:
            last = sum(it.kind == "write" and it.path != self._clean.name for it in self._clean.calls)
            for place in range(spread if last else 0)[first - 1 :][:count]:
                self._at_file_call(last, (place + 0.75) / spread)
        elif self._how != "power_cut":
            sources = 0 if self._how in ("full", "spoil") else self._clean.new.source_calls
            while count and first <= sources and self._at_source_call(first):
                first, count = first + 1, count - 1
            first = max(1, first - sources)
            for number in range(first, first + count):
                if not (
                    self._overlap(number) if self._how == "rival" else self._at_file_call(number, self._args["at"])
                ):
                    break
        self._disk.lay({name: it for name, it in self._clean.start.items() if it is None})
        fault = self._clean.facts() | {"trials": to_builtins(self._trials)}
        return {"fault": fault, "traces": self._traces, "states": states}

    def _from_recording(self) -> int:
        count, crashes = self._clean.crashes(power=self._how == "power_cut")
        for destination, crash in crashes.items():
            trace = self._clean.recording.json(crash)
            last = f"file call {crash.at} ({self._clean.recording.calls[crash.at - 1]})" if crash.at else "its start"
            # Where a kill alone does as much, no sync is the cure.
            trace["advice"] = self._advice(destination) or trace["advice"]
            self._trials.append(Trial(f"after {last}", "recorded", destination=destination, advice=trace["advice"]))
            self._traces.append(trace)
        return count

    def _at_source_call(self, number: int) -> bool:
        """Whether to go on to the next."""
        self._disk.lay(self._clean.start)
        request = self._request | {"plan": {"at": number, "do": "pause", "part": 0}}
        reply = self._engine.call("bake", request)
        if reply.paused is None:
            return False
        if not isinstance(reply.paused, dict) or not isinstance(kind := reply.paused.get("kind"), str):
            raise AdapterFault(f"a bake paused with {reply.paused!r}", 'Send {"call", "kind"}.')
        trial = Trial(f"at source call {number} ({kind})", kind, self._is_replaced())
        if self._how == "kill":
            others = [self._engine.link.another() for _ in range(self._args["others"])]
            for other in others:
                other.begin()
                other.call("bake", request)
            for other in others:
                other.kill()
            return self._record(trial, None)
        if self._how == "rival":
            self._bake_rival(trial)
        answers: Json = {"fail": {"at": number, "do": "fail"}, "cancel": {"cancel": True}, "rival": {}}
        reply = self._engine.resume(answers[self._how])
        return (self._how == "fail" and all(it[0] != "fault" for it in reply.effects)) or self._record(trial, reply)

    def _at_file_call(self, number: int, place: float) -> bool:
        """A full disk counts only writes, and damage only those to other files than the destination."""
        trial, met = Trial(), list[Call]()

        def before(call: Call) -> Fail | Kill | After | None:
            if (self._how in ("full", "spoil") and call.kind != "write") or (
                self._how == "spoil" and call.path == self._clean.name
            ):
                return None
            met.append(call)
            if len(met) == number:
                return self._strike(trial, call, place)
            return Fail(errno.ENOSPC) if self._how == "full" and len(met) > number else None

        self._disk.lay(self._clean.start)
        plan = {"at": 0, "do": "pause", "cancel_file": str(self._cancel_file)} if self._how == "cancel" else None
        try:
            with self._disk.before_each(before):
                reply = self._engine.bake(self._request | {"plan": plan})
        except Killed as killed:
            return self._record(trial, None, killed.call)
        if len(met) < number:
            return False
        # An adapter removes the file when its engine learns of it. If it never did, it will not at a later call.
        return not disk.delete(self._cancel_file) and self._record(trial, reply, met[number - 1])

    def _strike(self, trial: Trial, call: Call, place: float) -> Fail | Kill | After | None:
        trial.point = f"at file call {len(self._disk.calls) + 1} ({call})"
        trial.kind, trial.replaced_before = call.kind, self._is_replaced()
        trial.from_outside = call.kind == "rename" and call.target == self._clean.name and os.path.isabs(call.path)
        if self._how == "cancel":
            self._cancel_file.touch()
        elif self._how == "spoil":
            # Not at a later call: damage that comes after the engine's last look at the file is beyond any engine.
            return After(lambda it: self._spoil(trial, it.path, place))
        elif self._how == "kill":
            return Kill(self._args["part"])
        else:
            return Fail(errno.ENOSPC if self._how == "full" else errno.EIO, self._args["part"])
        return None

    def _spoil(self, trial: Trial, name: str, place: float) -> None:
        size = disk.listing(self._engine.link.directory).get(name, 0)
        # Windows lets a writer keep everyone else out.
        with suppress(PermissionError):
            if size and disk.flip(self._engine.link.directory / name, offset := disk.position(size, place)):
                trial.point, trial.damaged_bytes = f"at byte {offset:,} of {size:,} in {name}", size

    def _overlap(self, number: int) -> bool:
        """A rival bakes while the first is held at a file call. If it waits for a lock, the first goes on."""

        def own_calls() -> list[Call]:
            return [it for it in self._disk.calls if not it.process]

        def turns() -> Iterator[int]:
            yield 0
            while len(own_calls()) < number - 1:
                yield 0
            made, since = 0, time.monotonic()
            while time.monotonic() - since < _WAITING_SECONDS:
                yield 1
                if len(self._disk.calls) > made:
                    made, since = len(self._disk.calls), time.monotonic()

        if number > len(self._clean.calls):
            return False
        self._disk.lay(self._clean.start)
        theirs = "bake", self._clean.rival.request(1)
        replies = self._engine.link.interleave(("bake", self._request), self._second_process(), theirs, turns())
        reply, second = map(self._engine.note, replies)
        call = (own_calls() or self._clean.calls)[:number][-1]
        return self._record(Trial(f"at file call {number} ({call})", call.kind, second_error=error_type(second)), reply)

    def _bake_rival(self, trial: Trial) -> None:
        try:
            reply = self._engine.note(self._second_process().call("bake", self._clean.rival.request(1)))
        except AdapterFault as fault:
            hint = "Another bake to the same file was paused. If yours take turns, declare the input `serial_bakes`."
            raise AdapterFault(fault.cause, hint) from fault
        trial.second_error = error_type(reply)

    def _record(self, trial: Trial, reply: Reply | None, struck: Call | None = None) -> bool:
        """With no reply, the process is killed."""
        if reply is None:
            self._engine.link.kill()
        failed = self._how in ("fail", "full")
        self._traces.append(
            self._disk.json(0, struck if failed or not reply else None, "failure" if failed else "kill")
        )
        files = self._disk.files()
        trial.leftovers = self._clean.leftovers(files)
        if reply is None:
            self._engine.restart()
        else:
            failures = (reply.result or {}).get("failures")
            trial.error, trial.failures = error_type(reply), failures if isinstance(failures, int) else 0
            if self._how == "cancel" and (calls := source_calls(reply)):
                trial.late_calls = calls["late"]
                trial.calls_left = (
                    self._clean.new.source_calls - calls["headers"] - calls["extractions"] + calls["late"]
                )
        self._bake_again(trial)
        trial.destination = self._clean.destination(files)
        trial.advice = self._traces[-1]["advice"] = self._advice(trial.destination)
        self._trials.append(trial)
        return not self._engine.crash

    def _bake_again(self, trial: Trial) -> None:
        """The same source, on the directory as the fault left it. Not where a stale lock may rightly make it wait."""
        if self._how == "kill":
            due = "reaps" in self._engine.setup.capabilities
        else:
            due = trial.error is not None and trial.kind != "remove" and not self._args["spread"]
        if due and not self._engine.crash:
            trial.next_error = error_type(self._engine.bake(self._request))
            files = self._disk.files()
            trial.unreaped = sorted(files.keys() & trial.leftovers)
            trial.next_destination = self._clean.destination(files)

    def _advice(self, destination: str) -> str:
        """What a kill that leaves the destination so says about the bake's calls."""
        if destination not in ("gone", "broken") or self._engine.crash:
            return ""
        alike = self._clean.crashes(power=False)[1].get(destination)
        return self._clean.recording.advice(alike) if alike else ""

    def _is_replaced(self) -> bool:
        return self._engine.file(self._clean.name) != self._clean.start.get(self._clean.name)
