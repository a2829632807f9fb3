"""The harness's hold on an implementation: it outlives the processes and the cases that come and go."""

import contextlib
import shutil
import tempfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from fe_conformance.adapter.child import Child, Handshake
from fe_conformance.adapter.launch import Launch
from fe_conformance.adapter.replies import ReplyChecker
from fe_conformance.adapter.scratch import make_case_directory
from fe_conformance.adapter.system_clock import SystemClock, clean_up, with_clock
from fe_conformance.adapter.turns import take_turns
from fe_conformance.disk import Disk, Files, Killed
from fe_conformance.errors import AdapterFault
from fe_conformance.spec.model import Operation, Suite
from fe_conformance.steps import UNCAUGHT, Json, Reply

# Time for an adapter to leave by itself at the end of a run, so that its coverage or profile data is written.
_GRACE_SECONDS = 2.0


class AdapterLink:
    """Implements `hosts.link.Link`, and adds the pipelined calls that the engine uses."""

    def __init__(self, launch: Launch, scratch: Path) -> None:
        self.launch = launch
        self._scratch = Path(tempfile.mkdtemp(dir=scratch))
        self._child: Child | None = None
        self._greeted: Sequence[Suite] = ()
        self._altered = False
        self._last_log = ""
        self._others: list[AdapterLink] = []
        self._begin: Json = {}
        self._called: Operation | None = None
        self._sent_ahead: list[str] = []
        self._post_sequel: Callable[[], None] | None = None
        self._cases = 0
        self.debugging = False
        """Set while the step that a debugger should stop in is being driven."""
        self.enclosure = self.directory = self._scratch
        self.disk = Disk(str(self._scratch))
        self.system_clock = SystemClock(scratch) if launch.faketime else None
        self._number = 0
        """Among the processes on one directory."""
        self._watched = False

    def greet(
        self, suites: Sequence[Suite], env: Mapping[str, str] | None = None, cwd: Path | None = None
    ) -> Handshake:
        """Starts a new process."""
        self.kill()
        cwd = cwd if cwd and self.launch.movable else self.launch.cwd
        self._watched = all(suite.directory for suite in suites)
        # The process host varies the hash seed itself, and its cases replay only if the usual one is fixed.
        usual = {"PYTHONHASHSEED": "0"} if any("process" in suite.hosts for suite in suites) else {}
        launch = replace(self.launch, watched=self._watched, env=usual | self.launch.env)
        self._child = Child(launch, self._scratch, env or {}, cwd)
        self._greeted, self._altered = suites, bool(env) or cwd != self.launch.cwd
        handshake = self._child.greet(suites)
        if self.system_clock:
            handshake.claims = [with_clock(it, suites) for it in handshake.claims]
        return handshake

    def aim(self, suite: Suite, claimed_profile: str, params: Json) -> None:
        """Chooses what the following cases check."""
        if self._begin.get("suite") != suite.name:
            self._suite, self._checker = suite, ReplyChecker(suite)
        self._begin = {"suite": suite.name, "profile": claimed_profile, "params": params}

    def open_case(self, post_sequel: Callable[[], None] | None = None, watched: bool = True) -> None:
        """Posts the `begin` of a case that owes nothing to the one before.

        `post_sequel` posts the steps that follow the one being driven. Unless it is `watched`, the disk is blind.
        """
        self._sent_ahead, self._post_sequel = [], post_sequel
        self._drop_others()
        if self.system_clock:
            self.system_clock.move(0)
        if self._child is None or self._child.due or self._altered or not self._knows_suite():
            self.greet([self._suite])
        if self._suite.directory:
            self._cases += 1
            # The last case's instance lives until this `begin`, and may hold its files open till then.
            used, self.enclosure = f"{self._scratch}/{self._cases - 2}", self._scratch / str(self._cases)
            self._begin["directory"] = make_case_directory(str(self.enclosure), used)
            self.directory, self.disk = Path(self._begin["directory"]), Disk(self._begin["directory"])
            self.child.process.watch.aim(self.disk if watched else None)
        self.child.post("begin", self._begin)

    def _knows_suite(self) -> bool:
        return self._watched == self._suite.directory and any(suite is self._suite for suite in self._greeted)

    @property
    def child(self) -> Child:
        if self._child is None:
            raise AdapterFault("a step came after a kill, with no restart between them")
        return self._child

    @property
    def running(self) -> bool:
        return self._child is not None

    @property
    def pid(self) -> int:
        return self.child.process.pid

    @property
    def log(self) -> str:
        """The end of stderr. It is complete only once the process has been killed."""
        return self._child.process.log if self._child else self._last_log

    def take(self, operation: Operation | None, may_raise: bool = False) -> Reply:
        """The next reply, which answers this operation, or `begin` for None."""
        try:
            if operation is None:
                reply = self.child.take(max(1, self.launch.startup_timeout / self.launch.timeout))
            else:
                reply = self.child.take(operation.patience)
        except Killed:
            self._sent_ahead = []
            self.kill()
            raise
        if not (may_raise and reply.error and reply.error.type == UNCAUGHT):
            self._checker.check(operation, reply)
        return reply

    def check(self, operation: Operation, reply: Reply) -> None:
        """For a reply that was taken straight from the child."""
        self._checker.check(operation, reply)

    def post_ahead(self, op: str, args: Json, debug: bool) -> None:
        """Posts a request for which a `call` is still to come."""
        self.child.post(op, args, debug)
        self._sent_ahead.append(op)

    def call(self, op: str, args: Json) -> Reply:
        self._called = self._suite.operations[op]
        if not self._sent_ahead:
            self.child.process.watch.prepare()
            self.child.post(op, args, self.debugging)
            self.child.flush()
        elif (promised := self._sent_ahead.pop(0)) != op:
            raise RuntimeError(f"the driver's opening has {promised}, but it called {op}")
        return self.take(self._called)

    def resume(self, args: Json) -> Reply:
        self.child.process.watch.prepare()
        self.child.resume(args)
        return self.take(self._called)

    def begin(
        self,
        kept: Any = None,
        *,
        env: Mapping[str, str] | None = None,
        cwd: Path | None = None,
        may_raise: bool = False,
        last: bool = False,
    ) -> Reply:
        if self._child is None or self._child.due:
            self.greet([self._suite], env, cwd)
            self.child.process.watch.aim(self.disk, self._number)
        self.child.process.watch.prepare()
        self.child.post("begin", self._begin if kept is None else self._begin | {"kept": kept})
        if last and self._post_sequel and not self.disk.handler:
            self._post_sequel()
        self.child.flush()
        return self.take(None, may_raise)

    def drop(self) -> None:
        """Ends the instance and keeps its process. The protocol has only `begin`, so another starts elsewhere."""
        if self._child is not None and not self._child.due:
            spare = self._scratch / f"spare-{self._suite.name}"
            spare.mkdir(exist_ok=True)
            self.disk.spare = str(spare)
            with self.disk.before_each(None):
                self.child.post("begin", self._begin | {"directory": str(spare)})
                self.child.flush()
                if not self.take(None, may_raise=True).error:
                    return
        self.kill()

    def recover(self, files: Files, kept: Any = None, *, may_raise: bool = False) -> Reply:
        self.drop()
        self.disk.lay(files)
        return self.begin(kept, may_raise=may_raise)

    def interleave(
        self, mine: tuple[str, Json], other: Any, theirs: tuple[str, Json], turns: Iterable[int]
    ) -> list[Reply]:
        operations = self._suite.operations
        return take_turns([(self, operations[mine[0]], mine[1]), (other, operations[theirs[0]], theirs[1])], turns)

    def another(self) -> "AdapterLink":
        other = AdapterLink(self.launch, self._scratch.parent)
        other.aim(self._suite, self._begin["profile"], self._begin["params"])
        other._begin, other.directory, other.enclosure = dict(self._begin), self.directory, self.enclosure
        self._others.append(other)
        other.disk, other._number = self.disk, len(self._others)
        return other

    def discard_due(self) -> None:
        """Leaves steps that no longer matter. If any are still due, the next case gets a new process."""
        with contextlib.suppress(AdapterFault):
            self.child.discard_due()

    def kill(self, grace: float = 0) -> None:
        child, self._child = self._child, None
        if child is not None:
            child.process.close(grace)
            self._last_log = child.process.log
            if self.system_clock:
                clean_up(child.process.pid)

    def exits_on_eof(self, seconds: float) -> bool:
        self.greet([self._suite] if self._begin else self._greeted)
        child, self._child = self.child, None
        return child.process.close(seconds)

    def close(self) -> None:
        self._drop_others()
        self.kill(0 if self._child is None or self._child.due else _GRACE_SECONDS)

    def _drop_others(self) -> None:
        while self._others:
            other = self._others.pop()
            other.kill()
            shutil.rmtree(other._scratch, ignore_errors=True)
