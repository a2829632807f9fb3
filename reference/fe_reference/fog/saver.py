"""Decides when to save: after a pause, or when a change has waited too long."""

from collections.abc import Callable
from typing import Protocol


class Timers(Protocol):
    @property
    def now(self) -> float: ...

    def after(self, ms: float, callback: Callable[[], object]) -> int: ...

    def cancel(self, handle: int | None) -> None: ...


class Saver:
    def __init__(self, timers: Timers, save: Callable[[], bool], debounce_ms: float, max_loss_ms: float) -> None:
        """`save` tells whether it worked. If not, the next change or flush tries again."""
        self.timers, self.save = timers, save
        self.debounce_ms, self.max_loss_ms = debounce_ms, max_loss_ms
        self._dirty = False
        self._timer: int | None = None
        self._first_change = self._last_change = 0.0

    def changed(self) -> None:
        self._dirty = True
        self._last_change = self.timers.now
        if self._timer is None:
            self._first_change = self._last_change
            self._tick()

    def due_at(self, first_change: float, last_change: float) -> float:
        return min(last_change + self.debounce_ms, first_change + self.max_loss_ms)

    def _tick(self) -> None:
        # One timer is re-armed when it fires, which is cheaper than replacing it at every move.
        left = self.due_at(self._first_change, self._last_change) - self.timers.now
        if left > 0:
            self._timer = self.timers.after(left, self._tick)
        else:
            self.flush()

    def flush(self) -> None:
        dirty = self._dirty
        self.cancel()
        self._dirty = dirty and not self.save()

    def cancel(self) -> None:
        self.timers.cancel(self._timer)
        self._timer, self._dirty = None, False
