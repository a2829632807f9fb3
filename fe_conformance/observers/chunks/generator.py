"""Draws maps, viewports, cameras and edits."""

from random import Random

from fe_conformance.observers.base import Generator
from fe_conformance.observers.chunks.geometry import HALF_HEIGHT, HALF_WIDTH
from fe_conformance.steps import Json, Setup, Step

# Cameras are multiples of this, so that every language computes the same pixel offset from them.
_GRAIN = 64
_TOUR_STOPS = 32


class ChunksGenerator(Generator):
    def __init__(self, setup: Setup, random: Random, edges: float) -> None:
        super().__init__(setup, random, edges)
        self._params = setup.params
        self._width: int = self._params["width"]
        self._height: int = self._params["height"]
        self._viewport: list[int] = self._params["viewports"][0]
        self._x = self._y = 0.0

    def stage(self) -> list[Step]:
        self._viewport = self.random.choice(self._params["viewports"])
        load = self._map(self._params["width"], self._params["height"], self.random.choice((0, 0, 0.05, 0.3)))
        self._jump()
        return [Step("load", load), Step("resize", {"width": self._viewport[0], "height": self._viewport[1]})]

    def load(self) -> Json:
        random = self.random
        width, height = self._params["width"], self._params["height"]
        if not self.setup.inputs["fixed_size"]:
            tiles = width * height
            sizes = [(width, height), (height, width), (self._width, self._height), (self._height, self._width)]
            if random.random() < 0.5:
                width, height = random.choice(sizes)
            else:
                width = self._side(min(tiles, 512), max(width, height))
                height = self._side(min(tiles // width, 512), height)
        load = self._map(width, height, random.choice((0.5, 0.99, 1) if self.at_edge() else (0, 0.05, 0.3)))
        if not (0 <= self._x < width and 0 <= self._y < height) or random.random() < 0.3:
            self._jump()
        return load

    def resize(self) -> Json:
        random, viewports = self.random, self._params["viewports"]
        if self.setup.inputs["fixed_viewports"] or random.random() < 0.6:
            self._viewport = random.choice(viewports)
        elif self.at_edge():
            sides = [1, 2, 31, 64, 65, *(side + change for side in random.choice(viewports) for change in (-1, 0, 1))]
            self._viewport = [min(max(random.choice(sides), 1), 4096) for _ in range(2)]
        else:
            longest = min(2 * max(map(max, viewports)), 4096)
            self._viewport = [random.randint(1, longest) for _ in range(2)]
        return {"width": self._viewport[0], "height": self._viewport[1]}

    def frame(self) -> Json:
        chance = self.random.random()
        if chance < 0.2:
            self._jump()
        elif chance < 0.8:
            self._nudge(self.random.choice((0.05, 1, 6)))
        return self._camera()

    def edit(self) -> Json:
        if self.random.random() < 0.3:
            return self._edit_at(self.random.randrange(self._width), self.random.randrange(self._height))
        return self._edit_in_view()

    def hold(self) -> list[Step]:
        self.frame()
        return self._still(self._params["warmup_frames"] + 1)

    def tour(self) -> list[Step]:
        steps = []
        for _ in range(_TOUR_STOPS):
            self._nudge(3)
            # The most chunks show where the map fills the view.
            self._look_at(_reflect(self._x, self._width), _reflect(self._y, self._height))
            steps += self._still(self._params["warmup_frames"] + 1)
        return steps

    def glide(self) -> list[Step]:
        dx, dy = (self.random.randint(-16, 16) / _GRAIN for _ in range(2))
        steps = []
        for _ in range(self.random.randint(2, 10)):
            self._look_at(self._x + dx, self._y + dy)
            steps += self._still(1)
        return steps

    def retouch(self) -> list[Step]:
        return [*self._still(self._params["warmup_frames"]), Step("edit", self._edit_in_view()), *self._still(1)]

    def detour(self) -> list[Step]:
        home = self._x, self._y
        edits = [Step("edit", self._edit_in_view()) for _ in range(self.random.choice((0, 0, 1, 6)))]
        steps = self._still(1)
        for _ in range(self.random.randint(1, 3)):
            self._nudge(self.random.choice((3, 8, 16)))
            steps += self._still(1)
        if edits:
            steps += edits + self._still(self.random.choice((0, 1, 1)))
        self._look_at(*home)
        return steps + self._still(1)

    def reload(self) -> list[Step]:
        """Here an engine is most tempted to keep its cache."""
        return [*self._still(1), Step("load", self._map(self._width, self._height, 0.05)), *self._still(1)]

    def _map(self, width: int, height: int, holes: float) -> Json:
        self._width, self._height = width, height
        return {"width": width, "height": height, "seed": self.random.randrange(1000), "holes": holes}

    def _side(self, most: int, usual: int) -> int:
        if self.at_edge():
            return min(self.random.choice((1, 2, 7, 8, 9, 15, 16, 17, 33, most)), most)
        return self.random.randint(1, min(usual, most))

    def _camera(self) -> Json:
        return {"x": self._x, "y": self._y}

    def _still(self, frames: int) -> list[Step]:
        return [Step("frame", self._camera())] * frames

    def _look_at(self, x: float, y: float) -> None:
        self._x, self._y = (min(max(round(value * _GRAIN) / _GRAIN, -100_000), 100_000) for value in (x, y))

    def _nudge(self, tiles: float) -> None:
        self._look_at(self._x + self.random.uniform(-tiles, tiles), self._y + self.random.uniform(-tiles, tiles))

    def _jump(self) -> None:
        self._look_at(self._coordinate(self._width), self._coordinate(self._height))

    def _coordinate(self, side: int) -> float:
        random = self.random
        if not self.at_edge():
            return random.uniform(0, side)
        beyond = random.choice((0, 0, 0, 0.5, 1, random.uniform(0, 20), random.uniform(0, 20), 70_000))
        return random.choice((-beyond, side - 1 + beyond, random.randrange(side), random.randrange(side) + 0.5))

    def _edit_in_view(self) -> Json:
        """At an edge, a tile that straddles the screen's border, or lies just beyond it."""
        random = self.random
        width, height = self._viewport
        across, down = random.uniform(-width / 2, width / 2), random.uniform(-height / 2, height / 2)
        if self.at_edge():
            if random.random() < 0.5:
                across = random.choice((-1, 1)) * (width / 2 + random.uniform(0, 2 * HALF_WIDTH))
            else:
                down = random.choice((-1, 1)) * (height / 2 + random.uniform(0, 2 * HALF_HEIGHT))
        u, v = across / HALF_WIDTH, down / HALF_HEIGHT
        return self._edit_at(round(self._x + (v + u) / 2), round(self._y + (v - u) / 2))

    def _edit_at(self, x: int, y: int) -> Json:
        return {
            "x": min(max(x, 0), self._width - 1),
            "y": min(max(y, 0), self._height - 1),
            "tile": 0 if self.random.random() < 0.25 else self.random.randint(1, self._params["tile_types"]),
        }


def _reflect(value: float, side: int) -> float:
    """Folds a coordinate back into the middle three quarters of the map."""
    low, span = side / 8, side * 0.75
    return low + span - abs((value - low) % (2 * span) - span)
