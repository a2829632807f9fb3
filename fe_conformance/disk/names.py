"""The system calls that make, move or remove a name. `syscalls` says how they are read. Linux only."""

import os
import stat

from msgspec.structs import replace

from fe_conformance.disk.calls import Call
from fe_conformance.disk.seccomp import syscall
from fe_conformance.disk.stop import CWD, resolved, resolved_place
from fe_conformance.disk.syscalls import Syscall

_REMOVE_FOLDER, _FOLLOW, _EMPTY_PATH, _EXCHANGE = 0x200, 0x400, 0x1000, 2


class NameCall(Syscall):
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
