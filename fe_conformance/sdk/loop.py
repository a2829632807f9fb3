"""The adapter's side of the protocol: one JSON request a line in, one reply a line out."""

import json
import os
import sys
from collections.abc import Callable, Iterable
from typing import Any

from fe_conformance.sdk.adapter import Adapter, Plain, Rejected, Session

PROTOCOL = 1

Finder = Callable[[list[str]], Iterable[type[Adapter]]]
"""Gives the adapters for the suites that the harness asks about, so that the others need not be imported."""


def _plain(value: Any) -> Any:
    """Arrays and scalars of numpy and its kin."""
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"a {type(value).__name__} cannot be sent as JSON")


_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False, allow_nan=False, default=_plain).encode
_decode = json.JSONDecoder().raw_decode


def _encode_result(value: Any) -> str:
    if type(value) is Plain:
        return f'"{value}"'
    if type(value) is dict and Plain in map(type, value.values()):
        return "{" + ",".join([f"{_encode(str(key))}:{_encode_result(item)}" for key, item in value.items()]) + "}"
    return _encode(value)


def _for_replies() -> int:
    """The harness's watch on file calls never stops a write to descriptor 197."""
    if sys.platform != "linux":
        return os.dup(1)
    import fcntl

    return fcntl.fcntl(1, fcntl.F_DUPFD_CLOEXEC, 197)


class Loop:
    def __init__(self) -> None:
        """Takes over standard input and output. From here on `print` goes to the log, from C code too."""
        self._requests = open(os.dup(0), encoding="utf-8", newline="\n")  # noqa: SIM115
        self._replies = open(_for_replies(), "wb")  # noqa: SIM115
        os.dup2(2, 1)
        with open(os.devnull) as nothing:
            os.dup2(nothing.fileno(), 0)
        sys.stdout = sys.stderr
        self._classes: list[type[Adapter]] = []
        self._adapter: Adapter | None = None
        self._handlers: dict[str, Callable[..., Any]] = {}
        self._effects: list[Any] = []
        self._id = 0

    def run(self, find: Finder, name: str) -> None:
        debugger = None
        if "FE_CONFORMANCE_DEBUG" in os.environ:
            from fe_conformance.sdk.debugger import Debugger

            debugger = Debugger()
        for line in self._requests:
            request = _decode(line)[0]
            op, args = request["op"], request["args"]
            if op == "hello":
                self._greet(find, name, args["suites"])
                continue
            self._id = request["id"]
            try:
                handler = self._handlers.get(op) or self._find_handler(op)
                result = debugger.call(handler, args, request.get("debug", False)) if debugger else handler(**args)
                self._send("result", result)
            except Rejected as rejection:
                self._send("error", {"type": rejection.type, "message": str(rejection), "details": rejection.details})
            except Exception as error:
                import traceback

                traceback.print_exc()
                self._send("error", {"type": "uncaught", "message": f"{type(error).__name__}: {error}"})
        self._stop()

    def _greet(self, find: Finder, name: str, suites: dict[str, list[str]]) -> None:
        if "sdk.probe" in suites:
            from fe_conformance.sdk.probe import Probe

            self._classes = [Probe]
        else:
            self._classes = list(find(list(suites)))
        claims = [kind.claim(suites.get(kind.suite, [])) for kind in self._classes]
        self._write(_encode({"protocol": PROTOCOL, "name": name, "claims": claims}))

    def _find_handler(self, op: str) -> Callable[..., Any]:
        if op == "begin":
            return self._begin
        handler: Callable[..., Any] = getattr(self._adapter, f"serve_{op}", None) or getattr(self._adapter, op)
        self._handlers[op] = handler
        return handler

    def _begin(self, **begin: Any) -> None:
        self._stop()
        session = Session(begin, self._pause)
        self._effects = session.effects
        of_suite = [kind for kind in self._classes if kind.suite == begin["suite"]]
        # As in the harness, a claim that names the profile wins over a claim of all.
        named = [kind for kind in of_suite if session.profile in (kind.profiles or ())]
        kind = (named or [kind for kind in of_suite if kind.profiles is None])[0]
        self._adapter = kind(session)
        self._adapter.start()

    def _stop(self) -> None:
        adapter, self._adapter = self._adapter, None
        self._handlers.clear()
        if adapter is not None:
            adapter.stop()

    def _pause(self, where: Any) -> dict[str, Any]:
        self._send("paused", where)
        line = self._requests.readline()
        if not line:
            # The harness is gone, and this may be a worker thread, which no exception would get out of.
            os._exit(1)
        answer: dict[str, Any] = _decode(line)[0]["args"]
        return answer

    def _send(self, key: str, value: Any) -> None:
        body = "" if value is None else f',"{key}":{_encode_result(value)}'
        if self._effects:
            # Sliced, as the implementation's threads may be adding more.
            effects = self._effects[:]
            del self._effects[: len(effects)]
            body += f',"effects":{_encode(effects)}'
        self._write(f'{{"id":{self._id}{body}}}')

    def _write(self, line: str) -> None:
        self._replies.write(f"{line}\n".encode())
        self._replies.flush()


def serve(*adapters: type[Adapter], name: str = "") -> None:
    """Answers the harness until it closes standard input. For a script that is started with `--command`."""
    Loop().run(lambda _suites: adapters, name)
