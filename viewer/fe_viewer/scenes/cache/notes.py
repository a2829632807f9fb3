"""What the cache's scene keeps of each step."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import NamedTuple

from fe_conformance.observers.cache.entry import Entry, Presence
from fe_conformance.observers.cache.observer import CacheObserver
from fe_conformance.observers.cache.oracle import Oracle
from fe_conformance.observers.cache.source import Key

_PART_NAMES = {"sim": "tier"}


class Held(NamedTuple):
    presence: Presence
    size: int
    read_at: int


Changes = dict[Key, list[tuple[int, Held]]]
"""For each entry, in the order of first use, the steps that changed it and what they left."""


class _EntriesAfter(Mapping[Key, Held]):
    """The entries as one step left them. Every step's note shares the one record of changes."""

    def __init__(self, changes: Changes, index: int) -> None:
        self._changes, self._index, self._count = changes, index, len(changes)

    def __getitem__(self, key: Key) -> Held:
        changes = self._changes[key]
        if made := bisect_right(changes, self._index, key=lambda change: change[0]):
            return changes[made - 1][1]
        raise KeyError(key)

    def __iter__(self) -> Iterator[Key]:
        return islice(self._changes, self._count)

    def __len__(self) -> int:
        return self._count


class Served(NamedTuple):
    key: Key
    nonce: int


class Note(NamedTuple):
    entries: Mapping[Key, Held]
    now: int
    sim_time: int
    budget: int | None
    life: int
    served: Served | None
    """The source's answer that the last get gave."""


class Notebook:
    """Takes each step's note in turn, at the cost of what the step changed."""

    def __init__(self) -> None:
        self._changes: Changes = {}
        self._sim_time = 0

    def note(self, observer: CacheObserver, index: int) -> Note:
        oracle, served = observer.oracle, observer.served
        aged = oracle.present_in("sim") if oracle.sim_time != self._sim_time else []
        self._sim_time = oracle.sim_time
        for entry in oracle.changed.union(aged):
            held = Held(_presence(oracle, entry), entry.size, entry.read_at)
            self._changes.setdefault(entry.key, []).append((index, held))
        value = Served(served.key, served.nonce) if served else None
        return Note(_EntriesAfter(self._changes, index), oracle.now, oracle.sim_time, oracle.budget, oracle.life, value)


def _presence(oracle: Oracle, entry: Entry) -> Presence:
    """An engine may keep a stale plane, which is as good as gone."""
    return Presence.GONE if entry.possible and oracle.is_stale(entry) else entry.presence


def letter(number: int) -> str:
    """A to Z, then A2 and so on."""
    turn, place = divmod(number, 26)
    return chr(ord("A") + place) + (str(turn + 1) if turn else "")


def differences(key: Key, other: Key) -> str:
    parts = [part for part in Key._fields if getattr(key, part) != getattr(other, part)]
    return " and ".join(_PART_NAMES.get(part, part) for part in parts)


def duration(seconds: float) -> str:
    """Exact, since one second decides whether an entry is idle."""
    parts, rest = [], int(seconds)
    for unit, length in (("d", 86400), ("h", 3600), ("min", 60), ("s", 1)):
        count, rest = divmod(rest, length)
        parts += [f"{count:,} {unit}"] if count else []
    return " ".join(parts) or "0 s"
