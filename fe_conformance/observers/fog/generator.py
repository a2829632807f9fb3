"""Draws the steps of a player who explores, pauses, leaves and comes back."""

from random import Random

from fe_conformance.observers.base import Generator
from fe_conformance.steps import Json, Setup, Step

# Each family holds pairs that a careless key confuses: joined without a separator, folded in case or Unicode form,
# stripped of punctuation, matched by prefix, or with the seed rounded to a double or cut to 32 bits.
_LOOK_ALIKES = (
    (("crypt", "1"), ("crypt", "2"), ("cave", "1"), ("crypt", "0")),
    (("a1", "2"), ("a", "12"), ("a_1", "2"), ("a", "1")),
    (("Crypt", "1"), ("crypt", "1"), ("crypt ", "1"), ("CRYPT", "1")),
    (("a-b", "7"), ("a_b", "7"), ("a b", "7"), ("a/b", "7")),
    (("\u00e9", "3"), ("e\u0301", "3"), ("\u4e16", "3"), ("\u754c", "3")),
    (("crypt", str(2**53)), ("crypt", str(2**53 + 1)), ("crypt", "0"), ("crypt", "1")),
    (("crypt", str(2**63 - 1)), ("crypt", str(2**63 - 2)), ("crypt", str(2**64 - 1)), ("crypt", str(2**64 - 2))),
)
# Sizes whose tiles do not fill a whole number of bytes, and strips.
_ODD_SIZES = ((13, 7), (7, 13), (1, 19), (19, 1), (1, 1), (33, 21), (21, 33))
# A new process costs as much as a thousand steps.
_NEW_PROCESS_CHANCE = 0.01


