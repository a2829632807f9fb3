"""Format 1: a header, the blobs with no gaps, and a table that ascends by key. Integers are little-endian."""

import struct
import zlib
from typing import NamedTuple

from fe_reference.pak.errors import Corrupt, Stale

MAGIC = b"FEPK"
FORMAT = 1

_FIELDS = struct.Struct("<4sIIIQQI")
HEADER_SIZE = _FIELDS.size + 4
ROW = struct.Struct("<QQII")
"""Key, offset, length and CRC-32."""


class Stamp(NamedTuple):
    """What a pak was made by and from."""

    tool_version: int
    source_iteration: int


class Receipt(NamedTuple):
    offset: int
    length: int
    crc: int


class Header(NamedTuple):
    stamp: Stamp
    table_offset: int
    rows: int
    table_crc: int

    def encode(self) -> bytes:
        fields = _FIELDS.pack(MAGIC, FORMAT, *self.stamp, self.table_offset, self.rows, self.table_crc)
        return fields + zlib.crc32(fields).to_bytes(4, "little")


def decode_header(data: bytes) -> Header:
    if len(data) != HEADER_SIZE or not data.startswith(MAGIC):
        raise Corrupt("this is not a pak, or its header is cut short")
    _, version, tool_version, source_iteration, table_offset, rows, table_crc = _FIELDS.unpack_from(data)
    if zlib.crc32(data[:-4]) != int.from_bytes(data[-4:], "little"):
        raise Corrupt("the header fails its checksum")
    if version != FORMAT:
        raise Stale(f"the pak has format {version}, and this reader knows format {FORMAT}")
    return Header(Stamp(tool_version, source_iteration), table_offset, rows, table_crc)


def make_key(asset_type: int, file_id: int) -> int:
    if not (0 <= asset_type < 1 << 32 and 0 <= file_id < 1 << 32):
        raise ValueError(f"asset type {asset_type} and file id {file_id} must each fit 32 unsigned bits")
    return asset_type << 32 | file_id


def split_key(key: int) -> tuple[int, int]:
    return key >> 32, key & 0xFFFFFFFF
