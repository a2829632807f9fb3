"""Follows the player, the grid and the store through a case.

The grid is held to the shape. Saves are held only to grids that were read, never to the shape, so that a wrong
reveal does not show up as a wrong save too.
"""

from itertools import pairwise
from typing import Any

import numpy as np

from fe_conformance.hosts.base import restart_in
from fe_conformance.observers.base import Observer
from fe_conformance.observers.fog.oracle import Tiles, count, decode_save, noise, sight
from fe_conformance.observers.fog.visit import States, Visit
from fe_conformance.observers.fog.walls import view_facts
from fe_conformance.observers.fog.zone import Zone
from fe_conformance.steps import Facts, Json, Reply, Setup, Step


class FogObserver(Observer):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.now: float = 0
        self.zones: dict[tuple[str, str], Zone] = {}
        self.visit: Visit | None = None
        self.compared: tuple[States, States] | None = None
        """The expected grid and the actual one, if the last step gave one."""
        self.right_view: Tiles | None = None
        """What should have been visible, if the last step gave a grid among walls."""
        self._saves: list[float] = []
        self._refused: list[str] = []
        """`_saves` has the times of this step's writes, and `_refused` each access that threw in it."""
        self._refusals = 0
        self._broken = self._denied = False
        self._troubled = False
        """The store has thrown, and no change has been made since it works again. No save is owed meanwhile."""

    def key_of(self, zone: str, seed: str) -> str:
        return f"{self.setup.params['key_prefix']}{zone}_{seed}"

    def observe(self, step: Step, reply: Reply, seen: Any) -> Facts:
        facts: Facts = {}
        self.compared, self.right_view, self._saves, self._refused = None, None, [], []
        if step.op == "other_game":
            # The writes are the other game's.
            self._other_game(step.args, seen["grid"] if seen else "")
            return facts
        if reply.effects:
            self._saves = sorted({effect[1] for effect in reply.effects if effect[0] == "write"})
            self._refused = [effect[2] for effect in reply.effects if effect[0] == "refuse"]
            self._refusals += len(self._refused)
        if restart := seen and restart_in(seen):
            if step.args.get("clean") or step.op in ("put_away", "come_back"):
                self._leave(facts, reply)
            elif self.visit:
                self.visit.zone.act(self.now)
            self.visit = None
        elif step.op in ("break_store", "mend_store"):
            self._broken = any(step.args.values())
            if self.visit:
                self.visit.undisturbed = False
        else:
            getattr(self, f"_{step.op}")(facts, reply, **step.args)
        if self._refused:
            self._trouble()
        if self.visit and reply.effects:
            self.visit.undisturbed = False
        if self._saves:
            self._after_saves(facts, reply, flushing=step.op in ("enter", "reset"))
        refusals = self._refusals + self._after_restart(step, restart) if restart else self._refusals
        if refusals:
            facts["trouble"] = {"refusals": refusals}
        return facts

    def _enter(self, facts: Facts, reply: Reply, zone: str, seed: str, width: int, height: int, **spawn: Any) -> None:
        self._leave(facts, reply)
        entered = self._zone(zone, seed, width, height)
        own, two = (self.setup.inputs.get(name, False) for name in ("own_sight", "two_states"))
        shape = "square" if own else self.setup.params["shape"]
        visible = sight(shape, spawn["radius"], spawn["x"], spawn["y"], width, height)
        explored = np.zeros_like(visible) if own else visible.copy()
        visit = self.visit = Visit(entered, **spawn, visible=visible, explored=explored, own_sight=own, two_states=two)
        # A game that has once found the store denied need not ask it again.
        visit.unmerged = "read" in self._refused or (self._denied and self._refusals > 0)
        states = visit.parse(reply)
        visit.active_at = visit.moving_since = self.now
        if states is None:
            facts["load"] = entered.load(visible.view(np.uint8), visible, readable=False)
        else:
            facts["load"] = entered.load(states, states == 2 if own else visible, readable=not visit.unmerged)
            visit.explored |= (states > 0) & entered.known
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
        visit.look(self._sight(visit))
        if not visit.zone.unread_moves:
            visit.zone.unread_moves = visit.undisturbed = True
        visit.zone.act(self.now)

    def _set_radius(self, facts: Facts, reply: Reply, radius: int) -> None:
        self._move(facts, reply, radius=radius)

    def _sight(self, visit: Visit) -> Tiles:
        shape = "square" if visit.own_sight else self.setup.params["shape"]
        return sight(shape, visit.radius, visit.x, visit.y, *visit.zone.size)

    def _set_walls(self, facts: Facts, reply: Reply, rooms: list[list[int]]) -> None:
        assert self.visit
        self._move(facts, reply, rooms=rooms, own_sight=True)

    def _other_game(self, args: Json, grid: str) -> None:
        zone = self.zones[args["zone"], args["seed"]]
        if len(grid) == zone.known.size:
            tiles = np.frombuffer(grid.encode("ascii", "replace"), np.uint8).reshape(zone.known.shape) != ord("0")
            zone.known |= tiles
            zone.due |= tiles
            zone.shared = True
        if self.visit:
            self.visit.unmerged |= self.visit.zone is zone
            self.visit.undisturbed = False

    def _take_in(self, visit: Visit, states: States) -> None:
        """Tiles that no save can hold yet are surely a change, made at the last move or before it."""
        zone, explored = visit.zone, states > 0
        change = explored > zone.known
        visit.states, zone.unread_moves = states, False
        if not count(change):
            return
        zone.known |= change
        if self._troubled and visit.undisturbed and not (self._broken or self._refused):
            self._troubled, visit.resumed = False, True
            change = explored > zone.due
        if self._troubled:
            visit.held_back.append(change)
        else:
            zone.reveal(visit.active_at, change)
            if visit.changed_at is None and visit.undisturbed:
                visit.changed_at = visit.active_at

    def _wait(self, facts: Facts, reply: Reply, ms: int) -> None:
        self.now += ms
        if (visit := self.visit) and visit.changed_at is not None and not self._refused:
            until = self._saves[0] if self._saves else self.now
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
        if self._refused or self._broken:
            visit.zone.owe_nothing()
        else:
            visit.zone.forget()
            visit.unmerged = False
        around = visit.visible = self._sight(visit)
        states, visit.held_back, visit.passed_by = visit.parse(reply), [], None
        facts["wipe"] = {"survivors": 0 if states is None else count(states == 1)}
        facts["wipe"]["pending"] = visit.changed_at is not None
        visit.changed_at = visit.saved_at = None
        # The player's surroundings may wait for the next move, and need not count as a change to save.
        visit.visible = np.zeros_like(around) if states is not None and not (states >= 2).any() else around
        visit.explored, visit.states = visit.visible & (not visit.own_sight), None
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
            visit.zone.flush([] if self._broken or self._refused else visit.held_back)
            visit.zone.outage |= self._troubled
        self.visit = None

    def _after_restart(self, step: Step, restart: Json) -> int:
        """Gives how often the store threw as the new instance started."""
        args = step.args
        self.now += args.get("ms", 0)
        self._refusals = sum(effect[0] == "refuse" for effect in restart["effects"])
        self._troubled = self._refusals > 0
        self._broken = self._denied = step.op == "deny_store"
        for zone in self.zones.values():
            zone.restarted = True
            if "how" in args and restart["changed"]:
                zone.damage = args["how"]
        if step.op == "plant":
            zone = self._zone(args["zone"], args["seed"], args["width"], args["height"])
            zone.plant(noise(args["width"], args["height"], args["share"], args["noise"]))
        return self._refusals

    def _present(self, facts: Facts, reply: Reply, tiles: list[list[int]]) -> None:
        visit = self.visit
        assert visit
        if not (reply.error or visit.states is None or visit.zone.unread_moves or visit.unmerged or visit.two_states):
            facts["look"] = {"states": [int(visit.states[y, x]) for x, y in tiles]}

    def _trouble(self) -> None:
        self._troubled = True
        if visit := self.visit:
            visit.changed_at = None
            visit.zone.outage = True
            visit.held_back += visit.zone.unflushed
            visit.zone.excuse_unsaved()

    def _compare(self, facts: Facts, reply: Reply, states: States | None) -> None:
        visit = self.visit
        assert visit
        if reply.error:
            return
        if states is not None and visit.unmerged:
            visit.allow_late_tiles(states)
        if states is not None and visit.own_sight:
            # After a reset, nothing need be in sight until the next move.
            if visit.rooms and not visit.two_states and visit.visible.any():
                self._view(facts, visit, states)
            visit.take_own_sight(states, self._sight(visit))
        expected = visit.expected
        facts["grid"] = visit.grid_facts(reply.result, states, expected)
        if states is not None:
            self.compared = expected, states
            self._take_in(visit, states)

    def _view(self, facts: Facts, visit: Visit, states: States) -> None:
        # Every usual shape holds the diamond that is one tile smaller.
        own = self.setup.inputs["own_sight"]
        shape, radius = ("diamond", max(visit.radius - 1, 0)) if own else (self.setup.params["shape"], visit.radius)
        least = sight(shape, radius, visit.x, visit.y, *visit.zone.size)
        if view := view_facts(states == 2, visit.rooms, visit.x, visit.y, visit.radius, least):
            facts["view"], self.right_view = view

    def _after_saves(self, facts: Facts, reply: Reply, flushing: bool) -> None:
        facts["saved"] = {"times": self._saves}
        if "format" in self.setup.capabilities:
            facts["save"] = self._read_saves({it[2]: it[3] for it in reply.effects if it[0] == "write"})
        if visit := self.visit:
            visit.changed_at, visit.resumed = None, False
            if not flushing:
                times = self._saves if visit.saved_at is None else [visit.saved_at, *self._saves]
                if len(times) > 1:
                    facts["saving"] = {"gap_ms": min(later - time for time, later in pairwise(times))}
                visit.saved_at = times[-1]

    def _read_saves(self, written: dict[str, str]) -> Json:
        owners = {self.key_of(*name): zone for name, zone in self.zones.items()}
        save: Json = {"problem": None, "wrong_tiles": 0}
        for key, text in written.items():
            tiles, zone, save["text"] = decode_save(text), owners.get(key), text
            if isinstance(tiles, str):
                save["problem"] = tiles
            elif zone and tiles.shape[::-1] not in zone.sizes:
                save["problem"] = f"its header says {tiles.shape[1]}x{tiles.shape[0]}"
            elif zone and tiles.shape == zone.known.shape:
                save["wrong_tiles"] += zone.wrong_in_save(tiles)
        return save
