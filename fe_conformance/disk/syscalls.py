"""Reads each stopped system call as its effect on the case's directory. Linux only.

The kernel does not tell how a call ended. So the harness carries out those that it can, and knows. Writes are left to
the kernel, because only that moves the descriptor's offset. A sync is recorded and skipped: no real power is cut.

Each public method is named for a system call and takes its arguments. One that returns, or raises OSError, without an
answer leaves its call to the kernel.
"""

import errno
import os
import stat
import struct
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from fe_conformance.disk.calls import EVERYTHING, Call
from fe_conformance.disk.faults import After, Fail, landing
from fe_conformance.disk.host import Disk
from fe_conformance.disk.seccomp import syscall
from fe_conformance.disk.stop import CWD, Stop, resolved, resolved_place
from fe_conformance.disk.unseen import Unseen

_REMOVE_FOLDER, _FOLLOW, _EMPTY_PATH, _EXCHANGE, _MS_SYNC = 0x200, 0x400, 0x1000, 2, 4
_RWF_SYNCS, _RWF_APPEND, _KEEP_SIZE = 0x2 | 0x4, 0x10, 1

T = TypeVar("T")
BAD_ARGUMENTS = (OSError, OverflowError, ValueError, MemoryError)


class Escaped(Exception):
    """Carries a handler's own error past the code that takes one for a bad argument."""


class Open(NamedTuple):
    """A descriptor of a file in the directory."""

    fd: int
    link: str
    name: str
    offset: int
    flags: int
    inode: int


