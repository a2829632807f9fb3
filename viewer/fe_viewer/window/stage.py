"""The part of the window that shows the scene, with its pan and zoom."""

from fe_viewer.film import Film
from fe_viewer.scene import HEIGHT, WIDTH
from fe_viewer.toolkit import Box, Canvas, Point, meter, palette

MOST_ZOOM = 32


class Stage:
    def __init__(self) -> None:
        self.box = Box(0, 0, WIDTH, HEIGHT)
        self.zoom = 1.0
        self._centre: Point = (WIDTH / 2, HEIGHT / 2)
        self._drawn: tuple[object, Canvas] | None = None

    def zoom_by(self, factor: float, at: Point | None = None) -> None:
        """What is under `at` stays there."""
        at = at or self.box.centre
        before = self._scale
        self.zoom = min(MOST_ZOOM, max(1.0, self.zoom * factor))
        moved = 1 - self._scale / before
        self.pan(((at[0] - self.box.centre[0]) * moved, (at[1] - self.box.centre[1]) * moved))

    def pan(self, by: Point) -> None:
        def within(centre: float, shown: float, whole: float) -> float:
            half = min(whole, shown / self._scale) / 2
            return min(max(centre, half), whole - half)

        x, y = self._centre[0] - by[0] / self._scale, self._centre[1] - by[1] / self._scale
        self._centre = within(x, self.box.w, WIDTH), within(y, self.box.h, HEIGHT)

    def draw(self, canvas: Canvas, box: Box, film: Film, index: int) -> None:
        self.box = box
        if not film.ready:
            done, total = film.observed, len(film.case.steps)
            meter(canvas, box.inset(box.w / 4, box.h / 2 - 16), done, total, f"Reading step {done:,} of {total:,}")
            return
        self.pan((0, 0))
        scale, pixels = self._scale * canvas.scale, (round(box.w * canvas.scale), round(box.h * canvas.scale))
        corner = round(pixels[0] / 2 - self._centre[0] * scale), round(pixels[1] / 2 - self._centre[1] * scale)
        view = film, index, scale, pixels, corner
        if self._drawn is None or self._drawn[0] != view:
            self._drawn = view, film.draw(index, lambda: Canvas(WIDTH, HEIGHT, scale=scale, pixels=pixels, at=corner))
        scene = self._drawn[1]
        left, top = round(box.x * canvas.scale), round(box.y * canvas.scale)
        canvas.picture.paste(scene.picture, (left, top))
        canvas.hover(box, lambda x, y: _tip(scene, (x * canvas.scale - left, y * canvas.scale - top)))
        if self.zoom > 1:
            badge = Box(box.right - 70, box.bottom - 26, 62, 20)
            canvas.rect(badge, palette.INK)
            canvas.label(badge, f"{self.zoom:.0%}", palette.WHITE, size=12, align="centre")

    @property
    def _scale(self) -> float:
        return min(self.box.w / WIDTH, self.box.h / HEIGHT) * self.zoom


def _tip(scene: Canvas, pixel: Point) -> str | None:
    try:
        return scene.tip_at(pixel)
    except Exception as error:  # As in drawing: nothing vouches for what a case holds.
        return f"Was the case edited? ({type(error).__name__})"
