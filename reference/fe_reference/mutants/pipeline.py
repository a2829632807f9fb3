"""Chains whose parts each look right, and which are wrong as a whole."""

from dataclasses import replace

from fe_reference.atlas.link import CachedLink
from fe_reference.atlas.pipeline import Pipeline
from fe_reference.cache import Key
from fe_reference.mutants import mutant
from fe_reference.pipeline.adapter import ReferencePipeline
from fe_reference.terrain.canvas import Canvas, Request
from fe_reference.terrain.derive import Terrain
from fe_reference.wire.messages import StepRequest


class _WithLink(ReferencePipeline):
    Faulty: type[CachedLink]

    def start(self) -> None:
        super().start()

        class Chain(Pipeline):
            link_type = self.Faulty

        self.chain_type = Chain


@mutant("pipeline.one-canvas", "pipeline.faithful")
class OneCanvas(ReferencePipeline):
    """The server answers every request with the canvas at the origin."""

    def join(self, seed: int, version: int) -> Pipeline:
        chain = super().join(seed, version)
        real = chain.server.terrain

        class Stuck(Terrain):
            def derive(self, request: Request, workers: int = 1) -> Canvas:
                return real.derive(replace(request, center=(0, 0)), workers)

        chain.server.terrain = Stuck(real.spacings)
        return chain


@mutant("pipeline.key-without-version", "pipeline.fresh_world")
class KeyWithoutVersion(_WithLink):
    """The client caches without the generator's version."""

    class Faulty(CachedLink):
        def key(self, request: StepRequest) -> Key:
            return super().key(request)._replace(version=1)


@mutant("pipeline.key-without-extent", "pipeline.cache_free")
class KeyWithoutExtent(_WithLink):
    """After a resize, the client is served the canvas of the old size."""

    class Faulty(CachedLink):
        def key(self, request: StepRequest) -> Key:
            return super().key(request)._replace(extent=(0, 0))


@mutant("pipeline.cleared-at-start", "pipeline.no_refetch")
class ClearedAtStart(_WithLink):
    """Each instance empties the cache as it joins, so nothing is found after a restart."""

    class Faulty(CachedLink):
        joined = False

        def key(self, request: StepRequest) -> Key:
            if not self.joined:
                self.joined = True
                self.cache.clear()
            return super().key(request)


@mutant("pipeline.entry-per-pan", "pipeline.global_bounded")
class EntryPerPan(_WithLink):
    """Each pan at step 0 gets an entry of its own, and none of those ever expires."""

    class Faulty(CachedLink):
        def key(self, request: StepRequest) -> Key:
            return super().key(request)._replace(centre=request.center, extent=request.extent)
