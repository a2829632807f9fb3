"""One adapter process, spoken to in the protocol: a handshake, then numbered requests and replies."""

import time
from collections.abc import Mapping, Sequence
from pathlib import Path

import msgspec

from fe_conformance.adapter.launch import Launch
from fe_conformance.adapter.process import Process
from fe_conformance.adapter.replies import (
    BYTES_PER_VALUE,
    FAULT,
    MAX_VALUES,
    decode_reply,
    decode_value,
    refuse_too_many_values,
    reported_fault,
)
from fe_conformance.errors import AdapterFault, UserError
from fe_conformance.spec.model import Suite
from fe_conformance.steps import Claim, Json, Reply

PROTOCOL = 1
MAX_BANNER_BYTES = 1 << 20
# With fewer replies due than this, waiting to gather them would only add delay.
_STREAMING_FROM = 12


class Handshake(msgspec.Struct, forbid_unknown_fields=True):
    protocol: int
    claims: list[Claim]
    name: str = ""
    prefix: str = ""
    id: int = 0


class _Request(msgspec.Struct, omit_defaults=True, gc=False):
    id: int
    op: str
    args: Json
    debug: bool = False


_encode_lines = msgspec.json.Encoder().encode_lines


class Child:
    def __init__(self, launch: Launch, scratch: Path, env: Mapping[str, str], cwd: Path) -> None:
        self._launch = launch
        self.process = Process(launch, scratch, env, cwd)
        self._prefix = b""
        self._verbatim = False
        """Whether a line needs no sifting and no logging."""
        self._outbox: list[_Request] = []
        self._startup_seconds = 0.0
        self._posted = 0
        self._answered = 0
        self.line = b""
        """The last reply as it came, which is far smaller than its decoded form."""

    @property
    def due(self) -> int:
        return self._posted - self._answered

    def greet(self, suites: Sequence[Suite]) -> Handshake:
        wanted = {suite.name: suite.adapter_operations for suite in suites}
        self._send([_Request(0, "hello", {"protocol": PROTOCOL, "suites": wanted})])
        started = time.perf_counter()
        deadline = started + self._launch.startup_timeout
        banner = 0
        while banner <= MAX_BANNER_BYTES:
            if not self.process.wait_for_lines(deadline):
                raise AdapterFault(
                    f"the adapter hung: no handshake came within {self._launch.startup_timeout:g} s",
                    'It must answer hello with one line that has "protocol" and "claims", and flush it. '
                    "If it is only slow to start, raise --startup-timeout.",
                )
            line = self._next_line()
            if len(line) <= MAX_BANNER_BYTES and (handshake := _as_handshake(line)):
                self._startup_seconds = time.perf_counter() - started
                self._prefix = handshake.prefix.encode()
                self._verbatim = not (self._prefix or self._launch.wire_log)
                return handshake
            self.process.add_to_log(line + b"\n")
            banner += len(line) + 1
        raise AdapterFault(f"the adapter flooded its output: over {MAX_BANNER_BYTES:,} bytes came before any handshake")

    def post(self, op: str, args: Json, debug: bool = False) -> None:
        """Queues a request. It leaves with the next `flush`."""
        self._posted += 1
        self._outbox.append(_Request(self._posted, op, args, debug))

    def resume(self, args: Json) -> None:
        self._send([_Request(self._answered + 1, "resume", args)])

    def flush(self) -> None:
        if self._outbox:
            self._send(self._outbox)
            self._outbox = []

    def take(self, patience: float) -> Reply:
        lines = self.process.lines
        if lines and self._verbatim and lines[0][:1] == b"{":
            line = lines.popleft()
        else:
            line = self._next_reply(self._launch.timeout * patience)
        if len(line) > MAX_VALUES:
            refuse_too_many_values(line, max(MAX_VALUES, self._launch.line_limit // BYTES_PER_VALUE))
        reply = decode_reply(line)
        if reply.id != self._answered + 1:
            raise AdapterFault(
                f"the adapter's reply has id {reply.id}, but request {self._answered + 1} was next",
                "Answer each request once and in order, with its id.",
            )
        if reply.paused is None:
            self._answered += 1
        self.line = line
        return reply

    def discard_due(self) -> None:
        """Reads the replies that are due, but for no longer than a new process would take to start."""
        self.flush()
        deadline = time.perf_counter() + self._startup_seconds
        while self.due and time.perf_counter() < deadline and self.process.wait_for_lines(deadline):
            if self.take(1).paused is not None:
                break

    def _next_reply(self, seconds: float) -> bytes:
        process, deadline = self.process, None
        while True:
            if not process.lines:
                process.streaming = self.due >= _STREAMING_FROM
                flooding = deadline is not None and time.perf_counter() > deadline
                deadline = deadline or time.perf_counter() + seconds
                if flooding or not process.wait_for_lines(deadline):
                    what = "flooded its output" if flooding else "hung"
                    raise AdapterFault(
                        f"the adapter {what}: no reply came within {seconds:g} s",
                        "Is each reply flushed? If the step is only slow, raise --timeout.",
                    )
            line = self._next_line()
            if self._prefix:
                printed, found, line = line.partition(self._prefix)
                if printed or not found:
                    process.add_to_log(printed + b"\n")
            if line and not line.isspace():
                return line

    def _next_line(self) -> bytes:
        line = self.process.lines.popleft()
        if self._launch.wire_log:
            self._log_wire(b"< ", [line])
        return line

    def _send(self, requests: list[_Request]) -> None:
        data = _encode_lines(requests)
        if self._launch.wire_log:
            self._log_wire(b"> ", data.splitlines())
        self.process.send(data)

    def _log_wire(self, direction: bytes, lines: list[bytes]) -> None:
        try:
            with open(self._launch.wire_log, "ab") as log:
                log.write(b"".join(b"%d %s%s\n" % (self.process.pid, direction, line) for line in lines))
        except OSError as error:
            raise UserError(f"{self._launch.wire_log} cannot be written: {error.strerror}.") from None


def _as_handshake(line: bytes) -> Handshake | None:
    """A banner may lack its newline, and an adapter may put its prefix on this line too."""
    try:
        value = decode_value(line[line.index(b"{") :])
    except (msgspec.DecodeError, ValueError, RecursionError):
        return None
    if "protocol" not in value and "claims" not in value:
        return None
    if value.get("protocol", PROTOCOL) != PROTOCOL:
        raise AdapterFault(f"the adapter speaks protocol {value['protocol']!r}, and this release speaks {PROTOCOL}")
    if FAULT in value:
        raise reported_fault(value[FAULT])
    try:
        return msgspec.convert(value, Handshake)
    except msgspec.ValidationError as error:
        raise AdapterFault(f"the handshake is wrong: {error}") from None
