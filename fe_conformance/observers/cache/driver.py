"""Restarts, kills, faults of the disk and moves of the system's clock.

What a step saw is `struck` if its fault fired, `restarted` if a new instance began, and `trace` for the file calls.
"""

from collections.abc import Sequence
from contextlib import suppress

from fe_conformance.adapter import system_clock
from fe_conformance.disk import Fail, Full, Kill, Killed, Plan
from fe_conformance.errors import AdapterFault
from fe_conformance.observers import disk
from fe_conformance.observers.base import Driver, Link
from fe_conformance.observers.cache.crashes import CrashSearch
from fe_conformance.observers.cache.inspection import look
from fe_conformance.observers.cache.observer import CacheObserver
from fe_conformance.observers.cache.oracle import FIRST_WALL_S
from fe_conformance.observers.cache.race import Race
from fe_conformance.observers.cache.source import NO_PLAN, REQUESTS, Key, make_offer
from fe_conformance.steps import Json, Reply, Setup, Step

_CLOSING = ("restart", "set_budget", "delete", "damage", "inspect", "crash")


class CacheDriver(Driver[CacheObserver]):
    def __init__(self, setup: Setup, observer: CacheObserver) -> None:
        super().__init__(setup, observer)
        self._nonce = 0
        self._race = Race(observer)
        self._on_system_clock = system_clock.CAPABILITY in setup.capabilities

    def watches(self, steps: Sequence[Step]) -> bool:
        return any(step.op in ("crash", "race") or step.args.get("fault", "none") != "none" for step in steps)

    def drives(self, step: Step) -> bool:
        return self._on_system_clock or step.args.get("fault", "none") != "none" or bool(step.args.get("watched"))

    def opening(self, step: Step) -> Sequence[tuple[str, Json]]:
        if step.op not in _CLOSING or step.args.get("running") or self.drives(step):
            return ()
        return [("sweep", NO_PLAN)] * (step.op == "inspect") + [("close", NO_PLAN)]

    def expand(self, step: Step) -> Json:
        if step.op not in REQUESTS:
            return NO_PLAN if "fault" in step.args else step.args
        self._nonce += 1
        offer = self.observer.sent_offers[self._nonce] = make_offer(self._nonce, step.args)
        return offer.request

    def probe(self, link: Link) -> None:
        if self._on_system_clock and not link.system_clock:
            raise AdapterFault("the adapter claims system-clock itself", "Drop the claim, and run with --faketime.")
        if not (self.setup.params["persistent"] or self._on_system_clock):
            return
        reply = link.call("get", make_offer(0, Key(step=0)._asdict() | {"size": 64, "fields": 2}).request)
        if self._on_system_clock:
            system_clock.check_reach(link.pid)
        if error := reply.error or link.call("close", NO_PLAN).error:
            raise AdapterFault(f"The first get and close failed with {error.message or error.type}")
        if self.setup.params["persistent"] and not any(link.directory.glob("*")):
            raise AdapterFault(
                "A get and a close left nothing in the case's directory",
                "Give the cache the directory that `begin` names: the suite clears and sweeps it, and will not risk "
                "your real one. A cache that lives in memory should claim only the profile `server`.",
            )

    def perform(self, step: Step, link: Link) -> tuple[Reply, Json]:
        args, kept = step.args, self._kept(step)
        if self._on_system_clock and link.system_clock:
            link.system_clock.stamp(link.directory)
            if "seconds" in args:
                link.system_clock.move(kept["wall_s"] - FIRST_WALL_S + args["seconds"])
                return Reply(), {}
        match step.op:
            case "kill":
                if args["process"]:
                    link.kill()
                return _begin(link, kept, {"struck": True})
            case "settle":
                link.disk.settle()
                return Reply(), {}
            case "race":
                return Reply(), self._race.run(link, args, kept)
            case "delete" if args["running"]:
                return Reply(), _delete(link)
            case "inspect" if (swept := link.call("sweep", NO_PLAN)).error:
                return swept, {}
        closes = step.op in _CLOSING
        reply, seen = _call(link, args, *(("close", NO_PLAN) if closes else (step.op, self.expand(step))))
        if reply and (reply.error or not closes):
            return reply, seen
        if args.get("new_process"):
            link.kill()
        elif step.op in ("delete", "damage"):
            # An adapter may save once more as it is dropped, which would undo the harm.
            link.drop()
        match step.op:
            case "delete":
                seen = _delete(link)
            case "damage":
                seen = disk.damage(link.directory, args["how"], args["file"], args["other"], args["at"])
                link.disk.settle()
            case "inspect":
                seen = look(link.directory, link.enclosure)
            case "crash":
                return CrashSearch(self.observer, link, kept).leave_worst(args)
        return _begin(link, kept, seen)

    def _kept(self, step: Step) -> Json:
        oracle = self.observer.oracle
        budget = self.setup.params["budget_bytes"] if oracle.budget is None else oracle.budget
        return {"wall_s": oracle.now, "sim_time": oracle.sim_time, "budget_bytes": step.args.get("bytes", budget)}


def _begin(link: Link, kept: Json, seen: Json) -> tuple[Reply, Json]:
    reply = link.begin(kept, may_raise=True, last=True)
    if reply.error:
        # A half-built instance may not be able to stop, and the next case must not pay for that.
        link.kill()
    return reply, seen | {"restarted": True}


def _call(link: Link, args: Json, op: str, sent: Json) -> tuple[Reply | None, Json]:
    """There is no reply if the step's fault has killed the process."""
    if args.get("watched"):
        with link.disk.reads() as names:
            return link.call(op, sent), {} if names is None else {"read": names}
    if (fault := args.get("fault", "none")) == "none":
        return link.call(op, sent), {}
    plan = Full() if fault == "disk-full" else Plan(args["call"], Kill(0.5) if fault == "kill" else Fail(part=0.5))
    reply, mark = None, len(link.disk.calls)
    # A removal is no write, and a cache may well report that it could not clear.
    with (
        suppress(Killed),
        link.disk.before_each(lambda it: plan(it) if fault == "kill" or it.kind != "remove" else None),
    ):
        reply = link.call(op, sent)
    if plan.struck is None:
        return reply, {}
    return reply, {"struck": True, "trace": link.disk.json(mark, plan.struck, "failure" if reply else "kill")}


def _delete(link: Link) -> Json:
    struck = disk.delete(link.directory)
    link.disk.settle()
    return {"struck": struck}
