"""Faulty servers."""

import dataclasses
import io
import math
from typing import Any

import numpy as np
from msgspec import msgpack, structs
from numpy.typing import NDArray
from PIL import Image

from fe_reference.mutants import mutant
from fe_reference.terrain.canvas import Request
from fe_reference.terrain.derive import Terrain
from fe_reference.wire.adapter import ReferenceWire
from fe_reference.wire.demux import STEP_CANVAS, Demux, FrameError
from fe_reference.wire.messages import SPARSE, Failure, Packed, Status, StepReply, StepRequest
from fe_reference.wire.packing import Packer
from fe_reference.wire.server import Server


class _WithDemux(ReferenceWire):
    Faulty: type[Demux]

    def start(self) -> None:
        super().start()
        self.server.demux = self.Faulty()


class _WithCanvas(ReferenceWire):
    """Edits each canvas on its way out."""

    def edit(self, canvas: dict[str, Any]) -> None:
        raise NotImplementedError

    def handle(self, frame: bytes) -> list[bytes]:
        return self._edited(super().handle(frame))

    def encode(self, body_id: str, step_index: int, center: tuple[int, int], canvas: dict[str, Any]) -> list[bytes]:
        return self._edited(super().encode(body_id, step_index, center, canvas))

    def _edited(self, frames: list[bytes]) -> list[bytes]:
        message = msgpack.decode(frames[0])
        if message.get("canvas"):
            self.edit(message["canvas"])
        return [msgpack.encode(message)]


@mutant("wire.fallthrough", "wire.no_fallthrough")
class Fallthrough(_WithDemux):
    """A step request that does not parse is tried as the legacy request."""

    class Faulty(Demux):
        def shape(self, message: Any) -> str:
            shape = super().shape(message)
            if shape == STEP_CANVAS:
                try:
                    self.step_request(message)
                except FrameError:
                    return "atlas"
            return shape


@mutant("wire.nil-is-absent", "wire.exclusive", "wire.marker")
class NilIsAbsent(_WithDemux):
    """A marker whose value is nil does not count."""

    class Faulty(Demux):
        def markers(self, message: dict[Any, Any]) -> list[str]:
            return [marker for marker in super().markers(message) if message[marker] is not None]


@mutant("wire.first-marker-wins", "wire.exclusive")
class FirstMarkerWins(_WithDemux):
    """The search for markers stops at the first."""

    class Faulty(Demux):
        def markers(self, message: dict[Any, Any]) -> list[str]:
            return super().markers(message)[:1]


@mutant("wire.truthy-marker", "wire.marker")
class TruthyMarker(_WithDemux):
    """1 or any text will do for true."""

    class Faulty(Demux):
        def is_set(self, value: Any) -> bool:
            return bool(value)


@mutant("wire.body-means-legacy", "wire.demux")
class BodyMeansLegacy(_WithDemux):
    """The legacy request is known by its body_id, which a request for city names has too."""

    class Faulty(Demux):
        def shape(self, message: Any) -> str:
            shape = super().shape(message)
            return "atlas" if shape == "city_names" and "body_id" in message else shape


@mutant("wire.trailing-bytes", "wire.bad_frame")
class TrailingBytes(_WithDemux):
    """The decoder stops at the end of the first value."""

    class Faulty(Demux):
        def decode(self, frame: bytes) -> Any:
            for end in range(1, len(frame)):
                try:
                    return super().decode(frame[:end])
                except FrameError:
                    continue
            return super().decode(frame)


@mutant("wire.keeps-leftovers", "wire.bad_frame")
class KeepsLeftovers(_WithDemux):
    """A frame that cannot be decoded stays in the buffer, in front of the next."""

    class Faulty(Demux):
        leftovers = b""

        def decode(self, frame: bytes) -> Any:
            leftovers, self.leftovers = self.leftovers, b""
            try:
                return super().decode(leftovers + frame)
            except FrameError:
                self.leftovers = b"" if leftovers else frame
                raise


@mutant("wire.extent-by-area", "wire.bad_frame")
class ExtentByArea(ReferenceWire):
    """Only the number of cells is limited, not each side."""

    class Faulty(Terrain):
        def check(self, request: Request) -> None:
            small = math.prod(request.extent) <= math.prod(self.largest_extent)
            super().check(dataclasses.replace(request, extent=(1, 1)) if small else request)

    def start(self) -> None:
        super().start()
        self.server.terrain = self.Faulty(self.server.terrain.spacings, self.server.terrain.largest_extent)


@mutant("wire.float-centre", "wire.echo")
class FloatCentre(ReferenceWire):
    """The centre passes through a double on its way back."""

    class Faulty(Server):
        def encode(self, reply: StepReply) -> bytes:
            center = tuple(int(float(metres)) for metres in reply.center)
            return super().encode(structs.replace(reply, center=center))

    server_type = Faulty


@mutant("wire.pending-with-canvas", "wire.status")
class PendingWithCanvas(ReferenceWire):
    """The reply is reused, and its last canvas is never cleared."""

    class Faulty(Server):
        canvas: dict[str, Any] | None = None

        def encode(self, reply: StepReply) -> bytes:
            self.canvas = reply.canvas or self.canvas
            return super().encode(structs.replace(reply, canvas=self.canvas))

    server_type = Faulty


