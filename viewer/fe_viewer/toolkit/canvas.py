"""A surface to draw on, in units that do not change when the reader zooms, pans or resizes."""

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, Literal

from numpy.typing import NDArray
from PIL import Image, ImageDraw

from fe_viewer.toolkit.box import Box, Point
from fe_viewer.toolkit.lettering import Face, Style, face
from fe_viewer.toolkit.palette import INK, PAPER, Colour

Align = Literal["left", "centre", "right"]
Tip = str | Callable[[float, float], str | None]
"""What hovering shows: text, or a function of the pointer's place on the canvas."""

TEXT = 13
LEADING = 1.35


class Canvas:
    def __init__(
        self,
        width: float,
        height: float,
        *,
        scale: float = 1,
        pixels: tuple[int, int] | None = None,
        at: Point = (0, 0),
    ) -> None:
        """`pixels` is the image's size, and `at` is where in it the canvas's top left corner falls."""
        self.box = Box(0, 0, width, height)
        self.scale = scale
        self.picture = Image.new("RGB", pixels or (round(width * scale), round(height * scale)), PAPER)
        self._draw = ImageDraw.Draw(self.picture)
        self._at = at
        self._tips: list[tuple[Box, Tip]] = []

    def rect(self, box: Box, fill: Colour | None = None, outline: Colour | None = None, width: float = 1) -> None:
        """Covers at least one pixel, however thin the box."""
        left, top, right, bottom = self._corners(box)
        self._draw.rectangle((left, top, right - 1, bottom - 1), fill, outline, self._stroke(width))

    def hatch(self, box: Box, colour: Colour, spacing: float = 7) -> None:
        """Diagonal lines, so that a region does not depend on its colour alone."""
        with self.clipped(box):
            width, height = self.picture.size
            for x in range(0, width + height, max(3, round(spacing * self.scale))):
                self._draw.line((x, 0, x - height, height), colour, self._stroke(1))

    def line(self, points: Iterable[Point], colour: Colour = INK, width: float = 1) -> None:
        if len(path := [self._pixel(*point) for point in points]) > 1:
            self._draw.line(path, colour, self._stroke(width))

    def dashed(self, start: Point, end: Point, colour: Colour = INK, width: float = 1) -> None:
        (x, y), dx, dy = start, end[0] - start[0], end[1] - start[1]
        parts = min(400, round(math.hypot(dx, dy) / 5)) | 1
        for part in range(0, parts, 2):
            self.line([(x + dx * n / parts, y + dy * n / parts) for n in (part, part + 1)], colour, width)

    def arrow(self, start: Point, end: Point, colour: Colour = INK, width: float = 1) -> None:
        self.line([start, end], colour, width)
        back, length = math.atan2(start[1] - end[1], start[0] - end[0]), 6 + 2 * width
        barbs = [(end[0] + length * math.cos(a), end[1] + length * math.sin(a)) for a in (back - 0.45, back + 0.45)]
        self.polygon([end, *barbs], colour)

    def polygon(
        self, points: Iterable[Point], fill: Colour | None = None, outline: Colour | None = None, width: float = 1
    ) -> None:
        corners = list(points)
        if fill:
            self._draw.polygon([self._pixel(*corner) for corner in corners], fill)
        if outline:
            # Pillow's own wide outline allocates a mask as large as the whole image.
            self.line([*corners, corners[0]], outline, width)

    def circle(
        self, centre: Point, radius: float, fill: Colour | None = None, outline: Colour | None = None, width: float = 1
    ) -> None:
        left, top, right, bottom = self._corners(Box(*centre, 0, 0).inset(-radius))
        self._draw.ellipse((left, top, right, bottom), fill, outline, self._stroke(width))

    def cross(self, centre: Point, radius: float, colour: Colour, width: float = 2) -> None:
        x, y = centre
        for dy in (radius, -radius):
            self.line([(x - radius, y - dy), (x + radius, y + dy)], colour, width)

    def image(self, box: Box, source: Image.Image | NDArray[Any]) -> None:
        """Stretches an RGB image, or a uint8 array of (rows, columns, 3), over the box. Zooming shows every pixel."""
        image = source if isinstance(source, Image.Image) else Image.fromarray(source)
        (left, top), (right, bottom) = self._pixel(box.x, box.y), self._pixel(box.right, box.bottom)
        shown = Box(left, top, right - left, bottom - top).overlap(Box(0, 0, *self.picture.size))
        if shown.w and shown.h and image.width and image.height:
            xs = [(x - left) * image.width / (right - left) for x in (shown.x, shown.right)]
            ys = [(y - top) * image.height / (bottom - top) for y in (shown.y, shown.bottom)]
            how = Image.Resampling.NEAREST if right - left >= image.width else Image.Resampling.BOX
            part = image.resize((int(shown.w), int(shown.h)), how, (xs[0], ys[0], xs[1], ys[1]))
            self.picture.paste(part, (int(shown.x), int(shown.y)))

    def text(
        self,
        at: Point,
        text: str,
        colour: Colour = INK,
        *,
        size: float = TEXT,
        style: Style = "plain",
        align: Align = "left",
        width: float | None = None,
    ) -> float:
        """One line whose top is at `at`, cut to `width` with an ellipsis. Gives the width that it took."""
        letters = self._face(style, size)
        if width is not None:
            text = letters.shorten(text, width * self.scale + 1)
        x, y = self._pixel(*at)
        if not text or not -letters.height < y < self.picture.height:
            return letters.width(text) / self.scale
        mask = letters.mask(text)
        self._draw.bitmap((x - {"left": 0, "centre": mask.width // 2, "right": mask.width}[align], y), mask, colour)
        return mask.width / self.scale

    def label(
        self,
        box: Box,
        text: str,
        colour: Colour = INK,
        *,
        size: float = TEXT,
        style: Style = "plain",
        align: Align = "left",
    ) -> float:
        """One line, halfway down the box. If it has to be cut, hovering shows the rest."""
        x = {"left": box.x, "centre": box.centre[0], "right": box.right}[align]
        y = box.centre[1] - self._face(style, size).height / self.scale / 2
        if self.measure(text, size=size, style=style) > box.w:
            self.hover(box, text)
        return self.text((x, y), text, colour, size=size, style=style, align=align, width=box.w)

    def paragraph(
        self, box: Box, text: str, colour: Colour = INK, *, size: float = TEXT, style: Style = "plain"
    ) -> float:
        """As many wrapped lines as fit. Gives the height that they took."""
        lines = self.wrap(text, box.w, max(1, int(box.h / (size * LEADING) + 0.01)), size=size, style=style)
        for number, line in enumerate(lines):
            self.text((box.x, box.y + number * size * LEADING), line, colour, size=size, style=style)
        if lines and lines[-1].endswith("…"):
            self.hover(box, text)
        return len(lines) * size * LEADING

    def wrap(self, text: str, width: float, most: int, *, size: float = TEXT, style: Style = "plain") -> list[str]:
        return self._face(style, size).wrap(text, width * self.scale, most)

    def measure(self, text: str, *, size: float = TEXT, style: Style = "plain") -> float:
        return self._face(style, size).width(text) / self.scale

    def hover(self, box: Box, tip: Tip) -> None:
        """Of the regions under the pointer, the last one that has something to say is shown."""
        self._tips.append((box, tip))

    def tip_at(self, pixel: Point) -> str | None:
        x, y = (pixel[0] - self._at[0]) / self.scale, (pixel[1] - self._at[1]) / self.scale
        for box, tip in reversed(self._tips):
            if box.holds(x, y) and (text := tip if isinstance(tip, str) else tip(x, y)):
                return text
        return None

    @contextmanager
    def clipped(self, box: Box) -> Iterator[None]:
        """Inside `with`, nothing is drawn beyond the box."""
        whole, draw, at = self.picture, self._draw, self._at
        left, top, right, bottom = self._corners(box)
        left, top = max(0, left), max(0, top)
        self.picture = whole.crop((left, top, max(left, min(right, whole.width)), max(top, min(bottom, whole.height))))
        self._draw, self._at = ImageDraw.Draw(self.picture), (at[0] - left, at[1] - top)
        try:
            yield
            whole.paste(self.picture, (left, top))
        finally:
            self.picture, self._draw, self._at = whole, draw, at

    def _face(self, style: Style, size: float) -> Face:
        # Rounded down, so that text never outgrows a layout that was made at scale 1.
        return face(style, max(4, int(size * self.scale + 0.2)))

    def _pixel(self, x: float, y: float) -> tuple[int, int]:
        return math.floor(x * self.scale + self._at[0] + 0.5), math.floor(y * self.scale + self._at[1] + 0.5)

    def _corners(self, box: Box) -> tuple[int, int, int, int]:
        (left, top), (right, bottom) = self._pixel(box.x, box.y), self._pixel(box.right, box.bottom)
        return left, top, max(right, left + 1), max(bottom, top + 1)

    def _stroke(self, width: float) -> int:
        # Lines stop thickening, or they would hide the pixels that one zooms in to see.
        return max(1, round(width * min(self.scale, 2)))
