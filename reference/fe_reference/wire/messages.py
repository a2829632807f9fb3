"""The step request and its reply."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from msgspec import Meta, Raw, Struct, field, msgpack

U32 = Annotated[int, Meta(ge=0, le=2**32 - 1)]
I64 = Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)]

SPARSE = ("courses", "cliffs")

Packed = dict[str, bytes]
"""A canvas as it travels and is cached: a PNG for each dense field, and MessagePack for each sparse list."""


class StepRequest(Struct, frozen=True):
    body_id: str
    step_index: U32
    center: tuple[I64, I64]
    extent: tuple[U32, U32]
    min_wl_m: U32
    step_canvas: bool = True


class Failure(Struct, frozen=True):
    text: str = field(name="Error")


Status = Literal["Ready", "Pending"] | Failure


class StepReply(Struct):
    body_id: str
    step_index: U32
    center: tuple[I64, I64]
    status: Status
    canvas: dict[str, Any] | None = None


def canvas_message(extent: tuple[int, int], packed: Mapping[str, bytes]) -> dict[str, Any]:
    parts = {name: Raw(data) if name in SPARSE else {"png_bytes": data} for name, data in packed.items()}
    return {"width": extent[0], "height": extent[1], **parts}


def packed_from(canvas: Mapping[str, Any]) -> Packed:
    """The inverse of `canvas_message`, for a decoded reply. Keys that it does not know are dropped."""
    dense = {name: part["png_bytes"] for name, part in canvas.items() if isinstance(part, dict) and "png_bytes" in part}
    return dense | {name: msgpack.encode(canvas[name]) for name in SPARSE}
