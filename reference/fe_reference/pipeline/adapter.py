"""Binds the reference's whole chain to the `pipeline` suite."""

import hashlib
from typing import Any

from fe_conformance.sdk import Adapter
from fe_reference.atlas.ladder import Ladder
from fe_reference.atlas.palette import Palette
from fe_reference.atlas.pipeline import Pipeline
from fe_reference.terrain.canvas import Request
from fe_reference.terrain.derive import Terrain

_GREYS = [f"#{level:02x}{level:02x}{level:02x}" for level in range(256)]
_PALETTES = {"elev_q": Palette(_GREYS), "morphology": Palette(_GREYS[::25])}
_SWEEP_MS = 60_000


class _Release(Terrain):
    """Stands for another release of the generator, which makes another world of the same seed."""

    version = 1

    def key(self, request: Request) -> int:
        return super().key(request) ^ (self.version - 1)


class ReferencePipeline(Adapter):
    suite = "pipeline"
    capabilities = ("versions",)
    inputs = {"bodies": ["terra", "luna"], "fields": list(_PALETTES)}
    chain_type = Pipeline

    def start(self) -> None:
        self.chain: Pipeline | None = None

    def look(self, seed: str, version: int, **view: Any) -> str:
        if self.chain is None:
            self.chain = self.join(int(seed), version)
        return _shown(self.chain, straight=False, **view)

    def colour(self, seed: str, version: int, **view: Any) -> str:
        return _shown(self._build(int(seed), version), straight=True, **view)

    def close(self) -> None:
        if self.chain is not None:
            self.chain.close()

    def join(self, seed: int, version: int) -> Pipeline:
        chain = self._build(seed, version)
        chain.on_request = lambda: self.session.effects.append(("request",))
        chain.link.cache.wall_time = lambda: self.clock.now / 1000
        self.clock.every(_SWEEP_MS, chain.link.cache.sweep)
        return chain

    def _build(self, seed: int, version: int) -> Pipeline:
        ladder = Ladder(self.params["spacings"], (self.params["max_width"], self.params["max_height"]))
        chain = self.chain_type(self.directory, seed, ladder, _PALETTES, (1, 1), workers=1)
        chain.server.terrain = terrain = _Release(ladder.spacings, ladder.largest_extent)
        chain.link.version = terrain.version = version
        return chain


def _shown(
    chain: Pipeline, straight: bool, body_id: str, step_index: int, center: list[int], field: str, viewport: list[int]
) -> str:
    chain.resize((viewport[0], viewport[1]))
    screen = (chain.colour if straight else chain.look)(body_id, step_index, center[0], center[1], field)
    return hashlib.sha256(screen.tobytes()).hexdigest()[:16]


VARIANTS = {"": [ReferencePipeline]}
