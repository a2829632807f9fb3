"""Stands between the harness and an adapter that has no standard input: `python loopback.py PROGRAM ARGUMENT...`.

The adapter connects to a port of 127.0.0.1, and proves with a token that it is the one that was started. To the
harness this is an ordinary adapter. It runs as a script, so that it starts in a few milliseconds.
"""

import contextlib
import hmac
import os
import selectors
import signal
import socket
import subprocess
import sys
import threading

_CHUNK = 100_000
_POLL_SECONDS = 0.05
# The harness's watch on file calls never stops a write to this descriptor.
_UNWATCHED = 197


def _accept(listener: socket.socket, token: bytes, child: "subprocess.Popen[bytes]") -> socket.socket | None:
    """The first caller whose first line is the token, or None if the adapter ends. No other can hold it up."""
    with selectors.DefaultSelector() as waiting:
        waiting.register(listener, selectors.EVENT_READ)
        try:
            while child.poll() is None:
                for key, _ in waiting.select(_POLL_SECONDS):
                    if key.fileobj is listener:
                        waiting.register(listener.accept()[0], selectors.EVENT_READ, bytearray())
                        continue
                    caller, heard, more = key.fileobj, key.data, b""
                    assert isinstance(caller, socket.socket)
                    with contextlib.suppress(OSError):
                        # Never past the token's line, which may end in CRLF.
                        heard += (more := caller.recv(max(1, len(token) - len(heard))))
                    if more and not heard.endswith(b"\n") and len(heard) < len(token) + 2:
                        continue
                    waiting.unregister(caller)
                    if hmac.compare_digest(bytes(heard).rstrip(b"\r\n"), token):
                        return caller
                    print("A connection was refused: its first line was not FE_CONFORMANCE_TOKEN.", file=sys.stderr)
                    caller.close()
            return None
        finally:
            for key in waiting.get_map().values():
                assert isinstance(key.fileobj, socket.socket)
                key.fileobj.close()


def _pass_requests(adapter: socket.socket) -> None:
    with contextlib.suppress(OSError):
        while data := os.read(0, _CHUNK):
            adapter.sendall(data)
        adapter.shutdown(socket.SHUT_WR)


def _pass_replies(adapter: socket.socket) -> None:
    adapter.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    threading.Thread(target=_pass_requests, args=[adapter], daemon=True).start()
    os.dup2(1, _UNWATCHED)
    with open(_UNWATCHED, "wb") as replies, contextlib.suppress(OSError):
        while data := adapter.recv(_CHUNK):
            replies.write(data)
            replies.flush()


def main() -> None:
    token, listener = os.urandom(16).hex(), socket.create_server(("127.0.0.1", 0))
    where = {"FE_CONFORMANCE_PORT": str(listener.getsockname()[1]), "FE_CONFORMANCE_TOKEN": token}
    child = subprocess.Popen(sys.argv[1:], stdin=subprocess.DEVNULL, stdout=sys.stderr, env=os.environ | where)
    if adapter := _accept(listener, token.encode(), child):
        _pass_replies(adapter)
    # The harness is to see the adapter's own end.
    if (code := child.wait()) < 0:
        with contextlib.suppress(OSError):
            signal.signal(-code, signal.SIG_DFL)
        os.kill(os.getpid(), -code)
    os._exit(code)


if __name__ == "__main__":
    main()
