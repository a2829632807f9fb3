"""Virtual time, which moves only when a step says so."""

import heapq
import itertools
from collections.abc import Callable

# More than any real schedule fires in one wait; a timer that re-arms itself at 0 ms would never end.
_MAX_FIRINGS = 1_000_000


class Clock:
    """Milliseconds, and timers as `setTimeout` and `setInterval` give them."""

    def __init__(self, now: float = 0) -> None:
        self.now = now
        self._due: list[tuple[float, int]] = []
        self._timers: dict[int, tuple[Callable[[], object], float | None]] = {}
        self._handles = itertools.count(1)

    def after(self, ms: float, callback: Callable[[], object]) -> int:
        return self._arm(ms, callback, None)

    def every(self, ms: float, callback: Callable[[], object]) -> int:
        return self._arm(ms, callback, ms)

    def cancel(self, handle: int | None) -> None:
        if handle is not None:
            self._timers.pop(handle, None)

    def advance(self, ms: float) -> None:
        """Fires, each at its own time, the timers that fall due up to and including the end."""
        end = self.now + ms
        firings = 0
        while self._due and self._due[0][0] <= end:
            due, handle = heapq.heappop(self._due)
            if handle not in self._timers:
                continue
            firings += 1
            if firings > _MAX_FIRINGS:
                raise RuntimeError(f"timers fired over {_MAX_FIRINGS:,} times in one wait")
            self.now = due
            callback, period = self._timers[handle]
            if period is None:
                del self._timers[handle]
            else:
                heapq.heappush(self._due, (due + period, handle))
            callback()
        self.now = end

    def _arm(self, ms: float, callback: Callable[[], object], period: float | None) -> int:
        handle = next(self._handles)
        self._timers[handle] = (callback, period)
        heapq.heappush(self._due, (self.now + max(ms, 0), handle))
        return handle
