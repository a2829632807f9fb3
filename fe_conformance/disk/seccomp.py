"""The kernel's side of the watch: a seccomp filter that stops each call which may change a file. Linux only.

See seccomp(2) and seccomp_unotify(2). The numbers are those of the kernel's headers, as a test checks.
"""

import ctypes
import errno
import os
import platform
import struct
from functools import cache

libc = ctypes.CDLL(None, use_errno=True)
libc.syscall.restype = ctypes.c_long

REPLY_DESCRIPTOR = 197
"""Writes to this are never stopped. The Python SDK sends its replies on it."""

_ARCHITECTURES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}
NUMBERS: dict[str, tuple[int, int | None]] = {
    # On x86-64, and on AArch64.
    "write": (1, 64),
    "pwrite64": (18, 68),
    "writev": (20, 66),
    "pwritev": (296, 70),
    "pwritev2": (328, 287),
    "open": (2, None),
    "openat": (257, 56),
    "creat": (85, None),
    "mmap": (9, 222),
    "ioctl": (16, 29),
    "sendfile": (40, 71),
    "copy_file_range": (326, 285),
    "splice": (275, 76),
    "truncate": (76, 45),
    "ftruncate": (77, 46),
    "fallocate": (285, 47),
    "fsync": (74, 82),
    "fdatasync": (75, 83),
    "msync": (26, 227),
    "sync": (162, 81),
    "syncfs": (306, 267),
    "rename": (82, None),
    "renameat": (264, 38),
    "renameat2": (316, 276),
    "link": (86, None),
    "linkat": (265, 37),
    "symlink": (88, None),
    "symlinkat": (266, 36),
    "unlink": (87, None),
    "unlinkat": (263, 35),
    "rmdir": (84, None),
    "mkdir": (83, None),
    "mkdirat": (258, 34),
    "io_uring_setup": (425, 425),
    "io_setup": (206, 0),
    "openat2": (437, 437),
    "seccomp": (317, 277),
    "pidfd_getfd": (438, 438),
    "tkill": (200, 130),
}
# What these do cannot be seen, so they get an old kernel's answer, and their callers fall back on plain calls.
_REFUSED = ("io_uring_setup", "io_setup", "openat2")
_OURS = ("seccomp", "pidfd_getfd", "tkill")

_LOAD, _IF_EQUAL, _IF_ANY, _RETURN = 0x20, 0x15, 0x45, 0x06
_ALLOW, _STOP, _ERRNO = 0x7FFF0000, 0x7FC00000, 0x00050000
_SET_NO_NEW_PRIVS, _SET_MODE_FILTER = 38, 1
# SPEC_ALLOW, NEW_LISTENER and WAIT_KILLABLE_RECV. The last (Linux 5.19) keeps a signal from restarting a call that
# the harness has already carried out.
_FLAGS = 1 << 2 | 1 << 3 | 1 << 5
_MAP_SHARED, _FICLONE, _FICLONERANGE = 1, 0x40049409, 0x4020940D

Instruction = tuple[int, int, int, int]


@cache
def numbers() -> dict[str, int]:
    """This machine's."""
    if platform.machine() not in _ARCHITECTURES or struct.calcsize("P") != 8:
        raise OSError(errno.ENOSYS, f"the system calls of {platform.machine()} are not known")
    column = _ARCHITECTURES[platform.machine()][0]
    return {name: number for name, row in NUMBERS.items() if (number := row[column]) is not None}


def syscall(name: str, *args: int | bytes) -> int:
    words = [ctypes.c_long(it) if isinstance(it, int) else it for it in (numbers()[name], *args)]
    if (result := int(libc.syscall(*words))) < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


def _depending(argument: int, test: int, values: list[int], met: int, otherwise: int) -> list[Instruction]:
    """Tests the low half of an argument, which holds all of a descriptor or of flags."""
    jumps = [(test, len(values) - index, 0, value) for index, value in enumerate(values)]
    return [(_LOAD, 0, 0, 16 + 8 * argument), *jumps, (_RETURN, 0, 0, otherwise), (_RETURN, 0, 0, met)]


def _program() -> list[Instruction]:
    changing = [os.O_CREAT | os.O_TRUNC | os.O_TMPFILE & ~os.O_DIRECTORY]
    rules = {name: [(_RETURN, 0, 0, _ERRNO | errno.ENOSYS)] for name in _REFUSED} | {
        "write": _depending(0, _IF_EQUAL, [REPLY_DESCRIPTOR], _ALLOW, _STOP),
        "open": _depending(1, _IF_ANY, changing, _STOP, _ALLOW),
        "openat": _depending(2, _IF_ANY, changing, _STOP, _ALLOW),
        "mmap": _depending(3, _IF_ANY, [_MAP_SHARED], _STOP, _ALLOW),
        "ioctl": _depending(1, _IF_EQUAL, [_FICLONE, _FICLONERANGE], _STOP, _ALLOW),
    }
    known = numbers()
    program = [(_LOAD, 0, 0, 4), (_IF_EQUAL, 1, 0, _ARCHITECTURES[platform.machine()][1]), (_RETURN, 0, 0, _ALLOW)]
    program.append((_LOAD, 0, 0, 0))
    for name, number in known.items():
        if name not in _OURS:
            rule = rules.get(name, [(_RETURN, 0, 0, _STOP)])
            program += [(_IF_EQUAL, 0, len(rule), number), *rule]
    return [*program, (_RETURN, 0, 0, _ALLOW)]


def filter_this_thread() -> int:
    """Binds this thread, for good, and every process that it starts. Gives the descriptor on which they wait."""
    program = _program()
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *it) for it in program))
    # This is what lets a user without privileges set a filter.
    libc.prctl(_SET_NO_NEW_PRIVS, *map(ctypes.c_ulong, (1, 0, 0, 0)))
    return syscall("seccomp", _SET_MODE_FILTER, _FLAGS, struct.pack("HP", len(program), ctypes.addressof(code)))
