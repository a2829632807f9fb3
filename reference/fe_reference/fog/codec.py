"""The save: Base64 of u16 width, u16 height and one bit a tile."""

import base64
import struct

_HEADER = struct.Struct("<HH")
_TO_DIGITS = b"0".ljust(256, b"1")
_FROM_DIGITS = bytes.maketrans(b"01", b"\x00\x01")


def encode(width: int, height: int, tiles: bytes | bytearray) -> str:
    # The first tile is the lowest bit of one long little-endian number.
    bits = int(tiles.translate(_TO_DIGITS)[::-1], 2)
    return base64.b64encode(_HEADER.pack(width, height) + bits.to_bytes((len(tiles) + 7) // 8, "little")).decode()


def decode(text: str, width: int, height: int) -> bytes | None:
    """One byte of 0 or 1 a tile, or None unless this is a whole save of a map of that size."""
    try:
        data = base64.b64decode(text, validate=True)
    except ValueError:
        return None
    count = width * height
    if len(data) != _HEADER.size + (count + 7) // 8 or _HEADER.unpack_from(data) != (width, height):
        return None
    bits = int.from_bytes(data[_HEADER.size :], "little")
    return f"{bits:0{count}b}".encode()[::-1][:count].translate(_FROM_DIGITS)
