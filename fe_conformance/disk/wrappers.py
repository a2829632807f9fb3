"""The trace as an SDK's wrappers report it, where the kernel's watch is not to be had.

They talk through a folder of their own and not through the protocol, so that any thread may speak at any time.
`FE_CONFORMANCE_FILES` names it. Its parent's parent is the root, and only calls below that are told.

- `log` gets a line of JSON for each call that has happened: a `Call` with real, absolute paths and data in Base64.
- While `hold` exists, a call is first announced as `{"ask": NAME, "call": ...}`, and waits for the file NAME. That
  holds `[error, bytes]`: `["", 0]` to go on, `["EIO", 0]` to fail, or `["", 100]` for a short write. A write that is
  given its own full size is announced once more when it has landed.
"""

import errno
import os
import posixpath
import shutil
import sys
import tempfile
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import msgspec

from fe_conformance.disk.calls import Call
from fe_conformance.disk.faults import After, Held, landing
from fe_conformance.disk.host import Disk
from fe_conformance.disk.watch import Watch

_POLL_SECONDS = 0.0002


class _Line(msgspec.Struct):
    call: Call
    ask: str = ""


class WrapperWatch(Watch):
    def __init__(self, scratch: Path) -> None:
        super().__init__()
        self._folder = Path(tempfile.mkdtemp(dir=scratch)).resolve()
        self.env = {"FE_CONFORMANCE_FILES": str(self._folder)}
        self._log = self._folder / "log"
        self._read = 0
        self._asking: deque[_Line] = deque()
        self._after: tuple[Callable[[Call], object], Call] | None = None
        self._holds = self._held = self._serving = False

    @property
    def holding(self) -> bool:
        return self._held

    def aim(self, disk: Disk | None, process: int = 0) -> None:
        self.catch_up()
        super().aim(disk, process)
        # The wrappers make the log as they are installed, which is before the handshake.
        if disk and self._log.exists():
            disk.source = "wrappers"
            if not self._holds:
                os.truncate(self._log, 0)
                self._read = 0

    def prepare(self) -> float:
        if self.disk and len(self.disk.watchers) > 1:
            # Each process has its own log, so the order between them is that in which they are read.
            self.disk.catch_up()
        holds = bool(self.disk and self.disk.handler and self.disk.source)
        if holds != self._holds:
            (self._folder / "hold").touch() if holds else (self._folder / "hold").unlink()
            self._holds = holds
        return _POLL_SECONDS if holds else float("inf")

    def catch_up(self, thread: int = 0) -> None:
        with suppress(FileNotFoundError), self._log.open("rb") as log:
            log.seek(self._read)
            for text in log:
                if text.endswith(b"\n"):
                    self._read += len(text)
                    # A line that cannot be read leaves the disk blind.
                    with suppress(msgspec.DecodeError):
                        self._take(msgspec.json.decode(text, type=_Line, strict=False))

    def serve_waiting(self) -> None:
        if not (self._held or self._serving):
            self.resume()

    poll = serve_waiting

    def resume(self) -> None:
        self.disk.catch_up() if self.disk else self.catch_up()
        self._held, self._serving = False, True
        try:
            while self._asking:
                answer = self._answer(self._asking[0].call)
                # The handler may have run another process, whose calls came first.
                if self.disk:
                    self.disk.catch_up()
                draft = self._folder / "answer"
                draft.write_bytes(msgspec.json.encode(answer))
                draft.replace(self._folder / os.path.basename(self._asking.popleft().ask))
        except Held:
            self._held = True
            raise
        finally:
            self._serving = False

    def close(self) -> None:
        super().close()
        shutil.rmtree(self._folder, ignore_errors=True)

    def _take(self, line: _Line) -> None:
        if line.ask:
            self._asking.append(line)
        elif self.disk and (call := self._inside(line.call)):
            self.disk.record(call)
            if sys.platform == "win32" and call.kind not in ("write", "truncate", "sync"):
                # A program cannot sync a folder there, so none is blamed for not doing so.
                self.disk.record(Call("sync", posixpath.dirname(call.target or call.path) or ".", process=self.process))

    def _answer(self, asked: Call) -> tuple[str, int]:
        if self.disk and self._after:
            (action, written), self._after = self._after, None
            with self.disk.before_each(None):
                action(written)
            return "", 0
        call = self._inside(asked)
        if not (self.disk and call and (fault := self.disk.decide(call, asked.path))):
            return "", 0
        if isinstance(fault, After):
            self._after = fault.action, call
            return "", call.size
        if size := landing(call, fault):
            self.disk.cut_short(call, fault)
            return "", size
        return errno.errorcode[fault.errno], 0

    def _inside(self, call: Call) -> Call | None:
        path, target = (self.disk and self.disk.name(it) for it in (call.path, call.target))
        if call.kind == "symlink":
            target = None
        if not (path or target):
            return None
        path, target = (
            name.replace(os.sep, "/") if name else f"/{whole.lstrip('/')}" if whole else ""
            for name, whole in ((path, call.path), (target, call.target))
        )
        target = call.target if call.kind == "symlink" else target
        return msgspec.structs.replace(call, path=path, target=target, process=self.process)
