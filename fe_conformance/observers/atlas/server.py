"""The harness's side of the connection: the requests that are waiting, and the canvases that answer them."""

from collections import defaultdict, deque
from dataclasses import dataclass
from functools import cache, partial

from fe_conformance.observers.atlas.canvases import ServedCanvas, View
from fe_conformance.steps import Json


@dataclass(eq=False)
class Request:
    time: float
    view: View
    width: float
    height: float
    before_go: bool = False
    """Whether the player has moved since it was sent."""


class Server:
    def __init__(self, params: Json) -> None:
        self.unanswered: list[Request] = []
        self._largest = params["max_width"], params["max_height"]
        self._canvas = cache(partial(ServedCanvas, params))
        self._last_status: dict[View, str] = {}
        self._last_request: dict[View, float] = {}
        self._not_repeated: defaultdict[View, deque[float]] = defaultdict(deque)
        """When each request was sent that was answered "Pending" and has had no repeat."""

    def select(self, back: int) -> Request | None:
        return self.unanswered[-1 - back % len(self.unanswered)] if self.unanswered else None

    def canvas_for(self, request: Request) -> ServedCanvas:
        sides = zip((request.width, request.height), self._largest, strict=True)
        return self._canvas(request.view, *(int(min(max(side, 1), most)) for side, most in sides))

    def take(self, request: Request, *, may_repeat: bool) -> float | None:
        """For a repeat after "Pending", gives the time since the request that it repeats."""
        view, repeated = request.view, None
        if may_repeat and self._not_repeated[view]:
            repeated = self._not_repeated[view].popleft()
        elif may_repeat and self._last_status.get(view) == "Pending":
            repeated = self._last_request[view]
        self._last_request[view] = request.time
        self.unanswered.append(request)
        return None if repeated is None else round(request.time - repeated, 6)

    def answer(self, request: Request, status: str) -> None:
        self.unanswered.remove(request)
        self._last_status[request.view] = status
        if status == "Pending":
            self._not_repeated[request.view].append(request.time)
