"""Servers that are correct and unlike the reference, and then some that do too little."""

import base64
import struct
import zlib

from msgspec import Raw, msgpack

from fe_conformance.sdk import Rejected, unimplemented
from fe_conformance.sdk.wire import WireAdapter

MARKERS = {"star_map", "city_names", "browse", "step_canvas"}
SIZES = {"u8": 1, "u16": 2, "i16": 2, "u32": 4, "i32": 4}


def png(width, height, depth, colour_type, rows, interlaced=0):
    def chunk(kind, body):
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

    header = struct.pack(">IIBBBBB", width, height, depth, colour_type, 0, 0, interlaced)
    data = zlib.compress(b"".join(b"\0" + row for row in rows), 0)
    chunks = [(b"IHDR", header), (b"tEXt", b"by\0hand"), (b"IDAT", data[:5]), (b"IDAT", data[5:]), (b"IEND", b"")]
    return b"\x89PNG\r\n\x1a\n" + b"".join(chunk(*it) for it in chunks)


def fits(value, least, bits):
    return type(value) is int and least <= value < least + 2**bits


class Eager(WireAdapter):
    """Never pending. It refuses keys that it does not know, counts its legacy replies, and adds keys of its own."""

    capabilities = ["packing"]

    def start(self):
        self.count = 0

    def handle(self, frame):
        try:
            message = msgpack.decode(frame)
        except ValueError:
            return self.refuse()
        if isinstance(message, list):
            return self.older("inputs")
        markers = MARKERS & message.keys() if isinstance(message, dict) else MARKERS
        if len(markers) > 1 or any(message[marker] is not True for marker in markers):
            return self.refuse()
        shape = markers.pop() if markers else "atlas"
        if shape == "step_canvas":
            return self.step(message) if self.is_request(message) else self.refuse()
        return self.older(shape) if message.keys() == self.params["older_frames"][shape].keys() else self.refuse()

    def refuse(self):
        raise Rejected("rejected")

    def older(self, shape):
        self.count += 1
        return [msgpack.encode([self.count, self.handlers.call(shape)])]

    def is_request(self, message):
        def pair(key, least, bits):
            value = message.get(key)
            return isinstance(value, list) and len(value) == 2 and all(fits(it, least, bits) for it in value)

        numbers = all(fits(message.get(key), 0, 32) for key in ("step_index", "min_wl_m"))
        pairs = pair("center", -(2**63), 64) and pair("extent", 0, 32)
        return len(message) == 6 and isinstance(message.get("body_id"), str) and numbers and pairs

    def step(self, message):
        width, height = message["extent"]
        if width > self.params["max_width"] or height > self.params["max_height"] or message["body_id"] != "earth":
            return self.refuse()
        fields = dict.fromkeys(self.params["field_types"], [0] * (width * height))
        canvas = {"width": width, "height": height, "fields": fields, "courses": [], "cliffs": []}
        return self.encode(message["body_id"], message["step_index"], message["center"], canvas)

    def encode(self, body_id, step_index, center, canvas):
        sent = {name: [item | {"extra": 1} for item in canvas[name][::-1]] for name in ("cliffs", "courses")}
        for name, kind in self.params["field_types"].items():
            size = SIZES[kind]
            least = -(2 ** (8 * size - 1)) if kind[0] == "i" else 0
            if not all(fits(value, least, 8 * size) for value in canvas["fields"][name]):
                return self.refuse()
            data = b"".join((value - least).to_bytes(size, "big") for value in canvas["fields"][name])
            rows = [data[at : at + size * canvas["width"]] for at in range(0, len(data), size * canvas["width"])]
            sent[name] = {"png_bytes": png(canvas["width"], canvas["height"], *self.form(size), rows), "note": None}
        sent |= {"height": canvas["height"], "width": Raw(b"\xcf" + canvas["width"].to_bytes(8, "big"))}
        return self.reply(body_id, step_index, center, "Ready", canvas=sent)

    def form(self, size):
        return 8, {1: 0, 2: 4, 4: 6}[size]

    def reply(self, body_id, step_index, center, status, **more):
        return [
            msgpack.encode(more | {"status": status, "center": center, "step_index": step_index, "body_id": body_id})
        ]


