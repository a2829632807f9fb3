"""What the cache's scene keeps of each step."""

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


class Served(NamedTuple):
    key: Key
    nonce: int


class Note(NamedTuple):
    entries: dict[Key, Held]
    now: int
    sim_time: int
    budget: int | None
    life: int
    served: Served | None
    """The source's answer that the last get gave."""


def note_of(observer: CacheObserver) -> Note:
    oracle, served = observer.oracle, observer.served
    entries = {key: Held(_presence(oracle, it), it.size, it.read_at) for key, it in oracle.entries.items()}
    value = Served(served.key, served.nonce) if served else None
    return Note(entries, oracle.now, oracle.sim_time, oracle.budget, oracle.life, value)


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
