"""Faults of real terrain generators."""

import os
import secrets
import time
import zlib
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fe_reference.mutants import mutant
from fe_reference.terrain.adapter import ReferenceTerrain
from fe_reference.terrain.canvas import FIELD_TYPES, Canvas, Feature, Request
from fe_reference.terrain.derive import Terrain
from fe_reference.terrain.noise import Box, Integers, Noise, Patch, mix


class _Misplaced(Terrain):
    """Samples each column and row somewhere other than where it lies."""

    def misplace(self, metres: Integers, spacing: int) -> Integers:
        raise NotImplementedError

    def paint(self, noise: Noise, cells: Box, spacing: int, workers: int) -> Canvas:
        canvas = super().paint(noise, cells, spacing, workers)
        true = [np.arange(*ends, dtype=np.int64) for ends in ((cells.left, cells.right), (cells.top, cells.bottom))]
        xs, ys = (self.misplace(axis * spacing, spacing) // spacing for axis in true)
        if (xs != true[0]).any() or (ys != true[1]).any():
            for columns, rows in product(_runs(xs), _runs(ys)):
                x, y = xs[columns], ys[rows]
                block = Box(int(x.min()), int(y.min()), int(x.max()) + 1, int(y.max()) + 1)
                for name, values in super().paint(noise, block, spacing, workers).fields.items():
                    canvas.fields[name][np.ix_(rows, columns)] = values[np.ix_(y - block.top, x - block.left)]
        return canvas


def _runs(cells: Integers) -> list[NDArray[Any]]:
    """The indexes of cells that lie close enough together to be derived as one block."""
    return np.split(np.arange(len(cells)), np.flatnonzero(np.abs(np.diff(cells)) > 64) + 1)


@mutant("terrain.global-seed", "terrain.order_free")
class GlobalSeed(ReferenceTerrain):
    """Opening a world sets one shared seed, which is not set back when an earlier world is asked for again."""

    class engine(Terrain):
        opened: tuple[int, ...] = ()

        def key(self, request: Request) -> int:
            if (key := super().key(request)) not in self.opened:
                self.opened += (key,)
            return self.opened[-1]


@mutant("terrain.process-cache", "terrain.order_free")
class ProcessCache(ReferenceTerrain):
    """A cache that belongs to the process, and so outlives every instance, leaves the body out of its key."""

    class engine(Terrain):
        keys: dict[int, int] = {}

        def key(self, request: Request) -> int:
            return self.keys.setdefault(request.seed, super().key(request))


@mutant("terrain.zero-seed", "terrain.pure")
class ZeroSeed(ReferenceTerrain):
    """Seed 0 is taken for no seed, and one is picked at random."""

    class engine(Terrain):
        def key(self, request: Request) -> int:
            return super().key(request) if request.seed else secrets.randbits(64)


@mutant("terrain.process-hash", "terrain.fresh_process")
class ProcessHash(ReferenceTerrain):
    """The body's name goes through the language's own string hash, which each process salts."""

    class engine(Terrain):
        def key(self, request: Request) -> int:
            return mix(request.seed, hash(request.body_id))


@mutant("terrain.local-time", "terrain.fresh_process")
class LocalTime(ReferenceTerrain):
    """The world's founding date is read as local time, and goes into the key."""

    class engine(Terrain):
        def key(self, request: Request) -> int:
            return mix(super().key(request), int(time.mktime((2000, 1, 1, 0, 0, 0, 0, 0, 0))))


@mutant("terrain.absolute-path", "terrain.fresh_process")
class AbsolutePath(ReferenceTerrain):
    """A body is known by the full path of its file."""

    class engine(Terrain):
        def key(self, request: Request) -> int:
            return mix(request.seed, zlib.crc32(os.fsencode(os.path.abspath(request.body_id))))


@mutant("terrain.normalised", "terrain.window")
class Normalised(ReferenceTerrain):
    """Each window's heights are stretched to fill 0 to 255."""

    class engine(Terrain):
        def derive(self, request: Request, workers: int = 1) -> Canvas:
            canvas = super().derive(request, workers)
            heights = canvas.fields["elev_q"]
            heights[:] = (heights - heights.min()) * (255 / max(1, np.ptp(heights)))
            return canvas


@mutant("terrain.even-extent", "terrain.window")
class EvenExtent(ReferenceTerrain):
    """The window runs half its width each way from the centre, so an odd width comes out one short."""

    class engine(Terrain):
        def cells(self, request: Request) -> Box:
            cells = super().cells(request)
            return cells._replace(right=cells.left + max(1, request.extent[0] // 2 * 2))


@mutant("terrain.upsampled", "terrain.no_chaining")
class Upsampled(ReferenceTerrain):
    """Moisture is upsampled from a coarser canvas when one happens to be cached."""

    class engine(Terrain):
        cached: tuple[tuple[Request, Canvas], ...] = ()

        def derive(self, request: Request, workers: int = 1) -> Canvas:
            canvas = super().derive(request, workers)
            for other, coarse in self.cached:
                if self.key(other) == self.key(request) and other.step_index + 1 == request.step_index:
                    self.upsample(request, canvas, other, coarse)
            self.cached = (*self.cached[-7:], (request, canvas))
            return canvas

        def upsample(self, request: Request, canvas: Canvas, other: Request, coarse: Canvas) -> None:
            fine, source = self.cells(request), self.cells(other)
            spacing, wider = self.spacings[request.step_index], self.spacings[other.step_index]
            xs = np.arange(fine.left, fine.right) * spacing // wider - source.left
            ys = np.arange(fine.top, fine.bottom) * spacing // wider - source.top
            columns, rows = (xs >= 0) & (xs < coarse.width), (ys >= 0) & (ys < coarse.height)
            moisture = coarse.fields["moisture_q"][np.ix_(ys[rows], xs[columns])]
            canvas.fields["moisture_q"][np.ix_(rows, columns)] = moisture

    def evict(self) -> None:
        self.start()


@mutant("terrain.band-stream", "terrain.workers")
class BandStream(ReferenceTerrain):
    """Each row band scatters trees from a random stream of its own."""

    class engine(Terrain):
        def band(self, noise: Noise, trunk: Patch, cells: Box, spacing: int) -> dict[str, NDArray[Any]]:
            fields = super().band(noise, trunk, cells, spacing)
            trees = np.random.default_rng(noise.key).random(fields["vegetation"].shape) < 0.3
            fields["vegetation"][trees] = 6
            return fields


@mutant("terrain.constant", "terrain.sensitive")
class Constant(ReferenceTerrain):
    """Every cell is the same."""

    class engine(Terrain):
        def paint(self, noise: Noise, cells: Box, spacing: int, workers: int) -> Canvas:
            width, height = cells.right - cells.left, cells.bottom - cells.top
            fields = {name: np.ones((height, width), kind) for name, kind in FIELD_TYPES.items()}
            return Canvas(width, height, fields, [], [])


@mutant("terrain.seed-as-double", "terrain.sensitive")
class SeedAsDouble(ReferenceTerrain):
    """The seed passes through a double, as a JavaScript number does."""

    class engine(Terrain):
        def key(self, request: Request) -> int:
            return super().key(replace(request, seed=int(float(request.seed)) % 2**64))


@mutant("terrain.signed-seed", "terrain.sensitive")
class SignedSeed(ReferenceTerrain):
    """The seed's top bit is masked off, to keep it positive in a signed integer."""

    class engine(Terrain):
        def key(self, request: Request) -> int:
            return super().key(replace(request, seed=request.seed & 2**63 - 1))


@mutant("terrain.short-body", "terrain.sensitive")
class ShortBody(ReferenceTerrain):
    """Only the first eight characters of a body's name count."""

    class engine(Terrain):
        def key(self, request: Request) -> int:
            return super().key(replace(request, body_id=request.body_id[:8]))


@mutant("terrain.float32", "terrain.far")
class Float32(ReferenceTerrain):
    """Positions pass through 32-bit floats."""

    class engine(_Misplaced):
        def misplace(self, metres: Integers, spacing: int) -> Integers:
            return metres.astype(np.float32).astype(np.int64)


@mutant("terrain.unsigned", "terrain.smooth")
class Unsigned(ReferenceTerrain):
    """Positions are unsigned, so that west of zero lies the far east."""

    class engine(_Misplaced):
        def misplace(self, metres: Integers, spacing: int) -> Integers:
            return metres % 2**48


@mutant("terrain.int32", "terrain.smooth")
class Int32(ReferenceTerrain):
    """Positions wrap at 2^31 m."""

    class engine(_Misplaced):
        def misplace(self, metres: Integers, spacing: int) -> Integers:
            return metres.astype(np.int32).astype(np.int64)


@mutant("terrain.four-metre-step", "terrain.spacing")
class FourMetreStep(ReferenceTerrain):
    """The deepest step has a spacing of 4 m, which is on no ladder."""

    def start(self) -> None:
        super().start()
        self.terrain.spacings = [*self.terrain.spacings[:-1], 4]


@mutant("terrain.area-limit", "terrain.limits")
class AreaLimit(ReferenceTerrain):
    """Only the number of cells is limited, and not each side."""

    class engine(Terrain):
        def check(self, request: Request) -> None:
            fits = 0 < request.extent[0] * request.extent[1] <= self.largest_extent[0] * self.largest_extent[1]
            super().check(replace(request, extent=(1, 1)) if fits else request)


@mutant("terrain.clamped-step", "terrain.limits")
class ClampedStep(ReferenceTerrain):
    """A step past the ladder's end is served as the deepest."""

    class engine(Terrain):
        def derive(self, request: Request, workers: int = 1) -> Canvas:
            return super().derive(replace(request, step_index=min(request.step_index, len(self.spacings) - 1)), workers)


@mutant("terrain.truncated-centre", "terrain.limits")
class TruncatedCentre(ReferenceTerrain):
    """A centre off the grid is rounded toward zero."""

    class engine(Terrain):
        def cells(self, request: Request) -> Box:
            spacing = self.spacings[request.step_index]
            x, y = (int(at / spacing) * spacing for at in request.center)
            return super().cells(replace(request, center=(x, y)))


@mutant("terrain.window-rivers", "terrain.sparse")
class WindowRivers(ReferenceTerrain):
    """A river or a cliff is listed only if it starts inside the window."""

    class engine(Terrain):
        def paint(self, noise: Noise, cells: Box, spacing: int, workers: int) -> Canvas:
            def starts_inside(feature: Feature) -> bool:
                x, y = feature["points"][0]
                return cells.left <= x // spacing < cells.right and cells.top <= y // spacing < cells.bottom

            canvas = super().paint(noise, cells, spacing, workers)
            courses, cliffs = (list(filter(starts_inside, features)) for features in (canvas.courses, canvas.cliffs))
            return replace(canvas, courses=courses, cliffs=cliffs)


@mutant("terrain.chunk-trees", "terrain.sensitive")
class ChunkTrees(ReferenceTerrain):
    """Trees are placed by the position within a chunk of 32 cells, so every chunk has the same wood."""

    class engine(Terrain):
        def band(self, noise: Noise, trunk: Patch, cells: Box, spacing: int) -> dict[str, NDArray[Any]]:
            wood = np.random.default_rng(noise.key).integers(0, 2, (32, 32), np.uint8)
            at = np.ix_(np.arange(cells.top, cells.bottom) % 32, np.arange(cells.left, cells.right) % 32)
            return super().band(noise, trunk, cells, spacing) | {"vegetation": wood[at]}


@mutant("terrain.seedless-field", "terrain.sensitive")
class SeedlessField(ReferenceTerrain):
    """The noise behind one field is never given the world's seed."""

    class engine(Terrain):
        def derive(self, request: Request, workers: int = 1) -> Canvas:
            canvas = super().derive(request, workers)
            canvas.fields["moisture_q"] = super().derive(replace(request, seed=0), workers).fields["moisture_q"]
            return canvas


@mutant("terrain.truncated-lattice", "terrain.smooth")
class TruncatedLattice(ReferenceTerrain):
    """Rain comes from a lattice of 100 m, whose cell is found by rounding toward zero."""

    class engine(Terrain):
        def band(self, noise: Noise, trunk: Patch, cells: Box, spacing: int) -> dict[str, NDArray[Any]]:
            def along(metres: Integers) -> NDArray[Any]:
                cell, share = np.fix(metres / 100), np.fmod(metres, 100) / 100
                first, second = (np.sin(at * 12.9898 + noise.key % 1000) * 43758.5 % 1 for at in (cell, cell + 1))
                return np.asarray(first + (second - first) * share)

            xs, ys = (np.arange(*ends) * spacing for ends in ((cells.left, cells.right), (cells.top, cells.bottom)))
            rain = (90 + 30 * (along(xs)[None, :] + along(ys)[:, None])).astype(np.uint8)
            return super().band(noise, trunk, cells, spacing) | {"moisture_q": rain}
