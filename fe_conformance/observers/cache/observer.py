"""Turns the cache's steps into facts."""

from collections import Counter
from typing import Any

from fe_conformance.observers.base import Observer
from fe_conformance.observers.cache.entry import Entry, GivenValues, Presence, Value
from fe_conformance.observers.cache.inspection import directory_facts
from fe_conformance.observers.cache.oracle import Oracle
from fe_conformance.observers.cache.source import REQUESTS, Key, Offer, make_offer, race_offers
from fe_conformance.steps import Facts, Json, Reply, Setup, Step

_DUE = ("restarted", "swept", "over_budget", "all_tiers_over_budget", "kept_by_read", "awaits_sweep", "geometry_left")
_REMOVERS = ("sweep", "timer", "open", "parent")
_CIRCUMSTANCES = ("body_open", "body_used", "others_read", "restarted")


class CacheObserver(Observer):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.oracle = Oracle(setup)
        self.sent_offers: dict[int, Offer] = {}
        """The driver leaves here each offer that it sends, so that none is made twice. The viewer has no driver."""
        self.races = 0
        self._steps = self._nonce = 0
        self._given = GivenValues()
        self._setbacks: Counter[str] = Counter()
        self._after_fault = False
        self._writes_failed_in: set[int] = set()
        """The instances in which a write has failed."""

    def observe(self, step: Step, reply: Reply, seen: Any) -> Facts:
        oracle, seen = self.oracle, seen or {}
        oracle.changed.clear()
        self._steps += 1
        self._after_fault |= (struck := bool(seen.get("struck")))
        facts = self._request(step, reply, seen) if step.op in REQUESTS else self._other(step, seen)
        if struck:
            facts["fault"] = {"advice": seen.get("trace", {}).get("advice", "")}
            if step.args.get("fault") in ("disk-full", "io-error"):
                self._writes_failed_in.add(oracle.instance)
        # After a failed write the engine knows what it holds, but the next instance may not.
        if struck or (seen.get("restarted") and oracle.instance in self._writes_failed_in):
            oracle.lose_track_of_all()
        if seen.get("restarted"):
            oracle.restart(step.args.get("bytes", oracle.budget))
        return facts

    def origin(self, key: Key, result: Any) -> str:
        """Of a result that is not what the source offered in the same request."""
        value = self._given.find(result or {})
        return "unknown" if value is None else "earlier" if value.key == key else "other-key"

    def _other(self, step: Step, seen: Json) -> Facts:
        oracle = self.oracle
        match step.op:
            case "open" | "wait" | "skip" | "set_sim_time":
                getattr(oracle, step.op)(**step.args)
            case "sweep" | "clear":
                getattr(oracle, step.op)()
            case "inspect" if "files" in seen:
                oracle.sweep()
                return directory_facts(oracle, seen)
            case "crash" if "states" in seen:
                return {"crash": {"states": seen["states"]}}
            case "race":
                return self._race(step.args, seen)
        return {}

    def _race(self, args: Json, seen: Json) -> Facts:
        self.races += 1
        for offer in race_offers(self.races, args):
            self._give(offer, self._value(offer))
        answers = seen["answers"]
        race = {
            "refusal": seen.get("refusal", ""),
            "writers": seen.get("writers", 0),
            "origins": [self.origin(Key(x=it["x"]), it["result"]) for it in answers if not it["error"]],
            "errors": [f"{it['op']}: {it['error']}" for it in answers if it["error"]],
        }
        return {"race": race}

    def _value(self, offer: Offer) -> Value:
        return Value(offer.key, self._steps, offer.fields, sum(map(len, offer.fields.values())), self.oracle.sim_time)

    def _give(self, offer: Offer, value: Value) -> None:
        self._given.add(offer.in_base64, value)
        self.oracle.entry(offer.key).values.append(value)

    def _request(self, step: Step, reply: Reply, seen: Json) -> Facts:
        oracle = self.oracle
        self._nonce += 1
        offer = self.sent_offers.pop(self._nonce, None) or make_offer(self._nonce, step.args)
        entry, offered = oracle.entry(offer.key), self._value(offer)
        oracle.approach(offer.key.body)
        if step.op == "refresh" or seen.get("restarted"):
            self._give(offer, offered)
            oracle.refresh(entry, offered)
            return {"refreshed": {"entry": entry.number}} if step.op == "refresh" else {}
        fetched, served = ["fetch"] in reply.effects, self._given.find(reply.result or {})
        # Seeded bytes may be both what was offered now and what was given before.
        if reply.result == offer.in_base64 and (fetched or not served):
            fetched, served = True, offered
        origin = "nothing" if reply.error else "now" if served is offered else self.origin(offer.key, reply.result)
        hit = origin == "earlier" and not fetched
        facts: Facts = {"served": {"entry": entry.number, "origin": origin, "hit": hit, "tier": entry.tier}}
        facts["served"] |= {"given_in": served and served.given_in, "other_keys": len(oracle.entries) - 1}
        if "read" in seen:
            facts["reads"] = {"files": seen["read"]}
        if served and served.key == offer.key:
            facts |= self._presence(entry, served, hit)
        if fetched:
            self._give(offer, offered)
        if served is offered:
            oracle.miss(entry, offered)
        elif served and hit:
            oracle.hit(entry, served)
        else:
            oracle.lose_track(entry)
            oracle.review()
        return facts

    def _presence(self, entry: Entry, served: Value, hit: bool) -> Facts:
        """What the oracle knew of the entry before this get."""
        oracle = self.oracle
        facts: Facts = {}
        if entry.tier == "sim" and entry.values:
            ages = [oracle.sim_time - value.sim_time for value in entry.values]
            facts["plane"] = {"age": oracle.sim_time - served.sim_time, "youngest": min(ages), "oldest": max(ages)}
        if sweeps := [sweep for sweep in entry.full_sweeps if oracle.shows_store(sweep.instance)]:
            for sweep in sweeps:
                sweep.kept_bytes += served.size if served is entry.value else 0
            fullest = max(sweeps, key=lambda sweep: sweep.kept_bytes - sweep.budget)
            facts["kept"] = {"bytes": fullest.kept_bytes, "budget": fullest.budget}
        if entry.presence is Presence.GONE and oracle.shows_store(entry.gone_in):
            facts["gone"] = {name: name in entry.removal for name in _CIRCUMSTANCES} | {
                "by": [by for by in _REMOVERS if by in entry.removal],
                "unread_s": entry.unread_s,
                "served": served is entry.value,
            }
        if entry.presence is Presence.MUST and not self._after_fault:
            facts["due"] = {name: name in entry.history for name in _DUE}
        # An engine may stop using a disk that has refused it, until its next start.
        elif entry.presence is Presence.MUST and oracle.instance not in self._writes_failed_in:
            same_bytes = any(value.fields == entry.values[-1].fields for value in entry.values[:-1])
            self._setbacks[entry.key.body] += not hit
            facts["resumed"] = {"setbacks": self._setbacks[entry.key.body], "same_bytes": same_bytes}
            if not hit:
                oracle.lose_track_of_all()
        return facts
