"""The reference server as a library."""

import io
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import msgpack
from PIL import Image

from fe_conformance.observers.field_types import FIELD_TYPES
from fe_reference.terrain.derive import Terrain
from fe_reference.wire.demux import Demux, FrameError
from fe_reference.wire.messages import Failure, StepReply, StepRequest, packed_from
from fe_reference.wire.packing import DTYPES, Packer, PackingError
from fe_reference.wire.server import Server

FRAME = msgpack.encode(StepRequest("earth", 1, (0, 0), (4, 3), 0))


def ask(server):
    return msgpack.decode(server.handle(FRAME), type=StepReply)


@pytest.mark.parametrize(
    ("kind", "values", "mode", "samples"),
    [
        ("u8", [0, 255], "L", "00 ff"),
        ("u16", [0, 256, 32768, 65535], "LA", "0000 0100 8000 ffff"),
        ("i16", [-32768, -1, 256, 32767], "LA", "0000 7fff 8100 ffff"),
        ("u32", [256, 0x01020300, 2**32 - 1], "RGBA", "00000100 01020300 ffffffff"),
        ("i32", [-(2**31), -1, 256, 2**31 - 1], "RGBA", "00000000 7fffffff 80000100 ffffffff"),
    ],
)
def test_packing_vectors(kind, values, mode, samples):
    packer = Packer({"field": DTYPES[kind]})
    data = packer.to_png(packer.checked("field", np.array([values])))
    image = Image.open(io.BytesIO(data))
    assert (image.mode, image.tobytes()) == (mode, bytes.fromhex(samples))
    assert packer.from_png("field", data).tolist() == [values]
    assert FIELD_TYPES[kind].unpacked(bytes.fromhex(samples)) == values


def test_a_stored_reply_of_the_first_format_still_opens():
    reply = msgpack.decode(Path(__file__).with_name("reply-1.msgpack").read_bytes(), type=StepReply)
    canvas = Packer().unpack(packed_from(reply.canvas))
    assert reply.center == (2**53 + 1, -2048)
    assert canvas.fields["temp_dc"].tolist() == [[-32768, 32767]]
    assert canvas.fields["settlement_id"].tolist() == [[0, 2**32 - 1]]
    assert canvas.courses == [{"id": 1, "points": [[0, 0], [1, 2]]}]


def test_a_png_that_is_cut_or_of_another_type_is_an_error():
    packer = Packer()
    data = packer.to_png(np.arange(200, dtype=np.uint8).reshape(10, 20))
    with pytest.raises(PackingError, match="not a whole PNG"):
        packer.from_png("elev_q", data[:45])
    with pytest.raises(PackingError, match="needs LA"):
        packer.from_png("temp_dc", data)


def test_a_request_is_pending_until_the_work_is_done():
    server = Server(Terrain([2048, 512]), 1, print)
    assert [ask(server).status, ask(server).status, len(server.queue)] == ["Pending", "Pending", 1]
    server.work()
    assert Packer().unpack(packed_from(ask(server).canvas)).fields["elev_q"].shape == (3, 4)


def test_a_canvas_that_cannot_be_packed_ends_in_an_error():
    server = Server(Terrain([2048, 512]), 1, print, Packer({"depth": np.uint8}))
    ask(server)
    server.work()
    assert ask(server).status == Failure("the canvas has no depth")


@pytest.mark.parametrize(
    "frame", [b"\x81\x80\x01", b"\x81\xa1\xff\x01", b"\x91" * 100_000], ids=["key", "utf8", "deep"]
)
def test_a_frame_that_trips_the_decoder_is_a_frame_error(frame):
    with pytest.raises(FrameError):
        Demux().read(frame)


@given(st.integers(0, len(FRAME) - 1), st.binary(min_size=1, max_size=3))
def test_a_damaged_frame_is_a_frame_error_or_has_a_shape(at, damage):
    with suppress(FrameError):
        shape, message = Demux().read(FRAME[:at] + damage + FRAME[at + 1 :])
        assert isinstance(message, StepRequest) == (shape == "step_canvas")
