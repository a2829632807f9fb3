"""The states that a crash could leave, built from the trace of one undisturbed run."""

import itertools
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from random import Random

from fe_conformance.disk.advice import advise
from fe_conformance.disk.calls import Call, printable
from fe_conformance.disk.history import Fate, History
from fe_conformance.disk.summary import summary
from fe_conformance.disk.tree import Files, Tree
from fe_conformance.steps import Json

Choice = tuple[int, dict[int, Fate]]

# Most choices leave the same files as another, so this many are tried for each state that is wanted.
_CHOICES_PER_STATE = 8


@dataclass(frozen=True)
class Crash:
    files: Files
    at: int
    """How many calls had been made."""
    lost: Mapping[int, Fate]
    """By their index, the calls that did not reach the disk whole."""
    ended: bool
    """Whether every call of the recording had returned."""
    power: bool = True


class Recording:
    """A directory as it was when it last settled, the calls since, and the directory now."""

    def __init__(self, before: Tree, calls: Sequence[Call], after: Files, blind: str = "") -> None:
        self.before, self.calls, self.after = before.files, calls, after
        self._history = History(before, () if blind else calls)
        self.blind = blind or _unexplained(self._history.files(len(calls), {}), after)
        """Why the trace cannot be trusted, or nothing."""

    def crashes(self, *, power: bool = True, first: int = 0, limit: int = 200, seed: int = 0) -> Iterator[Crash]:
        """Distinct states, from the point at which `first` calls had been made: all, or else a sample of `limit`.

        Without `power`, they are those that a kill leaves. A state that can also come after the last call is given
        with `ended`, since more is then expected of it.
        """
        if self.blind:
            return iter(())
        random = Random(seed)
        choices = self._power_cuts(first, limit, random) if power else self._kills(first, limit, random)
        return itertools.islice(self._distinct(choices, power), limit)

    def reduce(self, crash: Crash, still_fails: Callable[[Crash], bool]) -> Crash:
        """Gives back lost calls, many at first and then one by one, for as long as the failure stays."""
        step = len(crash.lost)
        while step and crash.power:
            before = crash
            indices = sorted(crash.lost)
            for start in range(0, len(indices), step):
                back = set(indices[start : start + step])
                fewer = self._crash(crash.at, {it: fate for it, fate in crash.lost.items() if it not in back}, True)
                if fewer.files == crash.files or still_fails(fewer):
                    crash = fewer
            step = step // 2 or crash is not before
        return crash

    def advice(self, crash: Crash) -> str:
        return advise(self._history, crash.at, crash.lost, crash.power)

    def json(self, crash: Crash | None = None) -> Json:
        if crash is None:
            return summary(self.calls, self.after)
        found = summary(self.calls, crash.files, crash.at, crash.lost)
        return found | {"event": "power cut" if crash.power else "kill", "advice": self.advice(crash)}

    def _crash(self, at: int, lost: dict[int, Fate], power: bool) -> Crash:
        ended = at == len(self.calls) and (power or not lost)
        return Crash(self._history.files(at, lost), at, lost, ended, power)

    def _distinct(self, choices: Iterator[Choice], power: bool) -> Iterator[Crash]:
        ended: dict[int, bool] = {}
        for at, lost in choices:
            crash = self._crash(at, lost, power)
            state = hash(frozenset((name, type(content), content) for name, content in crash.files.items()))
            if state not in ended or crash.ended > ended[state]:
                ended[state] = crash.ended
                yield crash

    def _kills(self, first: int, limit: int, random: Random) -> Iterator[Choice]:
        end, fates = len(self.calls), self._history.fates
        choices: list[Choice] = [(at, {}) for at in range(first, end)]
        choices += [(it + 1, {it: "head"}) for it in range(first, end) if "head" in fates.get(it, ())]
        # A few calls that change a name must not be drowned by many writes.
        naming = [it for it in range(first, end) if self.calls[it].kind != "write"]
        likely: list[Choice] = [(at, {}) for it in naming for at in (it, it + 1)]
        yield end, {}
        yield from random.sample(likely, min(len(likely), limit // 2))
        yield from random.sample(choices, len(choices))

    def _power_cuts(self, first: int, limit: int, random: Random) -> Iterator[Choice]:
        points = range(first, len(self.calls) + 1)
        yield from itertools.islice(self._likely(points, random), max(limit // 2, 3))
        budget = limit * _CHOICES_PER_STATE
        if every := self._every(points, budget):
            yield from random.sample(every, len(every))
        else:
            yield from (self._drawn(points, random) for _ in range(budget))

    def _likely(self, points: range, random: Random) -> Iterator[Choice]:
        """Most is at stake at the end and just before a sync. There: no data, zeros, nothing, and one call short."""
        fates, calls = self._history.fates, self.calls
        peaks = [at for at in points[:-1] if calls[at].kind == "sync"]
        singles: list[Choice] = []
        for at in [points[-1], *random.sample(peaks, len(peaks))]:
            unsynced = self._history.unsynced(at)
            yield at, {it: "lost" for it in unsynced if calls[it].kind == "write"}
            yield at, dict.fromkeys(unsynced, "lost")
            yield at, {it: "zeros" for it in unsynced if "zeros" in fates[it]}
            singles += [(at, {it: random.choice(fates[it])}) for it in unsynced]
        yield from random.sample(singles, len(singles))

    def _every(self, points: range, budget: int) -> list[Choice] | None:
        every: list[Choice] = []
        for at in reversed(points):
            unsynced = self._history.unsynced(at)
            options = [(None, *self._history.fates[it]) for it in unsynced]
            if len(every) + math.prod(map(len, options)) > budget:
                return None
            for fates in itertools.product(*options):
                every.append((at, {it: fate for it, fate in zip(unsynced, fates, strict=True) if fate}))
        return every

    def _drawn(self, points: range, random: Random) -> Choice:
        at = random.choice(points)
        unsynced = self._history.unsynced(at)
        count = random.choice((0, 1, 2, random.randint(0, len(unsynced))))
        chosen = random.sample(unsynced, min(count, len(unsynced)))
        return at, {it: random.choice(self._history.fates[it]) for it in chosen}


def _unexplained(expected: Files, found: Files) -> str:
    if expected == found:
        return ""
    name = min(it for it in expected.keys() | found.keys() if expected.get(it, 0) != found.get(it, 0))
    return f"{printable(name)} changed in a way that no file call explains"
