"""Carries requests to the tab in batches and their replies back, and names the cause when none comes."""

import contextlib
import sys
from collections.abc import Callable

import msgspec

from fe_conformance.browser.devtools import BrowserGone, DevTools
from fe_conformance.browser.tab import Crashed, Tab
from fe_conformance.errors import AdapterFault

# The harness must hear the cause before its own patience ends. The rest of the time is for finding that cause.
_SHARE_FOR_THE_STEP = 0.7
_SHARE_FOR_EACH_PROBE = 0.06


class Request(msgspec.Struct):
    id: int
    op: str
    args: msgspec.Raw
    debug: bool = False


class _Begin(msgspec.Struct):
    kept: msgspec.Raw = msgspec.Raw()


read_request = msgspec.json.Decoder(Request).decode


class Relay:
    """The limits are the harness's own, and None where a person is at the developer tools."""

    def __init__(
        self, devtools: DevTools, new_tab: Callable[[], Tab], timeout: float | None, startup_timeout: float | None
    ) -> None:
        self._devtools, self._new_tab = devtools, new_tab
        self._timeout, self._startup_timeout = timeout, startup_timeout
        self._pending = devtools.requests
        self._instance: list[bytes] = []
        """The requests that the running instance has answered, from its `begin` on."""
        self._cases = 0

    def run(self) -> None:
        """It ends by an exception: SystemExit, once the harness has closed its end."""
        self._open_tab()
        while True:
            self._devtools.wait_until(lambda: self._pending)
            batch = self._next_batch()
            try:
                self._exchange(batch)
            except Crashed:
                if len(batch) == 1:
                    raise
                self._find_crash(batch)

    def _open_tab(self) -> None:
        self._tab = self._new_tab()
        try:
            self._tab.open(_share(self._startup_timeout, _SHARE_FOR_THE_STEP))
        except TimeoutError:
            raise AdapterFault(
                "the browser hung while it started and loaded the adapter",
                "If it is only slow, raise --startup-timeout.",
            ) from None

    def _next_batch(self) -> list[bytes]:
        """A `begin` has its own time limit, and the step to debug waits for a person, so each goes alone."""
        for index, request in enumerate(map(read_request, self._pending)):
            if request.op == "begin" or request.debug:
                return self._pending[: index or 1]
        return self._pending[:]

    def _exchange(self, batch: list[bytes]) -> None:
        first = read_request(batch[0])
        limit = self._timeout
        if first.op == "begin":
            self._instance, limit = [], limit and max(limit, self._startup_timeout or 0)
            self._cases += not msgspec.json.decode(first.args, type=_Begin).kept
            # `replay` runs one case in a new process, so it always gets the line at which a page hangs.
            self._tab.set_debugging(self._cases == 1 and limit is not None)
        try:
            outcome = self._answer(batch, _share(limit, _SHARE_FOR_THE_STEP))
        except TimeoutError:
            assert limit
            raise self._hang(limit) from None
        if first.debug:
            # Whoever closes the window has seen enough, and still wants the verdict.
            with contextlib.suppress(BrowserGone, AdapterFault):
                self._tab.ask("linger", seconds=None)
        self._forward(*outcome)

    def _answer(self, batch: list[bytes], seconds: float | None) -> tuple[list[str], str]:
        replies, log = self._tab.ask("answer", [msgspec.Raw(line) for line in batch], seconds=seconds)
        return replies, log

    def _forward(self, replies: list[str], log: str) -> None:
        if log:
            sys.stderr.buffer.write(log.encode())
            sys.stderr.buffer.flush()
        sys.stdout.buffer.write("".join(f"{reply}\n" for reply in replies).encode())
        sys.stdout.buffer.flush()
        self._instance += self._pending[: len(replies)]
        del self._pending[: len(replies)]

    def _hang(self, limit: float) -> AdapterFault:
        probe, waited = limit * _SHARE_FOR_EACH_PROBE, f"{limit * _SHARE_FOR_THE_STEP:.3g} s"
        slower = "If the step is only slow, raise --timeout."
        with contextlib.suppress(TimeoutError):
            self._forward(*self._tab.ask("abandon", seconds=probe))
            return AdapterFault(
                f"the page hung: the step has awaited a promise for {waited}",
                f"Timers and animation frames fire only while the clock is advanced, as by page.until. {slower}",
            )
        place = self._tab.interrupt(probe)
        with contextlib.suppress(TimeoutError):
            self._forward(*self._tab.ask("abandon", seconds=probe))
        return AdapterFault(
            f"the page hung: its code has run for {waited} without a break" + f", and is at {place}" * bool(place),
            slower if place else f"Replay the case to learn the line. {slower}",
        )

    def _find_crash(self, batch: list[bytes]) -> None:
        """The batch's replies went down with the tab. So that the right step is blamed, a new tab takes them singly."""
        self._open_tab()
        for line in self._instance:
            self._answer([line], None)
        for line in batch:
            self._exchange([line])
        print("The tab crashed, and a new one ran the same steps to their end.", file=sys.stderr, flush=True)


def _share(seconds: float | None, share: float) -> float | None:
    return seconds and seconds * share
