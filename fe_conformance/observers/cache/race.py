"""Two processes on one directory.

An engine that does not claim to share it may raise here, so errors are recorded in `seen` and never end the case.
"""

from fe_conformance.errors import AdapterFault
from fe_conformance.observers import disk
from fe_conformance.observers.base import Link
from fe_conformance.observers.cache.observer import CacheObserver
from fe_conformance.observers.cache.source import NO_PLAN, REQUESTS, Offer, race_offers
from fe_conformance.steps import Error, Json, Reply


class Race:
    def __init__(self, observer: CacheObserver) -> None:
        self._observer = observer
        self._other: Link | None = None
        self._refusal = ""
        self._answers: list[Json] = []

    def run(self, link: Link, args: Json, kept: Json) -> Json:
        """Both act, both get what the other asked for, both close, and a new instance gets both."""
        self._other = other = self._other or link.another()
        self._answers, mark = [], len(link.disk.calls)
        offers = race_offers(self._observer.races + 1, args)
        self._refusal = self._refusal or _start(other, kept)
        if self._refusal:
            return {"refusal": self._refusal, "answers": []}
        breakdown = ""
        try:
            self._both(link, other, [args["first"], args["second"]], offers, args["turns"])
            self._both(link, other, ["get", "get"], offers[::-1], args["turns"])
            self._both(link, other, ["close", "close"], offers, args["turns"])
        except AdapterFault as fault:
            breakdown = self._record("step", offers[0], Reply(error=Error(str(fault))))
        trace, writers = link.disk.json(mark), len({call.process for call in link.disk.calls[mark:]})
        # An engine that takes its lock at the first use hangs or exits only now. Each further try would wait as long.
        self._refusal = breakdown if writers < 2 else ""
        if any(answer["error"] for answer in self._answers):
            # What raised may still hold a lock.
            other.kill()
            link.kill()
        if self._record("start", offers[0], link.begin(kept, may_raise=True)):
            link.kill()
            disk.delete(link.directory)
            link.directory.mkdir(exist_ok=True)
            link.begin(kept)
        for offer in offers:
            self._record("get", offer, link.call("get", offer.request))
        return {"struck": True, "restarted": True, "answers": self._answers, "writers": writers, "trace": trace}

    def _both(self, link: Link, other: Link, ops: list[str], offers: list[Offer], turns: list[int]) -> None:
        mine, theirs = ((op, it.request if op in REQUESTS else NO_PLAN) for op, it in zip(ops, offers, strict=True))
        for op, offer, reply in zip(ops, offers, link.interleave(mine, other, theirs, turns), strict=True):
            self._record(op, offer, reply)

    def _record(self, op: str, offer: Offer, reply: Reply) -> str:
        error = (reply.error.message or reply.error.type) if reply.error else ""
        if error or op == "get":
            self._answers.append({"op": op, "x": offer.key.x, "result": reply.result, "error": error})
        return error


def _start(other: Link, kept: Json) -> str:
    """Why the second process did not start, if it did not. It may raise, exit or wait for the first."""
    try:
        error = other.begin(kept, may_raise=True).error
        refusal = (error.message or error.type) if error else ""
    except AdapterFault as fault:
        refusal = str(fault)
    if refusal:
        other.kill()
    return refusal
