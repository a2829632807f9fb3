"""The statistical steps. Each gathers its own evidence, so that shrinking cannot thin it into a false alarm.

A survey stops at the first sign of health, which makes a sound engine cheap to check, and runs to its full length only
when it finds none. Strips have seeds of their own, so that no ocean, however wide, can hold them all.
"""

from collections.abc import Iterator
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fe_conformance.observers.terrain.canvases import Canvas, unequal
from fe_conformance.observers.terrain.windows import Ladder, Window
from fe_conformance.steps import Facts, Json, Setup

_NEAR_M = 2**16
_HUGE = 1e100
"""Stands for infinity, and can still be subtracted from, divided by and written as JSON."""


def finite(values: NDArray[Any]) -> NDArray[np.float64]:
    return np.where(np.isnan(values), 0, values).astype(np.float64).clip(-_HUGE, _HUGE)


class Survey:
    def __init__(self, setup: Setup, args: Json) -> None:
        self.params, self.args = setup.params, args
        self.ladder = Ladder(setup)
        self.random = Random(str(sorted(args.items())))
        self.smooth = [name for name, field in setup.inputs["fields"].items() if field.get("smooth")]
        self.canvases: list[Canvas] = []

    def requests(self) -> Iterator[Json]:
        """Add each one's canvas to `canvases` before asking for the next."""
        raise NotImplementedError

    def facts(self) -> Facts:
        raise NotImplementedError

    @property
    def pairs(self) -> list[tuple[Canvas, Canvas]]:
        return list(zip(self.canvases[::2], self.canvases[1::2], strict=False))

    def _near(self, length: int, step: int) -> int:
        """Where a run of cells may start, close to the origin."""
        spread = min(self.ladder.reach(step), max(length, _NEAR_M // self.ladder.spacings[step]))
        return self.random.randint(-spread, spread + 1 - length)

    def _strips(self, starts: list[int], length: int, breadth: int) -> list[Json]:
        """Requests for strips along the axis, side by side in a world picked at random."""
        seed, body = self.random.getrandbits(self.ladder.seed_bits), self.random.choice(self.ladder.bodies)
        side = self._near(breadth, self.args["step_index"])
        windows = [Window(start, side, start + length, side + breadth) for start in starts]
        if self.args["axis"] == "y":
            windows = [Window(top, left, bottom, right) for left, top, right, bottom in windows]
        return [self.ladder.request(seed, body, self.args["step_index"], window) for window in windows]

    def along(self, canvas: Canvas, field: str) -> NDArray[Any]:
        """A strip's values, with the axis last."""
        return canvas.fields[field] if self.args["axis"] == "x" else canvas.fields[field].T


class Variety(Survey):
    _SIDE = 8

    def requests(self) -> Iterator[Json]:
        ladder, what, which = self.ladder, self.args["what"], self.args["which"]
        seed, body = int(self.args["seed"]), self.args["body_id"]
        for probe in range(self.params["probes"]):
            # A seed or a body need not show at every step: the coarsest may be a fixed map.
            step = (self.args["step_index"] + probe * (what in ("seed", "body"))) % len(ladder.spacings)
            x, y, elsewhere = (self._anywhere(step, evenly=probe % 4 > 0) for _ in range(3))
            yield ladder.request(seed, body, step, Window(x, y, x + self._SIDE, y + self._SIDE))
            x, y = elsewhere if what == "x" else x, elsewhere if what == "y" else y
            yield ladder.request(
                seed ^ 1 << which if what == "seed" else seed,
                ladder.bodies[which] if what == "body" else body,
                step,
                Window(x, y, x + self._SIDE, y + self._SIDE),
            )
            if _differ(*self.canvases[-2:]):
                return

    def facts(self) -> Facts:
        return {"variety": {"pairs": len(self.pairs), "differing": sum(_differ(*pair) for pair in self.pairs)}}

    def _anywhere(self, step: int, evenly: bool) -> int:
        """Spread evenly, to get out of any one ocean, or over every scale, to find an island round the origin."""
        reach = self.ladder.reach(step) - self._SIDE
        spread = reach if evenly else min(reach, 1 << self.random.randint(3, reach.bit_length()))
        return self.random.randint(-spread, spread)


def _differ(first: Canvas, second: Canvas) -> bool:
    return any(unequal(first.fields[name], second.fields[name]).any() for name in first.fields)


class EachField(Survey):
    _SIDE = 24

    def __init__(self, setup: Setup, args: Json) -> None:
        super().__init__(setup, args)
        declared = setup.inputs["fields"].items()
        self._fields = [name for name, field in declared if not (field.get("constant") or field.get("seedless"))]

    def requests(self) -> Iterator[Json]:
        ladder, shift, alike = self.ladder, self.args["shift"], self._fields
        for probe in range(self.params["probes"]):
            step = len(ladder.spacings) - 1 if shift else probe % len(ladder.spacings)
            side = min(self._SIDE, ladder.reach(step))
            # Near the origin, since the far reaches of a planet may be all ice.
            x, y = (self._near(side + shift, step) for _ in range(2))
            seed, other = (self.random.getrandbits(ladder.seed_bits) for _ in range(2))
            body = self.random.choice(ladder.bodies)
            yield ladder.request(seed, body, step, Window(x, y, x + side, y + side))
            x, y = x + shift, y + shift
            yield ladder.request(seed if shift else other, body, step, Window(x, y, x + side, y + side))
            first, second = self.canvases[-2:]
            if not (alike := [name for name in alike if not unequal(first.fields[name], second.fields[name]).any()]):
                return

    def facts(self) -> Facts:
        fields = {name: [(a.fields[name], b.fields[name]) for a, b in self.pairs] for name in self._fields}
        lively = {name: sum(bool(unequal(a, a[:1, :1]).any()) for a, _ in pairs) for name, pairs in fields.items()}
        differing = {name: sum(bool(unequal(*pair).any()) for pair in pairs) for name, pairs in fields.items()}
        return {"fields": {"pairs": len(self.pairs), "lively": lively, "differing": differing}}


class Seam(Survey):
    def requests(self) -> Iterator[Json]:
        step = self.args["step_index"]
        arm, calm = min(32, self.ladder.reach(step)), 0
        for _ in range(self.params["seam_strips"] if self.smooth else 0):
            yield from self._strips([self.args["at"] // self.ladder.spacings[step] - arm], 2 * arm + 1, 1)
            jumps = [self._jumps(self.canvases[-1], field) for field in self.smooth]
            if any(at_line > elsewhere for at_line, elsewhere in jumps):
                calm -= 1
            elif any(elsewhere for _, elsewhere in jumps):
                calm += 1
            if calm == 2:
                return

    def facts(self) -> Facts:
        lively = sum(any(max(self._jumps(strip, field)) for field in self.smooth) for strip in self.canvases)
        return {"seam": {"lively": lively, "ratio": round(max(map(self.ratio, self.smooth), default=0), 2)}}

    def ratio(self, field: str) -> float:
        quorum = min(self.params["seam_quorum"], self.params["seam_strips"])
        if len(self.canvases) < quorum:
            return 0
        # A rounded field steps by one gradation somewhere, and that may well be at zero.
        levels = np.unique([self.profile(strip, field) for strip in self.canvases])
        gradation = max(float(np.diff(levels).min(initial=_HUGE)), 1 / _HUGE)
        jumps = [self._jumps(strip, field) for strip in self.canvases]
        return float(sorted(at_line / max(elsewhere, gradation) for at_line, elsewhere in jumps)[-quorum])

    def profile(self, strip: Canvas, field: str) -> NDArray[np.float64]:
        return finite(strip.fields[field].ravel())

    def _jumps(self, strip: Canvas, field: str) -> tuple[float, float]:
        """The larger difference on either side of the middle cell, and the largest of the rest."""
        steps = np.abs(np.diff(self.profile(strip, field))).tolist()
        middle = len(steps) // 2
        return max(steps[middle - 1 : middle + 1]), max(steps[: middle - 1] + steps[middle + 1 :])


class Reach(Survey):
    def __init__(self, setup: Setup, args: Json) -> None:
        super().__init__(setup, args)
        self._fields = self.smooth or list(setup.inputs["fields"])
        self._shares: dict[str, list[float]] = {field: [] for field in self._fields}

    def requests(self) -> Iterator[Json]:
        reach = self.ladder.reach(self.args["step_index"])
        length = min(32, reach)
        for _ in range(self.params["probes"]):
            yield from self._strips(
                [self._near(length, self.args["step_index"]), -reach if self.args["negative"] else reach + 1 - length],
                length,
                2,
            )
            _, near, far = self.best()
            if far >= near > 0:
                return

    def facts(self) -> Facts:
        _, near, far = self.best()
        return {"detail": {"near": round(near, 3), "far": round(far, 3)}}

    def best(self) -> tuple[str, float, float]:
        """The field that keeps its detail best, with its detail near the origin and at the edge."""
        found = []
        for field, shares in self._shares.items():
            for strip in self.canvases[len(shares) :]:
                values = self.along(strip, field)
                shares.append(float(unequal(values[:, 1:], values[:, :-1]).mean()))
            near, far = sorted(shares[::2]), max(shares[1::2])
            found.append((field, near[len(near) * 3 // 4], far))
        return max(found, key=lambda it: (_share_kept(*it[1:]), it[1]))


def _share_kept(near: float, far: float) -> float:
    if near:
        return far / near
    # A field that is mostly flat near the origin speaks for the edge only if it shows detail there. Even then it
    # ranks just below a field that keeps all of its detail, which is the better evidence.
    return 0.999 if far else -1


SURVEYS: dict[str, type[Survey]] = {"vary": Variety, "each_field": EachField, "cross": Seam, "reach": Reach}
