"""Draws runs of requests that ought to agree. Windows are small, since faults seldom need large ones."""

from functools import cached_property

from fe_conformance.observers.base import Generator
from fe_conformance.observers.terrain.surveys import Seam
from fe_conformance.observers.terrain.windows import Ladder, Window
from fe_conformance.steps import Json, Step

_RESTART = Step("restart", {"new_process": False})
_NEW_PROCESS = Step("restart", {"new_process": True})
_LONGEST_SIDE = 40


def _derives(requests: list[Json]) -> list[Step]:
    return [Step("derive", request) for request in requests]


class TerrainGenerator(Generator):
    @cached_property
    def _ladder(self) -> Ladder:
        return Ladder(self.setup)

    def derive(self) -> Json:
        return self._request(self._step())

    def vary(self) -> Json:
        ladder, body = self._ladder, self.random.choice(self._ladder.bodies)
        choices = {"seed": list(range(ladder.seed_bits)), "x": [0], "y": [0]}
        if others := [number for number, other in enumerate(ladder.bodies) if other != body]:
            choices["body"] = others
        what = self.random.choice(list(choices))
        which = self.random.choice(choices[what])
        return {"what": what, "which": which, "seed": str(self._seed()), "body_id": body, **self._survey(self._step())}

    def cross(self) -> Json:
        ladder, step = self._ladder, self._step()
        spacing = ladder.spacings[step]
        last = (ladder.reach(step) - Seam.arm(ladder, step)) * spacing
        # A power of two in metres, or in cells.
        lines = [unit << power for unit in (1, spacing) for power in range(64) if spacing <= unit << power <= last]
        at = self.random.choice(lines) * self.random.choice((-1, 1)) if lines and not self.at_edge() else 0
        return {"axis": self.random.choice("xy"), "at": at, **self._survey(step)}

    def reach(self) -> Json:
        return {"axis": self.random.choice("xy"), "negative": self.random.random() < 0.5, **self._survey(self._step())}

    def twice(self) -> list[Step]:
        again = Step("derive", self.derive())
        return [_RESTART, again, again, _RESTART, again]

    def shuffle(self) -> list[Step]:
        requests = self._kin(self.derive())
        first, second = (self.random.sample(requests, len(requests)) for _ in range(2))
        # Without the restart an engine's cache would answer; with only that, state that piles up would go unseen.
        return [*_derives(first), *_derives(first[:1]), _RESTART, *_derives(second)]

    def descend(self) -> list[Step]:
        ladder = self._ladder
        fine = self._request(self.random.randrange(1, len(ladder.spacings)))
        coarser = [self._at_step(fine, step) for step in range(fine["step_index"])]
        again = Step("derive", fine)
        evicted = [Step("evict"), again] if "evict" in self.setup.operations else []
        return [_RESTART, again, _RESTART, *_derives(coarser), again, *evicted]

    def tiles(self) -> list[Step]:
        whole = self.derive()
        left, top, right, bottom = self._window_of(whole)
        x, y = self.random.randrange(left, right), self.random.randrange(top, bottom)
        parts = [
            Window(left, top, x, bottom),
            Window(x, top, right, y),
            Window(x, y, right, bottom),
            Window(x, y, x + 1, y + 1),
            self._window(whole["step_index"], x, y),
        ]
        requests = [whole, *(self._moved(whole, part) for part in parts if part.width and part.height)]
        return _derives(self.random.sample(requests, len(requests)))

    def pan(self) -> list[Step]:
        start = self.derive()
        window, requests = self._window_of(start), [start]
        for _ in range(2):
            dx, dy = (self.random.randint(1 - side, side - 1) // self.random.choice((1, 4)) for side in start["extent"])
            moved = self._inside(start["step_index"], window.left + dx, window.top + dy, window.width, window.height)
            requests.append(self._moved(start, moved))
        return _derives(requests)

    def off_grid(self) -> list[Step]:
        request = self.derive()
        most = self._ladder.spacings[request["step_index"]] - 1
        center = [at + (most if self.at_edge() else self.random.randint(0, most)) for at in request["center"]]
        return _derives([request, request | {"center": center}])

    def crew(self) -> list[Step]:
        request = self.derive()
        counts = (
            [1, self.random.randint(2, 4), self.random.randint(5, 16)] if "workers" in self.setup.capabilities else []
        )
        return [step for count in counts for step in (_RESTART, Step("derive", request | {"workers": count}))]

    def elsewhere(self) -> list[Step]:
        steps = _derives([self._request(step, edges=False) for step in (0, len(self._ladder.spacings) - 1)])
        # The process that is running has served other cases, which a saved case could not bring back.
        return [_NEW_PROCESS, *steps, _NEW_PROCESS, *steps]

    def backward(self) -> list[Step]:
        # Each pair has a world of its own, so that turning the order round changes which of the two came first.
        count = len(self._ladder.spacings)
        families = [self._kin(self._request(step % count, edges=False)) for step in range(max(6, count))]
        steps = _derives([it for rank, kin in enumerate(families, 1) for it in (kin[0], kin[min(rank, len(kin) - 1)])])
        return [_NEW_PROCESS, *steps, _NEW_PROCESS, *steps, _NEW_PROCESS, *steps[::-1]]

    def _survey(self, step: int) -> Json:
        return {"step_index": step, "luck": self.random.getrandbits(30)}

    def _step(self) -> int:
        return self.random.randrange(len(self._ladder.spacings))

    def _seed(self) -> int:
        bits = self._ladder.seed_bits
        if self.at_edge():
            return self.random.choice((0, 0, 1, 2**31, 2**32 - 1, 1 << bits - 1, (1 << bits) - 1))
        return self.random.getrandbits(bits)

    def _request(self, step: int, *, edges: bool = True) -> Json:
        ladder = self._ladder
        window = self._window(step, self._cell(step), self._cell(step), edges=edges)
        seed = self._seed() if edges else self.random.getrandbits(ladder.seed_bits)
        request = ladder.request(seed, self.random.choice(ladder.bodies), step, window)
        return request | {"min_wl_m": self.random.choice(ladder.cutoffs)} if edges else request

    def _cell(self, step: int) -> int:
        reach = self._ladder.reach(step)
        scale = min(reach, 1 << self.random.randint(4, reach.bit_length()))
        if self.at_edge():
            return self.random.choice((0, scale, reach)) * self.random.choice((-1, 1))
        return self.random.randint(-scale, scale)

    def _window(self, step: int, x: int, y: int, *, edges: bool = True) -> Window:
        """One that holds this cell."""
        longest = min(_LONGEST_SIDE, self._ladder.reach(step))
        width, height = (
            self.random.randint(1, 3)
            if edges and self.at_edge() and self.at_edge()
            else self.random.randint(8, longest)
            for _ in range(2)
        )
        return self._inside(step, x - self.random.randrange(width), y - self.random.randrange(height), width, height)

    def _inside(self, step: int, left: int, top: int, width: int, height: int) -> Window:
        """The nearest window within the range, of this size if there is room."""
        reach = self._ladder.reach(step)
        width, height = min(width, 2 * reach), min(height, 2 * reach)
        left, top = max(-reach, min(left, reach + 1 - width)), max(-reach, min(top, reach + 1 - height))
        return Window(left, top, left + width, top + height)

    def _window_of(self, request: Json) -> Window:
        return Window.of(request, self._ladder.spacings[request["step_index"]])

    def _moved(self, request: Json, window: Window) -> Json:
        return request | window.placement(self._ladder.spacings[request["step_index"]])

    def _at_step(self, request: Json, step: int) -> Json:
        """The same place at another step of the ladder."""
        there = request | {"step_index": step}
        window = self._window_of(there)
        return self._moved(there, self._inside(step, window.left, window.top, window.width, window.height))

    def _kin(self, request: Json) -> list[Json]:
        """The request, and those that a cache with one part missing from its key would take for it."""
        ladder, window = self._ladder, self._window_of(request)
        step = request["step_index"]
        kin = [
            request,
            request | {"seed": str(int(request["seed"]) ^ 1 << self.random.randrange(ladder.seed_bits))},
            self._moved(request, self._window(step, self._cell(step), self._cell(step))),
            self._moved(request, self._inside(step, window.left, window.top, window.height, window.width)),
        ]
        for name, values in (("body_id", ladder.bodies), ("min_wl_m", ladder.cutoffs)):
            if others := [value for value in values if value != request[name]]:
                kin.append(request | {name: self.random.choice(others)})
        if step + 1 < len(ladder.spacings):
            kin.append(self._at_step(request, step + 1))
        return kin