class Syscall:
    def __init__(self, stop: Stop, disk: Disk, unseen: Unseen, process: int) -> None:
        self._stop, self._disk, self._unseen, self._process = stop, disk, unseen, process
        self.answered = False

    def write(self, fd: int, address: int, size: int, *_: int) -> None:
        if file := self._writable(fd):
            self._write(file, self._stop.memory(address, size))

    def pwrite64(self, fd: int, address: int, size: int, offset: int, *_: int) -> None:
        if file := self._writable(fd):
            self._write(file, self._stop.memory(address, size), offset)

    def writev(self, fd: int, pieces: int, count: int, *_: int) -> None:
        self.pwritev2(fd, pieces, count, -1, 0, 0)

    def pwritev(self, fd: int, pieces: int, count: int, offset: int, *_: int) -> None:
        self.pwritev2(fd, pieces, count, offset, 0, 0)

    def pwritev2(self, fd: int, pieces: int, count: int, offset: int, _: int, flags: int) -> None:
        if file := self._writable(fd):
            spans = struct.iter_unpack("QQ", self._stop.memory(pieces, 16 * (count & 0xFFFF)))
            added = os.O_DSYNC * bool(flags & _RWF_SYNCS) | os.O_APPEND * bool(flags & _RWF_APPEND)
            self._write(
                file._replace(flags=file.flags | added), b"".join(self._stop.memory(*it) for it in spans), offset
            )

    def sendfile(self, fd: int, source: int, source_at: int, size: int, *_: int) -> None:
        self.copy_file_range(source, source_at, fd, 0, size, 0)

    def copy_file_range(self, source: int, source_at: int, fd: int, at: int, size: int, _: int) -> None:
        if not (file := self._writable(fd)):
            return
        found = os.stat(self._stop.file(source))
        if not stat.S_ISREG(found.st_mode) or file.flags & os.O_APPEND:
            self._give(error=errno.EINVAL)
            return
        start = self._number(source_at) if source_at else self._stop.position(source)[0]
        with open(self._stop.file(source), "rb") as stream:
            stream.seek(start)
            data = stream.read(max(0, min(size % (1 << 64), found.st_size - start)))
        self._write(file, data, self._number(at) if at else -1, is_copy=True)

    def splice(self, _source: int, _at: int, fd: int, *_: int) -> None:
        """Bytes in a pipe cannot be looked at. Some file systems refuse this too, and callers then write."""
        if self._writable(fd):
            self._give(error=errno.EINVAL)

    def ioctl(self, fd: int, *_: int) -> None:
        """Only those that clone a file are stopped. They get the answer that ext4 gives."""
        if self._writable(fd):
            self._give(error=errno.EOPNOTSUPP)

    def mmap(self, _at: int, _size: int, _protection: int, _flags: int, fd: int, _: int) -> None:
        if file := self._writable(fd):
            self._unseen.map(file.link, file.inode)

    def ftruncate(self, fd: int, size: int, *_: int) -> None:
        if file := self._writable(fd):
            self._perform(Call("truncate", file.name, file.inode, size=size), lambda: os.truncate(file.link, size))

    def truncate(self, path: int, size: int, *_: int) -> None:
        real = resolved(self._stop.path(CWD, path))
        if name := self._name(real):
            self._perform(Call("truncate", name, os.stat(real).st_ino, size=size), lambda: os.truncate(real, size))

    def fallocate(self, fd: int, mode: int, offset: int, size: int, *_: int) -> None:
        if not (file := self._writable(fd)) or mode & 0xFF == _KEEP_SIZE:
            return
        if mode & 0xFF:
            self._give(error=errno.EOPNOTSUPP)
        elif offset + size > os.stat(file.link).st_size:
            self.ftruncate(fd, offset + size)

    def fsync(self, fd: int, *_: int) -> None:
        if name := self._name(os.readlink(self._stop.file(fd))):
            found = os.stat(self._stop.file(fd))
            self._perform(Call("sync", name, 0 if stat.S_ISDIR(found.st_mode) else found.st_ino))

    fdatasync = fsync

    def sync(self, *_: int) -> None:
        """It cannot fail, so no handler is asked."""
        self._disk.catch_up(self._stop.thread)
        self._disk.record(Call("sync", EVERYTHING, process=self._process))
        self._give()

    def syncfs(self, fd: int, *_: int) -> None:
        if os.stat(self._stop.file(fd)).st_dev == os.stat(self._disk.directory).st_dev:
            self.sync()

    def msync(self, address: int, _size: int, flags: int, *_: int) -> None:
        with open(f"/proc/{self._stop.thread}/maps", "rb") as maps:
            rows = [os.fsdecode(line).rstrip("\n").split(maxsplit=5) for line in maps]
        for span, _access, _offset, _device, inode, *path in rows:
            start, end = (int(it, 16) for it in span.split("-"))
            if flags & _MS_SYNC and start <= address < end and path and (name := self._name(path[0])):
                self._perform(Call("sync", name, int(inode)))

    def open(self, path: int, flags: int, mode: int, *_: int) -> None:
        self.openat(CWD, path, flags, mode)

    def creat(self, path: int, mode: int, *_: int) -> None:
        self.openat(CWD, path, os.O_CREAT | os.O_WRONLY | os.O_TRUNC, mode)

    def openat(self, folder: int, address: int, flags: int, mode: int, *_: int) -> None:
        path, flags = self._stop.path(folder, address), flags & 0x7FFFFFFF
        try:
            real = resolved_place(path) if flags & (os.O_EXCL | os.O_NOFOLLOW) else resolved(path)
        except FileNotFoundError:
            real = resolved_place(path)
            real = os.path.realpath(real) if os.path.islink(real) else real
        name = self._name(real)
        if not name or path.endswith("/") or not (call := _opening(real, name, flags)) or self._refused(call):
            return
        # The handler may have changed the directory.
        if self._disk.handler and not (call := _opening(real, name, flags)):
            return
        fd = os.open(real, flags, mode & 0o7777)
        try:
            self._disk.record(replace(call, inode=os.fstat(fd).st_ino, process=self._process))
            self._stop.give_file(fd, flags)
            self.answered = True
        finally:
            os.close(fd)

    def rename(self, path: int, target: int, *_: int) -> None:
        self.renameat2(CWD, path, CWD, target, 0)

    def renameat(self, folder: int, path: int, target_folder: int, target: int, *_: int) -> None:
        self.renameat2(folder, path, target_folder, target, 0)

    def renameat2(self, folder: int, path: int, target_folder: int, target: int, flags: int, *_: int) -> None:
        old, new = self._place(folder, path), self._place(target_folder, target)
        names = self._name(old), self._name(new)
        if any(names) and os.path.lexists(old):
            call = Call("rename", names[0] or old, target=names[1] or new, how="swap" if flags & _EXCHANGE else "")
            self._perform(call, lambda: syscall("renameat2", CWD, os.fsencode(old), CWD, os.fsencode(new), flags))

    def link(self, path: int, target: int, *_: int) -> None:
        self.linkat(CWD, path, CWD, target, 0)

    def linkat(self, folder: int, path: int, target_folder: int, target: int, flags: int, *_: int) -> None:
        old, new = self._stop.path(folder, path), self._place(target_folder, target)
        if (name := self._name(new)) and not os.path.lexists(new):
            follows = bool(flags & (_FOLLOW | _EMPTY_PATH))
            real = resolved(old) if follows else resolved_place(old)
            call = Call(
                "link", self._disk.name(real) or real, os.stat(old, follow_symlinks=follows).st_ino, target=name
            )
            self._perform(
                call, lambda: syscall("linkat", CWD, os.fsencode(old), CWD, os.fsencode(new), _FOLLOW * follows)
            )

    def symlink(self, text: int, path: int, *_: int) -> None:
        self.symlinkat(text, CWD, path)

    def symlinkat(self, text: int, folder: int, path: int, *_: int) -> None:
        real, target = self._place(folder, path), self._stop.text(text)
        if (name := self._name(real)) and not os.path.lexists(real):
            self._perform(Call("symlink", name, target=target), lambda: os.symlink(target, real))

    def unlink(self, path: int, *_: int) -> None:
        self.unlinkat(CWD, path, 0)

    def rmdir(self, path: int, *_: int) -> None:
        self.unlinkat(CWD, path, _REMOVE_FOLDER)

    def unlinkat(self, folder: int, path: int, flags: int, *_: int) -> None:
        real, is_folder = self._place(folder, path), bool(flags & _REMOVE_FOLDER)
        if (name := self._name(real)) and stat.S_ISDIR(os.lstat(real).st_mode) == is_folder:
            self._perform(Call("remove", name), lambda: (os.rmdir if is_folder else os.unlink)(real))

    def mkdir(self, path: int, mode: int, *_: int) -> None:
        self.mkdirat(CWD, path, mode)

    def mkdirat(self, folder: int, path: int, mode: int, *_: int) -> None:
        real = self._place(folder, path)
        if (name := self._name(real)) and not os.path.lexists(real):
            self._perform(Call("mkdir", name), lambda: os.mkdir(real, mode & 0o7777))

    def _place(self, folder: int, address: int) -> str:
        return resolved_place(self._stop.path(folder, address))

    def _number(self, address: int) -> int:
        return int.from_bytes(self._stop.memory(address, 8), "little")

    def _name(self, real: str) -> str | None:
        if name := self._disk.name(real):
            self._disk.catch_up(self._stop.thread)
        return name

    def _writable(self, fd: int) -> Open | None:
        link = self._stop.file(fd)
        if not (name := self._name(os.readlink(link))):
            return None
        file = Open(fd, link, name, *self._stop.position(fd))
        return file if file.flags & os.O_ACCMODE else None

    def _give(self, value: int = 0, error: int = 0) -> None:
        self.answered = True
        self._stop.give(value, error)

    def _decide(self, call: Call, link: str = "") -> Fail | After | None:
        call.process = self._process
        return _escaping(self._disk.decide, call, link) if self._disk.handler else None

    def _refused(self, call: Call) -> bool:
        if isinstance(fault := self._decide(call), Fail):
            self._give(error=fault.errno)
        return bool(fault)

    def _perform(self, call: Call, action: Callable[[], object] = lambda: None) -> None:
        if not self._refused(call):
            action()
            self._disk.record(call)
            self._give()

    def _write(self, file: Open, data: bytes, at: int = -1, is_copy: bool = False) -> None:
        if not data:
            return
        appends = file.flags & os.O_APPEND
        offset = os.stat(file.link).st_size if appends else file.offset if at < 0 else at
        call = Call("write", file.name, file.inode, offset, len(data), data)
        fault = self._decide(call, file.link)
        if appends and self._disk.handler:
            call.offset = os.stat(file.link).st_size
        if isinstance(fault, After) and not is_copy:
            with self._stop.frozen_after():
                self._let_write(file, call)
                self._disk.catch_up()
                with self._disk.before_each(None):
                    _escaping(fault.action, call)
        elif not isinstance(fault, Fail):
            self._let_write(file, call)
        elif not is_copy and (size := self._write_part(file, call, landing(call, fault), at)):
            self._disk.record(replace(call, data=data[:size], size=size))
            self._disk.cut_short(call, fault)
            self._give(size)
        else:
            self._give(error=fault.errno)

    def _let_write(self, file: Open, call: Call) -> None:
        self.answered = True
        self._stop.go_on()
        self._disk.record(call)
        self._unseen.writing = self._stop.thread, file.link, call
        if file.flags & os.O_DSYNC:
            self._disk.record(Call("sync", file.name, file.inode, process=self._process))

    def _write_part(self, file: Open, call: Call, size: int, at: int) -> int:
        with suppress(OSError):
            if size:
                fd = self._stop.borrow(file.fd)
                try:
                    return os.write(fd, call.data[:size]) if at < 0 else os.pwrite(fd, call.data[:size], at)
                finally:
                    os.close(fd)
        return 0


def _escaping(function: Callable[..., T], *args: object) -> T:
    try:
        return function(*args)
    except BAD_ARGUMENTS as error:
        raise Escaped from error


def _opening(real: str, name: str, flags: int) -> Call | None:
    """What an open would change, if anything."""
    if flags & os.O_TMPFILE == os.O_TMPFILE:
        return Call("create", f"{name}/(no name)".removeprefix("./"), how="unnamed")
    try:
        found = os.lstat(real)
    except FileNotFoundError:
        return Call("create", name) if flags & os.O_CREAT else None
    empties = flags & os.O_TRUNC and not flags & os.O_EXCL and stat.S_ISREG(found.st_mode) and found.st_size
    return Call("truncate", name, found.st_ino) if empties else None
