"""Tells which files were read, through inotify. Stopping every read of a process would cost far more."""

import os
import struct
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache

from fe_conformance.disk.tree import walk

# A read, or the close of a file that was open only for reading, which may have been mapped.
_READ, _IS_FOLDER = 0x1 | 0x10, 0x40000000
_EVENT = struct.Struct("iIII")


@cache
def _inotify() -> int:
    """One for the whole run, since closing it takes milliseconds. Negative if there is none to be had."""
    if sys.platform != "linux":
        return -1
    from fe_conformance.disk.seccomp import libc

    return int(libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC))


@contextmanager
def watch_reads(directory: str) -> Iterator[list[str] | None]:
    if (fd := _inotify()) < 0:
        yield None
        return
    from fe_conformance.disk.seccomp import libc

    folders = ["", *(f"{name}/" for name, entry in walk(directory) if entry.is_dir(follow_symlinks=False))]
    watches = {libc.inotify_add_watch(fd, os.fsencode(f"{directory}/{it}"), _READ): it for it in folders}
    names: list[str] = []
    try:
        yield None if -1 in watches else names
    finally:
        for watch in watches:
            libc.inotify_rm_watch(fd, watch)
        names += dict.fromkeys(watches[watch] + name for watch, name in _events(fd) if watch in watches)


def _events(fd: int) -> Iterator[tuple[int, str]]:
    with suppress(BlockingIOError):
        while True:
            data, start = os.read(fd, 1 << 16), 0
            while start < len(data):
                watch, mask, _, length = _EVENT.unpack_from(data, start)
                start += _EVENT.size + length
                if mask & _READ and not mask & _IS_FOLDER:
                    yield watch, os.fsdecode(data[start - length : start].rstrip(b"\0"))
