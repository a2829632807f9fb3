"""The id of a cell's geometry. Ids can collide, so whoever shares by id must compare the geometry too."""

import struct

Geometry = tuple[int, int, tuple[int, ...]]
"""Environment (u32), structure (u16) and the ordered surfaces (u16 each)."""

_U64 = (1 << 64) - 1


def geometry_id(geometry: Geometry) -> int:
    """64-bit FNV-1a, moved into a namespace of its own: the top four bits are 0xE, and bit 33 is set."""
    environment, structure, surfaces = geometry
    value = 0xCBF29CE484222325
    for byte in struct.pack(f"<IHI{len(surfaces)}H", environment, structure, len(surfaces), *surfaces):
        value = (value ^ byte) * 0x100000001B3 & _U64
    return value & 0x0FFFFFFDFFFFFFFF | 0xE000000200000000


def legacy_id(geometry: Geometry) -> int:
    """The id of older tools, for comparing with their output. It collides on real data."""
    environment, structure, surfaces = geometry
    value = 17
    for part in (environment, structure, *surfaces):
        value = (value * 31 + part) & _U64
    return value | 1 << 33
