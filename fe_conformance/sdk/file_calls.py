"""Tells the harness of Python's file calls, where the kernel cannot. `fe_conformance.disk.wrappers` is the other end.

The standard calls are wrapped before the implementation is imported. What C code does to files is not seen, and the
harness then notices that it is blind.
"""

import builtins
import errno
import io
import itertools
import json
import os
import pathlib
import stat
import sys
import threading
import time
from binascii import b2a_base64
from collections.abc import Callable
from typing import Any

_real: Any = type(os)("os")
_real.__dict__.update(os.__dict__)
_open = io.open
_SYNCED = getattr(os, "O_DSYNC", 0)


class _Wrappers:
    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._root = os.path.join(os.path.dirname(os.path.dirname(folder)), "")
        self._log = _open(os.path.join(folder, "log"), "ab", buffering=0)
        self._asked = itertools.count()
        # Re-entrant, because the garbage collector may flush a dropped file at any moment.
        self._lock = threading.RLock()
        self._descriptors: dict[int, tuple[str, int, os.stat_result]] = {}

    def open(self, path: Any, flags: int, mode: int = 0o777, *, dir_fd: int | None = None) -> int:
        name = self._name(path, dir_fd, follow=True)
        if not name.startswith(self._root):
            return int(_real.open(path, flags, mode, dir_fd=dir_fd))
        with self._lock:
            if os.path.lexists(name):
                empties = flags & os.O_TRUNC and not flags & os.O_EXCL and os.path.getsize(name)
                kind = "truncate" if empties else ""
            else:
                kind = "create" if flags & os.O_CREAT and os.path.isdir(os.path.dirname(name)) else ""
            if kind:
                self._ask({"kind": kind, "path": name})
            fd: int = _real.open(path, flags, mode, dir_fd=dir_fd)
            self._descriptors[fd] = name, flags, os.fstat(fd)
            if kind:
                self._tell(self._on(fd, kind))
            return fd

    def write(self, fd: int, data: Any, at: int | None = None) -> int:
        def land(data: Any) -> int:
            return int(_real.write(fd, data) if at is None else _real.pwrite(fd, data, at))

        if not (call := self._on(fd, "write")) or not (data := bytes(data)):
            return land(data)
        with self._lock:
            flags = self._descriptors[fd][1]
            offset = os.fstat(fd).st_size if flags & os.O_APPEND else os.lseek(fd, 0, os.SEEK_CUR) if at is None else at
            part = self._ask(_with_data(call, offset, data))
            size = land(data[: part or None])
            self._tell(_with_data(call, os.fstat(fd).st_size - size if flags & os.O_APPEND else offset, data[:size]))
            if part == len(data):
                self._ask(call)
            if flags & _SYNCED:
                self._tell(self._on(fd, "sync"))
            return size

    pwrite = write

    def writev(self, fd: int, pieces: Any) -> int:
        return self.write(fd, b"".join(pieces))

    def sendfile(self, out_fd: int, in_fd: int, offset: int | None, count: int, *more: Any) -> int:
        if self._on(out_fd, "write"):
            return self.copy_file_range(in_fd, out_fd, count, offset)
        return int(_real.sendfile(out_fd, in_fd, offset, count, *more))

    def copy_file_range(self, src: int, dst: int, count: int, offset_src: Any = None, offset_dst: Any = None) -> int:
        if not self._on(dst, "write"):
            return int(_real.copy_file_range(src, dst, count, offset_src, offset_dst))
        start = os.lseek(src, 0, os.SEEK_CUR) if offset_src is None else offset_src
        size = self.write(dst, _real.pread(src, min(count, os.fstat(src).st_size), start), offset_dst)
        if offset_src is None:
            os.lseek(src, size, os.SEEK_CUR)
        return size

    def ftruncate(self, fd: int, length: int) -> None:
        call = self._on(fd, "truncate")
        self._perform(call and call | {"size": length}, lambda: _real.ftruncate(fd, length))

    def truncate(self, path: Any, length: int) -> None:
        fd = path if isinstance(path, int) else self.open(path, os.O_WRONLY)
        try:
            self.ftruncate(fd, length)
        finally:
            if fd is not path:
                os.close(fd)

    def fsync(self, fd: Any) -> None:
        """Recorded and skipped, as no real power is cut."""
        call = self._on(fd if isinstance(fd, int) else fd.fileno(), "sync")
        self._perform(call, lambda: call or _real.fsync(fd))

    fdatasync = fsync

    def naming(self, function: str, kind: str) -> Callable[..., None]:
        """Wraps a function that takes one path or two, and the folders that they are relative to."""
        real = getattr(_real, function)

        def wrapper(*args: Any, **options: Any) -> None:
            paths = [*args, *(options[it] for it in ("path", "src", "dst") if it in options)]
            call: dict[str, Any] = {"kind": kind}
            if kind == "symlink":
                call |= {"path": self._name(paths[1], options.get("dir_fd")), "target": os.fsdecode(paths[0])}
            else:
                call["path"] = self._name(paths[0], options.get("dir_fd", options.get("src_dir_fd")))
            if kind in ("rename", "link"):
                call["target"] = self._name(paths[1], options.get("dst_dir_fd"))
            ours = any(call.get(it, "").startswith(self._root) for it in ("path", "target"))
            can_work = os.path.lexists(call["path"]) != (kind in ("mkdir", "symlink"))
            self._perform(call if ours and can_work else {}, lambda: real(*args, **options))

        return wrapper

    def open_file(self, file: Any, mode: str = "r", buffering: int = -1, *args: Any, **options: Any) -> Any:
        options |= zip(("encoding", "errors", "newline", "closefd", "opener"), args, strict=False)
        ours = (
            self._on(file, "write") if isinstance(file, int) else self._name(file, follow=True).startswith(self._root)
        )
        if not ours:
            return _open(file, mode, buffering, **options)
        options["opener"] = options.get("opener") or (lambda path, flags: self.open(path, flags, 0o666))
        if set("wax+").isdisjoint(mode):
            return _open(file, mode, buffering, **options)
        name = file if isinstance(file, int) else os.fspath(file)
        raw = _File(name, mode.replace("t", ""), options.pop("closefd", True), options.pop("opener"))
        if buffering == 0:
            return raw
        layer = io.BufferedRandom if "+" in mode else io.BufferedWriter
        buffered: Any = layer(raw, buffering if buffering > 1 else io.DEFAULT_BUFFER_SIZE)
        if "b" in mode:
            return buffered
        text: Any = io.TextIOWrapper(buffered, line_buffering=buffering == 1, **options)
        text.mode = mode
        return text

    def _name(self, path: Any, folder: int | None = None, follow: bool = False) -> str:
        name = os.fsdecode(path)
        if folder is not None and not os.path.isabs(name):
            if not (parent := self._on(folder, "")):
                return ""
            name = os.path.join(parent["path"], name)
        head, last = os.path.split(name.rstrip(os.sep))
        return os.path.realpath(name) if follow else os.path.join(os.path.realpath(head), last)

    def _on(self, fd: int, kind: str) -> dict[str, Any]:
        """A call on a descriptor, or nothing if that is not one of ours."""
        path, _, opened = self._descriptors.get(fd, ("", 0, None))
        # The number may have been closed and given to something else since.
        if not (opened and os.path.samestat(opened, os.fstat(fd))):
            return {}
        return {"kind": kind, "path": path, "inode": 0 if stat.S_ISDIR(opened.st_mode) else opened.st_ino}

    def _perform(self, call: dict[str, Any], action: Callable[[], object]) -> None:
        if not call:
            action()
            return
        with self._lock:
            self._ask(call)
            action()
            self._tell(call)

    def _tell(self, call: dict[str, Any], ask: str = "") -> None:
        self._log.write(json.dumps({"call": call, "ask": ask}).encode() + b"\n")

    def _ask(self, call: dict[str, Any]) -> int:
        """Raises the error that the harness chooses, or gives how many of a write's bytes may land, or 0 for all."""
        if not os.path.exists(os.path.join(self._folder, "hold")):
            return 0
        answer = os.path.join(self._folder, name := f"{os.getpid()}-{next(self._asked)}")
        self._tell(call, name)
        while not os.path.exists(answer):
            # This raises if the harness has gone.
            os.stat(self._folder)
            time.sleep(0.0001)
        with _open(answer, "rb") as file:
            error, size = json.load(file)
        _real.unlink(answer)
        if error:
            raise OSError(getattr(errno, error), os.strerror(getattr(errno, error)))
        return int(size)


