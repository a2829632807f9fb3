"""What a suite supplies to be seen: the module `fe_viewer.scenes.<suite>` names a subclass of Scene as `SCENE`.

An observer only goes forward, and a reader goes anywhere. So the viewer runs the observer over the case once, and a
scene has two sources, cheaper first:

1. `moment.played`: the step's recorded arguments, reply, `seen` and facts. These need no `observer`.
2. `note`: what it returns after each step is kept, for every step. It runs thousands of times as a long case opens, so
   keep references to values that the observer will not change again, copy little, and leave the work to `draw`.
"""

from dataclasses import dataclass
from typing import Generic, TypeVar

from fe_conformance.engine.cases import Case, Played
from fe_conformance.observers.base import Observer
from fe_conformance.steps import Facts, Reply
from fe_viewer.toolkit import Canvas

WIDTH, HEIGHT = 960, 560
"""Every scene's canvas. The window scales it, so one layout is enough."""

ObserverT = TypeVar("ObserverT", bound=Observer)
NoteT = TypeVar("NoteT")


@dataclass(frozen=True)
class Moment(Generic[ObserverT]):
    """The step to draw. A step that got no reply is never given to a suite's scene."""

    index: int
    """Counted from 0, as `case.steps` and `notes` are. Show the reader `index + 1`."""
    played: Played
    reply: Reply
    failing: bool
    """Whether `case.invariant` broke at this step."""
    observer: ObserverT
    """As it was after the case's last step, whichever step this is. Only read it."""
    blamed: frozenset[str] = frozenset()
    """The names in the expression that failed, at the failing step."""

    def blames(self, *names: str) -> bool:
        """Whether the invariant broke here over one of these facts (`store.chars`) or groups (`store`)."""
        return any(it in names or it.partition(".")[0] in names for it in self.blamed)

    @property
    def facts(self) -> Facts:
        return self.played.facts


class Scene(Generic[ObserverT, NoteT]):
    """Made once for a case. If it raises, as on a case that was edited by hand, the generic scene stands in."""

    observer: type[ObserverT] | None = None

    def __init__(self, case: Case) -> None:
        self.case = case
        self.notes: list[NoteT] = []
        """One for each step that has a reply. It is complete before the first `draw`, so whatever is derived from
        the whole case, such as a timeline's events, can be a `functools.cached_property`."""

    def note(self, observer: ObserverT, played: Played) -> NoteT:
        """What to keep of the observer, which has just seen this step. Steps come once each, in order."""
        return None  # type: ignore[return-value]

    def draw(self, canvas: Canvas, moment: Moment[ObserverT]) -> None:
        """Draws one step, the same whatever was drawn before. Start with `headline`.

        Tell what the step did, and judge nothing: at the failure, the spec's sentence takes the headline's place.
        The invariant, its values and the step's arguments are shown around the scene, so do not repeat them.
        """
        raise NotImplementedError
