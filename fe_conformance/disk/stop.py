"""One thread that is stopped in a system call: looking into it, and letting it go on. Linux only."""

import ctypes
import errno
import os
import re
import signal
import struct
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from fcntl import ioctl

from fe_conformance.disk.seccomp import libc, syscall

_RECEIVE, _SEND, _ADD_DESCRIPTOR, _SET_FLAGS = 0xC0502100, 0xC0182101, 0x40182103, 0x40082104
_NOTICE, _ANSWER = struct.Struct("QI4xi12x6q"), struct.Struct("QqiI")
_CONTINUE, _AND_SEND, _SAME_CPU = 1, 2, 1
_PATH_MAX, _PAGE = 4096, 4096
CWD = -100

_OWN_PROCESS = re.compile(r"^/proc/(?:self|thread-self)(?=/)|^/dev(?=/fd/)")
_INFO = re.compile(rb"pos:\s*(\d+)\nflags:\s*(\d+)\n.*\nino:\s*(\d+)")

# Opening a file in /proc costs more than reading it, and each read tells of whatever has that number by then.
_described: dict[str, int] = {}
_KEPT_OPEN = 16

_spans = (ctypes.c_size_t * 4)()
_local, _remote = ctypes.byref(_spans), ctypes.byref(_spans, 16)
_ONE, _ZERO = ctypes.c_ulong(1), ctypes.c_ulong(0)
_buffer = ctypes.create_string_buffer(1 << 16)
_view = memoryview(_buffer).cast("B")
_read_memory = libc.process_vm_readv
_read_memory.restype = ctypes.c_ssize_t


def hurry(listener: int) -> None:
    """Has the kernel switch straight between the two sides, as Linux 6.6 can."""
    with suppress(OSError):
        ioctl(listener, _SET_FLAGS, _SAME_CPU)


def descriptor(argument: int) -> int:
    """The upper half of a register that holds an `int` may be anything."""
    return (argument + 0x80000000 & 0xFFFFFFFF) - 0x80000000


class Stop:
    __slots__ = ("_id", "_listener", "args", "number", "thread")

    def __init__(self, listener: int) -> None:
        notice = bytearray(_NOTICE.size)
        ioctl(listener, _RECEIVE, notice)
        self._listener = listener
        self._id: int
        self.thread: int
        self.number: int
        self.args: list[int]
        self._id, self.thread, self.number, *self.args = _NOTICE.unpack(notice)

    def go_on(self) -> None:
        ioctl(self._listener, _SEND, _ANSWER.pack(self._id, 0, 0, _CONTINUE))

    def give(self, value: int = 0, error: int = 0) -> None:
        """Ends the call without the kernel carrying it out."""
        ioctl(self._listener, _SEND, _ANSWER.pack(self._id, value, -error, 0))

    def give_file(self, fd: int, flags: int) -> None:
        ioctl(self._listener, _ADD_DESCRIPTOR, struct.pack("QIIII", self._id, _AND_SEND, fd, 0, flags & os.O_CLOEXEC))

    def memory(self, address: int, size: int) -> bytes:
        buffer = _buffer if size <= len(_buffer) else ctypes.create_string_buffer(size)
        _spans[:] = [ctypes.addressof(buffer), size, address, size]
        if _read_memory(self.thread, _local, _ONE, _remote, _ONE, _ZERO) != size:
            raise OSError(ctypes.get_errno(), "the memory of a child process cannot be read")
        return bytes(_view[:size]) if buffer is _buffer else buffer.raw

    def text(self, address: int) -> str:
        found = b""
        while b"\0" not in found:
            if len(found) > _PATH_MAX:
                raise OSError(errno.ENAMETOOLONG, "a path has no end")
            # No further than the page's end, since the next may not exist.
            found += self.memory(address + len(found), min(512, _PAGE - (address + len(found)) % _PAGE))
        return os.fsdecode(found[: found.index(0)])

    def file(self, fd: int) -> str:
        """A link to what one of the thread's descriptors has open."""
        return f"/proc/{self.thread}/fd/{fd & 0xFFFFFFFF}"

    def position(self, fd: int) -> tuple[int, int, int]:
        """A descriptor's offset, flags and inode."""
        path = f"/proc/{self.thread}/fdinfo/{fd & 0xFFFFFFFF}"
        try:
            found = _INFO.match(os.pread(_described[path], 256, 0))
        except (KeyError, OSError):
            while _described and (path in _described or len(_described) >= _KEPT_OPEN):
                os.close(_described.popitem()[1])
            _described[path] = os.open(path, os.O_RDONLY)
            found = _INFO.match(os.pread(_described[path], 256, 0))
        if not found:
            raise OSError(errno.ENOSYS, "/proc does not describe descriptors")
        return int(found[1]), int(found[2], 8), int(found[3])

    def path(self, folder: int, address: int) -> str:
        """A path by which the harness reaches what the thread means."""
        path, folder = self.text(address), descriptor(folder)
        if path.startswith("/"):
            return _OWN_PROCESS.sub(f"/proc/{self.thread}", path)
        start = f"/proc/{self.thread}/cwd" if folder == CWD else self.file(folder)
        return f"{start}/{path}" if path else start

    @contextmanager
    def frozen_after(self) -> Iterator[None]:
        """A call that goes on within the block is carried out, and its process then runs no further until the end."""
        syscall("tkill", self.thread, signal.SIGSTOP)
        try:
            yield
        finally:
            with suppress(ProcessLookupError):
                os.kill(self.thread, signal.SIGCONT)

    def borrow(self, fd: int) -> int:
        """A descriptor that shares its offset with the thread's. Containers often forbid this."""
        with open(f"/proc/{self.thread}/status", "rb") as status:
            process = os.pidfd_open(int(status.read().partition(b"Tgid:")[2].split()[0]))
        try:
            return syscall("pidfd_getfd", process, descriptor(fd), 0)
        finally:
            os.close(process)


def resolved(path: str) -> str:
    """`os.path.realpath` of what exists, in three system calls."""
    fd = os.open(path, os.O_PATH)
    try:
        return os.readlink(f"/proc/self/fd/{fd}")
    finally:
        os.close(fd)


def resolved_place(path: str) -> str:
    """The same, but the last part need not exist, and is not followed."""
    folder, _, name = path.rstrip("/").rpartition("/")
    if name in (".", ".."):
        raise OSError(errno.EINVAL, "not a name")
    return f"{resolved(folder or '/').rstrip('/')}/{name}"
