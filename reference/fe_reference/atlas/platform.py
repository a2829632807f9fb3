"""What the client needs of an engine."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Protocol


class Surface(Protocol):
    def upload(self, pixels: memoryview) -> None:
        """Replaces all of it with RGBA bytes, row by row."""

    def free(self) -> None: ...


class Display(Protocol):
    def surface(self, width: int, height: int) -> Surface: ...

    def blit(self, surface: Any, to: Sequence[float]) -> None:
        """Scales one of its own surfaces to (x, y, width, height), with no smoothing."""

    def polyline(self, kind: str, points: Iterable[Sequence[float]]) -> None: ...


class Network(Protocol):
    def request(self, body_id: str, step_index: int, center: tuple[int, int], extent: tuple[int, int]) -> None:
        """Returns at once. The reply is handed to the client's `receive` later."""


class Timers(Protocol):
    def after(self, ms: float, callback: Callable[[], object]) -> int: ...

    def cancel(self, handle: int | None) -> None: ...
