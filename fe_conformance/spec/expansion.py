"""Turns written scripts into steps."""

from collections.abc import Iterator
from random import Random
from typing import Any

from fe_conformance.spec.model import Operation
from fe_conformance.spec.schemas import brief, first_problem
from fe_conformance.spec.written import Branch, Entry, Let, Loop, Script, Template, Written
from fe_conformance.spec.yaml_file import Node
from fe_conformance.steps import Json, Step

MAX_STEPS = 1_000_000
# A quick run keeps one in this many of a sweep's rounds, and no fewer than the floor.
_SAMPLE_ONE_IN = 50
_SAMPLE_FLOOR = 12


def check_arguments(operation: Operation, args: Json, node: Node) -> None:
    if not operation.args_validator.is_valid(args):
        problem = first_problem(operation.args_validator, args)
        raise node.error(f"the arguments of {operation.name} are wrong: {problem}.")


class Expansion:
    """Given `sampler`, it keeps only some rounds of each `for`."""

    def __init__(self, constants: Json, sampler: Random | None = None) -> None:
        self.constants = constants
        self._sampler = sampler
        self._work = 0
        self.sampled = False

    def steps(self, script: Script, variables: Json) -> list[Step]:
        self._work = 0
        return list(self.expand(script, variables))

    def seen_from(self, variables: Json) -> Json:
        """All that an expression can read, given its loop variables."""
        return variables

    def rounds(self, loop: Loop, variables: Json) -> list[Json]:
        rounds = [variables]
        for name, template in loop.over.items():
            rounds = [outer | {name: value} for outer in rounds for value in self._round_values(loop, template, outer)]
        keep = max(_SAMPLE_FLOOR, len(rounds) // _SAMPLE_ONE_IN)
        if self._sampler is None or loop.repeats or len(rounds) <= keep:
            return rounds
        self.sampled = True
        middle = sorted(self._sampler.sample(range(1, len(rounds) - 1), keep - 2))
        return [rounds[index] for index in (0, *middle, -1)]

    def _round_values(self, loop: Loop, template: Template, variables: Json) -> list[Any] | range:
        values = template(self.seen_from(variables), self.constants)
        if not isinstance(values, int if loop.repeats else list | dict):
            wanted = "`repeat` needs a whole number" if loop.repeats else "`for` needs a list, a mapping or a range"
            raise loop.node.error(f"{wanted}, not {brief(values)}.")
        self.spend(loop.node, values if isinstance(values, int) else len(values))
        return range(values) if isinstance(values, int) else list(values)

    def spend(self, node: Node, work: int) -> None:
        self._work += max(work, 0)
        # Rounds count as well as steps, so that an empty loop is bounded too.
        if self._work > 2 * MAX_STEPS:
            raise node.error(f"this makes a case of over {MAX_STEPS:,} steps. Split it with a scenario's `for`.")

    def expand(self, script: Script, variables: Json) -> Iterator[Step]:
        for entry in script:
            if isinstance(entry, Loop):
                for inner in self.rounds(entry, variables):
                    yield from self.expand(entry.body, inner)
                continue
            self.spend(entry.node, 1)
            if isinstance(entry, Let):
                for name, value in entry.values.items():
                    variables = variables | {name: value(self.seen_from(variables), self.constants)}
            elif isinstance(entry, Branch):
                taken = entry.condition.evaluate(self.seen_from(variables), self.constants)
                yield from self.expand(entry.body if taken else entry.otherwise, variables)
            else:
                yield from self.made_by(entry, variables)

    def made_by(self, entry: Entry, variables: Json) -> list[Step]:
        assert isinstance(entry, Written)
        constants = self.constants
        if entry.whole:
            args = entry.given(variables, constants)
        else:
            args = {key: template(variables, constants) for key, template in entry.args.items()}
        check_arguments(entry.operation, args, entry.node)
        return [Step(entry.operation.name, args, entry.expect(variables, constants) if entry.expect else None)]
