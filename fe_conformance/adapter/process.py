"""A child process whose pipes can never block the harness.

Threads do the reading and writing, since Windows cannot poll a pipe.
"""

import contextlib
import os
import queue
import subprocess
import threading
import time
from collections import deque
from collections.abc import Mapping
from pathlib import Path
from typing import IO

from fe_conformance.adapter import platform
from fe_conformance.adapter.launch import Launch
from fe_conformance.errors import AdapterFault, UserError

LOG_BYTES = 8192
_READ_BYTES = 1 << 20
# Holds back a flood: the reader waits while this many reads are unclaimed.
_UNCLAIMED_READS = 64
# The smallest pipe buffer of any platform. A write that fits into an empty pipe cannot block.
_PIPE_BYTES = 4096
_POLL_SECONDS = 0.1
# How long output may trail the exit of the process before its pipe counts as held by another.
_TRAILING_SECONDS = 1.0
# While replies stream in, waking for each one costs more than judging it.
_GATHER_SECONDS = 0.0005
_GATHER_BELOW_BYTES = 16384


class Process:
    def __init__(self, launch: Launch, scratch: Path, env: Mapping[str, str], cwd: Path) -> None:
        def filled(text: str) -> str:
            return text.replace("{scratch}", str(scratch))

        self._scratch = str(scratch)
        self._line_limit = launch.line_limit
        variables = {**os.environ, **{name: filled(value) for name, value in launch.env.items()}, **env}
        variables[platform.MARKER] = self._scratch
        options = platform.spawn_options(launch.debug, variables)
        pipe = subprocess.PIPE
        try:
            self._popen: subprocess.Popen[bytes] = subprocess.Popen(
                [filled(word) for word in launch.argv], 0, None, pipe, pipe, pipe, cwd=cwd, env=variables, **options
            )
        except (OSError, ValueError) as error:
            raise UserError(f"{platform.join_command(launch.argv)} cannot be started: {error}.") from None
        self.pid = self._popen.pid
        self.streaming = False
        """Set while many replies are due."""
        self.lines: deque[bytes] = deque()
        self.waited = 0.0
        """Seconds spent in `wait_for_lines`."""
        self._partial = bytearray()
        self._log = b""
        self._ended = False
        self._reads: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._writes: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        pipes = {self._read: self._popen.stdout, self._drain: self._popen.stderr, self._write: self._popen.stdin}
        self._threads = [threading.Thread(target=job, args=[end], daemon=True) for job, end in pipes.items()]
        for thread in self._threads:
            thread.start()

    @property
    def log(self) -> str:
        return self._log.decode(errors="replace")

    def add_to_log(self, text: bytes) -> None:
        self._log = (self._log + text)[-LOG_BYTES:]

    def send(self, data: bytes, idle: bool) -> None:
        """`idle` says that every earlier request has been answered, and so read."""
        if idle and len(data) <= _PIPE_BYTES and self._popen.stdin:
            # A dead child is reported by the read that follows.
            with contextlib.suppress(OSError, ValueError):
                self._popen.stdin.write(data)
        else:
            self._writes.put(data)

    def wait_for_lines(self, deadline: float) -> bool:
        """Fills `lines`, or gives False at the deadline."""
        exited_at = None
        while not self.lines:
            if (now := time.perf_counter()) > deadline and self._reads.empty():
                return False
            try:
                data = self._reads.get(timeout=_POLL_SECONDS)
            except queue.Empty:
                data = None
            self.waited += time.perf_counter() - now
            if data is not None:
                self._take(data)
            else:
                if (code := self._popen.poll()) is not None and now - (
                    exited_at := exited_at or now
                ) > _TRAILING_SECONDS:
                    raise AdapterFault(
                        f"the adapter {platform.describe_exit(code)}, and left a grandchild holding its pipes",
                        "A wrapper must wait for the program that it starts.",
                    ) from None
        return True

    def _take(self, data: bytes) -> None:
        if not data:
            self._reads.put(data)
            try:
                code = self._popen.wait(_TRAILING_SECONDS)
            except subprocess.TimeoutExpired:
                raise AdapterFault("the adapter closed its standard output") from None
            unfinished = " in the middle of a line" if self._partial else ""
            raise AdapterFault(f"the adapter {platform.describe_exit(code)}{unfinished}")
        *whole, rest = data.split(b"\n")
        if len(self._partial) + len(whole[0] if whole else rest) > self._line_limit:
            raise AdapterFault(
                f"the adapter flooded its output with a line of over {self._line_limit:,} bytes",
                "Each reply ends with a newline. If one really is this long, raise `line_limit`.",
            )
        if whole and self._partial:
            self._partial += whole[0]
            whole[0] = bytes(self._partial)
            self._partial = bytearray()
        self._partial += rest
        self.lines.extend(whole)

    def close(self, grace: float = 0) -> bool:
        """Ends the whole tree. With `grace`, the adapter first gets that long to leave: tells if it did."""
        self._ended = True
        self._writes.put(b"")
        try:
            if grace:
                self._threads[0].join(grace)
            left = not self._threads[0].is_alive()
        finally:
            platform.kill_tree(self._popen)
        for thread in self._threads:
            thread.join(_POLL_SECONDS)
        if any(thread.is_alive() for thread in self._threads):
            platform.kill_marked(self._scratch)
        return left

    def _read(self, pipe: IO[bytes]) -> None:
        with pipe:
            while data := pipe.read(_READ_BYTES):
                if self._ended:
                    continue
                self._reads.put(data)
                if self.streaming and len(data) < _GATHER_BELOW_BYTES:
                    time.sleep(_GATHER_SECONDS)
                while self._reads.qsize() > _UNCLAIMED_READS and not self._ended:
                    time.sleep(_GATHER_SECONDS * 10)
        self._reads.put(b"")

    def _drain(self, pipe: IO[bytes]) -> None:
        with pipe:
            while data := pipe.read(_READ_BYTES):
                self.add_to_log(data)

    def _write(self, pipe: IO[bytes]) -> None:
        with pipe, contextlib.suppress(OSError):
            while rest := memoryview(self._writes.get()):
                while rest:
                    rest = rest[pipe.write(rest) :]
