"""The frames that the harness builds, and how it reads replies."""

import io
import itertools
import json
import struct
import zlib
from base64 import b64encode

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import msgpack
from PIL import Image

from fe_conformance.engine.judge import Judge
from fe_conformance.errors import AdapterFault
from fe_conformance.observers.wire.frames import MARKERS, Frames
from fe_conformance.observers.wire.observer import WireObserver
from fe_conformance.observers.wire.png import SIGNATURE, BadPng, read_png
from fe_conformance.spec.catalog import Catalog
from fe_conformance.steps import Reply, Setup, Step

SUITE = Catalog().suite("wire")
PARAMS = {name: param["default"] for name, param in SUITE.params.items()}
INPUTS = {"bodies": ["earth"], "cutoffs": [0], "range_m": 2**24}
SETUP = Setup("wire", "ladder-b", PARAMS, ["handle", "encode"], {"packing": {}}, INPUTS)
REQUEST = {"body": "earth", "step": 1, "x": -2048, "y": 0, "width": 2, "height": 1, "cutoff": 0}
REQUEST |= {"reverse": False, "wide": False}


def observe(message):
    reply = Reply(result=[b64encode(msgpack.encode(message)).decode()])
    return WireObserver(SETUP).observe(Step("request", REQUEST), reply, {"tries": 1})


def grey(width, height, stream, interlaced=0):
    header = struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, interlaced)
    chunks = [b"IHDR" + header, b"IDAT" + zlib.compress(stream), b"IEND"]
    return SIGNATURE + b"".join((len(it) - 4).to_bytes(4) + it + zlib.crc32(it).to_bytes(4) for it in chunks)


def test_the_256_combinations_of_markers():
    judge = Judge(list(SUITE.invariants.values()), PARAMS | {"inputs": INPUTS}, "")
    digests = set()
    for values in itertools.product(["absent", "true", "false", "nil"], repeat=4):
        step = Step("markers", dict(zip(MARKERS, values, strict=True), legacy_keys=True, reverse=False))
        facts = WireObserver(SETUP).observe(step, Reply(), {"tries": 1})
        judge.step(step, Reply(), facts)
        digests.add(facts["frame"]["digest"])
    assert (judge.counts["wire.marker"], judge.counts["wire.exclusive"], len(digests)) == (8, 243, 256)


def test_wide_and_reversed_requests_mean_the_same():
    plain, odd = (Frames(SETUP).request(**REQUEST | {"wide": it, "reverse": it}).data for it in (False, True))
    assert msgpack.decode(odd) == msgpack.decode(plain)
    assert b"\xd3\xff\xff\xff\xff\xff\xff\xf8\x00" in odd
    assert odd.startswith(b"\xdf\0\0\0\6")
    assert b"\xdb\0\0\0\5earth" in odd
    assert odd.index(b"min_wl_m") < odd.index(b"step_canvas")


def test_an_interlaced_png_is_read():
    assert read_png(grey(2, 2, b"\0\x01" + b"\0\x02" + b"\0\x03\x04", interlaced=1), 2, 2).samples == b"\1\2\3\4"


GOOD = grey(2, 2, b"\0\1\2\0\3\4")


@pytest.mark.parametrize(
    ("data", "why"),
    [
        (GOOD + GOOD, "bytes after its PNG"),
        (GOOD[:-1], "truncated"),
        (GOOD[:-1] + b"\0", "checksum"),
        (grey(2, 2, b"\0\1\2"), "wrong length"),
        (grey(2, 2, bytes(10**6)), "wrong length"),
        (grey(2, 2, b"\x09\1\2\0\3\4"), "cannot be decoded"),
        (grey(4, 1, bytes(5)), "is 4x1"),
        (b"GIF89a", "not a PNG"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_one_png_of_the_right_size(data, why):
    with pytest.raises(BadPng, match=why):
        read_png(data, 2, 2)


def test_a_palette_is_one_png_but_is_not_the_packing():
    file = io.BytesIO()
    Image.new("P", (2, 1)).save(file, "PNG")
    facts = observe({"status": "Ready", "canvas": {"width": 2, "height": 1, "elev_q": {"png_bytes": file.getvalue()}}})
    assert facts["canvas"]["dense"]["elev_q"] == {"sent_as": "bin", "problem": None, "pixel": "1-bit palette"}


@pytest.mark.parametrize("change", [{"step_index": True}, {"center": [-2048.0, 0]}, {"body_id": b"earth"}])
def test_an_equal_value_of_another_type_is_no_echo(change):
    reply = {"body_id": "earth", "step_index": 1, "center": [-2048, 0], "status": "Pending"}
    assert observe(reply)["echo"]["got"] == observe(reply)["echo"]["asked"] != observe(reply | change)["echo"]["got"]


KEYS = st.sampled_from(["status", "canvas", "center", "width", "height", "elev_q", "png_bytes", "cliffs", "Error", 3])
LEAVES = st.none() | st.booleans() | st.integers(-5, 300) | st.floats() | st.binary(max_size=9) | st.just("Ready")
ANYTHING = st.recursive(LEAVES, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=5))


@given(ANYTHING, st.dictionaries(KEYS, ANYTHING, max_size=4))
def test_any_reply_gives_facts_that_can_be_saved(message, canvas):
    for sent in (message, {"status": message, "canvas": {"width": 2, "height": 1} | canvas}):
        assert json.loads(json.dumps(observe(sent), allow_nan=False))["answer"]["messages"] == 1


def test_a_result_that_is_not_base64_is_the_adapters_fault():
    with pytest.raises(AdapterFault, match="Base64"):
        WireObserver(SETUP).observe(Step("request", REQUEST), Reply(result=["é!"]), {"tries": 1})
