"""A directory's whole contents: reading them, and putting them in place. Links are never followed."""

import os
import shutil
import stat
from contextlib import suppress
from typing import NamedTuple

Content = bytes | str | None
"""A file's bytes, what a symlink points to, or None for a folder."""

Files = dict[str, Content]
"""By name, relative to the directory and with `/` between its parts. A folder comes before what it holds."""

MOST_BYTES = 512 << 20
"""A larger file is passed over, and so is a trace that holds more. Databases make sparse files of many gigabytes."""


class Tree(NamedTuple):
    files: Files
    inodes: dict[str, int]


def walk(directory: str | os.PathLike[str]) -> list[tuple[str, os.DirEntry[str]]]:
    """Everything in the directory, at any depth, with its name. A missing directory holds nothing."""
    found, pending = [], [(os.fspath(directory), "")]
    for folder, prefix in pending:
        try:
            entries = list(os.scandir(folder))
        except (FileNotFoundError, NotADirectoryError):
            continue
        for entry in entries:
            found.append((prefix + entry.name, entry))
            if entry.is_dir(follow_symlinks=False):
                pending.append((entry.path, f"{prefix}{entry.name}/"))
    return found


def read_tree(directory: str) -> Tree:
    tree = Tree({}, {})
    for name, entry in walk(directory):
        # The implementation's threads may remove things while we look, and Windows lets it lock us out.
        with suppress(FileNotFoundError, PermissionError):
            if entry.is_dir(follow_symlinks=False):
                tree.files[name] = None
            elif entry.is_symlink():
                tree.files[name] = os.readlink(entry.path)
            elif entry.is_file() and os.lstat(entry.path).st_size <= MOST_BYTES:
                with open(entry.path, "rb", buffering=0) as file:
                    tree.files[name], tree.inodes[name] = file.readall(), os.fstat(file.fileno()).st_ino
    return tree


def lay(directory: str, files: Files) -> Tree:
    """Makes the directory hold just these files. One that differs is replaced, so an open handle cannot reach it."""
    os.makedirs(directory, exist_ok=True)
    found = read_tree(directory)
    for name in reversed(found.files):
        if name not in files or files[name] != found.files[name]:
            _remove(os.path.join(directory, name))
    inodes = {}
    for name, content in files.items():
        path = os.path.join(directory, name)
        if name in found.files and found.files[name] == content:
            inodes[name] = found.inodes.get(name, 0)
        elif content is None:
            os.mkdir(path)
        elif isinstance(content, str):
            os.symlink(content, path)
        else:
            with suppress(FileNotFoundError):
                # Something that could not be read may have this name.
                _remove(path)
            with open(path, "xb") as file:
                file.write(content)
                inodes[name] = os.fstat(file.fileno()).st_ino
    return Tree(dict(files), inodes)


def _remove(path: str) -> None:
    if stat.S_ISDIR(os.lstat(path).st_mode):
        shutil.rmtree(path)
    else:
        os.unlink(path)
