"""The invariant-by-mutant matrix."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from fe_conformance.engine.hunt import Catch
from fe_conformance.report.terminal import plain, table
from fe_conformance.spec.model import Suite
from fe_conformance.steps import Json


def shortfalls(catches: Sequence[Catch], judged: Sequence[str]) -> list[str]:
    """`judged` holds the invariants that must each catch a mutant."""
    problems = []
    for catch in catches:
        name = catch.mutant.name
        if not catch.caught_by:
            problems.append(f"{name} survives.")
        elif catch.missed_by:
            problems.append(f"{name} escapes {', '.join(catch.missed_by)}, which it is meant to break.")
        problems += [
            f"{name} shows nothing about {id}: the implementation fails that case without the mutant's fault too."
            for id in catch.unearned
        ]
        problems += [f"{name} broke down, which is no catch: {fault}" for fault in catch.faults[:1]]
    catching = {id for catch in catches for id in catch.caught_by}
    return problems + [f"{id} catches no mutant." for id in judged if id not in catching]


def _shortest(catch: Catch) -> int | None:
    return min((len(case.steps) for case in catch.cases.values()), default=None)


def matrix_json(catches: Sequence[Catch], problems: list[str]) -> Json:
    rows = [{"name": it.mutant.name, "caught_by": it.caught_by, "steps": _shortest(it)} for it in catches]
    return {"mutants": rows, "problems": problems}


def matrix(catches: Sequence[Catch], suites: Sequence[Suite], problems: list[str]) -> Iterator[Text]:
    for suite in suites:
        own = [catch for catch in catches if catch.mutant.suite == suite.name]
        letters = [_column(index) for index in range(len(own))]
        yield table(
            ["", "mutant", "steps", "caught by"],
            (
                [letter, it.mutant.name, f"{_shortest(it) or '-'}", ", ".join(it.caught_by)]
                for letter, it in zip(letters, own, strict=True)
            ),
        )
        marks = {
            id: ["X" if id in it.cases else "x" if id in it.caught_by else "." for it in own] for id in suite.invariants
        }
        yield Text()
        yield table([suite.name, " ".join(letters)], ([id, " ".join(row)] for id, row in marks.items()))
        yield Text()
    yield plain("X: caught by an invariant that it is meant to break. x: by another, on the way.", "dim")
    yield from (plain(problem, "bold red") for problem in problems)
    if not problems:
        yield plain(f"All {len(catches)} mutants are caught." if catches[1:] else "The mutant is caught.", "bold green")


def _column(index: int) -> str:
    return chr(ord("a") + index) if index < 26 else chr(ord("A") + index % 26)
