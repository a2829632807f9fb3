"""What the fog scene keeps of each step."""

import math
import zlib
from typing import NamedTuple

import numpy as np

from fe_conformance.engine.cases import Played
from fe_conformance.hosts.base import restart_in
from fe_conformance.observers.fog.observer import FogObserver
from fe_conformance.observers.fog.oracle import Tiles, resized, sight
from fe_conformance.observers.fog.visit import States, Visit
from fe_conformance.observers.fog.zone import Zone
from fe_viewer.toolkit import bounds

STATES = ("unexplored", "explored", "visible", "not 0, 1 or 2", "not saved")


class Ground(NamedTuple):
    name: str
    size: tuple[int, int]
    x: int
    y: int
    area: tuple[int, int, int, int] | None
    rooms: list[list[int]]
    read: bool
    packed: bytes
    """For each tile, two bits of the expected state, two of the actual one, and whether it is unsaved."""

    def states(self) -> tuple[States, States | None]:
        tiles = self._unpacked()
        return tiles & np.uint8(3), tiles >> np.uint8(2) & np.uint8(3) if self.read else None

    def unsaved(self) -> Tiles:
        return self._unpacked() >= 16

    def _unpacked(self) -> States:
        return np.frombuffer(zlib.decompress(self.packed), np.uint8).reshape(self.size[::-1])


class Note(NamedTuple):
    now: float
    store: dict[str, str]
    zones: int
    restarted: bool
    ground: Ground | None


class NoteTaker:
    """The observer takes a load or a reset as it finds it, once it has counted what is wrong. So to show what should
    have come back, this remembers each zone as the step before left it."""

    def __init__(self) -> None:
        self._before: dict[Zone, tuple[Tiles, Tiles]] = {}
        """The tiles that may come back, and those that should."""
        self._saved: Tiles | None = None

    def note(self, observer: FogObserver, played: Played) -> Note:
        visit = observer.visit
        ground = self._ground(observer, visit, played) if visit else None
        if visit:
            self._before[visit.zone] = visit.zone.known.copy(), visit.zone.due | visit.explored
        elif played.op == "plant":
            zone = observer.zones[played.args["zone"], played.args["seed"]]
            self._before[zone] = zone.known.copy(), zone.due.copy()
        zones = sum(len(zone.sizes) for zone in observer.zones.values())
        return Note(observer.now, played.facts["store"]["values"], zones, bool(restart_in(played.seen)), ground)

    def _ground(self, observer: FogObserver, visit: Visit, played: Played) -> Ground:
        (expected, actual), size = observer.compared or (visit.expected, None), visit.zone.size
        around = visit.visible
        if actual is not None and (load := played.facts.get("load")):
            may, should = (resized(tiles, *size) for tiles in self._before.get(visit.zone, (around, around)))
            explored = (actual > 0) & may
            if load["lost"] or load["lost_age_ms"]:
                explored |= should
            expected = (explored | around).astype(np.uint8) + around
        elif (view := observer.right_view) is not None:
            expected = np.where(view, 2, expected * (expected != 2)).astype(np.uint8)
        elif played.op == "reset":
            expected = expected * sight(observer.setup.params["shape"], visit.radius, visit.x, visit.y, *size)
        if played.op == "enter" or self._saved is None:
            self._saved = visit.explored & ~around
        if visit.changed_at is None and ("saved" in played.facts or "trouble" not in played.facts):
            self._saved = visit.explored.copy()
        tiles = expected + (visit.explored > self._saved).view(np.uint8) * np.uint8(16)
        if actual is not None:
            tiles += actual * np.uint8(4)
        zone, seed = next(name for name, zone in observer.zones.items() if zone is visit.zone)
        place = math.floor(visit.x), math.floor(visit.y)
        packed = zlib.compress(tiles.tobytes(), 1)
        return Ground(f'"{zone}" seed {seed}', size, *place, bounds(tiles > 0), visit.rooms, actual is not None, packed)
