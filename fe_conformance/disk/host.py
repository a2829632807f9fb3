"""One case's directory, as all its processes have changed it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Literal

from msgspec.structs import replace

from fe_conformance.disk import tree
from fe_conformance.disk.calls import Call
from fe_conformance.disk.crashes import Recording
from fe_conformance.disk.faults import After, Fail, Handler, Kill, Killed, landing
from fe_conformance.disk.reads import watch_reads
from fe_conformance.disk.summary import summary
from fe_conformance.disk.tree import MOST_BYTES, Files, Tree
from fe_conformance.steps import Json

if TYPE_CHECKING:
    from fe_conformance.disk.watch import Watch


class Disk:
    def __init__(self, directory: str) -> None:
        self.directory = directory
        self.source: Literal["kernel", "wrappers", ""] = ""
        self.watchers: list[Watch] = []
        self.handler: Handler | None = None
        self.spare = ""
        """A folder whose files nobody judges, so that its syncs need not be waited for."""
        self._real = os.path.realpath(directory)
        self._inside = os.path.join(self._real, "")
        self._before = Tree({}, {})
        self._calls: list[Call] = []
        self._bytes = 0
        self._struck_at = 0
        self._cut_short: dict[int, Fail] = {}

    @property
    def calls(self) -> list[Call]:
        """Those that have taken effect since the disk last settled."""
        self.catch_up()
        return self._calls

    def files(self) -> Files:
        self.catch_up()
        return tree.read_tree(self.directory).files

    def settle(self) -> None:
        """Makes all that the directory holds durable, the harness's own changes included."""
        self.catch_up()
        self._before, self._calls, self._bytes = tree.read_tree(self.directory), [], 0

    def lay(self, files: Files) -> None:
        """Makes the directory hold just these files, settled."""
        self.catch_up()
        self._before, self._calls, self._bytes = tree.lay(self.directory, files), [], 0

    def recording(self) -> Recording:
        after, blind = self.files(), ""
        if not self.source:
            blind = "nothing watches this adapter's file calls"
        elif self._bytes > MOST_BYTES:
            blind = f"over {MOST_BYTES >> 20} MiB were written, or set aside for a file, since the disk last settled"
        return Recording(self._before, list(self._calls), after, blind)

    def json(self, mark: int = 0, struck: Call | None = None, event: str = "kill") -> Json:
        """The calls from `mark` on, and the files now. `struck` is the call that a kill or a `failure` met."""
        calls = self.calls[mark:]
        if struck is None:
            return summary(calls, self.files())
        at = len(calls) if event == "kill" else max(0, self._struck_at - mark)
        return summary([*calls[:at], struck, *calls[at:]], self.files(), at) | {"event": event}

    @contextmanager
    def before_each(self, handler: Handler | None) -> Iterator[None]:
        outer, self.handler = self.handler, handler
        try:
            yield
        finally:
            self.handler = outer
            if outer is None and handler is not None:
                self._cut_short.clear()

    @contextmanager
    def reads(self) -> Iterator[list[str] | None]:
        """After the block, the list names the files that were opened or read. None where that cannot be seen."""
        self.catch_up()
        with watch_reads(self.directory) as names:
            yield names

    # The rest is for the sources of the trace.

    def name(self, path: str) -> str | None:
        """Of a path with no link in it. None if it lies outside the directory."""
        if path.startswith(self._inside):
            return path[len(self._inside) :]
        return "." if path == self._real else None

    def catch_up(self, thread: int = 0) -> None:
        for watcher in self.watchers:
            watcher.catch_up(thread)

    def decide(self, call: Call, file: str = "") -> Fail | After | None:
        """Asks the handler about a call that is waiting. `file` opens the file that a write goes to."""
        handler = self.handler
        if handler is None:
            return None
        if call.kind == "write" and call.inode in self._cut_short:
            return self._cut_short.pop(call.inode)
        # The handler may run another process, whose calls are not for it.
        self.handler = None
        try:
            fault = handler(call)
        finally:
            self.handler = handler
        if isinstance(fault, Kill):
            self._land(call, fault, file)
            raise Killed(call)
        if isinstance(fault, Fail):
            self._struck_at = len(self._calls)
        return None if isinstance(fault, After) and call.kind != "write" else fault

    def record(self, call: Call) -> None:
        self._bytes = max(self._bytes + len(call.data), call.offset + call.size)
        self._calls.append(call if self._bytes <= MOST_BYTES else replace(call, data=b""))

    def cut_short(self, call: Call, fault: Fail) -> None:
        """A write has landed in part, so the error is owed to the next."""
        self._cut_short[call.inode] = Fail(fault.errno)

    def _land(self, call: Call, fault: Kill, file: str) -> None:
        if size := landing(call, fault):
            with suppress(OSError), open(file, "r+b", buffering=0) as stream:
                stream.seek(call.offset)
                stream.write(call.data[:size])
                self.record(replace(call, data=call.data[:size], size=size))
