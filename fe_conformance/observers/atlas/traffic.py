"""The requests and their answers, and what the client still owes the current view."""

from collections import defaultdict, deque
from dataclasses import dataclass

from fe_conformance.observers.atlas.ground import View


class Deadline:
    """Its time starts at the next frame, since a client may do all of its work in frames."""

    def __init__(self) -> None:
        self.waited_ms: float = 0
        self.overdue_frames = 0
        self._start: float | None = None

    def frame(self, now: float, allowed_ms: float) -> None:
        if self._start is None:
            self._start = now
        self.waited_ms = now - self._start
        self.overdue_frames += self.waited_ms >= allowed_ms


@dataclass(eq=False)
class Request:
    time: float
    view: View
    width: float
    height: float


class Traffic:
    def __init__(self) -> None:
        self.view: View | None = None
        self.unanswered: list[Request] = []
        self.current: set[View] = set()
        """The views that the client's current request may name. It may put off the request for a new view."""
        self.asked = False
        """Whether the view was requested since the last `go`."""
        self.failed = False
        """Whether it has been answered with an error since then."""
        self.owed: str | None = None
        """While a request for the view is due, "ask" or "repeat" says which kind."""
        self.deadline = Deadline()
        self._earlier: list[Request] = []
        self._ready = False
        self._last_answer: dict[View, str] = {}
        self._last_request: dict[View, float] = {}
        self._not_repeated: defaultdict[View, deque[float]] = defaultdict(deque)
        """When each request was sent that was answered "Pending" and has had no repeat."""

    def go(self, view: View) -> None:
        self.view = view
        self.current.add(view)
        self.asked = self.failed = self._ready = False
        self._earlier = list(self.unanswered)
        # A client may remember an error, and may leave a pending view to the timer that it has already set.
        self._owe({"Error": None, "Pending": "repeat"}.get(self._last_answer.get(view, ""), "ask"))

    def request(self, request: Request) -> float | None:
        """For a repeat after "Pending", gives the time since the request that it repeats."""
        view, gap = request.view, None
        if view != self.view or self.asked:
            if self._not_repeated[view]:
                gap = request.time - self._not_repeated[view].popleft()
            elif self._last_answer.get(view) == "Pending":
                gap = request.time - self._last_request[view]
        if view == self.view:
            self.asked, self.current, self.owed = True, {view}, None
        elif not self.asked:
            # The client's idea of the view is wrong or behind. The answer to this request is not stale to it.
            self.current.add(view)
        self._last_request[view] = request.time
        self.unanswered.append(request)
        return gap if view == self.view else None

    def answer(self, request: Request, status: str) -> None:
        self.unanswered.remove(request)
        self._last_answer[request.view] = status
        if status == "Pending":
            self._not_repeated[request.view].append(request.time)
        if request.view != self.view:
            return
        if status == "Pending":
            self._owe(None if self.failed or (self._ready and self.asked) else "repeat")
        elif status == "Error":
            self.failed = True
            self._owe(None)
        else:
            self._ready = True
            self._owe(None if self.asked or self.failed else "ask")

    def frame(self, now: float, allowed_ms: float, *, shows_view: bool) -> None:
        """A client may keep one request in flight at a time, and need not ask for what it shows or is waiting for."""
        if shows_view or any(request.view == self.view or request in self._earlier for request in self.unanswered):
            self.deadline = Deadline()
        else:
            self.deadline.frame(now, allowed_ms)

    def _owe(self, what: str | None) -> None:
        self.owed, self.deadline = what, Deadline()
