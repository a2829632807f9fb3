"""Generators that share nothing with the reference. Those above the line are correct, each in an awkward way."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from fe_conformance.sdk import Rejected
from fe_conformance.sdk.terrain import TerrainAdapter


def hashed(seed, x, y):
    """From -1 to 1."""
    bits = x.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15) ^ y.astype(np.uint64) * np.uint64(0xC2B2AE3D27D4EB4F)
    bits = bits + np.uint64(seed * 0xD1342543DE82EF95 % 2**64)
    for odd in (0xBF58476D1CE4E5B9, 0x94D049BB133111EB):
        bits = (bits ^ bits >> np.uint64(31)) * np.uint64(odd)
    return (bits >> np.uint64(11)) / 2**52 - 1


def value_noise(seed, x, y, size, divide=np.divmod):
    (i, u), (j, v) = divide(x, size), divide(y, size)
    u, v = u / size, v / size
    top, bottom = (hashed(seed + size, i, row) * (1 - u) + hashed(seed + size, i + 1, row) * u for row in (j, j + 1))
    return top * (1 - v) + bottom * v


def fractal(seed, x, y, sizes=(2**22, 2**17, 2**12, 2**7), divide=np.divmod):
    return sum(value_noise(seed, x, y, size, divide) * 0.3**rank for rank, size in enumerate(sizes))


def one_field(kind, **more):
    return {"fields": {"height": {"type": kind, "smooth": True}}, **more}


class Plain(TerrainAdapter):
    """Declares nothing, and so has one float field, one body, 32 bits of seed and the least range."""

    def height(self, seed, x, y):
        return fractal(seed, x, y)

    def check(self, step_index, center, extent):
        good = step_index < len(self.params["spacings"]) and max(map(abs, center)) <= self.inputs.get("range_m", 2**24)
        if not (good and 0 < extent[0] <= self.params["max_width"] and 0 < extent[1] <= self.params["max_height"]):
            raise Rejected("bad_extent", "one error stands for all")

    def derive(self, seed, body_id, step_index, center, extent, min_wl_m, workers):
        self.check(step_index, center, extent)
        self.spacing = spacing = self.params["spacings"][step_index]
        self.xs, self.ys = (
            (center[axis] // spacing + np.arange(side) - side // 2) * spacing for axis, side in enumerate(extent)
        )
        return {"height": self.height(seed, self.xs[None, :], self.ys[:, None])}


class Strict(Plain):
    """Sends its rows north first as Python lists, and rejects a centre off the grid."""

    inputs = one_field("f32", rows="descending")

    def derive(self, step_index, center, extent, **request):
        self.check(step_index, center, extent)
        if any(at % self.params["spacings"][step_index] for at in center):
            raise Rejected("off_grid")
        return {
            "height": super()
            .derive(step_index=step_index, center=center, extent=extent, **request)["height"][::-1]
            .tolist()
        }


class Ocean(Plain):
    """Two thirds of it are dead flat, in seas as wide as the range."""

    def height(self, seed, x, y):
        return np.maximum(fractal(seed, x, y), 0.2)


class Terraces(Plain):
    """Broad steps of ten, which are flat from close by, and one of which runs along the equator."""

    inputs = one_field("i16")

    def height(self, seed, x, y):
        return (np.floor(fractal(seed, x, y, (2**20, 2**14)) * 40) * 10 + y // 3_000_000 * 10).astype(np.int16)


class Mesas(Plain):
    """Gentle land with sheer cliffs, on average one in every strip at the deepest step."""

    def height(self, seed, x, y):
        return fractal(seed, x, y) + 1000 * (value_noise(seed, x + 17, y + 5, 41) > 0)


class Holes(Plain):
    """Has no value under the sea."""

    def height(self, seed, x, y):
        land = fractal(seed, x, y)
        return np.where(land > -0.2, land, np.nan)


class Cached(Plain):
    """Keeps what it has derived."""

    def start(self):
        self.kept = {}

    evict = start

    def derive(self, **request):
        if str(request) not in self.kept:
            self.kept[str(request)] = super().derive(**request)
        return self.kept[str(request)]


class ClippedRivers(Plain):
    """Rivers with no id run east, a point to every fourth cell. They are cut at the window, and at times reversed."""

    capabilities = ("sparse",)

    def derive(self, **request):
        canvas = super().derive(**request)
        xs, ys, bend = self.xs.tolist(), self.ys.tolist(), 4 * self.spacing
        along = [xs[0], *(x for x in xs[1:-1] if x % bend == 0), xs[-1]][:: 1 if len(xs) % 2 else -1]
        return canvas | {"rivers": [{"points": [[x, y] for x in along]} for y in ys if y % bend == 0]}


class Threaded(Plain):
    """Has a pool for each request, and gives each worker a band of rows."""

    capabilities = ("workers",)

    def derive(self, workers, **request):
        self.workers = workers
        return super().derive(workers=workers, **request)

    def height(self, seed, x, y):
        with ThreadPoolExecutor(self.workers) as pool:
            return np.vstack(list(pool.map(lambda rows: fractal(seed, x, rows), np.array_split(y, self.workers))))


class IgnoresWorkers(Plain):
    capabilities = ("workers",)


# ---- Wrong from here on.


class Flat(Plain):
    def height(self, seed, x, y):
        return np.zeros((y.size, x.size))


class Stripes(Plain):
    def height(self, seed, x, y):
        return fractal(seed, x, y * 0)


class Truncating(Plain):
    """Finds its lattice cell as C's integer division does."""

    def height(self, seed, x, y):
        return fractal(seed, x, y, divide=lambda at, size: ((at - np.fmod(at, size)) // size, at % size))


class SmallWorld(Plain):
    def height(self, seed, x, y):
        return fractal(seed, x, y.clip(-(10**7), None))


class UpsideDown(Plain):
    inputs = one_field("f64", rows="descending")


class NoRivers(Plain):
    capabilities = ("sparse",)


class Refusing(Plain):
    def check(self, step_index, center, extent):
        raise Rejected("out_of_range")


class Unchecked(Plain):
    """Would fill the memory if it were asked to."""

    def check(self, step_index, center, extent):
        assert max(extent) < 10_000, "this was sent to an engine that has shown no limit"
        super().check(step_index, center, [1, 1])


class FirstSeed(Plain):
    """Seeds its noise once a process."""

    first = []

    def height(self, seed, x, y):
        self.first.append(seed)
        return fractal(self.first[0], x, y)
