"""What the cache's scene keeps of each step."""

from bisect import bisect_right
from typing import NamedTuple

from fe_conformance.observers.cache.entry import Presence
from fe_conformance.observers.cache.oracle import Oracle
from fe_conformance.observers.cache.source import Key


class Note(NamedTuple):
    now: int
    sim_time: int
    budget: int | None
    instance: int


class Held(NamedTuple):
    since: int
    """The index of the step that left it so."""
    presence: Presence
    size: int
    read_at: int


class Entries:
    """Each entry at each step, at the cost of what the steps changed."""

    def __init__(self) -> None:
        self.changes: dict[Key, list[Held]] = {}
        self._sim_time = 0

    def record(self, oracle: Oracle, index: int) -> None:
        aged = oracle.present_in("sim") if oracle.sim_time != self._sim_time else []
        self._sim_time = oracle.sim_time
        for entry in sorted(oracle.changed.union(aged), key=lambda entry: entry.key):
            # An engine may keep a stale plane, which is as good as gone.
            presence = Presence.GONE if entry.possible and oracle.is_stale(entry) else entry.presence
            self.changes.setdefault(entry.key, []).append(Held(index, presence, entry.size, entry.read_at))

    def after(self, index: int, key: Key) -> Held | None:
        made = bisect_right(self.changes[key], index, key=lambda held: held.since)
        return self.changes[key][made - 1] if made else None


def letter(number: int) -> str:
    """A to Z, then A2 and so on."""
    turn, place = divmod(number, 26)
    return chr(ord("A") + place) + (str(turn + 1) if turn else "")


def duration(seconds: float) -> str:
    """Exact, since one second decides whether an entry is idle."""
    parts, rest = [], int(seconds)
    for unit, length in (("d", 86400), ("h", 3600), ("min", 60), ("s", 1)):
        count, rest = divmod(rest, length)
        parts += [f"{count:,} {unit}"] if count else []
    return " ".join(parts) or "0 s"
