"""What may be done to a file call before it happens."""

import errno
from collections.abc import Callable
from dataclasses import dataclass

from fe_conformance.disk.calls import Call


@dataclass(frozen=True)
class Fail:
    errno: int = errno.EIO
    part: float = 0.0
    """The share of a write that lands. The write is then short, and the error comes at the next one to that file."""


@dataclass(frozen=True)
class Kill:
    part: float = 0.0
    """The share of a write that lands first."""


@dataclass(frozen=True)
class After:
    """Lets a write land whole, then runs `action` before its process goes on. Other calls and copies just go on."""

    action: Callable[[Call], object]


Fault = Fail | Kill | After
Handler = Callable[[Call], Fault | None]


class Killed(Exception):
    """A handler had the process killed, at this call."""

    def __init__(self, call: Call) -> None:
        super().__init__(f"killed before it could {call}")
        self.call = call


class Held(Exception):
    """Raised by a handler to leave its call waiting. The call comes again when its process is next listened to."""


def landing(call: Call, fault: Fail | Kill) -> int:
    """How many of a write's bytes land before the fault. Never all, or there would be no fault."""
    return max(0, min(round(call.size * fault.part), call.size - 1)) if call.kind == "write" else 0


class Plan:
    """A handler that acts on one call, counted from 1."""

    def __init__(self, at: int, action: Fault | Handler) -> None:
        self.at = at
        self.count = 0
        self.struck: Call | None = None
        self._action = action

    def __call__(self, call: Call) -> Fault | None:
        self.count += 1
        if self.count != self.at:
            return None
        self.struck = call
        return self._action(call) if callable(self._action) else self._action


class Full:
    """A handler for a disk that takes `room` more bytes. Creating, renaming and removing still work."""

    def __init__(self, room: int = 0) -> None:
        self.room = room
        self.struck: Call | None = None

    def __call__(self, call: Call) -> Fault | None:
        if call.kind != "write":
            return None
        room, self.room = self.room, max(0, self.room - call.size)
        if call.size <= room:
            return None
        self.struck = self.struck or call
        return Fail(errno.ENOSPC, room / call.size)
