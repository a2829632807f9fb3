"""The harness's hands on a case's directory: looking, damaging, deleting and making writes fail.

Names are relative to the directory, with `/` between their parts. Links are never followed, so nothing outside the
directory is harmed.
"""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from fe_conformance.disk.tree import walk as walk

FAILING_WRITES = "failing-writes"
"""The name, under a spec's `faults`, of what `failing_writes` injects."""


def listing(directory: Path) -> dict[str, int]:
    """Each regular file's size, in order of name. A missing directory has none."""
    sizes = []
    for name, entry in walk(directory):
        if entry.is_file(follow_symlinks=False):
            # The implementation's threads may remove things while we look. On Windows the entry's own size is stale
            # for a file that is open.
            with suppress(FileNotFoundError):
                sizes.append((name, os.lstat(entry.path).st_size))
    return dict(sorted(sizes))


def pick(names: Iterable[str], k: int) -> str | None:
    """File k in order of name, wrapping round. None if there are none."""
    ordered = sorted(names)
    return ordered[k % len(ordered)] if ordered else None


def position(length: int, fraction: float) -> int:
    """The offset of the byte at this fraction of a length. 1 is the last byte."""
    return max(0, min(int(length * fraction), length - 1))


def flip(file: Path, offset: int, mask: int = 0xFF) -> bool:
    """XORs one byte in place. Like each function below, it returns whether anything changed."""
    with file.open("r+b") as stream:
        stream.seek(offset)
        byte = stream.read(1)
        if byte:
            stream.seek(offset)
            stream.write(bytes([byte[0] ^ mask]))
    return bool(byte and mask)


def truncate(file: Path, length: int) -> bool:
    shorter = length < file.stat().st_size
    if shorter:
        os.truncate(file, length)
    return shorter


def swap(first: Path, second: Path) -> bool:
    """Exchanges two files' contents."""
    one, other = first.read_bytes(), second.read_bytes()
    first.write_bytes(other)
    second.write_bytes(one)
    return one != other


def delete(path: Path) -> bool:
    """Removes a file or a whole folder. Windows keeps what is open, so this may remove only a part, or nothing."""
    if path.is_dir() and not path.is_symlink():
        before = listing(path)
        shutil.rmtree(path, ignore_errors=True)
        return not path.exists() or listing(path) != before
    try:
        path.unlink()
    except (FileNotFoundError, PermissionError):
        return False
    return True


def lacks() -> dict[str, str]:
    """For `Kit.lacks`."""
    if hasattr(psutil.Process, "rlimit"):
        return {}
    return {FAILING_WRITES: "this system cannot limit the file sizes of a running process, as Linux and FreeBSD can"}


def limit_writes(pid: int, size: int | None) -> None:
    """From now on, the system refuses to write past `size` bytes of any file for this process and its descendants.

    None lifts the limit, and a new process starts without one. Unlike permissions, this binds root too. Creating,
    renaming and removing still work, as on a full disk, and pipes are not affected. The refusal is EFBIG, in a
    process that ignores SIGXFSZ.

    The system keeps no count of refusals: the fault fired if the step had to write past `size`. The limit covers
    files outside the directory too, so use a size above 0 only once the implementation has loaded its code, or a
    runtime may leave half a file in its own compile cache.
    """
    with suppress(psutil.NoSuchProcess):
        root = psutil.Process(pid)
        for process in (root, *root.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                _, hard = process.rlimit(psutil.RLIMIT_FSIZE)
                process.rlimit(psutil.RLIMIT_FSIZE, (hard if size is None else size, hard))


@contextmanager
def failing_writes(pid: int, size: int = 0) -> Iterator[None]:
    """`limit_writes` for the length of a block."""
    limit_writes(pid, size)
    try:
        yield
    finally:
        limit_writes(pid, None)
