"""Draws arguments that name something: mostly a name that the case has used, or one that is easily taken for it."""

from collections.abc import Callable
from random import Random
from typing import Any

from fe_conformance.spec.alike import alike_pairs

# Some cases keep to two or three names, and others keep bringing new ones.
_REUSE = (0.6, 0.85, 0.95)
_PAIRS_TRIED = 8


def numbered(like: Any, number: int) -> Any:
    """One of an endless row of different, plain values of this one's kind."""
    match like:
        case str():
            return str(number) if like.isdecimal() else f"key{number}"
        case [first, *rest]:
            return [numbered(first, number), *rest]
        case dict() if like:
            return like | {(name := next(iter(like))): numbered(like[name], number)}
    return number


class Keys:
    """The names that one case has used, by kind."""

    def __init__(self, random: Random) -> None:
        self._random = random
        self._reuse = 0.0
        self._used: dict[str, list[Any]] = {}
        self._known: set[str] = set()
        self.round: int | None = None
        """During a burst of new names, which round it is in."""

    def note(self, kind: str, value: Any) -> None:
        if (key := repr((kind, value))) not in self._known:
            self._known.add(key)
            self._used.setdefault(kind, []).append(value)

    def draw(self, kind: str, fresh: Callable[[], Any], fits: Callable[[Any], bool]) -> Any:
        if self.round is not None:
            like = fresh()
            return value if fits(value := numbered(self._used.get(kind, [like])[0], self.round)) else like
        if kind not in self._used:
            return fresh()
        random, used = self._random, self._used[kind]
        self._reuse = self._reuse or random.choice(_REUSE)
        # A fault needs two alike names written and then one read, so the latest two come up most.
        value = random.choice(used[-2:] if random.random() < 0.5 else used)
        if random.random() < self._reuse:
            return value if fits(value) else fresh()
        pairs = alike_pairs(value) if random.random() < 0.7 else []
        for one, other in random.sample(pairs, min(len(pairs), _PAIRS_TRIED)):
            if fits(one) and fits(other):
                self.note(kind, one)
                return other
        return fresh()
