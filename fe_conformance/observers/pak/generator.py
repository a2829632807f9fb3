"""Draws the steps of the `pak` suite."""

from random import Random

from fe_conformance.observers.base import Generator
from fe_conformance.observers.pak.collisions import confusable_pairs
from fe_conformance.observers.pak.legal import interruptions
from fe_conformance.observers.pak.tuples import U16, U32, Shape
from fe_conformance.steps import Json, Setup, Step


class PakGenerator(Generator):
    def __init__(self, setup: Setup, random: Random, edges: float) -> None:
        super().__init__(setup, random, edges)
        self._asked: list[Shape] = []
        self._slots: list[int] = []

    def identity(self) -> Json:
        again = self._asked and self.random.random() < 0.2
        self._asked.append(self.random.choice(self._asked) if again else self._shape())
        return self._asked[-1].args()

    def legacy_identity(self) -> Json:
        return self._shape().args()

    def bake(self) -> Json:
        shapes = [self._shape() for _ in range(self.random.randint(1, 6))]
        return self._catalogue(shapes + self.random.choices(shapes, k=self.random.randrange(8)))

    def colliding(self) -> list[Step] | None:
        pairs = confusable_pairs(self.random, self.random.choice([1, 1, 3, 8]))
        return self._baking(self._catalogue([shape for pair in pairs for shape in pair]))

    def guarded(self) -> list[Step] | None:
        if "host-identity" not in self.setup.capabilities:
            return None
        # With so few tuples the ids often differ, and then the bake must not refuse.
        return self._baking(self.bake() | {"crowd": 0, "host_ids": True})

    def rebake(self) -> Json:
        return {
            "workers": self.random.choice([1, 2, 3, 8]),
            "order": self.random.randrange(1000),
            "stall": self.random.random() < 0.2,
            "new_process": self.random.random() < 0.05,
            "later": False,
        }

    def open_stale(self) -> Json:
        what = "iteration" if self.setup.inputs["fixed_version"] else self.random.choice(["iteration", "version"])
        return {"what": what, "bit": self.random.randrange(31)}

    def damage_blob(self) -> Json:
        return {"k": self.random.randrange(100), "at": self._fraction(), "mask": self._mask()}

    def damage_table(self) -> Json:
        return {"first": self.random.randrange(2000), "count": self.random.randint(1, 8), "mask": self._mask()}

    def cut(self) -> Json:
        return {"at": self._fraction()}

    def interrupt(self) -> Json:
        how, crowd = self.random.choice(interruptions(self.setup)), self.random.randint(1, 8)
        return {
            "how": how,
            "first": self.random.randint(1, 2 * crowd + 6),
            # Each kill costs a new process.
            "count": 1 if how == "kill" else 4,
            "part": self.random.choice([0, 0.1, 0.5, 0.9]),
            "at": self._fraction(),
            "old": self.random.random() < 0.7,
            "shapes": self.random.randint(1, crowd),
            "crowd": crowd,
            "assets": self.random.randrange(3),
            "size": self.random.choice([64, 3000, 70000]),
            "workers": self.random.choice([1, 2, 4]),
        }

    def add_blob(self) -> Json:
        self._slots.append(self._slot(0.2))
        return {"key": self._slots[-1]}

    def add_alias(self) -> Json:
        source, key = self._slot(0.8), self._slot(0.2)
        self._slots.append(source if self.random.random() < 0.1 else key)
        return {"key": self._slots[-1], "source": source}

    def _slot(self, used: float) -> int:
        reuse = self._slots and self.random.random() < used
        return self.random.choice(self._slots) if reuse else self.random.randrange(16)

    def _baking(self, args: Json) -> list[Step] | None:
        return [Step("bake", args)] if "bake" in self.setup.operations else None

    def _catalogue(self, shapes: list[Shape]) -> Json:
        cells = {self._number(U32, U32): shape for shape in shapes}
        crowd = self.random.choice([0, 0, 0, 5, 60])
        return {
            "shapes": self.random.randint(1, crowd // 2 + 1),
            "crowd": crowd,
            "assets": self.random.choice([0, 1, 7]),
            "size": self.random.choice([32, 64, 64, 500] if crowd else [32, 64, 500, 4096, 20000]),
            "twins": self.random.random() < 0.2,
            "host_ids": False,
            "search": 0,
            "workers": self.random.choice([1, 1, 2, 4]),
            "order": self.random.randrange(1000),
            "cells": [{"file": file, **shape.args()} for file, shape in cells.items()],
        }

    def _shape(self) -> Shape:
        count = self.random.choice([0, 1, 17, 256]) if self.at_edge() else self.random.randint(1, 6)
        surfaces = tuple(self._number(0x2000, U16) for _ in range(count))
        return Shape(self._number(0x400, U32), self._number(8, U16), surfaces)

    def _number(self, usual: int, most: int) -> int:
        return (
            self.random.choice([0, 1, most // 2, most // 2 + 1, most])
            if self.at_edge()
            else self.random.randint(0, usual)
        )

    def _fraction(self) -> float:
        return self.random.choice([0, 1]) if self.at_edge() else round(self.random.random(), 3)

    def _mask(self) -> int:
        return self.random.choice([1 << self.random.randrange(8), self.random.randint(1, 255)])
