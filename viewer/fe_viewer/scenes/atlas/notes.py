"""What is kept of the observer at each step, and the labels for it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from fe_conformance.observers.atlas.canvases import View
from fe_conformance.observers.atlas.frames import Frame
from fe_conformance.observers.atlas.screen import Size
from fe_conformance.observers.atlas.server import Request


class Note(NamedTuple):
    now: float
    view: View | None
    spot: tuple[float, float]
    """Where the player is, before it is floored to the grid."""
    field: str
    viewport: Size
    frame: Frame
    """The last one."""
    unanswered: tuple[Request, ...]
    answered: Request | None


def named(view: Sequence[Any] | None) -> str:
    return "nothing" if view is None else f"{view[0]}, step {view[1]}, at ({view[2]}, {view[3]})"


def shown(frame: Frame) -> str:
    terrain = frame.terrain
    known = terrain.fit if terrain and terrain.recognised and not terrain.mixed else None
    return f"{named(known.canvas.view)}: {known.field}" if known else ""
