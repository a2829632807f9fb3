"""The host's store, rebuilt from the effects on it, and the facts about what it holds."""

from collections.abc import Mapping
from typing import Any

from fe_conformance.observers.fog.oracle import count, decode_save
from fe_conformance.observers.fog.zone import Zone
from fe_conformance.steps import Json, Setup

Zones = Mapping[tuple[str, str], Zone]
"""By name and seed."""


def save_key(setup: Setup, zone: str, seed: str) -> str:
    return f"{setup.params['key_prefix']}{zone}_{seed}"


class Store:
    """`saves`, `written` and `refused` tell of the last effects only."""

    def __init__(self, values: Mapping[str, str]) -> None:
        self.values = dict(values)
        self.refusals = 0
        self.saves: list[float] = []
        """Their times. Several keys written at one instant are one save."""
        self.written: dict[str, str] = {}
        self.refused: set[str] = set()
        """Which of `read` and `write`."""

    def apply(self, effects: list[list[Any]]) -> None:
        self.saves, self.written, self.refused = [], {}, set()
        for kind, time, key, *value in effects:
            if kind == "write":
                self.values[key] = self.written[key] = value[0]
                if time not in self.saves[-1:]:
                    self.saves.append(time)
            elif kind == "remove":
                self.values.pop(key, None)
            else:
                self.refused.add(key)
                self.refusals += 1

    def size_facts(self, setup: Setup, zones: Zones) -> Json:
        sizes = [sorted(size) for zone in zones.values() for size in zone.sizes]
        short, long = sorted((setup.params["width"], setup.params["height"]))
        return {
            "chars": sum(len(value.encode()) for value in self.values.values()),
            "zones": len(sizes),
            "zones_fit": all(size[0] <= short and size[1] <= long for size in sizes),
        }

    def format_facts(self, setup: Setup, zones: Zones) -> Json:
        owners = {save_key(setup, *name): zone for name, zone in zones.items()}
        save: Json = {
            "stray_keys": [key for key in self.written if key not in owners],
            "problem": None,
            "wrong_tiles": 0,
        }
        for key, text in self.written.items():
            tiles, zone, save["text"] = decode_save(text), owners.get(key), text
            if isinstance(tiles, str):
                save["problem"] = tiles
            elif zone and tiles.shape[::-1] not in zone.sizes:
                save["problem"] = f"its header says {tiles.shape[1]}x{tiles.shape[0]}"
            elif zone and tiles.shape == zone.known.shape:
                save["wrong_tiles"] += 0 if zone.unsure or zone.unread_moves else count(tiles > zone.known)
                save["wrong_tiles"] += 0 if zone.damage else count(zone.due > tiles)
        return save
