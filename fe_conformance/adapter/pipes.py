"""Writes to a child's input and reads its output, without ever blocking on either."""

import contextlib
import os
import queue
import select
import sys
import threading
import time
from typing import IO, Protocol

# Below the size at which malloc maps, and the kernel has to clear, new pages for every read.
READ_BYTES = 100_000


class Pipes(Protocol):
    def send(self, data: bytes) -> None:
        """Never fails: a dead child is reported by the read that follows."""

    def read(self, seconds: float) -> bytes | None:
        """None if nothing came in time, and empty at the end."""

    def close_input(self) -> None: ...

    def close(self) -> None: ...


class ThreadedPipes:
    """For Windows, which cannot poll a pipe."""

    # Holds back a flood: the reader waits while this many reads are unclaimed.
    _UNCLAIMED_READS = 64

    def __init__(self, input: IO[bytes], output: IO[bytes]) -> None:
        self._reads: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._writes: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._closed = self._ended = False
        threading.Thread(target=self._write, args=[input], daemon=True).start()
        threading.Thread(target=self._read, args=[output], daemon=True).start()

    def send(self, data: bytes) -> None:
        self._writes.put(data)

    def read(self, seconds: float) -> bytes | None:
        try:
            data = b"" if self._ended else self._reads.get(timeout=seconds)
        except queue.Empty:
            return None
        self._ended = not data
        return data

    def close_input(self) -> None:
        self._writes.put(b"")

    def close(self) -> None:
        self.close_input()
        self._closed = True

    def _read(self, pipe: IO[bytes]) -> None:
        with pipe:
            while not self._closed and (data := pipe.read(READ_BYTES)):
                self._reads.put(data)
                while self._reads.qsize() > self._UNCLAIMED_READS and not self._closed:
                    time.sleep(0.005)
        self._reads.put(b"")

    def _write(self, pipe: IO[bytes]) -> None:
        with pipe, contextlib.suppress(OSError):
            while rest := memoryview(self._writes.get()):
                while rest:
                    rest = rest[pipe.write(rest) :]


class PolledPipes:
    """For POSIX. It spares each step in lock step two switches of thread."""

    def __init__(self, input: IO[bytes], output: IO[bytes]) -> None:
        self._input, self._output = input, output
        self._unsent = bytearray()
        os.set_blocking(input.fileno(), False)

    def send(self, data: bytes) -> None:
        self._unsent += data
        try:
            del self._unsent[: self._input.write(self._unsent) or 0]
        except OSError:
            self._unsent.clear()

    def read(self, seconds: float) -> bytes | None:
        deadline = time.perf_counter() + seconds
        while True:
            readable, writable, _ = select.select([self._output], [self._input] * bool(self._unsent), [], seconds)
            if writable:
                self.send(b"")
            if readable:
                return self._output.read(READ_BYTES)
            if (seconds := deadline - time.perf_counter()) <= 0:
                return None

    def close_input(self) -> None:
        self._unsent.clear()
        self._input.close()

    def close(self) -> None:
        self.close_input()
        self._output.close()


def open_pipes(input: IO[bytes], output: IO[bytes]) -> Pipes:
    return (ThreadedPipes if sys.platform == "win32" else PolledPipes)(input, output)
