"""A child process: its lines, its log and its end."""

import os
import subprocess
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO

from fe_conformance.adapter import platform
from fe_conformance.adapter.launch import Launch
from fe_conformance.adapter.pipes import READ_BYTES, WatchedPipes, open_pipes
from fe_conformance.disk.watch import Watch, new_watch
from fe_conformance.errors import AdapterFault, UserError

LOG_BYTES = 8192
_POLL_SECONDS = 0.1
_SILENCE_SECONDS = 0.002
# How long output may trail the exit of the process before its pipe counts as held by another.
_TRAILING_SECONDS = 1.0
# While replies stream in, waking for each one costs more than judging it.
_GATHER_SECONDS = 0.0002
_GATHER_BELOW_BYTES = 16384


class Process:
    def __init__(self, launch: Launch, scratch: Path, env: Mapping[str, str], cwd: Path) -> None:
        def filled(text: str) -> str:
            return text.replace("{scratch}", str(scratch))

        self._scratch = str(scratch)
        self._line_limit = launch.line_limit
        variables = {**os.environ, **{name: filled(value) for name, value in launch.env.items()}, **env}
        self.watch = new_watch(scratch) if launch.watched else Watch()
        variables |= {platform.MARKER: self._scratch, **self.watch.env}
        options = platform.spawn_options(launch.debug, variables)
        pipe = subprocess.PIPE
        argv = [launch.argv[0], *(filled(it) if launch.own_command else it for it in launch.argv[1:])]
        try:
            self._popen = self.watch.start(
                partial(subprocess.Popen, argv, 0, None, pipe, pipe, pipe, cwd=cwd, env=variables, **options)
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
        self._trickling = False
        self._poll_seconds = _POLL_SECONDS
        self._on_silence = self.watch.serve_others
        stdin, stdout, stderr = self._popen.stdin, self._popen.stdout, self._popen.stderr
        assert stdin
        assert stdout
        listener = self.watch.listener
        self._pipes = (
            WatchedPipes(stdin, stdout, listener, self.watch.serve) if listener >= 0 else open_pipes(stdin, stdout)
        )
        self.send = self._pipes.send
        self._drainer = threading.Thread(target=self._drain, args=[stderr], daemon=True)
        self._drainer.start()

    @property
    def log(self) -> str:
        return self._log.decode(errors="replace")

    def add_to_log(self, text: bytes) -> None:
        self._log = (self._log + text)[-LOG_BYTES:]

    @contextmanager
    def when_silent(self, action: Callable[[], None]) -> Iterator[None]:
        """Within the block, a wait calls this as soon as nothing comes, and then often."""
        self._poll_seconds, self._on_silence = _SILENCE_SECONDS, action
        try:
            yield
        finally:
            self._poll_seconds, self._on_silence = _POLL_SECONDS, self.watch.serve_others

    def wait_for_lines(self, deadline: float) -> bool:
        """Fills `lines`, or gives False at the deadline."""
        exited_at = None
        while not self.lines:
            now = time.perf_counter()
            # A watched child would wait out this sleep at its next file call.
            if self.streaming and self._trickling and self.watch.listener < 0:
                time.sleep(_GATHER_SECONDS)
            data = self._pipes.read(min(self._poll_seconds, self.watch.prepare()))
            self.waited += time.perf_counter() - now
            if data is not None:
                self._take(data)
            elif (code := self._popen.poll()) is not None:
                exited_at = exited_at or now
                if now - exited_at > _TRAILING_SECONDS:
                    raise AdapterFault(
                        f"the adapter {platform.describe_exit(code)}, and left a grandchild holding its pipes",
                        "A wrapper must wait for the program that it starts.",
                    )
            else:
                self.watch.poll()
                self._on_silence()
            if now > deadline and not (self.lines or exited_at):
                return False
        return True

    def _take(self, data: bytes) -> None:
        if not data:
            try:
                code = self._popen.wait(_TRAILING_SECONDS)
            except subprocess.TimeoutExpired:
                raise AdapterFault("the adapter closed its standard output") from None
            unfinished = " in the middle of a line" if self._partial else ""
            raise AdapterFault(f"the adapter {platform.describe_exit(code)}{unfinished}")
        self._trickling = len(data) < _GATHER_BELOW_BYTES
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
        try:
            self.watch.catch_up()
            self._pipes.close_input()
            left = bool(grace) and self._output_ends(grace)
        finally:
            platform.kill_tree(self._popen)
        self._drainer.join(_POLL_SECONDS)
        if self._drainer.is_alive() or not self._output_ends(_POLL_SECONDS):
            platform.kill_marked(self._scratch)
            self._drainer.join(_POLL_SECONDS)
        self._pipes.close()
        self.watch.close()
        return left

    def _output_ends(self, seconds: float) -> bool:
        deadline = time.perf_counter() + seconds
        while (left := deadline - time.perf_counter()) > 0:
            if self._pipes.read(left) == b"":
                return True
        return False

    def _drain(self, pipe: IO[bytes]) -> None:
        with pipe:
            while data := pipe.read(READ_BYTES):
                self.add_to_log(data)
