"""The harness's hands on a case's directory: looking, damaging and deleting.

Names are relative to the directory, with `/` between their parts. Links are never followed, so nothing outside the
directory is harmed.
"""

import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from fe_conformance.disk.calls import printable
from fe_conformance.disk.tree import walk
from fe_conformance.steps import Json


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


def damage(directory: Path, how: str, file: int, other: int, at: float) -> Json:
    """Does one of `alter`, `truncate`, `swap` and `delete`. Tells to what, and under `struck` whether it changed."""
    sizes = listing(directory)
    if not sizes:
        return {"struck": False}
    # By size, so that a case means the same for an engine that names its files at random.
    names = sorted(sizes, key=lambda name: -sizes[name])
    name, second = names[file % len(names)], names[other % len(names)]
    path, offset = directory / name, position(sizes[name], at)
    seen: Json = {"file": printable(name), "size": sizes[name], "offset": offset}
    match how:
        case "truncate":
            return seen | {"struck": truncate(path, offset)}
        case "alter":
            # One bit, which leaves a digit a digit, and so gets past a parser.
            return seen | {"struck": flip(path, offset, mask=1)}
        case "swap":
            return seen | {"struck": swap(path, directory / second), "other": printable(second)}
    return seen | {"struck": delete(path)}
