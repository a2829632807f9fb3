"""Plugs the reference's fog into the harness."""

import dataclasses

from fe_conformance.sdk.fog import FogAdapter
from fe_reference.fog.war_fog import Options, WarFog

_OPTIONS = [field.name for field in dataclasses.fields(Options)]


class ReferenceFog(FogAdapter):
    capabilities = ("format", "presentation", "hide", "walls", "shared-store")
    fog_class = WarFog

    def start(self) -> None:
        options = Options(**{name: self.params[name] for name in _OPTIONS})
        self.fog = self.fog_class(self.store, self.clock, options)

    def enter(self, zone: str, seed: str, width: int, height: int, x: float, y: float, radius: int) -> None:
        self.fog.enter(zone, seed, width, height, x, y, radius)

    def move(self, x: float, y: float) -> None:
        self.fog.move(x, y)

    def set_radius(self, radius: int) -> None:
        self.fog.set_radius(radius)

    def set_walls(self, tiles: list[list[int]]) -> None:
        self.fog.set_walls((x, y) for x, y in tiles)

    def reset(self) -> None:
        self.fog.reset()

    def leave(self) -> None:
        self.fog.leave()

    def close(self) -> None:
        self.fog.leave()

    def hide(self) -> None:
        self.fog.saver.flush()

    def read(self) -> bytearray:
        return self.fog.grid.tiles

    def present(self, x: int, y: int) -> tuple[float, bool]:
        return self.fog.alpha_at(x, y), self.fog.shows_entity_at(x, y)


VARIANTS = {"": [ReferenceFog]}
