"""Restarts, kills, and faults of the disk.

What a step saw is `struck` if its fault is known to have fired, and `restarted` if a new instance began.
"""

from collections.abc import Sequence
from pathlib import Path

from fe_conformance.errors import AdapterFault
from fe_conformance.observers import disk
from fe_conformance.observers.base import Driver, Link
from fe_conformance.observers.cache.inspection import look, printable
from fe_conformance.observers.cache.observer import CacheObserver
from fe_conformance.observers.cache.source import REQUESTS, Key, Offer, make_offer
from fe_conformance.steps import Json, Reply, Setup, Step

_PLANNED_ACTIONS = {"io-error": "fail", "kill": "pause"}
_NO_PLAN = {"plan": None}


class CacheDriver(Driver[CacheObserver]):
    def __init__(self, setup: Setup, observer: CacheObserver) -> None:
        super().__init__(setup, observer)
        self._nonce = 0

    def drives(self, step: Step) -> bool:
        return bool(step.args.get("fault", "none") != "none")

    def opening(self, step: Step) -> Sequence[tuple[str, Json]]:
        if step.op == "kill" or step.args.get("running") or self.drives(step):
            return ()
        return [("sweep", _NO_PLAN)] * (step.op == "inspect") + [("close", _NO_PLAN)]

    def expand(self, step: Step) -> Json:
        if "fault" not in step.args:
            return step.args
        action = _PLANNED_ACTIONS.get(step.args["fault"])
        sent: Json = {"plan": action and {"at": step.args["call"], "do": action, "part": 0.5}}
        if step.op in REQUESTS:
            self._nonce += 1
            offer = self.observer.sent_offers[self._nonce] = make_offer(self._nonce, step.args)
            sent |= _request(offer)
        return sent

    def probe(self, link: Link) -> None:
        if not self.setup.params["persistent"]:
            return
        offer = make_offer(0, Key(step=0)._asdict() | {"size": 64, "fields": 2})
        reply = link.call("get", _request(offer) | _NO_PLAN)
        if error := reply.error or link.call("close", _NO_PLAN).error:
            raise AdapterFault(f"The first get and close failed with {error.message or error.type}")
        if not any(link.directory.glob("*")):
            raise AdapterFault(
                "A get and a close left nothing in the case's directory",
                "Give the cache the directory that `begin` names: the suite clears and sweeps it, and will not risk "
                "your real one. A cache that lives in memory should claim only the profile `server`.",
            )

    def perform(self, step: Step, link: Link) -> tuple[Reply, Json]:
        args = step.args
        if step.op == "kill":
            if args["process"]:
                link.kill()
            return self._begin(link, step, {"struck": True})
        if step.op == "delete" and args["running"]:
            return Reply(), {"struck": disk.delete(link.directory)}
        if step.op == "inspect" and (swept := link.call("sweep", _NO_PLAN)).error:
            return swept, {}
        closes = step.op not in (*REQUESTS, "sweep", "clear")
        sent = self.expand(step) if "fault" in args else _NO_PLAN
        reply, seen = _call(link, "close" if closes else step.op, sent, args.get("fault"))
        if reply.paused is None and (reply.error or not closes):
            return reply, seen
        if reply.paused is not None or args.get("new_process"):
            link.kill()
        match step.op:
            case "delete":
                seen = {"struck": disk.delete(link.directory)}
            case "damage":
                seen = _damage(link.directory, args)
            case "inspect":
                seen = look(link.directory, link.enclosure)
        return self._begin(link, step, seen)

    def _begin(self, link: Link, step: Step, seen: Json) -> tuple[Reply, Json]:
        oracle = self.observer.oracle
        budget = self.setup.params["budget_bytes"] if oracle.budget is None else oracle.budget
        kept = {"wall_s": oracle.now, "sim_time": oracle.sim_time, "budget_bytes": step.args.get("bytes", budget)}
        reply = link.begin(kept, may_raise=True, last=True)
        if reply.error:
            # A half-built instance may not be able to stop, and the next case must not pay for that.
            link.kill()
        return reply, seen | {"restarted": True}


def _request(offer: Offer) -> Json:
    return {"key": offer.key.sent(), "source": offer.in_base64}


def _call(link: Link, op: str, sent: Json, fault: str | None) -> tuple[Reply, Json]:
    if fault == "disk-full":
        before = disk.listing(link.directory)
        with disk.failing_writes(link.pid):
            reply = link.call(op, sent)
        grew = any(size > before.get(name, 0) for name, size in disk.listing(link.directory).items())
        # The system counts no refusals. One is sure only if there was something new to store, and nothing landed.
        return reply, {"struck": ["fetch"] in reply.effects and not grew}
    reply = link.call(op, sent)
    if reply.paused is not None:
        if fault != "kill":
            raise AdapterFault(f"{op} paused, though its plan has no pause")
        return reply, {"struck": True, "at": reply.paused}
    return reply, {"struck": fault == "io-error" and any(effect[0] == "fault" for effect in reply.effects)}


def _damage(directory: Path, args: Json) -> Json:
    sizes = disk.listing(directory)
    if not sizes:
        return {"struck": False}
    # By size, so that a case means the same for an engine that names its files at random.
    names = sorted(sizes, key=lambda name: -sizes[name])
    name, other = (names[args[which] % len(names)] for which in ("file", "other"))
    file, offset = directory / name, disk.position(sizes[name], args["at"])
    seen: Json = {"file": printable(name), "size": sizes[name], "offset": offset}
    match args["how"]:
        case "truncate":
            return seen | {"struck": disk.truncate(file, offset)}
        case "alter":
            # One bit, which leaves a digit a digit, and so gets past a parser.
            return seen | {"struck": disk.flip(file, offset, mask=1)}
        case "swap":
            return seen | {"struck": disk.swap(file, directory / other), "other": printable(other)}
    return seen | {"struck": disk.delete(file)}
