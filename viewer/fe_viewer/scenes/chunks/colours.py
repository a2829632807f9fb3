"""A colour for each value that a pixel can have."""

from fe_conformance.observers.chunks.pieces import BACKDROP_PIXEL, UNKNOWN_TYPE
from fe_viewer.toolkit.palette import BLUE, GREEN, GREY, INK, PURPLE, SKY, WHITE, YELLOW, Colour, mix, tint

_TYPES = [
    *(tint(colour, 0.45) for colour in (GREEN, SKY, YELLOW, GREY)),
    *(mix(colour, INK, 0.1) for colour in (BLUE, PURPLE, GREEN, SKY, YELLOW)),
]
PIXELS: list[Colour] = [WHITE, *_TYPES, *[INK] * (UNKNOWN_TYPE - len(_TYPES)), tint(GREY)]


def name_of(pixel: int) -> str:
    return {0: "nothing", BACKDROP_PIXEL: "backdrop", UNKNOWN_TYPE: "an unknown type"}.get(pixel, f"type {pixel}")
