"""A store of text by key, rebuilt from the effects on it."""

from collections.abc import Sequence
from typing import Any

from fe_conformance.errors import AdapterFault
from fe_conformance.hosts.base import Host, Hosts, Performed, restart_in
from fe_conformance.hosts.clock import ClockHost
from fe_conformance.hosts.link import Link
from fe_conformance.steps import Facts, Json, Reply, Setup, Step

_RUBBISH = "%% not a save {"
_EFFECTS = ("write", "remove", "refuse")
_UNTOUCHED: Json = {"wrote": False, "wrote_at": None, "written": {}, "removed": [], "refused": []}


def applied(values: dict[str, str], effects: Sequence[list[Any]]) -> dict[str, str]:
    values = dict(values)
    for effect in effects:
        if effect[0] == "write":
            values[effect[2]] = effect[3]
        elif effect[0] == "remove":
            values.pop(effect[2], None)
    return values


def damaged(values: dict[str, str], how: str, at: float) -> dict[str, str]:
    """Every value is damaged, since only the implementation knows which key holds what."""
    return {key: value[: int(len(value) * at)] if how == "cut" else _RUBBISH for key, value in values.items()}


class StoreHost(Host):
    def __init__(self, setup: Setup, hosts: Hosts) -> None:
        super().__init__(setup, hosts)
        self.values: dict[str, str] = {}
        self.broken = False
        self._quiet: Facts = {}
        self._settle()

    def _settle(self) -> None:
        """Most steps leave the store alone, and share these facts."""
        self._quiet = {"store": {**_UNTOUCHED, "values": self.values, "broken": self.broken}}

    def begin(self, reply: Reply) -> None:
        self.values = applied(self.values, reply.effects)
        self._settle()

    def observe(self, step: Step, reply: Reply, seen: Any) -> Facts:
        if not (reply.effects or seen or step.op in ("break_store", "mend_store")):
            return self._quiet
        effects = reply.effects
        self.values = applied(self.values, effects)
        if restart := restart_in(seen):
            self.values, self.broken = applied(self.values | restart["changed"], restart["effects"]), False
            effects = [*effects, *restart["effects"]]
        elif step.op in ("break_store", "mend_store"):
            self.broken = any(step.args.values())
        self._settle()
        return {"store": self._quiet["store"] | self._touched([it for it in effects if it[0] in _EFFECTS])}

    def _touched(self, effects: list[list[Any]]) -> Json:
        before = self.hosts[ClockHost].before
        for kind, time, *_ in effects:
            # A write that seems to come before its cause would meet every deadline.
            if time < before - 1:
                raise AdapterFault(
                    f"a {kind} effect has the time {time}, and the clock was already at {before}",
                    "It counts milliseconds, and starts from `kept.now` where `begin` has `kept`.",
                )
        writes = [effect for effect in effects if effect[0] == "write"]
        return {
            "wrote": bool(writes),
            "wrote_at": writes[0][1] if writes else None,
            "written": {key: value for _, _, key, value in writes},
            "removed": [effect[2] for effect in effects if effect[0] == "remove"],
            "refused": sorted({effect[2] for effect in effects if effect[0] == "refuse"}),
        }

    def kept(self, closing: Reply) -> Json:
        return {"store": applied(self.values, closing.effects)}

    def perform(self, step: Step, link: Link) -> Performed:
        args = step.args
        if step.op == "mend_store":
            return link.call("break_store", {"reads": False, "writes": False}), None
        if step.op == "plant_store":
            return self.hosts.restart(link, tamper=lambda values: {args["key"]: args["value"]})
        return self.hosts.restart(link, tamper=lambda values: damaged(values, args["how"], args["at"]))
