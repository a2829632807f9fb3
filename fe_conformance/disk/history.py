"""What a trace did to a directory, and what is left if some of it never reached the disk.

The model is ALICE's (Pillai and others, OSDI 2014). A file's data lasts once the file is synced. A name lasts once
the folder that holds it is synced. Until then each change may be lost, whatever becomes of the others.
"""

import posixpath
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Literal

from fe_conformance.disk.calls import EVERYTHING, Call
from fe_conformance.disk.tree import Content, Files, Tree

Fate = Literal["lost", "zeros", "head", "tail"]
"""Of a call that was not synced. A write may also leave only the file's new length, or one side of a tear."""

SECTOR = 512


class Node:
    """A file, folder or symlink, apart from its names."""

    __slots__ = ("changes", "content", "entries", "is_new", "latest", "length", "unsynced")

    def __init__(self, content: Content, is_new: bool = True) -> None:
        self.content, self.is_new = content, is_new
        self.length = len(content or b"")
        self.entries: dict[str, Node] = {}
        self.changes: list[int] = []
        """The indices of its writes and truncates."""
        self.unsynced: list[int] = []
        self.latest: tuple[object, Content] = (None, None)
        """The contents that were last worked out, and from what."""


Naming = tuple[Node, str, Node | None]
"""A folder, a name in it, and what that name leads to from now on."""


def tear(call: Call) -> int:
    """Where in its data a write may be cut: at the sector nearest its middle. 0 if it lies within one sector."""
    middle = call.offset + call.size // 2
    if call.how == "mapped":
        # Memory is written a few bytes at a time.
        return call.size // 2
    cut = (middle + SECTOR // 2) // SECTOR * SECTOR - call.offset
    return cut if 0 < cut < call.size else 0


class History:
    def __init__(self, before: Tree, calls: Sequence[Call]) -> None:
        self.calls = calls
        self.subjects: dict[int, Node] = {}
        """By a call's index, the node that it changes or names."""
        self.fates: dict[int, tuple[Fate, ...]] = {}
        self.synced_at: dict[int, int] = {}
        self._namings: dict[int, list[Naming]] = {}
        self._root = Node(None, is_new=False)
        self._by_inode: dict[int, Node] = {}
        self._first: dict[Node, dict[str, Node]] = {}
        self._load(before)
        for index, call in enumerate(calls):
            self._follow(index, call)

    def unsynced(self, at: int) -> list[int]:
        """The calls that a power cut may undo, once `at` calls have happened."""
        return [index for index in self.fates if index < at <= self.synced_at.get(index, at)]

    def files(self, at: int, lost: Mapping[int, Fate]) -> Files:
        changed: dict[Node, dict[str, Node | None]] = defaultdict(dict)
        for index, namings in self._namings.items():
            if index >= at:
                break
            if index not in lost:
                for folder, name, node in namings:
                    changed[folder][name] = node
        files: Files = {}
        pending: list[tuple[Node, str, tuple[Node, ...]]] = [(self._root, "", ())]
        for folder, prefix, above in pending:
            for name, node in (self._first.get(folder, {}) | changed[folder]).items():
                # Lost renames can put a folder inside itself.
                if node is not None and node is not folder and node not in above:
                    files[prefix + name] = self._content(node, at, lost) if node.changes else node.content
                    if node.content is None:
                        pending.append((node, f"{prefix}{name}/", (*above, folder)))
        return files

    def _content(self, node: Node, at: int, lost: Mapping[int, Fate]) -> Content:
        changes = [(index, lost.get(index)) for index in node.changes[: bisect_left(node.changes, at)]]
        if node.latest[0] != changes:
            assert isinstance(node.content, bytes)
            data = bytearray(node.content)
            for index, fate in changes:
                if fate != "lost":
                    _change(data, self.calls[index], fate)
            node.latest = changes, bytes(data)
        return node.latest[1]

    def _load(self, before: Tree) -> None:
        for path, content in before.files.items():
            node = Node(content, is_new=False)
            if isinstance(content, bytes):
                node = self._by_inode.setdefault(before.inodes[path], node)
            folder, name = self._place(path)
            self._first[folder] = folder.entries
            folder.entries[name] = node
        self._first = {folder: dict(entries) for folder, entries in self._first.items()}

    def _find(self, path: str) -> Node | None:
        node: Node | None = self._root
        for name in path.split("/") if path not in ("", ".") else ():
            node = node and node.entries.get(name)
        return node

    def _place(self, path: str) -> tuple[Node, str]:
        """A place that is outside the directory, or unknown, lies in a folder that nothing leads to."""
        folder, name = posixpath.split(path)
        return (None if path == "." or path.startswith("/") else self._find(folder)) or Node(None), name

    def _follow(self, index: int, call: Call) -> None:
        if call.kind == "sync":
            self._sync(index, call)
        elif call.kind not in ("write", "truncate"):
            self._name(index, call)
        elif node := self._by_inode.get(call.inode):
            self.subjects[index], self.fates[index], end = node, ("lost",), call.offset + call.size
            if call.kind == "write" and end > node.length:
                self.fates[index] += ("zeros",)
            if call.kind == "write" and tear(call):
                self.fates[index] += ("head", "tail")
            node.length = max(node.length, end) if call.kind == "write" else call.size
            node.changes.append(index)
            node.unsynced.append(index)

    def _sync(self, index: int, call: Call) -> None:
        if call.path == EVERYTHING and not call.inode:
            self.synced_at = dict.fromkeys(self.fates, index) | self.synced_at
        elif node := self._by_inode.get(call.inode) if call.inode else self._find(call.path):
            while node.unsynced:
                self.synced_at.setdefault(node.unsynced.pop(), index)

    def _name(self, index: int, call: Call) -> None:
        folder, name = self._place(call.path)
        node = folder.entries.get(name)
        if call.kind == "remove":
            namings: list[Naming] = [(folder, name, None)]
        elif call.kind in ("rename", "link"):
            new_folder, new_name = self._place(call.target)
            node = self._by_inode.get(call.inode, node) if call.kind == "link" else node
            replaced = new_folder.entries.get(new_name)
            namings = [(new_folder, new_name, node)]
            if call.kind == "rename" and replaced is not node:
                namings.insert(0, (folder, name, replaced if call.how == "swap" else None))
            folder = folder if call.target.startswith("/") else new_folder
        else:
            node = Node(b"" if call.kind == "create" else call.target if call.kind == "symlink" else None)
            if call.kind == "create":
                self._by_inode[call.inode] = node
            if call.how == "unnamed":
                return
            namings = [(folder, name, node)]
        for holder, entry, named in namings:
            if named is None:
                holder.entries.pop(entry, None)
            else:
                holder.entries[entry] = named
        self._namings[index], self.fates[index] = namings, ("lost",)
        folder.unsynced.append(index)
        if node:
            self.subjects[index] = node


def _change(data: bytearray, call: Call, fate: Fate | None) -> None:
    if call.kind == "truncate":
        data[call.size :] = bytes(max(0, call.size - len(data)))
        return
    start = call.size if fate == "zeros" else tear(call) if fate == "tail" else 0
    end = tear(call) if fate == "head" else call.size
    data.extend(bytes(max(0, call.offset + start - len(data))))
    data[call.offset + start : call.offset + end] = memoryview(call.data)[start:end]
