"""Long runs of the same few operations: they are shrunk, and shown, as a count."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from fe_conformance.engine.attempts import Attempts
from fe_conformance.engine.keys import numbered
from fe_conformance.steps import Step

# Fewer rounds than this are quick to shrink, and to read, one step at a time.
_LEAST_ROUNDS = 10
_LONGEST_ROUND = 8


class Run(NamedTuple):
    start: int
    period: int
    rounds: int

    @property
    def end(self) -> int:
        return self.start + self.period * self.rounds

    def column(self, offset: int) -> range:
        """Where one of a round's steps stands, in every round."""
        return range(self.start + offset, self.end, self.period)


def runs_in(ops: Sequence[str]) -> list[Run]:
    runs, start = [], 0
    while start < len(ops):
        options = (Run(start, period, _rounds(ops, start, period)) for period in range(1, _LONGEST_ROUND + 1))
        if run := next((it for it in options if it.rounds >= _LEAST_ROUNDS), None):
            runs.append(run)
        start = run.end if run else start + 1
    return runs


def _rounds(ops: Sequence[str], start: int, period: int) -> int:
    end = start + period
    while end < len(ops) and ops[end] == ops[end - period]:
        end += 1
    return (end - start) // period


def _runs_of(steps: Sequence[Step]) -> list[Run]:
    """The last step is where the failure shows, and is no part of a run."""
    return runs_in([step.op for step in steps[:-1]])


def _columns(steps: Sequence[Step], run: Run) -> Iterator[tuple[range, str, list[Any]]]:
    for column in map(run.column, range(run.period)):
        for name in steps[column[0]].args:
            yield column, name, [steps[at].args[name] for at in column]


def _is_even(values: list[Any]) -> bool:
    """The first of a row may differ: it is simplified along with the later step that comes back to it."""
    return values.count(values[0]) == len(values) or values[1:] == _numbering(values)[1:]


def _numbering(values: list[Any]) -> list[Any]:
    return [numbered(values[-1], number) for number in range(len(values))]


def even_runs(steps: Sequence[Step]) -> list[Run]:
    """Those in which each argument stays the same or counts up, so that no round is special."""
    return [run for run in _runs_of(steps) if all(_is_even(values) for _, _, values in _columns(steps, run))]


def shrink_runs(attempts: Attempts) -> None:
    """Halving finds the count in ten attempts, where deleting each of a thousand steps would take a thousand."""
    done = len(attempts.best)
    while runs := [run for run in _runs_of(attempts.best) if run.start < done]:
        done = runs[-1].start
        passes: list[Callable[[Attempts, Run], None]] = [_drop_columns, *_CUTS, _even_out, *_CUTS]
        for shrink in passes:
            if run := next((it for it in _runs_of(attempts.best) if it.start == done), None):
                shrink(attempts, run)


def _drop_columns(attempts: Attempts, run: Run) -> None:
    steps, dropped = attempts.best, set[int]()
    for column in map(run.column, range(run.period)):
        if attempts.accept([step for at, step in enumerate(steps) if at not in dropped and at not in column]):
            dropped.update(column)


def _cut_rounds(attempts: Attempts, run: Run, keep_first: int, keep_last: int) -> None:
    """Deletes as many rounds as it can: the latest that are not kept, or the earliest if the first is not kept."""
    steps, possible, too_many = attempts.best, 0, run.rounds - keep_first - keep_last + 1
    while too_many - possible > 1:
        count = (possible + too_many) // 2
        start = run.end - (keep_last + count) * run.period if keep_first else run.start
        if attempts.accept(steps[:start] + steps[start + count * run.period :]):
            possible = count
        else:
            too_many = count


# The steps that follow a run may come back to its first round, its last, or one between, so it is cut from its end,
# from its start and from its middle.
_CUTS = [partial(_cut_rounds, keep_first=first, keep_last=last) for first, last in ((1, 0), (0, 1), (1, 1))]


def _even_out(attempts: Attempts, run: Run) -> None:
    length = len(attempts.best)
    for column, name, values in list(_columns(attempts.best, run)):
        for even in ([values[0]] * len(values), [values[-1]] * len(values), _numbering(values)):
            if len(steps := list(attempts.best)) < length:
                return
            if even == values:
                break
            # A later step that names one of the run's values goes on naming that round's.
            renamed = {repr(old): new for old, new in zip(values, even, strict=True)}
            for at in range(run.end, length):
                args = {key: renamed.get(repr(it), it) if key == name else it for key, it in steps[at].args.items()}
                steps[at] = Step(steps[at].op, args)
            for at, value in zip(column, even, strict=True):
                steps[at] = Step(steps[at].op, steps[at].args | {name: value})
            if all(map(attempts.fits, steps[run.start :])) and attempts.accept(steps):
                break


def in_pieces(steps: Sequence[Step]) -> list[list[Step]]:
    """What is worth deleting by itself: each step, but in an even run only its ends and its middle."""
    pieces, at = [], 0
    for run in even_runs(steps):
        first, last = run.start + run.period, run.end - run.period
        pieces += [*([step] for step in steps[at:first]), list(steps[first:last])]
        at = last
    return pieces + [[step] for step in steps[at:]]