class _File(io.FileIO):
    def write(self, data: Any, /) -> int:
        return os.write(self.fileno(), data)

    def truncate(self, size: int | None = None, /) -> int:
        os.ftruncate(self.fileno(), size := self.tell() if size is None else size)
        return size


def _with_data(call: dict[str, Any], offset: int, data: bytes) -> dict[str, Any]:
    return call | {"offset": offset, "size": len(data), "data": b2a_base64(data, newline=False).decode()}


def install(folder: str) -> None:
    wrappers = _Wrappers(folder)
    kinds = {"replace": "rename", "unlink": "remove", "rmdir": "remove"}
    for name in ("rename", "link", "symlink", "remove", "mkdir", *kinds):
        setattr(os, name, wrappers.naming(name, kinds.get(name, name)))
    plain = "open write pwrite writev sendfile copy_file_range truncate ftruncate fsync fdatasync"
    for name in plain.split():
        if hasattr(os, name):
            setattr(os, name, getattr(wrappers, name))
    builtins.open = io.open = wrappers.open_file
    if accessor := getattr(pathlib, "_NormalAccessor", None):
        # Python 3.10's pathlib keeps its own references.
        accessor.open = wrappers.open_file
        for name in ("rename", "replace", "unlink", "rmdir", "mkdir", "link", "symlink"):
            setattr(accessor, name, staticmethod(getattr(os, name)))
    if sys.platform == "darwin":
        import fcntl

        control = fcntl.fcntl

        def with_full_sync(fd: Any, command: int, argument: Any = 0, /) -> Any:
            if command == fcntl.F_FULLFSYNC:
                wrappers.fsync(fd)
            return control(fd, command, argument)

        fcntl.fcntl = with_full_sync
