"""The invariant in words, with the values that broke it."""

from fe_conformance.engine.cases import Case
from fe_viewer.toolkit import Box, Canvas, palette
from fe_viewer.toolkit.canvas import LEADING
from fe_viewer.toolkit.lettering import Style


def title(case: Case) -> str:
    return case.invariant or f"{case.suite}: adapter fault"


class Caption:
    """Laid out first, since what is below it depends on its height."""

    def __init__(self, ruler: Canvas, case: Case, room: Box, *, past: bool = False) -> None:
        """`past` is for a failure that a new run no longer has."""
        self.case, self.room, self.past = case, room, past
        self._colour = palette.MUTED if past else palette.FAULT_TEXT
        says = case.says or ("" if case.invariant else "The adapter crashed, hung or broke the protocol.")
        parts: list[tuple[str, palette.Colour, int, Style, int]] = [
            (says, palette.INK, 16, "bold", 3),
            (case.detail, self._colour, 13, "mono", 3),
            (case.why and f"Why it matters: {case.why}", palette.MUTED, 12, "plain", 2),
        ]
        self._paragraphs = []
        y = 31.0
        for text, colour, size, style, most in parts:
            if lines := len(ruler.wrap(text, room.w - 32, most, size=size, style=style)):
                box = Box(room.x + 18, room.y + y, room.w - 32, lines * size * LEADING)
                self._paragraphs.append((box, text, colour, size, style))
                y += box.h + 3
        self.height = round(y + 5)

    def draw(self, canvas: Canvas) -> None:
        case, box = self.case, self.room._replace(h=self.height)
        canvas.rect(box, palette.WHITE)
        canvas.rect(box._replace(w=6), palette.GREY if self.past else palette.FAULT)
        canvas.rect(box.cut_bottom(1)[0], palette.RULE)
        line = Box(box.x + 18, box.y + 8, box.w - 32, 20)
        verdict = f"{title(case)} {'was' if self.past else 'is'} broken" if case.invariant else title(case)
        used = canvas.label(line, verdict, self._colour, style="bold")
        notes = [
            f"at step {case.failed_step:,} of {len(case.steps):,}" if case.failed_step > 0 else "at start-up",
            f"profile {case.profile}",
            case.implementation,
            "" if case.confirmed else "not confirmed in a new process",
        ]
        canvas.label(line.cut_left(used, gap=6)[1], "  ·  ".join(filter(None, notes)), palette.MUTED)
        for place, text, colour, size, style in self._paragraphs:
            canvas.paragraph(place, text, colour, size=size, style=style)
