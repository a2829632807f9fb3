"""What the window shows at one time, and the parts that every screen has."""

from collections.abc import Callable, Sequence

from fe_viewer.toolkit import Box, Canvas, Point, palette

KEYS_HEIGHT = 28
_TIP_WIDTH = 460


class Screen:
    """Places are in the units of the canvas that was last drawn on. Keys go by pyglet's names."""

    def __init__(self) -> None:
        self.next: Screen | None = self
        """The screen to show from now on. None closes the window."""
        self.buttons: list[tuple[Box, Callable[[], object]]] = []

    @property
    def title(self) -> str:
        raise NotImplementedError

    def draw(self, canvas: Canvas) -> None:
        raise NotImplementedError

    def key(self, name: str, *, shift: bool = False) -> None:
        raise NotImplementedError

    def press(self, at: Point) -> None:
        if action := next((action for box, action in self.buttons if box.holds(*at)), None):
            action()

    def drag(self, at: Point, by: Point) -> None:
        pass

    def scroll(self, at: Point, clicks: float) -> None:
        pass

    def tick(self, seconds: float) -> bool:
        """Lets time pass. Gives whether there is something new to draw."""
        return False

    def draw_keys(self, canvas: Canvas, keys: Sequence[tuple[str, str, str]]) -> None:
        """Each is a key's cap, what it does, and the key that a click on it presses."""
        strip = canvas.box.cut_bottom(KEYS_HEIGHT)[0]
        canvas.rect(strip, palette.INK)
        x = 10.0
        for cap, meaning, name in keys:
            box = Box(x, strip.y + 5, canvas.measure(cap, size=11, style="bold") + 10, 18)
            canvas.rect(box, palette.MUTED)
            canvas.label(box, cap, palette.WHITE, size=11, style="bold", align="centre")
            x = box.right + 17 + canvas.label(Box(box.right + 5, box.y, 200, 18), meaning, palette.RULE, size=11)
            self.add_button(box._replace(w=x - box.x), name)

    def add_button(self, box: Box, key: str) -> None:
        self.buttons.append((box, lambda: self.key(key)))


def draw_tip(canvas: Canvas, pointer: Point, text: str) -> None:
    lines = canvas.wrap(text, _TIP_WIDTH, 14, size=12)
    width, height = max(canvas.measure(line, size=12) for line in lines) + 16, 16 * len(lines) + 10
    x, y = min(pointer[0] + 14, canvas.box.w - width - 4), pointer[1] + 18
    box = Box(x, y if y + height < canvas.box.h - KEYS_HEIGHT else max(0, y - height - 30), width, height)
    canvas.rect(box, palette.INK, palette.WHITE)
    for number, line in enumerate(lines):
        canvas.text((box.x + 8, box.y + 5 + 16 * number), line, palette.WHITE, size=12)
