"""Text in the shipped fonts. Lines are joined from cached glyphs, since FreeType takes a millisecond for each."""

from bisect import bisect_right
from functools import lru_cache
from itertools import accumulate
from pathlib import Path
from typing import Literal

from PIL import Image, ImageDraw, ImageFont

Style = Literal["plain", "bold", "mono"]

_FILES = {"plain": "DejaVuSans.ttf", "bold": "DejaVuSans-Bold.ttf", "mono": "DejaVuSansMono.ttf"}
_NO_SUCH_CHARACTER = "\U0010ffff"
# More than fit across any screen, so that a megabyte of text costs no more than a line.
LONGEST_LINE = 600


class Face:
    """One style at one size. A character that is invisible, or that the font lacks, is drawn as its escape."""

    def __init__(self, style: Style, pixels: int) -> None:
        # The basic layout is the same on every machine, and never reorders text.
        path = Path(__file__).with_name("fonts") / _FILES[style]
        self._font = ImageFont.truetype(path, pixels, layout_engine=ImageFont.Layout.BASIC)
        self._mono = style == "mono"
        self.height = sum(self._font.getmetrics())
        self._missing = self._render(_NO_SUCH_CHARACTER)
        self._glyphs: dict[str, bytes] = {}

    def width(self, text: str) -> int:
        return sum(len(self._glyph(character)) for character in text[:LONGEST_LINE]) // self.height

    def mask(self, text: str) -> Image.Image:
        columns = b"".join(map(self._glyph, text[:LONGEST_LINE]))
        sideways = Image.frombytes("L", (self.height, len(columns) // self.height), columns)
        return sideways.transpose(Image.Transpose.TRANSPOSE)

    def shorten(self, text: str, width: float) -> str:
        if self._fitting(text, width) == len(text):
            return text
        return text[: self._fitting(text, width - self.width("…"))] + "…"

    def wrap(self, text: str, width: float, most: int) -> list[str]:
        """At most `most` lines. The last ends in an ellipsis if there is more."""
        lines: list[str] = []
        text = text[: (most + 1) * LONGEST_LINE].replace("\r\n", "\n")
        while text and len(lines) < most - 1:
            first = text[: LONGEST_LINE + 1].partition("\n")[0]
            end = max(1, self._fitting(first, width))
            if end >= len(first):
                lines.append(first)
                text = text[len(first) + 1 :]
            else:
                space = first.rfind(" ", end // 2, end + 1)
                lines.append(first[: space if space > 0 else end])
                text = text[space + 1 if space > 0 else end :]
        return [*lines, self.shorten(text.rstrip("\n").replace("\n", " ↵ "), width)] if text and most > 0 else lines

    def _fitting(self, text: str, width: float) -> int:
        ends = list(accumulate(map(len, map(self._glyph, text[:LONGEST_LINE]))))
        return bisect_right(ends, width * self.height)

    def _glyph(self, character: str) -> bytes:
        glyph = self._glyphs.get(character)
        if glyph is None:
            glyph = self._render(character) if character.isprintable() else self._missing
            blank = character != " " and not any(glyph)
            if not (character.isascii() and character.isprintable()) and (blank or glyph == self._missing):
                glyph = b"".join(map(self._glyph, character.encode("unicode_escape").decode()))
            self._glyphs[character] = glyph
        return glyph

    def _render(self, character: str) -> bytes:
        """The glyph's pixels, column by column, so that joining bytes sets glyphs side by side."""
        left, _, right, _ = self._font.getbbox(character)
        if self._mono:
            left, right = 0, self._font.getlength("0")
        image = Image.new("L", (max(1, round(right - left)), self.height))
        ImageDraw.Draw(image).text((-left, 0), character, fill=255, font=self._font)
        return image.transpose(Image.Transpose.TRANSPOSE).tobytes()


@lru_cache(maxsize=128)
def face(style: Style, pixels: int) -> Face:
    return Face(style, pixels)
