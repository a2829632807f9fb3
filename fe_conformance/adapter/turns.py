"""Runs a request in each of two processes, which take turns from one file call to the next."""

import itertools
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from fe_conformance.adapter import platform
from fe_conformance.disk import Call
from fe_conformance.disk.faults import Held
from fe_conformance.errors import AdapterFault
from fe_conformance.spec.model import Operation
from fe_conformance.steps import Json, Reply

if TYPE_CHECKING:
    from fe_conformance.adapter.link import AdapterLink

# A process that is silent for this long may be spinning on a lock. The other's turn does no harm if it is not.
_SILENT_SECONDS = 0.1


class _Player:
    def __init__(self, link: "AdapterLink", operation: Operation, args: Json) -> None:
        self.reply: Reply | None = None
        self._link, self._operation = link, operation
        self._may_call = False
        self._since = 0.0
        link.child.post(operation.name, args)

    def move(self) -> None:
        """Makes the call that is waiting, and runs up to the next."""
        process = self._link.child.process
        self._may_call, self._since = process.watch.holding, time.perf_counter()
        with self._link.disk.before_each(self._hold), suppress(Held), process.when_silent(self._give_way):
            process.watch.prepare()
            self._link.child.flush()
            process.watch.resume()
            self.reply = self._link.take(self._operation)

    def _hold(self, _call: Call) -> None:
        if not self._may_call:
            raise Held
        self._may_call = False

    def _give_way(self) -> None:
        if platform.is_asleep(self._link.pid) or time.perf_counter() - self._since > _SILENT_SECONDS:
            raise Held


def take_turns(requests: Sequence[tuple["AdapterLink", Operation, Json]], turns: Iterable[int]) -> list[Reply]:
    players = [_Player(*it) for it in requests]
    seconds = sum(link.launch.timeout * operation.patience for link, operation, _ in requests)
    deadline = time.perf_counter() + seconds
    for turn in itertools.chain(turns, itertools.count()):
        if not (waiting := [it for it in players if it.reply is None]):
            break
        if time.perf_counter() > deadline:
            raise AdapterFault(
                f"two processes on one directory hung: they had not both replied within {seconds:g} s",
                "Does each wait for a lock that the other holds? If they are only slow, raise --timeout.",
            )
        waiting[turn % len(waiting)].move()
    return [it.reply for it in players if it.reply]
