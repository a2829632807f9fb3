"""Rectangles, and ways to divide them."""

from typing import NamedTuple

Point = tuple[float, float]

GAP = 10


class Box(NamedTuple):
    x: float
    y: float
    w: float
    h: float

    @property
    def right(self) -> float:
        return self.x + self.w

    @property
    def bottom(self) -> float:
        return self.y + self.h

    @property
    def centre(self) -> Point:
        return self.x + self.w / 2, self.y + self.h / 2

    def holds(self, x: float, y: float) -> bool:
        return self.x <= x < self.right and self.y <= y < self.bottom

    def inset(self, dx: float, dy: float | None = None) -> "Box":
        """A negative distance grows the box."""
        dy = dx if dy is None else dy
        return Box(self.x + dx, self.y + dy, max(0, self.w - 2 * dx), max(0, self.h - 2 * dy))

    def overlap(self, other: "Box") -> "Box":
        x, y = max(self.x, other.x), max(self.y, other.y)
        return Box(x, y, max(0, min(self.right, other.right) - x), max(0, min(self.bottom, other.bottom) - y))

    def fit(self, w: float, h: float) -> "Box":
        """The largest centred box with these proportions."""
        scale = min(self.w / w, self.h / h)
        return self.inset((self.w - w * scale) / 2, (self.h - h * scale) / 2)

    def columns(self, *weights: float, gap: float = GAP) -> list["Box"]:
        return [Box(x, self.y, w, self.h) for x, w in _shares(self.x, self.w, weights, gap)]

    def rows(self, *weights: float, gap: float = GAP) -> list["Box"]:
        return [Box(self.x, y, self.w, h) for y, h in _shares(self.y, self.h, weights, gap)]

    def cut_top(self, h: float, gap: float = GAP) -> tuple["Box", "Box"]:
        """A strip, and the rest. So for the other three cuts."""
        return self._replace(h=h), self._replace(y=self.y + h + gap, h=max(0, self.h - h - gap))

    def cut_bottom(self, h: float, gap: float = GAP) -> tuple["Box", "Box"]:
        return self._replace(y=self.bottom - h, h=h), self._replace(h=max(0, self.h - h - gap))

    def cut_left(self, w: float, gap: float = GAP) -> tuple["Box", "Box"]:
        return self._replace(w=w), self._replace(x=self.x + w + gap, w=max(0, self.w - w - gap))

    def cut_right(self, w: float, gap: float = GAP) -> tuple["Box", "Box"]:
        return self._replace(x=self.right - w, w=w), self._replace(w=max(0, self.w - w - gap))


def _shares(start: float, length: float, weights: tuple[float, ...], gap: float) -> list[tuple[float, float]]:
    room, total = max(0, length - gap * (len(weights) - 1)), sum(weights)
    shares = []
    for weight in weights:
        shares.append((start, room * weight / total))
        start += shares[-1][1] + gap
    return shares
