"""Tells the six inbound shapes apart. The shape is decided once, before any of them is parsed."""

from typing import Any

import msgspec

from fe_reference.wire.messages import StepRequest

STEP_CANVAS = "step_canvas"
MARKERS = ("star_map", "city_names", "browse", STEP_CANVAS)


class FrameError(ValueError):
    """A frame that has no shape, does not fit the one it claims, or broke its handler. The channel stays usable."""


class Demux:
    def read(self, frame: bytes) -> tuple[str, Any]:
        """The shape and the message, which for a step request is a StepRequest."""
        message = self.decode(frame)
        shape = self.shape(message)
        return shape, self.step_request(message) if shape == STEP_CANVAS else message

    def decode(self, frame: bytes) -> Any:
        try:
            return msgspec.msgpack.decode(frame)
        # Besides its own error, msgspec passes on those of bad UTF-8, a map as a key and endless nesting.
        except (msgspec.DecodeError, ValueError, TypeError, OverflowError, RecursionError) as error:
            raise FrameError(f"not one MessagePack value: {error}") from error

    def shape(self, message: Any) -> str:
        if isinstance(message, list):
            return "inputs"
        if not isinstance(message, dict):
            raise FrameError("a frame is a map or an array")
        markers = self.markers(message)
        if not markers:
            return "atlas"
        if len(markers) > 1:
            raise FrameError(f"more than one marker: {', '.join(markers)}")
        if not self.is_set(message[markers[0]]):
            raise FrameError(f"the marker {markers[0]} is not true")
        return markers[0]

    def markers(self, message: dict[Any, Any]) -> list[str]:
        return [marker for marker in MARKERS if marker in message]

    def is_set(self, value: Any) -> bool:
        return value is True

    def step_request(self, message: dict[Any, Any]) -> StepRequest:
        try:
            return msgspec.convert(message, StepRequest)
        except msgspec.ValidationError as error:
            raise FrameError(f"a malformed step request: {error}") from error
