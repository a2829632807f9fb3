"""A file call, told by its effect: `sendfile` is a write, and opening with `O_TRUNC` is a truncate."""

from typing import Literal

from msgspec import Struct

from fe_conformance.steps import Json

Kind = Literal["create", "write", "truncate", "sync", "rename", "link", "symlink", "remove", "mkdir"]

EVERYTHING = "*"
"""The path of a sync that covers the whole disk."""


class Call(Struct, gc=False, forbid_unknown_fields=True):
    kind: Kind
    path: str
    """Relative to the directory, which is `.`, with `/` between its parts. What lies outside is absolute."""
    inode: int = 0
    """Tells which file it is, whatever has become of its name. 0 for a folder."""
    offset: int = 0
    size: int = 0
    """The bytes of a write, or the length that a truncate leaves."""
    data: bytes = b""
    target: str = ""
    """The new name of a rename or link, or what a symlink points to."""
    how: Literal["", "mapped", "unnamed", "swap"] = ""
    """A write through `mmap`, the creation of a file that has no name yet, or a rename that exchanges two names."""
    process: int = 0

    def json(self) -> Json:
        found: Json = {"kind": self.kind, "path": printable(self.path)}
        if self.kind == "write":
            found["offset"] = self.offset
        if self.kind in ("write", "truncate"):
            found["size"] = self.size
        rest = {"target": printable(self.target), "how": self.how, "process": self.process}
        return found | {name: value for name, value in rest.items() if value}

    def __str__(self) -> str:
        path = printable(self.path)
        if self.kind == "write":
            return f"write {self.size:,} bytes to {path}"
        return f"{self.kind} {path} to {printable(self.target)}" if self.target else f"{self.kind} {path}"


def printable(name: str) -> str:
    """A file's name need not be Unicode, and JSON must be."""
    return name.encode(errors="backslashreplace").decode()