@mutant("wire.pending-for-ever", "wire.pending_ends")
class PendingForEver(ReferenceWire):
    """A request that fails is never told so."""

    class Faulty(Server):
        def reply(self, request: StepRequest, status: Status, packed: Packed | None = None) -> bytes:
            failed = isinstance(status, Failure) and max(request.extent) <= min(self.terrain.largest_extent)
            return super().reply(request, "Pending" if failed else status, packed)

    server_type = Faulty


@mutant("wire.wrapped", "wire.flat")
class Wrapped(ReferenceWire):
    """The reply is wrapped in its type's name, as an enum's variant is."""

    class Faulty(Server):
        def encode(self, reply: StepReply) -> bytes:
            return msgpack.encode({"StepCanvas": reply})

    server_type = Faulty


@mutant("wire.skips-empty-lists", "wire.flat")
class SkipsEmptyLists(_WithCanvas):
    """An empty list is left out."""

    def edit(self, canvas: dict[str, Any]) -> None:
        for name in SPARSE:
            if not canvas[name]:
                del canvas[name]


@mutant("wire.byte-array", "wire.dense")
class ByteArray(_WithCanvas):
    """A PNG is written as an array of integers, as serde writes a plain Vec<u8>."""

    def edit(self, canvas: dict[str, Any]) -> None:
        for name in self.params["field_types"]:
            canvas[name]["png_bytes"] = list(canvas[name]["png_bytes"])


@mutant("wire.cliffs-as-png", "wire.sparse")
class CliffsAsPng(_WithCanvas):
    """Cliffs travel as one more dense field."""

    def edit(self, canvas: dict[str, Any]) -> None:
        mask = np.zeros((canvas["height"], canvas["width"]), np.uint8)
        canvas["cliffs"] = {"png_bytes": self.server.packer.to_png(mask)}


@mutant("wire.8-bit-cast", "wire.lossless")
class EightBitCast(ReferenceWire):
    """Every value is cast to a byte on its way into the image."""

    class Faulty(Packer):
        def checked(self, name: str, values: NDArray[Any]) -> NDArray[Any]:
            return super().checked(name, super().checked(name, values).astype(np.uint8))

    packer_type = Faulty


@mutant("wire.clamps", "wire.lossless")
class Clamps(ReferenceWire):
    """A value that does not fit is clamped in silence."""

    class Faulty(Packer):
        def checked(self, name: str, values: NDArray[Any]) -> NDArray[Any]:
            limits = np.iinfo(self.field_types[name])
            return super().checked(name, values.clip(limits.min, limits.max))

    packer_type = Faulty


@mutant("wire.16-bit-samples", "wire.lossless")
class SixteenBitSamples(ReferenceWire):
    """A 16-bit field is a 16-bit grey PNG."""

    class Faulty(Packer):
        def to_png(self, values: NDArray[Any]) -> bytes:
            if values.itemsize != 2:
                return super().to_png(values)
            file = io.BytesIO()
            Image.frombytes("I;16B", values.shape[::-1], self.samples(values)).save(file, "PNG")
            return file.getvalue()

    packer_type = Faulty


@mutant("wire.step-zero-legacy", "wire.step_zero")
class StepZeroLegacy(ReferenceWire):
    """Step 0 is passed to the legacy handler."""

    class Faulty(Server):
        def dispatch(self, shape: str, message: Any) -> bytes:
            return super().dispatch("atlas" if shape == STEP_CANVAS and message.step_index == 0 else shape, message)

    server_type = Faulty


@mutant("wire.legacy-gains-field", "wire.legacy")
class LegacyGainsField(ReferenceWire):
    """Once a step was asked for, the legacy reply carries it too."""

    class Faulty(Server):
        last_step: int | None = None

        def dispatch(self, shape: str, message: Any) -> bytes:
            if shape == STEP_CANVAS:
                self.last_step = message.step_index
            elif shape == "atlas" and self.last_step is not None:
                return msgpack.encode(self.older(shape, message) | {"step_index": self.last_step})
            return super().dispatch(shape, message)

    server_type = Faulty


@mutant("wire.one-canvas", "wire.extent")
class OneCanvas(ReferenceWire):
    """Every request is answered with a canvas of one cell."""

    class server_type(Server):
        def answer(self, request: StepRequest) -> bytes:
            fits = all(side <= most for side, most in zip(request.extent, self.terrain.largest_extent, strict=True))
            return super().answer(structs.replace(request, extent=(1, 1)) if fits else request)


@mutant("wire.narrow-integer", "wire.echo")
class NarrowInteger(ReferenceWire):
    """The encoder's test for a one-byte integer is off by one, so -129 travels as 127."""

    class server_type(Server):
        def encode(self, reply: StepReply) -> bytes:
            x, y = (127 if at == -129 else at for at in reply.center)
            return super().encode(structs.replace(reply, center=(x, y)))


@mutant("wire.handler-escapes", "wire.handler_error")
class HandlerEscapes(ReferenceWire):
    """An exception in an older handler is not caught."""

    class server_type(Server):
        def dispatch(self, shape: str, message: Any) -> bytes:
            return self.answer(message) if shape == STEP_CANVAS else msgpack.encode(self.older(shape, message))


@mutant("wire.caches-failure", "wire.handler_error")
class CachesFailure(ReferenceWire):
    """A derivation that failed once is never tried again."""

    class server_type(Server):
        def answer(self, request: StepRequest) -> bytes:
            failure = self._failures.get(request)
            return self.reply(request, failure) if failure else super().answer(request)
