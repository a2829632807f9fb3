"""The `host-files` capability: each call that changes a file in the case's directory can be failed or paused.

The standard file calls are wrapped, so the implementation needs no seam. Files that C code opens are not seen.

On the wire, a step carries a plan, or null for none:

    {"at": 3, "do": "fail" | "full" | "pause", "part": 0.5}

Calls are counted from 1 in each step. Their kinds are `open` (for writing), `write`, `sync`, `truncate`, `rename`,
`link`, `remove` and `mkdir`. A `write` is one that reaches the system, after any buffer.

- `fail`: call `at` raises an I/O error and has no effect.
- `full`: every `write` from call `at` on raises "no space left". With `"at": 1`, all writes fail.
- `pause`: before call `at`, the step replies `"paused": {"call": 3, "kind": "write", "path": "a/b.tmp"}`, and other
  threads wait at their next call. The arguments of `resume` are the next plan: `{}` goes on, `{"at": 3, "do": "fail"}`
  fails the paused call, and `{"at": 4, "do": "pause"}` steps to the next.
- `part`, optional: if call `at` is a `write`, this share of its bytes lands first. A failure is then a short write,
  and the error comes at the next `write` to that file, as on a real disk.

Each injected failure adds the effect `["fault", call, kind, path]`. That effect, or the pause, shows that the plan
fired. Paths are relative to the directory, with `/` between their parts; a `rename` or `link` gives its target.
"""

import builtins
import errno
import functools
import io
import os
import pathlib
import sys
import threading
from collections.abc import Callable, Mapping
from typing import Any

Plan = Mapping[str, Any]

_WRITING_MODES = frozenset("wax+")
_CHANGING_FLAGS = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC

# Python announces these before it acts, however the function was imported: the kind, and which of the event's
# arguments are the path and the folder that it is relative to.
_AUDITED = {
    "os.rename": ("rename", 1, 3),
    "os.link": ("link", 1, 3),
    "os.remove": ("remove", 0, 1),
    "os.rmdir": ("remove", 0, 1),
    "os.mkdir": ("mkdir", 0, 2),
    "os.truncate": ("truncate", 0, None),
}
# These it does not announce: the kind, and which argument is the descriptor.
_ON_DESCRIPTORS = {
    "fsync": ("sync", 0),
    "fdatasync": ("sync", 0),
    "pwrite": ("write", 0),
    "writev": ("write", 0),
    "sendfile": ("write", 0),
    "copy_file_range": ("write", 1),
}

_open, _os_open, _os_write = io.open, os.open, os.write
_installed: "list[HostFiles]" = []
_hooked = False


@functools.lru_cache(maxsize=1)
def _roots_of(directory: str) -> set[str]:
    """Remembered, since every restart in a case asks again."""
    return {os.path.join(form(directory), "") for form in (os.path.abspath, os.path.realpath)}


