"""A display that draws into an image, with no window."""

from collections.abc import Iterable, Sequence

from PIL import Image, ImageDraw

LINE_COLOURS = {"course": (40, 110, 220), "cliff": (70, 30, 20)}


class ImageSurface:
    def __init__(self, width: int, height: int) -> None:
        self.image = Image.new("RGBA", (width, height))

    def upload(self, pixels: memoryview) -> None:
        self.image.frombytes(pixels.tobytes())

    def free(self) -> None:
        self.image.close()


class ImageDisplay:
    def __init__(self, viewport: tuple[int, int]) -> None:
        self.screen = Image.new("RGB", viewport)

    def new_frame(self) -> None:
        self.screen = Image.new("RGB", self.screen.size)

    def surface(self, width: int, height: int) -> ImageSurface:
        return ImageSurface(width, height)

    def blit(self, surface: ImageSurface, to: Sequence[float]) -> None:
        x, y, width, height = map(round, to)
        self.screen.paste(surface.image.resize((width, height), Image.Resampling.NEAREST), (x, y))

    def polyline(self, kind: str, points: Iterable[Sequence[float]]) -> None:
        ImageDraw.Draw(self.screen).line([(x, y) for x, y in points], LINE_COLOURS[kind])
