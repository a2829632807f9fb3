"""The two conversations of the relay, with the harness and with the browser, heard through one queue."""

import itertools
import os
import queue
import subprocess
import threading
import time
from collections.abc import Callable
from typing import Any

import msgspec

Message = dict[str, Any]

_READ_BYTES = 1 << 20


class BrowserGone(Exception):
    """It closed its pipe."""


class Refused(Exception):
    """It answered a call with an error."""


class DevTools:
    """Chrome's DevTools protocol: JSON messages that each end with a zero byte.

    Waiting for the browser also gathers the harness's `requests`, and raises SystemExit when the harness has gone.
    """

    def __init__(self, browser: subprocess.Popen[bytes]) -> None:
        assert browser.stdin
        assert browser.stdout
        self.requests: list[bytes] = []
        self.on_event: Callable[[Message], None] = lambda event: None
        self._pipe = browser.stdin
        self._ids = itertools.count(1)
        self._heard: queue.SimpleQueue[tuple[int, list[bytes] | None]] = queue.SimpleQueue()
        self._awaited: dict[int, Message | None] = {}
        for source in ((0, b"\n"), (browser.stdout.fileno(), b"\0")):
            threading.Thread(target=self._listen, args=source, daemon=True).start()

    def tell(self, session: str, method: str, **params: Any) -> int:
        """Sends a call whose answer does not matter."""
        message = {"id": (id := next(self._ids)), "method": method, "params": params}
        try:
            self._pipe.write(msgspec.json.encode(message | {"sessionId": session} if session else message) + b"\0")
            self._pipe.flush()
        except OSError:
            raise BrowserGone from None
        return id

    def call(self, session: str, method: str, seconds: float | None = None, **params: Any) -> Message:
        id = self.tell(session, method, **params)
        self._awaited[id] = None
        try:
            self.wait_until(lambda: self._awaited[id], seconds)
        finally:
            answer = self._awaited.pop(id)
        assert answer
        if "error" in answer:
            raise Refused(answer["error"]["message"])
        result: Message = answer["result"]
        return result

    def wait_until(self, condition: Callable[[], object], seconds: float | None = None) -> None:
        """Raises TimeoutError."""
        start = time.monotonic()
        while not condition():
            left = None if seconds is None else start + seconds - time.monotonic()
            try:
                if left is not None and left <= 0:
                    raise TimeoutError
                source, texts = self._heard.get(timeout=left)
            except queue.Empty:
                raise TimeoutError from None
            if texts is None:
                raise BrowserGone if source else SystemExit
            if source:
                self._take(texts)
            else:
                self.requests += texts

    def _take(self, texts: list[bytes]) -> None:
        for message in map(_decode, texts):
            if "method" in message:
                self.on_event(message)
            elif message["id"] in self._awaited:
                self._awaited[message["id"]] = message

    def _listen(self, source: int, end: bytes) -> None:
        started: list[bytes] = []
        while data := os.read(source, _READ_BYTES):
            *whole, rest = data.split(end)
            if whole:
                whole[0], started = b"".join([*started, whole[0]]), []
                self._heard.put((source, whole))
            started.append(rest)
        self._heard.put((source, None))


_decode = msgspec.json.Decoder(Message).decode
