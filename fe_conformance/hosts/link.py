"""What a host or a suite's driver may do with an adapter."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Protocol

from fe_conformance.adapter.system_clock import SystemClock
from fe_conformance.disk import Disk, Files
from fe_conformance.steps import Json, Reply


class Link(Protocol):
    """A driver's hold on one adapter process. Any call may raise AdapterFault."""

    @property
    def directory(self) -> Path:
        """The case's folder, empty at first, for a spec with `directory: true`. It outlives restarts."""

    @property
    def enclosure(self) -> Path:
        """An otherwise empty folder four levels above `directory`, where a name with `..` in it would land."""

    @property
    def pid(self) -> int:
        """The process that the harness started. The implementation may run in a descendant of it."""

    @property
    def disk(self) -> Disk:
        """The file calls in `directory`, and the faults and crashes that are made from them."""

    @property
    def system_clock(self) -> SystemClock | None:
        """With the adapter's option `faketime`."""

    def call(self, op: str, args: Json) -> Reply:
        """Sends one operation and waits for its validated reply, which may be a pause.

        Like `resume` and `begin`, it raises `disk.Killed` if a handler of file calls has had the process killed.
        """

    def resume(self, args: Json) -> Reply:
        """Lets a paused step go on, and waits for its next pause or its reply."""

    def kill(self) -> None:
        """Ends the whole process tree at once."""

    def begin(
        self,
        kept: Any = None,
        *,
        env: Mapping[str, str] | None = None,
        cwd: Path | None = None,
        may_raise: bool = False,
        last: bool = False,
    ) -> Reply:
        """Drops the running instance unwarned and starts another on the same directory, handing it `kept`.

        After `kill` it starts a new process, with `env` added. `cwd` moves that process, unless its command
        is the user's own and may hold relative paths. With `may_raise`, an exception that escapes the start-up
        comes back in the reply, for an invariant to judge. With `last`, the step has no more to ask or to look at,
        so the steps that follow it leave with this request.
        """

    def drop(self) -> None:
        """Ends the running instance unwarned, so that it can touch no file until the next `begin`."""

    def recover(self, files: Files, kept: Any = None, *, may_raise: bool = False) -> Reply:
        """Drops the instance, makes the directory hold just these files, and begins again."""

    def interleave(
        self, mine: tuple[str, Json], other: "Link", theirs: tuple[str, Json], turns: Iterable[int]
    ) -> list[Reply]:
        """Calls an operation here and one in `other`, and gives both replies.

        Each turn, 0 or 1, says which runs on to its next file call. When the turns run out, they alternate.
        """

    def another(self) -> "Link":
        """A second process on the same directory. Call its `begin` first. It is killed when the case ends."""
