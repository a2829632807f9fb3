"""The frame that each step sends."""

from typing import Any, NamedTuple

from msgspec import msgpack

from fe_conformance.errors import UserError
from fe_conformance.steps import Json, Setup, Step

STEP_CANVAS = "step_canvas"
MARKERS = ("star_map", "city_names", "browse", STEP_CANVAS)

_MARKER_VALUES = {"true": True, "false": False, "nil": None, "one": 1, "text": "true", "map": {"on": True}}
_SCALARS = {
    "nil": b"\xc0",
    "boolean": b"\xc3",
    "integer": b"\x07",
    "float": msgpack.encode(1.5),
    "text": msgpack.encode(STEP_CANVAS),
    "bin": msgpack.encode(b"\x80"),
    "ext": b"\xd4\x05\x00",
    "reserved": b"\xc1",
}
_U32 = 0, 2**32 - 1
_I64 = -(2**63), 2**63 - 1


class Frame(NamedTuple):
    data: bytes
    request: Json | None = None
    """The message, if it is a well-formed step request."""


class Frames:
    """Each public method is named for the operation whose frame it builds."""

    def __init__(self, setup: Setup) -> None:
        self._params = setup.params
        self._inputs = setup.inputs

    def of(self, step: Step) -> Frame:
        frame: Frame = getattr(self, step.op)(**step.args)
        return frame

    def older(self, shape: str, reverse: bool, wide: bool) -> Frame:
        return Frame(_pack(self._sample(shape), reverse, wide))

    def request(
        self, body: str, step: int, x: int, y: int, width: int, height: int, cutoff: int, reverse: bool, wide: bool
    ) -> Frame:
        message = _request(body, step, [x, y], [width, height], cutoff)
        return Frame(_pack(message, reverse, wide), message)

    poll = request

    def markers(self, legacy_keys: bool, reverse: bool, **values: str) -> Frame:
        present = [marker for marker in MARKERS if values[marker] != "absent"]
        if not present:
            return self.older("atlas", reverse, wide=False)
        message: Json = {}
        for marker in present:
            message |= self._sample(marker)
        message |= {marker: _MARKER_VALUES[values[marker]] for marker in present}
        if len(present) == 1 and values[present[0]] == "true":
            return Frame(_pack(message, reverse), message if present == [STEP_CANVAS] else None)
        return Frame(_pack(self._sample("atlas") | message if legacy_keys else message, reverse))

    def malformed(self, key: str, how: str, first: bool, legacy_keys: bool) -> Frame:
        message = (self._sample("atlas") if legacy_keys else {}) | self._sample(STEP_CANVAS)
        value, bounds = message[key], _I64 if key == "center" else _U32
        if how == "missing":
            del message[key]
        elif first and isinstance(value, list):
            message[key] = [_spoiled(value[0], how, bounds), value[1]]
        else:
            message[key] = _spoiled(value, how, bounds)
        return Frame(_pack(message))

    def failing(self, shape: str) -> Frame:
        return Frame(_pack(self._sample(shape)), self._sample(shape) if shape == STEP_CANVAS else None)

    def stripped(self, shape: str) -> Frame:
        return Frame(_pack({shape: True} | self._sample("atlas")))

    def broken(self, shape: str, how: str, at: int) -> Frame:
        whole = _pack(self._sample(shape))
        if how == "cut":
            return Frame(whole[: at % len(whole)])
        tail = {"trailing_nil": b"\xc0", "trailing_rubbish": b"\xc1\xff", "twice": whole}[how]
        return Frame(whole + tail)

    def scalar(self, kind: str) -> Frame:
        return Frame(_SCALARS[kind])

    def oversized(self, how: str) -> Frame:
        # Each is cheap to serve, or impossible to allocate, so that a server with no limit does not fill the memory.
        extents = {
            "wide": [self._params["max_width"] + 1, 1],
            "tall": [1, self._params["max_height"] + 1],
            "wraps_16_bits": [2**16 + 1, 1],
            "largest_u32": [2**32 - 1, 2**32 - 1],
        }
        return Frame(_pack(self._sample(STEP_CANVAS) | {"extent": extents[how]}))

    def _sample(self, shape: str) -> Any:
        if shape == STEP_CANVAS:
            return _request(self._inputs["bodies"][0], 1, [0, 0], [3, 2], self._inputs["cutoffs"][0])
        return self._params["older_frames"][shape]


def _request(body: str, step: int, center: list[int], extent: list[int], cutoff: int) -> Json:
    keys = (STEP_CANVAS, "body_id", "step_index", "center", "extent", "min_wl_m")
    return dict(zip(keys, (True, body, step, center, extent, cutoff), strict=True))


def _pack(message: Any, reverse: bool = False, wide: bool = False) -> bytes:
    if reverse and isinstance(message, dict):
        message = dict(reversed(message.items()))
    try:
        return _widened(message) if wide else msgpack.encode(message)
    except OverflowError:
        raise UserError("The param older_frames holds an integer that does not fit MessagePack's 64 bits.") from None


def _widened(value: Any) -> bytes:
    if isinstance(value, dict):
        return b"\xdf" + len(value).to_bytes(4) + b"".join(_widened(part) for pair in value.items() for part in pair)
    if isinstance(value, list):
        return b"\xdd" + len(value).to_bytes(4) + b"".join(map(_widened, value))
    if isinstance(value, str):
        return b"\xdb" + len(value.encode()).to_bytes(4) + value.encode()
    if type(value) is int:
        return (b"\xd3" if value < 0 else b"\xcf") + value.to_bytes(8, signed=value < 0)
    return msgpack.encode(value)


def _spoiled(value: Any, how: str, bounds: tuple[int, int]) -> Any:
    """Something that the value's type rules out in every language. So no 5.0 for 5, and no bin for text."""
    if how == "nil":
        return None
    if isinstance(value, list):
        whole = {"wrong_type": "00", "short": value[:1], "long": [*value, 1]}
        return whole[how] if how in whole else [value[0], _spoiled(value[1], how, bounds)]
    shared = {"boolean": True, "fraction": 1.5, "short": [], "long": [value, value]}
    if how in shared:
        return shared[how]
    if how == "wrong_type":
        return 7 if isinstance(value, str) else str(value)
    if how == "too_large":
        return bounds[1] + 1
    # MessagePack has no integer below the least i64.
    return -1 if bounds[0] == 0 else -1e30
