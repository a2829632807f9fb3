"""Draws a player who wanders among a few views, and a server that answers as it likes."""

from collections.abc import Sequence
from random import Random

from fe_conformance.observers.base import Generator
from fe_conformance.steps import Json, Setup, Step

_FRAME = Step("frame")
# Two differ only in case, and one is the start of another.
_BODIES = ("earth", "Earth", "earth2", "mars")
# A canvas for a viewport of more pixels would take the shrinker's whole time to send.
_MOST_DELIVERED = 1920 * 1080


class AtlasGenerator(Generator):
    def __init__(self, setup: Setup, random: Random, edges: float) -> None:
        super().__init__(setup, random, edges)
        self._spacings: list[int] = setup.params["spacings"]
        self._visited: list[Json] = []

    def resize(self) -> Json:
        return {side: self.random.randint(64, 100) for side in ("width", "height")}

    def go(self) -> Json:
        random = self.random
        if self._visited and random.random() < 0.3:
            return random.choice(self._visited[-3:])
        step = random.randrange(len(self._spacings))
        view = {"body": random.choice(_BODIES), "step": step, "x": self._metres(step), "y": self._metres(step)}
        self._visited.append(view)
        return view

    def show(self) -> Json:
        return {"field": self.random.choice(sorted(self.setup.params["palettes"]))}

    def wait(self) -> Json:
        params = self.setup.params
        if self.at_edge():
            limit = params[self.random.choice(("retry_min_ms", "retry_max_ms", "react_ms"))]
            return {"ms": max(0, limit + self.random.randint(-1, 1))}
        return {"ms": self.random.choice((1, 16, 16, 100, 400, 2000))}

    def deliver(self) -> Json:
        status = self.random.choices(("Ready", "Pending", "Error"), (5, 2, 1))[0]
        return {"back": self.random.choice((0, 0, 0, 1, 2)), "status": status}

    def react(self) -> list[Step]:
        params = self.setup.params
        return [_FRAME, Step("wait", {"ms": params["react_ms"]}), *[_FRAME] * params["react_frames"]]

    def visit(self) -> list[Step]:
        frames = [_FRAME] * self.random.randint(1, self.setup.params["line_frames"] + 2)
        return [*self._ask(self.go()), _deliver(0), *frames]

    def race(self) -> list[Step]:
        first = self.go()
        part = self.random.choice(("body", "step", "x", "y"))
        if part == "step":
            # The one centre that is on every grid.
            first = first | {"x": 0, "y": 0}
        other = {
            "body": self.random.choice([body for body in _BODIES if body != first["body"]]),
            "step": (first["step"] + self.random.randrange(1, len(self._spacings))) % len(self._spacings),
        }
        for axis in "xy":
            other[axis] = first[axis] + self._spacings[first["step"]] * (-1 if first[axis] > 0 else 1)
        answers = [_deliver(self.random.randrange(2)), _FRAME, _deliver(0), _FRAME]
        return [*self._ask(first), *self._ask(first | {part: other[part]}), *answers]

    def stall(self) -> list[Step]:
        steps = self._ask(self.go())
        for _ in range(self.random.randint(1, 3)):
            steps += [_deliver(0, "Pending"), _FRAME, Step("wait", self.wait()), _FRAME]
        return steps

    def _ask(self, view: Json) -> list[Step]:
        """Half the time, with the pause that a client needs if it waits for the player to stop."""
        pause = [Step("wait", {"ms": self.setup.params["react_ms"]}), _FRAME] if self.random.random() < 0.5 else []
        return [Step("go", view), _FRAME, *pause]

    def _metres(self, step: int) -> float:
        spacing, most = self._spacings[step], self.setup.inputs["range_m"]
        if not self.at_edge():
            return self.random.randint(-3 * spacing, 3 * spacing)
        near = self.random.choice((0, 0, spacing, 2**24, 2**31, 2**32, most)) * self.random.choice((-1, 1))
        metres: float = min(max(near + self.random.choice((-1, -0.5, 0, 0.5, 1)), -most), most)
        return metres


def _deliver(back: int, status: str = "Ready") -> Step:
    return Step("deliver", {"back": back, "status": status})


def legal(setup: Setup, steps: Sequence[Step]) -> bool:
    gone = too_large = False
    for step in steps:
        args = step.args
        if step.op == "go":
            gone = True
            if args["step"] >= len(setup.params["spacings"]):
                return False
            if max(abs(args["x"]), abs(args["y"])) > setup.inputs["range_m"]:
                return False
        elif step.op == "resize":
            too_large = args["width"] * args["height"] > _MOST_DELIVERED
            if gone:
                return False
        elif (step.op == "show" and args["field"] not in setup.params["palettes"]) or (
            step.op == "deliver" and args["status"] == "Ready" and too_large
        ):
            return False
    return True
