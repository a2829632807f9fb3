"""Reads each stopped system call as its effect on the case's directory. Linux only.

The kernel does not tell how a call ended. So the harness carries out those that it can, and knows. Writes are left to
the kernel, because only that moves the descriptor's offset. A sync is recorded and skipped: no real power is cut.

In `contents` and `names`, each public method is named for a system call and takes its arguments. One that returns, or
raises OSError, without an answer leaves its call to the kernel.
"""

from collections.abc import Callable
from typing import TypeVar

from fe_conformance.disk.calls import Call
from fe_conformance.disk.faults import After, Fail
from fe_conformance.disk.host import Disk
from fe_conformance.disk.stop import Stop
from fe_conformance.disk.unseen import Unseen

T = TypeVar("T")
BAD_ARGUMENTS = (OSError, OverflowError, ValueError, MemoryError)


class Escaped(Exception):
    """Carries a handler's own error past the code that takes one for a bad argument."""


class Syscall:
    def __init__(self, stop: Stop, disk: Disk, unseen: Unseen, process: int) -> None:
        self._stop, self._disk, self._unseen, self._process = stop, disk, unseen, process
        self.answered = False

    def _name(self, real: str) -> str | None:
        if name := self._disk.name(real):
            self._disk.catch_up(self._stop.thread)
        return name

    def _give(self, value: int = 0, error: int = 0) -> None:
        self.answered = True
        self._stop.give(value, error)

    def _decide(self, call: Call, link: str = "") -> Fail | After | None:
        call.process = self._process
        return escaping(self._disk.decide, call, link) if self._disk.handler else None

    def _refused(self, call: Call) -> bool:
        if isinstance(fault := self._decide(call), Fail):
            self._give(error=fault.errno)
        return bool(fault)

    def _perform(self, call: Call, action: Callable[[], object] = lambda: None) -> None:
        if not self._refused(call):
            action()
            self._disk.record(call)
            self._give()


def escaping(function: Callable[..., T], *args: object) -> T:
    try:
        return function(*args)
    except BAD_ARGUMENTS as error:
        raise Escaped from error
