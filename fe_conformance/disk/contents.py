"""The system calls that change or sync what a file holds. `syscalls` says how they are read. Linux only."""

import errno
import os
import stat
import struct
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from fe_conformance.disk.calls import EVERYTHING, Call
from fe_conformance.disk.faults import After, Fail, landing
from fe_conformance.disk.stop import CWD, resolved
from fe_conformance.disk.syscalls import Syscall, escaping

_MS_SYNC, _PROT_WRITE, _RWF_SYNCS, _RWF_APPEND, _KEEP_SIZE = 4, 2, 0x2 | 0x4, 0x10, 1


class Open(NamedTuple):
    """A descriptor of a file in the directory."""

    fd: int
    link: str
    name: str
    offset: int
    flags: int
    inode: int


class ContentCall(Syscall):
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

    def mmap(self, _at: int, _size: int, protection: int, _flags: int, fd: int, _: int) -> None:
        if protection & _PROT_WRITE and (file := self._writable(fd)):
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
        if name := self._name(real := os.readlink(self._stop.file(fd))):
            found = os.stat(self._stop.file(fd))
            self._perform(Call("sync", name, 0 if stat.S_ISDIR(found.st_mode) else found.st_ino))
        elif self._disk.spare and real.startswith(self._disk.spare):
            self._give()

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

    def _number(self, address: int) -> int:
        return int.from_bytes(self._stop.memory(address, 8), "little")

    def _writable(self, fd: int) -> Open | None:
        link = self._stop.file(fd)
        if not (name := self._name(os.readlink(link))):
            return None
        file = Open(fd, link, name, *self._stop.position(fd))
        return file if file.flags & os.O_ACCMODE else None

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
                    escaping(fault.action, call)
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