class FogGenerator(Generator):
    def __init__(self, setup: Setup, random: Random, edges: float) -> None:
        super().__init__(setup, random, edges)
        self._params = setup.params
        self._names = random.sample(random.choice(_LOOK_ALIKES), random.choice((1, 2, 4)))
        self._usual_size = self._size()
        self._sizes: dict[tuple[str, str], tuple[int, int]] = {}
        self._name = self._names[0]
        self._inside = False
        self._x = self._y = 0.0
        self._radius = self._params["radius"]

    def _size(self) -> tuple[int, int]:
        width, height = self._params["width"], self._params["height"]
        if self.setup.inputs["fixed_size"]:
            return width, height
        any_size = self.random.randint(1, width), self.random.randint(1, height)
        return self.random.choice(((width, height), (height, width), any_size, self.random.choice(_ODD_SIZES)))

    def _coordinate(self, extent: int) -> float:
        random = self.random
        if self.at_edge():
            whole = random.choice((0, -1, extent - 1, extent, -self._radius, extent + self._radius - 1, -70000, 65536))
        else:
            whole = random.randrange(extent)
        return float(whole + random.choice((0.25, 0.5, 0.984375))) if random.random() < 0.3 else int(whole)

    def _jump(self) -> Json:
        width, height = self._sizes[self._name]
        self._x, self._y = self._coordinate(width), self._coordinate(height)
        return {"x": self._x, "y": self._y}

    def _draw_radius(self) -> int:
        usual = self._params["radius"]
        if not self.setup.inputs["fixed_radius"]:
            self._radius = self.random.choice((0, 1, 2 * usual) if self.at_edge() else (usual, 2, 3, 5))
        return int(self._radius)

    def _place(self, name: tuple[str, str]) -> Json:
        if name not in self._sizes:
            self._sizes[name] = self._usual_size if self.random.random() < 0.8 else self._size()
        elif self.random.random() < 0.08:
            turned = self._sizes[name][::-1]
            self._sizes[name] = self._size() if self.setup.inputs["fixed_size"] or self.at_edge() else turned
        self._name = name
        return {"zone": name[0], "seed": name[1], "width": self._sizes[name][0], "height": self._sizes[name][1]}

    def enter(self, name: tuple[str, str] | None = None) -> Json:
        self._inside = True
        place, radius = self._place(name or self.random.choice(self._names)), self._draw_radius()
        return place | self._jump() | {"radius": radius}

    def move(self) -> Json | list[Step]:
        if not self._inside:
            return [Step("enter", self.enter())]
        if self.random.random() < 0.5:
            return self._jump()
        self._x += self.random.randint(-2, 2)
        self._y += self.random.randint(-2, 2)
        return {"x": self._x, "y": self._y}

    def set_radius(self) -> Json | None:
        return {"radius": self._draw_radius()} if self._inside else None

    def wait(self) -> Json:
        debounce, loss = self._params["debounce_ms"], self._params["max_loss_ms"]
        if self.at_edge():
            return {"ms": self.random.choice((0, 1, debounce - 1, debounce, debounce + 1, loss, loss + 1))}
        return {"ms": self.random.randint(1, self.random.choice((debounce, 2 * debounce)))}

    def read(self) -> Json | None:
        return {} if self._inside else None

    reset = read

    def leave(self) -> Json | None:
        was_inside, self._inside = self._inside, False
        return {} if was_inside else None

    def present(self) -> list[Step] | None:
        if not self._inside:
            return None
        width, height = self._sizes[self._name]
        reach = self._radius + 3

        def near(centre: float, extent: int) -> int:
            return min(max(int(centre) + self.random.randint(-reach, reach), 0), extent - 1)

        tiles = [[near(self._x, width), near(self._y, height)] for _ in range(8)]
        return [Step("read"), Step("present", {"tiles": tiles})]

    def break_store(self) -> Json:
        reads, writes = self.random.choice(((False, False), (False, False), (False, True), (True, False), (True, True)))
        return {"reads": reads, "writes": writes}

    def restart(self) -> Json:
        self._inside = False
        return {"clean": self.random.random() < 0.5, "new_process": self.random.random() < _NEW_PROCESS_CHANCE}

    def damage(self) -> list[Step]:
        at = self.random.choice((0, 0.999, 0.99, 0.003)) if self.at_edge() else self.random.randrange(64) / 64
        saving = [Step("leave")] if self.leave() is not None else []
        damage = Step("damage", {"how": "cut" if self.random.random() < 0.8 else "rubbish", "at": at})
        return [*saving, damage, Step("enter", self.enter(self._name))]

    def plant(self) -> list[Step]:
        share = self.random.choice((0, 1)) if self.at_edge() else 0.5
        args = self._place(self.random.choice(self._names)) | {"share": share, "noise": self.random.randrange(1000)}
        return [Step("plant", args), Step("enter", self.enter(self._name))]

    def _moves(self, count: int) -> list[Step]:
        steps = [] if self._inside else [Step("enter", self.enter(self._name))]
        return steps + [step for _ in range(count) for step in (Step("move", self._jump()), Step("read"))]

    def explore(self) -> list[Step]:
        return self._moves(1)

    def walk(self) -> list[Step]:
        longest = self._params["debounce_ms"] - 1
        steps = []
        for _ in range(self.random.randint(3, 12)):
            pause = longest if self.at_edge() else self.random.randint(longest // 3, longest)
            steps += [*self._moves(1), Step("wait", {"ms": pause})]
        return steps

    def revisit(self) -> list[Step]:
        name, way = self._name, self.random.random()
        steps = []
        if way < 0.6:
            steps = [Step("restart", self.restart())]
        elif way < 0.8 and self.leave() is not None:
            steps = [Step("leave")]
        if self._sizes and self.random.random() < 0.3:
            name = self.random.choice(list(self._sizes))
        return [*steps, Step("enter", self.enter(name))]

    def outage(self) -> list[Step]:
        reads, writes = self.random.choice(((False, True), (True, False), (True, True)))
        pause = Step("wait", {"ms": self._params["debounce_ms"] + 1})
        steps = [Step("break_store", {"reads": reads, "writes": writes})]
        steps += [Step("enter", self.enter(self._name))] if reads else []
        steps += [*self._moves(1), pause, Step("read"), Step("break_store", {"reads": False, "writes": False})]
        return [*steps, *self._moves(self.random.randint(0, 2)), pause]

    def speckle(self) -> list[Step]:
        width, height = self._sizes[self._name] = self._params["width"], self._params["height"]
        radius = self._radius = self._params["radius"] if self.setup.inputs["fixed_radius"] else 0
        spots = self.random.sample(range(width * height), width * height // (2 + 4 * radius * radius))
        place = {"zone": self._name[0], "seed": self._name[1], "width": width, "height": height}
        moves = [Step("move", {"x": spot % width, "y": spot // width}) for spot in spots]
        return [
            Step("enter", place | {"x": 0, "y": 0, "radius": radius}),
            *moves,
            Step("read"),
            Step("leave"),
        ]
