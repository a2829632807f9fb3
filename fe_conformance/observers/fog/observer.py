"""Follows the player, the grid and the store through a case.

The grid is held to the shape. Saves are held only to grids that were read, never to the shape, so that a wrong
reveal does not show up as a wrong save too.
"""

import itertools
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fe_conformance.observers.base import Observer
from fe_conformance.observers.fog.oracle import Tiles, count, decode_save, noise, sight
from fe_conformance.observers.fog.zone import Zone
from fe_conformance.steps import Facts, Json, Reply, Setup, Step

RESTARTS = ("restart", "damage", "plant")
_FLUSHES = ("enter", "leave", "reset", *RESTARTS)
_ILLEGAL = 3
_MISTAKES = ("illegal", "wrongly_visible", "wrongly_hidden", "forgotten", "invented", "vanished")


@dataclass
class Visit:
    zone: Zone
    x: float
    y: float
    radius: int
    visible: Tiles
    explored: Tiles
    """`visible` and `explored` are what the grid should hold."""
    states: NDArray[np.uint8] | None = None
    """The last grid read."""
    undisturbed: bool = True
    """The store has done nothing since the first move that no read has followed."""
    unmerged: bool = False
    """The save could not be read, so its tiles may turn up at any time."""
    changed_at: float | None = None
    """When the oldest change that no write has followed was made."""
    active_at: float = 0
    saved_at: float | None = None
    resumed: bool = False


class Picture(NamedTuple):
    """States indexed [y, x], with 3 for an illegal one. `actual` is None at a step that gave no grid."""

    expected: NDArray[np.uint8]
    actual: NDArray[np.uint8] | None


