"""Draws frames, mostly good ones that are near a boundary."""

from collections.abc import Sequence
from typing import Any

from fe_conformance.observers.base import Generator
from fe_conformance.observers.wire.frames import MARKERS
from fe_conformance.steps import Json, Setup, Step

_OLDER_SHAPES = ("atlas", "inputs", "star_map", "city_names", "browse")
# Where MessagePack changes an integer's width, and where a double runs out.
_WIDTH_BITS = (5, 7, 8, 15, 16, 31, 32, 53, 62, 63)
_ODD_BODIES = ("", "Ünï-☃-🪐", "step_canvas", "b" * 32, "b" * 256)


class WireGenerator(Generator):
    _last_request: Json | None = None

    def older(self) -> Json:
        return {"shape": self._pick(*_OLDER_SHAPES), "reverse": self._coin(), "wide": self._coin()}

    def request(self) -> Json:
        """Often the last one again, as it is or with one part changed, which a cache must tell apart."""
        last, fresh = self._last_request, self._echoed() | self._extent()
        fresh |= {"cutoff": self._pick(*self.setup.inputs["cutoffs"]), "reverse": self._coin(), "wide": self._coin()}
        if last is not None and self._coin():
            changed = self._pick("body", "step", "x", "y", "width", "reverse", "wide")
            fresh = last | {changed: fresh[changed]}
        self._last_request = fresh
        return fresh

    poll = request

    def encode(self) -> Json:
        can_spoil = "packing" in self.setup.capabilities and self.random.random() < 0.2
        recipe = {
            "fill": self._pick("edges", "ramp", "noise", "noise", "lowest", "highest"),
            "start": self.random.getrandbits(32),
            "courses": self._pick(0, 1, 2, 16),
            "cliffs": self._pick(0, 1, 2, 16),
            "spoil": self._pick("above", "below") if can_spoil else "nothing",
            "field": self.random.randrange(len(self.setup.params["field_types"])),
        }
        return self._echoed() | self._extent() | recipe

    def markers(self) -> Json:
        present = self.random.sample(MARKERS, self._pick(1, 1, 2, 2, 3))
        values = {marker: self._pick("true", "true", "false", "nil", "one", "text", "map") for marker in present}
        return dict.fromkeys(MARKERS, "absent") | values | {"legacy_keys": self._coin(), "reverse": self._coin()}

    def recover(self) -> list[Step]:
        good = Step("older", self.older()) if self._coin() else Step("poll", self.request())
        how = self._pick("cut", "trailing_nil", "trailing_rubbish", "twice")
        broken = {"shape": self._pick("step_canvas", *_OLDER_SHAPES), "how": how, "at": self.random.randrange(100)}
        return [good, self._pick(Step("broken", broken), Step("markers", self.markers())), good]

    def twice(self) -> list[Step]:
        older = [Step("older", self.older()) for _ in range(self.random.randint(1, 3))]
        if self._coin():
            older.insert(self.random.randrange(len(older)), Step("settle"))
        mixed = [step for it in older for step in (Step("request", self.request()), it)]
        return [Step("restart"), *older, Step("restart"), *mixed]

    def _echoed(self) -> Json:
        spacings = self.setup.params["spacings"]
        step = self.random.randrange(len(spacings))
        echoed = {
            "body": self._pick(*self.setup.inputs["bodies"]),
            "step": step,
            "x": self.random.randint(-4, 4) * spacings[step],
            "y": self.random.randint(-4, 4) * spacings[step],
        }
        if self.at_edge():
            far = self._pick(-1, 1) * 2 ** self._pick(*_WIDTH_BITS) + self.random.randint(-1, 1)
            far = min(max(far, -(2**63)), 2**63 - 1)
            odd_step = self._pick(len(spacings), 256, 2**32 - 1)
            echoed |= self._pick({"x": far}, {"y": far}, {"body": self._pick(*_ODD_BODIES)}, {"step": odd_step})
        return echoed

    def _extent(self) -> Json:
        return {side: 1 if self.at_edge() else self.random.randint(1, 9) for side in ("width", "height")}

    def _pick(self, *choices: Any) -> Any:
        return self.random.choice(choices)

    def _coin(self) -> bool:
        return self.random.random() < 0.5


def legal(setup: Setup, steps: Sequence[Step]) -> bool:
    params = setup.params
    return all(
        step.args["width"] <= params["max_width"]
        and step.args["height"] <= params["max_height"]
        and (step.args.get("spoil", "nothing") == "nothing" or "packing" in setup.capabilities)
        for step in steps
        if step.op in ("encode", "request", "poll")
    )
