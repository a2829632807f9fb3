"""Writes whose end no stop shows: one that the kernel is still carrying out, and those made through `mmap`."""

import os
import time
from collections.abc import Iterator
from contextlib import suppress

import psutil

from fe_conformance.disk.calls import Call
from fe_conformance.disk.host import Disk

_PAGE = 4096
# A mapped file is read at every call. Writes to a larger one leave the disk blind.
_MOST_MAPPED_BYTES = 64 << 20
# Only a write that failed by itself, or was overwritten at once, is waited for this long.
_WRITE_SECONDS = 1.0
_PAST = psutil.STATUS_SLEEPING, psutil.STATUS_STOPPED


class Unseen:
    def __init__(self) -> None:
        self.writing: tuple[int, str, Call] | None = None
        """The last write that was let go: its thread, a link to its file, and itself."""
        self._mapped: dict[int, tuple[int, bytes]] = {}
        """By inode: our own descriptor, and the contents as last seen."""

    def map(self, link: str, inode: int) -> None:
        if inode not in self._mapped and os.stat(link).st_size <= _MOST_MAPPED_BYTES:
            fd = os.open(link, os.O_RDONLY)
            self._mapped[inode] = fd, _contents(fd)

    def catch_up(self, disk: Disk, thread: int, process: int) -> None:
        if self.writing:
            # A thread that has come to another call is past its write.
            if self.writing[0] != thread:
                _wait_for(*self.writing)
            if self._mapped:
                self._note(self.writing[2])
            self.writing = None
        for inode, (fd, before) in list(self._mapped.items()) if self._mapped else ():
            now = _contents(fd)
            self._mapped[inode] = fd, now
            name = disk.name(os.readlink(f"/proc/self/fd/{fd}"))
            for start, end in _differences(before, now) if name and now != before else ():
                disk.record(Call("write", name or "", inode, start, end - start, now[start:end], "", "mapped", process))
            if not os.fstat(fd).st_nlink and not os.path.basename(name or "").startswith("#"):
                os.close(self._mapped.pop(inode)[0])

    def close(self) -> None:
        self.writing = None
        while self._mapped:
            os.close(self._mapped.popitem()[1][0])

    def _note(self, call: Call) -> None:
        """A plain write to a mapped file is in the trace already."""
        if call.inode in self._mapped:
            fd, before = self._mapped[call.inode]
            head = before[: call.offset].ljust(call.offset, b"\0")
            self._mapped[call.inode] = fd, head + call.data + before[call.offset + call.size :]


def _contents(fd: int) -> bytes:
    return os.pread(fd, os.fstat(fd).st_size, 0)


def _wait_for(thread: int, link: str, call: Call) -> None:
    deadline = time.monotonic() + _WRITE_SECONDS
    # A descriptor that was closed, or given to another file, is past its write too.
    with suppress(OSError, psutil.Error):
        if os.stat(link).st_ino == call.inode:
            with open(link, "rb", buffering=0) as file:
                same = os.fstat(file.fileno()).st_ino == call.inode
                while same and os.pread(file.fileno(), call.size, call.offset) != call.data:
                    if time.monotonic() > deadline or psutil.Process(thread).status() in _PAST:
                        break
                    time.sleep(0.0001)


def _differences(before: bytes, now: bytes) -> Iterator[tuple[int, int]]:
    """In each page that differs, the span that does. Growth alone adds zeros, and has a call of its own."""
    before = before[: len(now)].ljust(len(now), b"\0")
    for start in range(0, len(now), _PAGE):
        old, new = before[start : start + _PAGE], now[start : start + _PAGE]
        if old != new:
            bits = int.from_bytes(old, "little") ^ int.from_bytes(new, "little")
            yield start + ((bits & -bits).bit_length() - 1) // 8, start + (bits.bit_length() + 7) // 8