class FogObserver(Observer):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.now: float = 0
        self.store: dict[str, str] = {}
        self.zones: dict[tuple[str, str], Zone] = {}
        self.visit: Visit | None = None
        self._compared: tuple[Tiles, Tiles, NDArray[np.uint8]] | None = None
        self._broken = False
        self._troubled = False
        """The store has thrown, and no change has been made since it works again. No save is owed meanwhile."""
        self._refusals = 0
        self._saves: list[float] = []
        self._written: dict[str, str] = {}
        self._refused: set[str] = set()

    @property
    def picture(self) -> Picture | None:
        """The grid after the last step, or None outside a zone."""
        if self._compared:
            explored, visible, actual = self._compared
            return Picture(explored.astype(np.uint8) + visible, actual)
        return Picture(self.visit.explored.astype(np.uint8) + self.visit.visible, None) if self.visit else None

    def begin(self, reply: Reply) -> None:
        self._apply(reply.effects)

    def observe(self, step: Step, reply: Reply, seen: Any) -> Facts:
        facts: Facts = {}
        self._compared = None
        self._apply(reply.effects)
        getattr(self, f"_{step.op}")(facts, reply, **step.args)
        if self._refused:
            self._trouble()
        if self.visit and (reply.effects or step.op == "break_store"):
            self.visit.undisturbed = False
        if self._refusals:
            facts["trouble"] = {"refusals": self._refusals}
        if self._saves:
            self._after_saves(facts, flushing=step.op in _FLUSHES)
        if step.op in RESTARTS:
            self._after_restart(step, seen)
        return facts

    def _apply(self, effects: list[list[Any]]) -> None:
        self._saves, self._written, self._refused = [], {}, set()
        for kind, time, key, *value in effects:
            if kind == "write":
                self.store[key] = self._written[key] = value[0]
                # Several keys written at one instant are one save.
                if time not in self._saves[-1:]:
                    self._saves.append(time)
            elif kind == "remove":
                self.store.pop(key, None)
            else:
                self._refused.add(key)
                self._refusals += 1

    def _enter(self, facts: Facts, reply: Reply, zone: str, seed: str, width: int, height: int, **spawn: Any) -> None:
        self._leave(facts, reply)
        entered = self._zone(zone, seed, width, height)
        visible = sight(self.setup.params["shape"], spawn["radius"], spawn["x"], spawn["y"], width, height)
        visit = self.visit = Visit(entered, **spawn, visible=visible, explored=visible.copy())
        visit.unmerged = "read" in self._refused
        states = self._states(reply)
        visit.active_at = self.now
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

    def _take_in(self, visit: Visit, states: NDArray[np.uint8]) -> None:
        """Tiles that no save can hold yet are surely a change, made at the last move or before it."""
        zone, explored = visit.zone, states > 0
        change = explored > zone.known
        visit.states, zone.unread_moves = states, False
        if not change.any():
            return
        zone.known |= change
        if self._troubled and visit.undisturbed and not (self._broken or self._refused):
            self._troubled, visit.resumed = False, True
            change = explored > zone.due
        if not self._troubled:
            zone.reveal(visit.active_at, change)
            if visit.changed_at is None and visit.undisturbed:
                visit.changed_at = visit.active_at

    def _wait(self, facts: Facts, reply: Reply, ms: int) -> None:
        self.now += ms
        if (visit := self.visit) and visit.changed_at is not None and not self._refused:
            until = self._saves[0] if self._saves else self.now
            age, still = until - visit.changed_at, until - visit.active_at
            facts["unsaved"] = {"age_ms": age, "still_ms": still, "resumed": visit.resumed}

    def _read(self, facts: Facts, reply: Reply) -> None:
        self._compare(facts, reply, self._states(reply))

    def _reset(self, facts: Facts, reply: Reply) -> None:
        visit = self.visit
        assert visit
        # A store that throws keeps the old save, through no fault of the engine.
        if self._refused or self._broken:
            visit.zone.owe_nothing()
        else:
            visit.zone.forget()
            visit.unmerged = False
        visit.changed_at = visit.saved_at = None
        around, states = self._sight(visit), self._states(reply)
        facts["wipe"] = {"survivors": 0 if states is None else count(states == 1)}
        # The player's surroundings may wait for the next move, and need not count as a change to save.
        visit.visible = np.zeros_like(around) if states is not None and not (states >= 2).any() else around
        visit.explored, visit.states = visit.visible.copy(), None
        if states is not None:
            visit.explored |= states == 1
            visit.zone.known |= states > 0
        self._compare(facts, reply, states)

    def _leave(self, facts: Facts, reply: Reply) -> None:
        if self._refused:
            self._trouble()
        if visit := self.visit:
            if visit.changed_at is not None:
                facts["flush"] = {"wrote": bool(self._saves)}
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
        self._refusals = 0
        self.store.update(seen["changed"])
        for zone in self.zones.values():
            zone.restarted = True
            if step.op == "damage" and seen["changed"]:
                zone.bad = True
        if step.op == "plant":
            args = step.args
            zone = self._zone(args["zone"], args["seed"], args["width"], args["height"])
            zone.forget()
            zone.due = noise(args["width"], args["height"], args["share"], args["noise"])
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
        looks = [(state, it) for state, it in zip(states, reply.result, strict=False) if state != _ILLEGAL]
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

    def _states(self, reply: Reply) -> NDArray[np.uint8] | None:
        assert self.visit
        width, height = self.visit.zone.size
        if reply.error or len(reply.result) != width * height:
            return None
        digits = np.frombuffer(reply.result.encode("ascii", "replace"), np.uint8).reshape(height, width)
        states: NDArray[np.uint8] = np.minimum(digits - np.uint8(ord("0")), np.uint8(_ILLEGAL))
        return states

    def _compare(self, facts: Facts, reply: Reply, states: NDArray[np.uint8] | None) -> None:
        visit = self.visit
        assert visit
        if reply.error:
            return
        grid = facts["grid"] = dict.fromkeys(_MISTAKES, 0)
        grid |= {"size": len(reply.result), "expected_size": visit.explored.size, "visible": count(visit.visible)}
        if states is None:
            return
        explored = states > 0
        if visit.unmerged:
            visit.explored |= explored if visit.zone.unsure else explored & visit.zone.known
            visit.zone.known |= (states == 1) & visit.zone.unsure
        self._compared = visit.explored.copy(), visit.visible, states
        if not np.array_equal(states, visit.explored.view(np.uint8) + visit.visible.view(np.uint8)):
            visible = states == 2
            grid["illegal"], grid["visible"] = count(states == _ILLEGAL), count(visible)
            grid["wrongly_visible"], grid["wrongly_hidden"] = (
                count(visible > visit.visible),
                count(visit.visible > visible),
            )
            grid["forgotten"], grid["invented"] = count(visit.explored > explored), count(explored > visit.explored)
            grid["vanished"] = 0 if visit.states is None else count((visit.states > 0) > explored)
        self._take_in(visit, states)

    def _after_saves(self, facts: Facts, flushing: bool) -> None:
        params = self.setup.params
        sizes = [sorted(size) for zone in self.zones.values() for size in zone.sizes]
        short, long = sorted((params["width"], params["height"]))
        facts["store"] = {
            "chars": sum(len(value.encode()) for value in self.store.values()),
            "zones": len(sizes),
            "zones_fit": all(size[0] <= short and size[1] <= long for size in sizes),
        }
        if "format" in self.setup.capabilities:
            facts["save"] = self._decoded_writes()
        if visit := self.visit:
            visit.changed_at, visit.resumed = None, False
            if not flushing:
                times = self._saves if visit.saved_at is None else [visit.saved_at, *self._saves]
                if len(times) > 1:
                    facts["saving"] = {"gap_ms": min(later - time for time, later in itertools.pairwise(times))}
                visit.saved_at = times[-1]

    def _decoded_writes(self) -> Json:
        owners = {save_key(self.setup, *name): zone for name, zone in self.zones.items()}
        save: Json = {
            "stray_keys": [key for key in self._written if key not in owners],
            "problem": None,
            "wrong_tiles": 0,
        }
        for key, text in self._written.items():
            tiles, zone, save["text"] = decode_save(text), owners.get(key), text
            if isinstance(tiles, str):
                save["problem"] = tiles
            elif zone and tiles.shape[::-1] not in zone.sizes:
                save["problem"] = f"its header says {tiles.shape[1]}x{tiles.shape[0]}"
            elif zone and tiles.shape == zone.known.shape:
                save["wrong_tiles"] += 0 if zone.unsure or zone.unread_moves else count(tiles > zone.known)
                save["wrong_tiles"] += 0 if zone.bad else count(zone.due > tiles)
        return save


def save_key(setup: Setup, zone: str, seed: str) -> str:
    return f"{setup.params['key_prefix']}{zone}_{seed}"
