"""The host and the adapter base of the `wire` suite."""

from base64 import b64decode, b64encode
from collections.abc import Iterable
from typing import Any

from fe_conformance.sdk.adapter import Adapter, Session, unimplemented

OLDER_SHAPES = ("inputs", "atlas", "star_map", "city_names", "browse")


class Handlers:
    """Stands in for the handlers of the five older shapes."""

    def __init__(self, effects: list[Any]) -> None:
        self._effects = effects
        self.failing = False

    def call(self, shape: str, message: Any = None) -> dict[str, str]:
        """Gives a reply for the implementation to encode and send. The decoded message is not looked at."""
        if shape not in OLDER_SHAPES:
            raise ValueError(f"{shape!r} has no handler in the host. Those that do: {', '.join(OLDER_SHAPES)}")
        self._effects.append(("handler", shape))
        self._fail_if_asked(shape)
        return {"answer": shape}

    def deriving(self) -> None:
        """Under the capability `failing-handlers`, call this from the code that derives a canvas. It may raise."""
        self._fail_if_asked("step_canvas")

    def _fail_if_asked(self, shape: str) -> None:
        if self.failing:
            self._effects.append(("threw", shape))
            raise RuntimeError(f"the harness has made the code behind {shape} fail")


class WireAdapter(Adapter):
    """Subclass this, and let the implementation pass the older shapes to `self.handlers.call`."""

    suite = "wire"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.handlers = Handlers(session.effects)

    @unimplemented
    def handle(self, frame: bytes) -> Iterable[bytes]:
        """The frames that are sent in answer to this one. Raise `Rejected("rejected")` to refuse it."""
        raise NotImplementedError

    def settle(self) -> None:
        """Finish the background work. A server that never answers "Pending" has none."""

    @unimplemented
    def encode(self, body_id: str, step_index: int, center: tuple[int, int], canvas: dict[str, Any]) -> Iterable[bytes]:
        """The frames of a "Ready" reply. Raise `Rejected("rejected")` if a value does not fit its type.

        `canvas` has `width`, `height`, `courses`, `cliffs`, and `fields`: a list of integers for each name.
        """
        raise NotImplementedError

    def set_failing(self, failing: bool) -> None:
        self.handlers.failing = failing

    def serve_handle(self, frame: str) -> list[str]:
        return _as_text(self.handle(b64decode(frame)))

    def serve_encode(self, body_id: str, step_index: int, center: list[str], **canvas: Any) -> list[str]:
        return _as_text(self.encode(body_id, step_index, (int(center[0]), int(center[1])), canvas))


def _as_text(frames: Iterable[bytes]) -> list[str]:
    if isinstance(frames, bytes | bytearray):
        raise TypeError("return a list of frames, such as [reply], and not the bytes of one")
    return [b64encode(frame).decode() for frame in frames]