class HostFiles:
    """Make one in the adapter, `install` it, `arm` it before each step, and `uninstall` it in `stop`."""

    def __init__(self, directory: str, effects: list[Any], pause: Callable[[Any], Plan]) -> None:
        self._roots = _roots_of(directory)
        self._effects = effects
        self._pause = pause
        # Re-entrant, because the garbage collector may flush a dropped file at any moment.
        self._lock = threading.RLock()
        self._descriptors: dict[int, tuple[str, os.stat_result]] = {}
        self._originals: list[tuple[Any, str, Any]] = []
        self.arm(None)

    def arm(self, plan: Plan | None) -> None:
        """Starts counting anew. The plan holds until the next `arm`."""
        self.calls = 0
        self._plan: Plan = plan or {}
        self._torn: set[str] = set()

    def point(self, kind: str, path: str) -> None:
        """Counts one call, and pauses or raises OSError as planned. A host may add points of its own kinds."""
        with self._lock:
            self.calls += 1
            if self._plan:
                self._follow_plan(self.calls, kind, path)

    def install(self) -> None:
        global _hooked
        if not _hooked:
            # An audit hook cannot be removed, so one serves every instance.
            sys.addaudithook(_audit)
            _hooked = True
        _installed.append(self)
        self._replace(builtins, "open", self._open)
        self._replace(io, "open", self._open)
        self._replace(os, "open", self._os_open)
        self._replace(os, "write", lambda fd, data: self._write(fd, self._name(fd), data))
        for name, (kind, place) in _ON_DESCRIPTORS.items():
            if hasattr(os, name):
                self._replace(os, name, self._counted(getattr(os, name), kind, place))
        if accessor := getattr(pathlib, "_NormalAccessor", None):
            # Python 3.10's pathlib keeps its own reference to `open`.
            self._replace(accessor, "open", self._open)

    def uninstall(self) -> None:
        self.arm(None)
        if self in _installed:
            _installed.remove(self)
        while self._originals:
            setattr(*self._originals.pop())

    def _replace(self, owner: Any, name: str, wrapper: Any) -> None:
        self._originals.append((owner, name, getattr(owner, name)))
        setattr(owner, name, wrapper)

    def _follow_plan(self, call: int, kind: str, path: str) -> None:
        if self._plan.get("do") == "pause" and call == self._plan["at"]:
            self._plan = self._pause({"call": call, "kind": kind, "path": path})
        if self._fails(call, kind):
            self._effects.append(("fault", call, kind, path))
            code = errno.ENOSPC if self._plan["do"] == "full" else errno.EIO
            raise OSError(code, os.strerror(code))

    def _fails(self, call: int, kind: str) -> bool:
        action, at = self._plan.get("do"), self._plan.get("at", 0)
        return bool((action == "fail" and call == at) or (action == "full" and call >= at and kind == "write"))

    def _write(self, fd: int, path: str | None, data: Any) -> int:
        if path is None:
            return _os_write(fd, data)
        with self._lock:
            if path in self._torn:
                self._torn.remove(path)
                raise OSError(errno.EIO, os.strerror(errno.EIO))
            view = memoryview(data).cast("B")
            share = self._plan.get("part", 0) if self._plan.get("at") == self.calls + 1 else 0
            head = min(int(len(view) * share), len(view) - 1)
            landed = _os_write(fd, view[:head]) if head > 0 else 0
            try:
                self.point("write", path)
            except OSError:
                if not landed:
                    raise
                if self._plan["do"] == "fail":
                    self._torn.add(path)
                return landed
            return landed + _os_write(fd, view[landed:])

    def _counted(self, call: Callable[..., Any], kind: str, place: int) -> Callable[..., Any]:
        def counted(*args: Any, **options: Any) -> Any:
            fd = (*args, *options.values())[place]
            self._reach(kind, fd if isinstance(fd, int) else fd.fileno())
            return call(*args, **options)

        return counted

    def _reach(self, kind: str, file: Any, folder: int | None = None) -> None:
        if (path := self._name(file, folder)) is not None:
            self.point(kind, path)

    def _name(self, file: Any, folder: int | None = None) -> str | None:
        """The path, inside the directory, of a name or a descriptor. None for anything outside."""
        if isinstance(file, int):
            path, opened = self._descriptors.get(file, (None, None))
            # The number may have been closed and given to something else since.
            return path if opened and os.path.samestat(opened, os.fstat(file)) else None
        name = os.fsdecode(file)
        if folder is not None and folder >= 0 and not os.path.isabs(name):
            parent = self._name(folder)
            return None if parent is None else f"{parent}/{name}".removeprefix("/")
        name = os.path.abspath(name) + os.sep
        for root in self._roots:
            if name.startswith(root):
                return name[len(root) : -1].replace(os.sep, "/")
        return None

    def _remember(self, fd: int, path: str | None) -> None:
        if path is None:
            self._descriptors.pop(fd, None)
        else:
            self._descriptors[fd] = (path, os.fstat(fd))

    def _os_open(self, path: Any, flags: int, mode: int = 0o777, *, dir_fd: int | None = None) -> int:
        fd = _os_open(path, flags, mode, dir_fd=dir_fd)
        self._remember(fd, self._name(path, dir_fd))
        return fd

    def _open(
        self,
        file: Any,
        mode: str = "r",
        buffering: int = -1,
        encoding: str | None = None,
        errors: str | None = None,
        newline: str | None = None,
        closefd: bool = True,
        opener: Any = None,
    ) -> Any:
        if _WRITING_MODES.isdisjoint(mode) or (path := self._name(file)) is None:
            return _open(file, mode, buffering, encoding, errors, newline, closefd, opener)
        name = file if isinstance(file, int) else os.fspath(file)
        raw = _File(name, mode.replace("t", ""), closefd, opener)
        # An opener may have opened another name than it was given, as tempfile's does.
        path = (opener and self._name(raw.fileno())) or path
        self._remember(raw.fileno(), path)
        raw.host, raw.path = self, path
        if buffering == 0:
            return raw
        layer = io.BufferedRandom if "+" in mode else io.BufferedWriter
        buffered: Any = layer(raw, buffering if buffering > 1 else io.DEFAULT_BUFFER_SIZE)
        if "b" in mode:
            return buffered
        text: Any = io.TextIOWrapper(buffered, encoding, errors, newline, line_buffering=buffering == 1)
        text.mode = mode
        return text


class _File(io.FileIO):
    host: HostFiles
    path: str

    def write(self, data: Any, /) -> int:
        return self.host._write(self.fileno(), self.path, data)


def _audit(event: str, args: tuple[Any, ...]) -> None:
    if not _installed:
        return
    if event == "open":
        if args[2] & _CHANGING_FLAGS and not isinstance(args[0], int):
            _installed[-1]._reach("open", args[0])
    elif event in _AUDITED:
        kind, path, folder = _AUDITED[event]
        _installed[-1]._reach(kind, args[path], None if folder is None else args[folder])
