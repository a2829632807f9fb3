"""Okabe and Ito's colours, which stay apart under every common colour blindness.

FAULT is kept for what is wrong, and never stands alone: give it a label, a ring or a hatch too.
"""

Colour = tuple[int, int, int]

WHITE: Colour = (255, 255, 255)
PAPER: Colour = (244, 245, 247)
RULE: Colour = (208, 212, 219)
GREY: Colour = (150, 156, 166)
MUTED: Colour = (92, 99, 112)
INK: Colour = (24, 28, 36)

BLUE: Colour = (0, 114, 178)
SKY: Colour = (86, 180, 233)
GREEN: Colour = (0, 158, 115)
YELLOW: Colour = (240, 228, 66)
ORANGE: Colour = (230, 159, 0)
PURPLE: Colour = (204, 121, 167)
VERMILION: Colour = (213, 94, 0)

FAULT = VERMILION
GOOD = BLUE
SERIES = (BLUE, ORANGE, GREEN, PURPLE, SKY, YELLOW)
"""For things that only need telling apart."""


def mix(colour: Colour, other: Colour, share: float) -> Colour:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(colour, other, strict=True))
    return red, green, blue


def tint(colour: Colour, share: float = 0.82) -> Colour:
    """A pale form, to stand behind INK text."""
    return mix(colour, WHITE, share)


FAULT_TEXT = mix(FAULT, INK, 0.22)
"""Dark enough to read in small type."""
