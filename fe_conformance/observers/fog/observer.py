"""Follows the player, the grid and the store through a case.

The grid is held to the shape. Saves are held only to grids that were read, never to the shape, so that a wrong
reveal does not show up as a wrong save too.
"""

import itertools
from typing import Any, NamedTuple

import numpy as np

from fe_conformance.errors import AdapterFault
from fe_conformance.observers.base import Observer
from fe_conformance.observers.fog.oracle import Tiles, count, noise, sight
from fe_conformance.observers.fog.store import Store
from fe_conformance.observers.fog.visit import ILLEGAL, States, Visit
from fe_conformance.observers.fog.zone import Zone
from fe_conformance.steps import Facts, Json, Reply, Setup, Step

RESTARTS = ("restart", "damage", "plant")
_FLUSHES = ("enter", "leave", "reset", *RESTARTS)


class Picture(NamedTuple):
    expected: States
    actual: States | None
    """None at a step that gave no grid."""


class FogObserver(Observer):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.now: float = 0
        self.store = Store({})
        self.zones: dict[tuple[str, str], Zone] = {}
        self.visit: Visit | None = None
        self._compared: Picture | None = None
        self._broken = False
        self._troubled = False
        """The store has thrown, and no change has been made since it works again. No save is owed meanwhile."""

    @property
    def picture(self) -> Picture | None:
        """The grid after the last step, or None outside a zone."""
        return self._compared or (Picture(self.visit.expected, None) if self.visit else None)

    def begin(self, reply: Reply) -> None:
        self._apply(reply.effects)

    def observe(self, step: Step, reply: Reply, seen: Any) -> Facts:
        facts: Facts = {}
        self._compared = None
        self._apply(reply.effects)
        getattr(self, f"_{step.op}")(facts, reply, **step.args)
        if self.store.refused:
            self._trouble()
        if self.visit and (reply.effects or step.op == "break_store"):
            self.visit.undisturbed = False
        if self.store.refusals:
            facts["trouble"] = {"refusals": self.store.refusals, "refused": sorted(self.store.refused)}
        if self.store.saves:
            self._after_saves(facts, flushing=step.op in _FLUSHES)
        if step.op in RESTARTS:
            self._after_restart(step, seen)
        return facts

    def _apply(self, effects: list[list[Any]]) -> None:
        for kind, time, *_ in effects:
            # A save that seems to come before its change would meet every limit on time.
            if time < self.now - 1:
                raise AdapterFault(
                    f"a {kind} effect has the time {time}, and the clock was already at {self.now}",
                    "It counts milliseconds, and starts from `kept.now` where `begin` has `kept`.",
                )
        self.store.apply(effects)

    def _enter(self, facts: Facts, reply: Reply, zone: str, seed: str, width: int, height: int, **spawn: Any) -> None:
        self._leave(facts, reply)
        entered = self._zone(zone, seed, width, height)
        visible = sight(self.setup.params["shape"], spawn["radius"], spawn["x"], spawn["y"], width, height)
        visit = self.visit = Visit(entered, **spawn, visible=visible, explored=visible.copy())
        visit.unmerged = "read" in self.store.refused
        states = visit.parse(reply)
        visit.active_at = visit.moving_since = self.now
        if states is None:
            facts["load"] = entered.load(visible.view(np.uint8), visible, readable=False)
        else:
            facts["load"] = entered.load(states, visible, readable=not visit.unmerged)
            visit.explored |= (states > 0) & entered.known
        facts["load"]["other_zones"] = len(self.zones) - 1
        entered.act(self.now)
        self._compare(facts, reply, states)

    def _zone(self, zone: str, seed: str, width: int, height: int) -> Zone:
        if (zone, seed) not in self.zones:
            self.zones[zone, seed] = Zone(width, height)
        self.zones[zone, seed].resize(width, height)
        return self.zones[zone, seed]

    def _move(self, facts: Facts, reply: Reply, **change: Any) -> None:
        visit = self.visit
        assert visit
        if self.now - visit.active_at >= self.setup.params["debounce_ms"]:
            visit.moving_since = self.now
        vars(visit).update(change, active_at=self.now)
        visit.visible = self._sight(visit)
        visit.explored |= visit.visible
        if not visit.zone.unread_moves:
            visit.zone.unread_moves = visit.undisturbed = True
        visit.zone.act(self.now)

    def _set_radius(self, facts: Facts, reply: Reply, radius: int) -> None:
        self._move(facts, reply, radius=radius)

    def _sight(self, visit: Visit) -> Tiles:
        return sight(self.setup.params["shape"], visit.radius, visit.x, visit.y, *visit.zone.size)

    def _take_in(self, visit: Visit, states: States) -> None:
        """Tiles that no save can hold yet are surely a change, made at the last move or before it."""
        zone, explored = visit.zone, states > 0
        change = explored > zone.known
        visit.states, zone.unread_moves = states, False
        if not count(change):
            return
        zone.known |= change
        if self._troubled and visit.undisturbed and not (self._broken or self.store.refused):
            self._troubled, visit.resumed = False, True
            change = explored > zone.due
        if not self._troubled:
            zone.reveal(visit.active_at, change)
            if visit.changed_at is None and visit.undisturbed:
                visit.changed_at = visit.active_at

    def _wait(self, facts: Facts, reply: Reply, ms: int) -> None:
        self.now += ms
        if (visit := self.visit) and visit.changed_at is not None and not self.store.refused:
            until = self.store.saves[0] if self.store.saves else self.now
            age, still = until - visit.changed_at, until - visit.active_at
            moving = visit.active_at - visit.moving_since
            facts["unsaved"] = {"age_ms": age, "still_ms": still, "moving_ms": moving, "resumed": visit.resumed}

    def _read(self, facts: Facts, reply: Reply) -> None:
        assert self.visit
        self._compare(facts, reply, self.visit.parse(reply))

    def _reset(self, facts: Facts, reply: Reply) -> None:
        visit = self.visit
        assert visit
        # A store that throws keeps the old save, through no fault of the engine.
        if self.store.refused or self._broken:
            visit.zone.owe_nothing()
        else:
            visit.zone.forget()
            visit.unmerged = False
        around, states = self._sight(visit), visit.parse(reply)
        facts["wipe"] = {"survivors": 0 if states is None else count(states == 1)}
        facts["wipe"]["pending"] = visit.changed_at is not None
        visit.changed_at = visit.saved_at = None
        # The player's surroundings may wait for the next move, and need not count as a change to save.
        visit.visible = np.zeros_like(around) if states is not None and not (states >= 2).any() else around
        visit.explored, visit.states = visit.visible.copy(), None
        if states is not None:
            visit.explored |= states == 1
            visit.zone.known |= states > 0
        self._compare(facts, reply, states)

    def _leave(self, facts: Facts, reply: Reply) -> None:
        if self.store.refused:
            self._trouble()
        if visit := self.visit:
            if visit.changed_at is not None:
                facts["flush"] = {"wrote": bool(self.store.saves)}
            visit.zone.flush()
            visit.zone.outage |= self._troubled
        self.visit = None

    def _restart(self, facts: Facts, reply: Reply, clean: bool = False, **_how: Any) -> None:
        if clean:
            self._leave(facts, reply)
        elif self.visit:
            self.visit.zone.act(self.now)
        self.visit = None

    _damage = _plant = _restart

    def _after_restart(self, step: Step, seen: Json) -> None:
        self._broken = self._troubled = False
        self.store.refusals = 0
        self.store.values.update(seen["changed"])
        for zone in self.zones.values():
            zone.restarted = True
            if step.op == "damage" and seen["changed"]:
                zone.damage = step.args["how"]
        if step.op == "plant":
            args = step.args
            zone = self._zone(args["zone"], args["seed"], args["width"], args["height"])
            zone.forget()
            zone.due = noise(args["width"], args["height"], args["share"], args["noise"]).copy()
            zone.known |= zone.due
            zone.restarted = zone.planted = True
            zone.was_reset = zone.outage = False
        self._apply(seen["effects"])

    def _break_store(self, facts: Facts, reply: Reply, reads: bool, writes: bool) -> None:
        self._broken = reads or writes

    def _present(self, facts: Facts, reply: Reply, tiles: list[list[int]]) -> None:
        visit = self.visit
        assert visit
        if reply.error or visit.states is None or visit.zone.unread_moves or visit.unmerged:
            return
        states = [int(visit.states[y, x]) for x, y in tiles]
        looks = [(state, it) for state, it in zip(states, reply.result, strict=False) if state != ILLEGAL]
        facts["look"] = {
            "asked": len(tiles),
            "answered": len(reply.result),
            "alphas": [list(pair) for pair in sorted({(state, it["alpha"]) for state, it in looks})],
            "entities": [list(pair) for pair in sorted({(state, it["entity"]) for state, it in looks})],
        }

    def _trouble(self) -> None:
        self._troubled = True
        if visit := self.visit:
            visit.changed_at = None
            visit.zone.outage = True
            visit.zone.excuse_unsaved()

    def _compare(self, facts: Facts, reply: Reply, states: States | None) -> None:
        visit = self.visit
        assert visit
        if reply.error:
            return
        if states is not None and visit.unmerged:
            visit.allow_late_tiles(states)
        expected = visit.expected
        facts["grid"] = visit.grid_facts(reply.result, states, expected)
        if states is not None:
            self._compared = Picture(expected, states)
            self._take_in(visit, states)

    def _after_saves(self, facts: Facts, flushing: bool) -> None:
        facts["store"] = self.store.size_facts(self.setup, self.zones)
        if "format" in self.setup.capabilities:
            facts["save"] = self.store.format_facts(self.setup, self.zones)
        if visit := self.visit:
            visit.changed_at, visit.resumed = None, False
            if not flushing:
                times = self.store.saves if visit.saved_at is None else [visit.saved_at, *self.store.saves]
                if len(times) > 1:
                    facts["saving"] = {"gap_ms": min(later - time for time, later in itertools.pairwise(times))}
                visit.saved_at = times[-1]
