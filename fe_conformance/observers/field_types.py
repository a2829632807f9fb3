"""The types of a canvas's dense fields, as the `wire` and `atlas` specs name them."""

import struct
from typing import NamedTuple


class FieldType(NamedTuple):
    size: int
    """In bytes."""
    signed: bool

    @property
    def lowest(self) -> int:
        return -(1 << 8 * self.size - 1) if self.signed else 0

    @property
    def highest(self) -> int:
        return self.lowest + (1 << 8 * self.size) - 1

    def unpacked(self, samples: bytes) -> list[int]:
        """The values that these bytes hold, each most significant byte first and counted from the lowest."""
        code, lowest = {1: "B", 2: "H", 4: "I"}[self.size], self.lowest
        return [lowest + sample for sample in struct.unpack(f">{len(samples) // self.size}{code}", samples)]


FIELD_TYPES = {
    "u8": FieldType(1, False),
    "u16": FieldType(2, False),
    "i16": FieldType(2, True),
    "u32": FieldType(4, False),
    "i32": FieldType(4, True),
}
