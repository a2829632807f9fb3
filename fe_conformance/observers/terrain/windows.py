"""Where a request lies."""

from typing import NamedTuple

from fe_conformance.steps import Json, Setup


class Window(NamedTuple):
    """A rectangle counted in cells from the origin. The right and bottom ends are outside it."""

    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def of(cls, request: Json, spacing: int) -> "Window":
        (x, y), (width, height) = request["center"], request["extent"]
        left, top = x // spacing - width // 2, y // spacing - height // 2
        return cls(left, top, left + width, top + height)

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    def shared(self, other: "Window") -> "Window | None":
        left, top = max(self.left, other.left), max(self.top, other.top)
        right, bottom = min(self.right, other.right), min(self.bottom, other.bottom)
        return Window(left, top, right, bottom) if left < right and top < bottom else None

    def in_metres(self, spacing: int) -> "Window":
        return Window(*(end * spacing for end in self))


class Ladder:
    """The params and the declared inputs, which together say what may be asked."""

    def __init__(self, setup: Setup) -> None:
        self.spacings: list[int] = [int(spacing) for spacing in setup.params["spacings"]]
        self.largest: tuple[int, int] = setup.params["max_width"], setup.params["max_height"]
        self.range_m = int(setup.inputs["range_m"])
        self.seed_bits = int(setup.inputs["seed_bits"])
        self.bodies: list[str] = setup.inputs["bodies"]
        self.cutoffs: list[int] = setup.inputs["cutoffs"]

    def reach(self, step: int) -> int:
        """The number of the last cell within the range, each way."""
        return self.range_m // self.spacings[step]

    def request(self, seed: int, body: str, step: int, window: Window) -> Json:
        center = window.left + window.width // 2, window.top + window.height // 2
        return {
            "seed": str(seed),
            "body_id": body,
            "step_index": step,
            "center": [cell * self.spacings[step] for cell in center],
            "extent": [window.width, window.height],
            "min_wl_m": min(self.cutoffs),
            "workers": 1,
        }
