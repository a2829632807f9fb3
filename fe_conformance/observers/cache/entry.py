"""What the oracle knows of one key."""

from dataclasses import dataclass, field
from enum import Enum

from fe_conformance.observers.cache.source import Key


class Presence(Enum):
    MUST = "must"
    """Nothing had cause to remove it."""
    MAY = "may"
    GONE = "gone"
    """Something had to remove it."""
    ABSENT = "absent"
    """It was never stored, or was cleared."""


@dataclass(eq=False)
class Value:
    """One answer of the source."""

    key: Key
    given_in: int
    """The number of the step."""
    fields: dict[str, bytes]
    size: int
    sim_time: int


class GivenValues:
    """Tells which of the source's answers a result is. Both are in Base64, by field name."""

    def __init__(self) -> None:
        self._by_start: dict[str, tuple[dict[str, str], Value]] = {}

    def add(self, text: dict[str, str], value: Value) -> None:
        self._by_start[self._start(text)] = text, value

    def find(self, text: dict[str, str]) -> Value | None:
        known = self._by_start.get(self._start(text))
        return known[1] if known and known[0] == text else None

    @staticmethod
    def _start(text: dict[str, str]) -> str:
        """Random for at least 16 bytes, so it tells answers apart, and spares hashing the rest."""
        return "".join([text[name][:24] for name in sorted(text)])


@dataclass(eq=False)
class FullSweep:
    """A sweep at which geometry may have been over the budget. Later hits show what it left."""

    budget: int
    instance: int
    kept_bytes: int = 0


@dataclass(eq=False)
class Entry:
    number: int
    key: Key
    tier: str
    twin: Key
    """The key of a plane's geometry, or of the plane on this geometry."""
    idle_limit: int
    """It binds only geometry."""
    values: list[Value] = field(default_factory=list)
    value: Value | None = None
    """What it holds if it is present. None after a fault: then it may be any of `values`, read at any time."""
    presence: Presence = Presence.ABSENT
    stored_at: int = 0
    read_at: int = 0
    read_in: int = 0
    """The instance that read it last."""
    doubted_in: int = -1
    """The last instance in which it had cause to leave. A hit there may come from a memory tier, and shows nothing."""
    gone_in: int = 0
    history: set[str] = field(default_factory=set)
    """The names of the `due` facts that are true."""
    unread_s: int = 0
    """How long it had been unread when it had to go."""
    removal: set[str] = field(default_factory=set)
    """What had to remove it, and the names of the `gone` facts that are true."""
    full_sweeps: list[FullSweep] = field(default_factory=list)
    attached: bool = False
    """For a plane, whether its geometry was surely present while it was."""

    @property
    def possible(self) -> bool:
        return self.presence is Presence.MUST or self.presence is Presence.MAY

    @property
    def candidates(self) -> list[Value]:
        return [self.value] if self.value else self.values

    @property
    def size(self) -> int:
        """The most that it can hold."""
        return self.value.size if self.value else max([0, *[value.size for value in self.values]])