class Slow(Eager):
    """Takes all ten tries, over an oversized extent too. It refuses with replies, and has 16-bit samples."""

    capabilities = []
    rounds = 9

    def start(self):
        super().start()
        self.waiting = {}

    def settle(self):
        self.waiting = {key: rounds - 1 for key, rounds in self.waiting.items()}

    def step(self, message):
        if self.waiting.setdefault(str(sorted(message.items())), self.rounds) > 0:
            return self.reply(message["body_id"], message["step_index"], message["center"], "Pending")
        self.echo = message["body_id"], message["step_index"], message["center"]
        return super().step(message)

    def handle(self, frame):
        self.echo = "", 0, [0, 0]
        return super().handle(frame)

    def refuse(self):
        return self.reply(*self.echo, {"Error": "no"})

    def form(self, size):
        return (16, 0) if size == 2 else super().form(size)


class TooSlow(Slow):
    rounds = 10


class RejectsAll(Eager):
    def handle(self, frame):
        return self.refuse()


class Silent(Eager):
    def refuse(self):
        return []


class Raises(Eager):
    def refuse(self):
        raise ValueError("a bad frame")


class AlwaysFails(Eager):
    def step(self, message):
        return self.reply(message["body_id"], message["step_index"], message["center"], {"Error": "no terrain"})


class SignedStep(Eager):
    """Holds the step in an i32."""

    def reply(self, body_id, step_index, *rest, **more):
        return super().reply(body_id, (step_index + 2**31) % 2**32 - 2**31, *rest, **more)


class TwoMessages(Eager):
    def reply(self, *echo, **more):
        return super().reply(*echo, **more) * 2


class OwnFormAtStepZero(Eager):
    def step(self, message):
        frames = super().step(message)
        return frames if message["step_index"] else [msgpack.encode({"region_grid": [0]})]


class PutsOffEncoding(Eager):
    def serve_encode(self, body_id, step_index, center, **canvas):
        frames = self.reply(body_id, step_index, [int(metres) for metres in center], "Pending")
        return [base64.b64encode(frame).decode() for frame in frames]


class CannotEncode(Eager):
    @unimplemented
    def encode(self, *arguments):
        return super().encode(*arguments)


class ShortHeadersOnly(Eager):
    """Knows an array by a first byte that only those of up to 15 items have."""

    def handle(self, frame):
        return self.refuse() if frame[:1] in (b"\xdc", b"\xdd") else super().handle(frame)


class TrustsTheFirstOfAPair(Eager):
    def is_request(self, message):
        center = message.get("center")
        checked = {"center": [0, *center[1:]]} if isinstance(center, list) else {}
        return super().is_request(message | checked)


class StepZeroWarmsTheLegacyReply(Eager):
    """The legacy reply changes once a canvas of step 0 has been served twice."""

    served = 0

    def step(self, message):
        self.served += message["step_index"] == 0
        self.count += self.served > 1
        return super().step(message)


class SniffsMarkers(Eager):
    """Looks for the markers' bytes before it decodes, and so refuses one whose length is written in more bytes."""

    def handle(self, frame):
        missed = any(marker.encode() in frame and msgpack.encode(marker) not in frame for marker in MARKERS)
        return self.refuse() if missed else super().handle(frame)


class ThirtyTwoBitsUnbiased(Eager):
    """An i32 travels in two's complement."""

    def encode(self, body_id, step_index, center, canvas):
        for name, kind in self.params["field_types"].items():
            if kind == "i32":
                values = canvas["fields"][name]
                canvas["fields"][name] = [(it % 2**32) - 2**31 if fits(it, -(2**31), 32) else it for it in values]
        return super().encode(body_id, step_index, center, canvas)


class SixteenBitsAlwaysSigned(Eager):
    """Knows one type of 16 bits, and so refuses the upper half of a u16."""

    def start(self):
        super().start()
        kinds = self.params["field_types"]
        self.params = self.params | {"field_types": {name: kind.replace("u16", "i16") for name, kind in kinds.items()}}
