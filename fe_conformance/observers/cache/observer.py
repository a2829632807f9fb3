"""Turns the cache's steps into facts."""

from collections import Counter
from typing import Any

from fe_conformance.observers.base import Observer
from fe_conformance.observers.cache.entry import Entry, GivenValues, Presence, Value
from fe_conformance.observers.cache.inspection import disk_facts, is_odd, layout_facts, name_facts
from fe_conformance.observers.cache.oracle import Oracle
from fe_conformance.observers.cache.source import REQUESTS, Offer, make_offer
from fe_conformance.steps import Facts, Json, Reply, Setup, Step

_DUE_MARKS = ("restarted", "swept", "pressed", "crowded", "touched", "spared", "orphaned")
_REMOVERS = ("sweep", "timer", "open", "parent")
_CIRCUMSTANCES = ("body_open", "body_used", "others_read", "restarted")
_GRAVEST_FIRST = ("damage", "delete", "failed-write", "kill")


class CacheObserver(Observer):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.oracle = Oracle(setup)
        self.faults: Counter[str] = Counter()
        """The faults that are known to have struck."""
        self.served: Value | None = None
        """What the last get gave, if the source ever gave it."""
        self.sent_offers: dict[int, Offer] = {}
        """The driver leaves here each offer that it sends, so that none is made twice. The viewer has no driver."""
        self._nonce = 0
        self._given = GivenValues()
        self._bodies: set[str] = set()
        self._setbacks: Counter[str] = Counter()
        self._scrambled = False
        self._killed_in_a_write = False
        self._writes_failed_in: set[int] = set()
        """The instances in which a write may have failed, known or not."""

    def observe(self, step: Step, reply: Reply, seen: Any) -> Facts:
        seen = seen or {}
        self.oracle.changed.clear()
        fault = step.args.get("fault", "none")
        if seen.get("struck"):
            self._count_fault(step)
        elif reply.error and not self.faults and (fault == "disk-full" or self._writes_failed_in):
            # The error is the only sign that a write was tried while the disk was full.
            self.faults["failed-write"] += 1
        facts: Facts = {}
        if "body" in step.args:
            self._bodies.add(step.args["body"])
            if not self.faults:
                facts["named"] = {"odd": is_odd(step.args["body"])}
        if step.op in REQUESTS:
            facts |= self._request(step, reply, killed=fault == "kill" and seen["struck"])
        else:
            facts |= self._other(step, seen)
        self._follow_fault(step, seen)
        if self.faults:
            kind = next(kind for kind in _GRAVEST_FIRST if kind in self.faults)
            facts["trouble"] = {"kind": kind, "faults": self.faults.total(), "in_a_write": self._killed_in_a_write}
        return facts

    @property
    def _unharmed(self) -> bool:
        return not (self.faults or self._writes_failed_in)

    def _count_fault(self, step: Step) -> None:
        kind = step.args.get("fault", step.op)
        self.faults["failed-write" if kind in ("disk-full", "io-error") else kind] += 1
        self.faults["damage"] += step.args.get("how") == "swap"
        self.faults = +self.faults
        self._scrambled |= step.args.get("how") in ("swap", "alter")
        self._killed_in_a_write |= step.args.get("fault") == "kill"

    def _follow_fault(self, step: Step, seen: Json) -> None:
        oracle, fault = self.oracle, step.args.get("fault")
        if fault == "disk-full" or (fault == "io-error" and seen["struck"]):
            self._writes_failed_in.add(oracle.life)
            oracle.lose_track_of_all()
        if seen.get("struck") and fault != "disk-full":
            oracle.lose_track_of_all()
            oracle.allow_old_values()
        if seen.get("restarted"):
            if oracle.life in self._writes_failed_in:
                # The engine knew what it had replaced, but could not write that down.
                oracle.lose_track_of_all()
                oracle.allow_old_values()
            oracle.restart(step.args["bytes"] if step.op == "set_budget" else oracle.budget)

    def _other(self, step: Step, seen: Json) -> Facts:
        oracle, args = self.oracle, step.args
        match step.op:
            case "open":
                oracle.open(args["body"])
            case "sweep":
                oracle.sweep()
            case "clear":
                oracle.clear()
            case "wait":
                oracle.wait(args["seconds"])
            case "skip":
                oracle.skip(args["seconds"])
            case "set_sim_time":
                oracle.set_sim_time(args["ticks"])
            case "inspect" if "files" in seen:
                oracle.sweep()
                disk = disk_facts(oracle, seen) | {"bodies": len(self._bodies) or 1, "scrambled": self._scrambled}
                facts = {"disk": disk, "names": name_facts(oracle, seen)}
                return facts | ({"layout": layout_facts(oracle, seen)} if self._unharmed else {})
        return {}

    def _request(self, step: Step, reply: Reply, killed: bool) -> Facts:
        oracle = self.oracle
        self._nonce += 1
        sent = self.sent_offers.pop(self._nonce, None)
        key, fields, text = sent or make_offer(self._nonce, step.args)
        offered = Value(key, self._nonce, fields, step.args["size"], oracle.sim_time)
        entry = oracle.entry(key)
        oracle.approach(key.body)
        if step.op == "refresh" or killed:
            self._given.add(text, offered)
            entry.values.append(offered)
            oracle.refresh(entry, offered)
            return {}
        self.served = served = offered if reply.result == text else self._given.find(reply.result or {})
        fetched = served is offered or ["fetch"] in reply.effects
        origin = "nothing" if reply.error else _origin(served, offered)
        facts = self._judge_get(entry, origin, hit=origin == "earlier" and not fetched)
        if fetched:
            self._given.add(text, offered)
            entry.values.append(offered)
        if served is offered:
            oracle.miss(entry, offered)
        elif served and facts["served"]["hit"]:
            oracle.hit(entry, served)
        else:
            oracle.lose_track(entry)
            oracle.review()
        return facts

    def _judge_get(self, entry: Entry, origin: str, hit: bool) -> Facts:
        oracle = self.oracle
        own = self.served if origin in ("now", "earlier") else None
        facts: Facts = {
            "served": {
                "origin": origin,
                "hit": hit,
                "tier": entry.tier,
                "other_keys": len(oracle.entries) - 1,
                "replaced_values": sum(value.replaced for value in entry.values),
                "replaced": bool(own and own.replaced),
                "after_fault": bool(self.faults),
            }
        }
        if own is None:
            return facts
        if entry.tier == "sim" and entry.values:
            ages = [oracle.sim_time - value.sim_time for value in entry.values]
            facts["plane"] = {"age": oracle.sim_time - own.sim_time, "youngest": min(ages), "oldest": max(ages)}
            facts["plane"]["geometry_left"] = "orphaned" in entry.marks or (
                entry.presence is Presence.GONE and "parent" in entry.removal
            )
        if audits := [audit for audit in entry.audits if oracle.shows_store(audit.life)]:
            for audit in audits:
                audit.kept_bytes += own.size if own is entry.value else 0
            fullest = max(audits, key=lambda audit: audit.kept_bytes - audit.budget)
            facts["kept"] = {"bytes": fullest.kept_bytes, "budget": fullest.budget}
        if entry.presence is Presence.GONE and oracle.shows_store(entry.gone_life):
            facts["gone"] = {name: name in entry.removal for name in _CIRCUMSTANCES}
            facts["gone"] |= {"by": [by for by in _REMOVERS if by in entry.removal], "served": own is entry.value}
        if entry.presence is Presence.MUST:
            facts |= self._judge_due(entry, hit)
        return facts

    def _judge_due(self, entry: Entry, hit: bool) -> Facts:
        if self._unharmed:
            return {"due": {mark: mark in entry.marks for mark in _DUE_MARKS}}
        if self._writes_failed_in:
            # An engine may stop using a disk that has refused it.
            return {}
        if not hit:
            self._setbacks[entry.key.body] += 1
            self.oracle.lose_track_of_all()
        return {"resumed": {"setbacks": self._setbacks[entry.key.body]}}


def _origin(served: Value | None, offered: Value) -> str:
    if served is None:
        return "unknown"
    if served is offered:
        return "now"
    return "earlier" if served.key == offered.key else "other-key"
