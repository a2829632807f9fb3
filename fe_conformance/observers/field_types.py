"""The types of a canvas's dense fields, as the `wire` and `atlas` specs name them."""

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


FIELD_TYPES = {
    "u8": FieldType(1, False),
    "u16": FieldType(2, False),
    "i16": FieldType(2, True),
    "u32": FieldType(4, False),
    "i32": FieldType(4, True),
}
