"""Where tiles fall in pixels. In map pixels, tile (x, y) is centred on (32 (x - y), 16 (x + y))."""

from math import ceil, floor

HALF_WIDTH, HALF_HEIGHT = 32, 16

Box = tuple[int, int, int, int]
"""Left, top, right and bottom. The last two are exclusive."""

Offset = tuple[int, int]
"""Where the centre of tile (0, 0) is on the screen."""

FAR = 1 << 40
EVERYWHERE: Box = (-FAR * 4, -FAR * 4, FAR * 4, FAR * 4)

# Two right ways to compute an offset from a camera such as 0.1 can land on either side of a whole pixel.
_FLOAT_ERROR = 1e-6


def snap(value: float) -> int:
    """The nearest pixel, halves upward."""
    if type(value) is int and -FAR < value < FAR:
        return value
    return floor(min(max(value, -FAR), FAR) + 0.5)


def snap_box(x: float, y: float, width: float, height: float) -> Box:
    return snap(x), snap(y), snap(x + width), snap(y + height)


def overlap(a: Box, b: Box) -> Box | None:
    left, top, right, bottom = a
    if b[0] > left:
        left = b[0]
    if b[1] > top:
        top = b[1]
    if b[2] < right:
        right = b[2]
    if b[3] < bottom:
        bottom = b[3]
    return (left, top, right, bottom) if left < right and top < bottom else None


def moved(box: Box, dx: int, dy: int) -> Box:
    return box[0] + dx, box[1] + dy, box[2] + dx, box[3] + dy


def area(box: Box) -> int:
    return (box[2] - box[0]) * (box[3] - box[1])


def allowed_offsets(x: float, y: float, width: int, height: int) -> list[Offset]:
    """The floor and the ceiling of the camera's pixel offset, on each axis."""
    across = width / 2 - (x - y) * HALF_WIDTH
    down = height / 2 - (x + y) * HALF_HEIGHT
    slack = _FLOAT_ERROR if x * 64 % 1 or y * 64 % 1 else 0
    columns = range(floor(across - slack), ceil(across + slack) + 1)
    return [(column, row) for row in range(floor(down - slack), ceil(down + slack) + 1) for column in columns]
