"""Reads a PNG strictly. Pillow alone forgives bad checksums, missing rows and bytes after the end."""

import io
import struct
import zlib
from functools import lru_cache
from typing import NamedTuple

from PIL import Image

SIGNATURE = b"\x89PNG\r\n\x1a\n"
COLOUR_TYPES = {0: "grey", 2: "RGB", 3: "palette", 4: "grey and alpha", 6: "RGBA"}

_CHANNELS = {0: 1, 2: 3, 3: 1, 4: 2, 6: 4}
# The first column and row of each pass, and the distances between them.
_PLAIN = ((0, 0, 1, 1),)
_ADAM7 = ((0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2), (0, 1, 1, 2))


class BadPng(Exception):
    """The message completes a sentence that starts with the field's name."""


class Png(NamedTuple):
    depth: int
    colour_type: int
    samples: bytes
    """Row by row. They mean something only at a depth of 8."""


# A request that is repeated brings the same PNGs again.
@lru_cache(maxsize=32)
def read_png(data: bytes, width: int, height: int) -> Png:
    chunks = _chunks(data)
    if chunks[0][0] != b"IHDR" or len(chunks[0][1]) != 13:
        raise BadPng("has no PNG header")
    columns, rows, depth, colour_type, _, _, interlaced = struct.unpack(">IIBBBBB", chunks[0][1])
    if (columns, rows) != (width, height):
        raise BadPng(f"is {columns}x{rows}, and the canvas is {width}x{height}")
    try:
        expected = _stream_size(width, height, depth * _CHANNELS[colour_type], interlaced)
        stream = zlib.decompressobj()
        pixels = stream.decompress(b"".join(body for kind, body in chunks if kind == b"IDAT"), expected + 1)
        if len(pixels) != expected or not stream.eof:
            raise BadPng("has pixel data of the wrong length")
        with Image.open(io.BytesIO(data), formats=["PNG"]) as image:
            return Png(depth, colour_type, image.tobytes())
    except BadPng:
        raise
    except Exception as error:  # Pillow has no one type for a file that it cannot read.
        raise BadPng(f"cannot be decoded as a PNG ({type(error).__name__})") from error


def _chunks(data: bytes) -> list[tuple[bytes, bytes]]:
    if not data.startswith(SIGNATURE):
        raise BadPng("is not a PNG")
    chunks: list[tuple[bytes, bytes]] = []
    at = len(SIGNATURE)
    while not chunks or chunks[-1][0] != b"IEND":
        end = at + 8 + int.from_bytes(data[at : at + 4])
        if end + 4 > len(data):
            raise BadPng("is a truncated PNG")
        if zlib.crc32(data[at + 4 : end]) != int.from_bytes(data[end : end + 4]):
            raise BadPng("has a wrong checksum")
        chunks.append((data[at + 4 : at + 8], data[at + 8 : end]))
        at = end + 4
    if at < len(data):
        raise BadPng(f"has {len(data) - at} bytes after its PNG")
    return chunks


def _stream_size(width: int, height: int, pixel_bits: int, interlaced: int) -> int:
    passes = [(len(range(x, width, dx)), len(range(y, height, dy))) for x, y, dx, dy in (_PLAIN, _ADAM7)[interlaced]]
    return sum(rows * (1 + (columns * pixel_bits + 7) // 8) for columns, rows in passes if columns)
