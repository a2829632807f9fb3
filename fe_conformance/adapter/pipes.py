"""Writes to a child's input and reads its output, without ever blocking on either."""

import contextlib
import os
import queue
import select
import sys
import threading
import time
from collections.abc import Callable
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


class WatchedPipes(PolledPipes):
    """For a child under the kernel's watch, which waits for the harness at each file call."""

    def __init__(self, input: IO[bytes], output: IO[bytes], listener: int, serve: Callable[[], None]) -> None:
        super().__init__(input, output)
        self._listener, self._serve = listener, serve
        self._input_fd, self._output_fd = input.fileno(), output.fileno()
        self._poll = select.poll()
        # In this order, so that a reply which was written before a call is never found after it.
        self._poll.register(listener, select.POLLIN)
        self._poll.register(self._output_fd, select.POLLIN)

    def read(self, seconds: float) -> bytes | None:
        deadline = time.perf_counter() + seconds
        while True:
            if sending := bool(self._unsent):
                self._poll.register(self._input_fd, select.POLLOUT)
            ready = dict(self._poll.poll(seconds * 1000))
            if sending:
                self._poll.unregister(self._input_fd)
                self.send(b"")
            if self._output_fd in ready:
                return self._output.read(READ_BYTES)
            if ready.get(self._listener, 0) & select.POLLIN:
                self._serve()
            elif self._listener in ready:
                # All its processes have ended.
                self._poll.unregister(self._listener)
            if (seconds := deadline - time.perf_counter()) <= 0:
                return None


def open_pipes(input: IO[bytes], output: IO[bytes]) -> Pipes:
    return (ThreadedPipes if sys.platform == "win32" else PolledPipes)(input, output)
