"""What a suite supplies in Python. Each part is optional, and is made afresh for every case."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any, Generic, TypeVar

from fe_conformance.hosts.base import Hosts
from fe_conformance.hosts.link import Link as Link
from fe_conformance.steps import Facts, Json, Reply, Setup, Step


class Observer:
    """Turns steps into facts. It holds no limit and no verdict: those stand in the YAML.

    It is a pure function of what a saved case records, so that the viewer can run it with no implementation.
    """

    hosts: Hosts
    """Set before `begin` if the spec names any, as in `self.hosts[ClockHost].now`. They see each step first."""

    def __init__(self, setup: Setup) -> None:
        self.setup = setup

    def begin(self, reply: Reply) -> None:
        """Takes in what the implementation did to the host while it started."""

    def observe(self, step: Step, reply: Reply, seen: Any) -> Facts:
        """A new dict of this step's fact groups. A check is made only when every group that it names is present.

        `seen` is what the driver resolved or found on disk, or None for a pipelined step.
        """
        return {}

    def finish(self) -> Facts:
        """The facts about a whole scenario, for invariants with `over`."""
        return {}


ObserverT = TypeVar("ObserverT", bound=Observer)


class Driver(Generic[ObserverT]):
    """Carries out what cannot be pipelined: selectors, faults, pauses and looks at the disk."""

    def __init__(self, setup: Setup, observer: ObserverT) -> None:
        self.setup = setup
        self.observer = observer

    def watches(self, steps: Sequence[Step]) -> bool:
        """Whether this case uses `link.disk`'s trace or faults. File calls cost less in one that does not."""
        return True

    def drives(self, step: Step) -> bool:
        """Whether this step needs `perform`. Those with `by: harness` always do.

        Like `opening` and `expand`, it is asked before earlier steps have been answered, so it must not depend on
        the observer.
        """
        return False

    def opening(self, step: Step) -> Sequence[tuple[str, Json]]:
        """The calls that `perform` is sure to start with. They are sent ahead, which spares a wait for each."""
        return ()

    def expand(self, step: Step) -> Json:
        """The arguments to send for a pipelined step, such as a whole map for a map's seed."""
        return step.args

    def perform(self, step: Step, link: Link) -> tuple[Reply, Any]:
        """Runs one step, after the observer has seen all before it. Gives the reply and JSON for `seen`."""
        return link.call(step.op, self.expand(step)), None

    def probe(self, link: Link) -> None:
        """Raises AdapterFault unless a harmless write lands in `link.directory`. Runs before any other step."""


class Generator:
    """Draws steps. A method named for an operation or a pattern gives that operation's arguments, a list of
    steps, or None when it does not apply now. Operations with no method are drawn from their schemas.
    """

    def __init__(self, setup: Setup, random: Random, edges: float) -> None:
        self.setup = setup
        self.random = random
        self.edges = edges

    def at_edge(self) -> bool:
        """Whether to pick a boundary value this time. Some cases do so often, others seldom."""
        return self.random.random() < self.edges


def _anything_goes(setup: Setup, steps: Sequence[Step]) -> bool:
    return True


def _as_it_is(step: Step, seen: Any) -> tuple[Step, Any]:
    return step, seen


@dataclass(frozen=True)
class Kit:
    """What an entry point in the group `fe_conformance.observers` names."""

    observer: type[Observer] = Observer
    generator: type[Generator] = Generator
    driver: type[Driver[Any]] = Driver
    legal: Callable[[Setup, Sequence[Step]], bool] = _anything_goes
    """Whether a correct implementation must cope with these steps, where the spec's `requires` cannot say it."""
    lacks: Callable[[], Mapping[str, str]] = dict
    """The spec's `faults` that this platform cannot inject, each with the reason."""
    functions: Mapping[str, Callable[..., Any]] = field(default_factory=dict)
    """The spec's `functions`. Each takes the `Setup` and then its arguments, gives plain JSON, and changes nothing."""
    upgrade: Callable[[Step, Any], tuple[Step, Any]] = _as_it_is
    """Takes a step of a format 1 case and its `seen`, and gives them as they are written today."""
