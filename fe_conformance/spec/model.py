"""A loaded suite."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from fe_conformance.spec.checks import Check
from fe_conformance.spec.expressions import Expression
from fe_conformance.spec.patterns import Pattern
from fe_conformance.spec.pitfalls import pitfalls_in
from fe_conformance.spec.schemas import Validator, object_schema, validator
from fe_conformance.spec.scope import Definition
from fe_conformance.spec.sentences import Sentence
from fe_conformance.spec.state import Model
from fe_conformance.spec.written import Loop, Script, Template
from fe_conformance.spec.yaml_file import Node
from fe_conformance.steps import Json

Effort = Literal["quick", "normal", "deep"]
EFFORTS: tuple[Effort, ...] = ("quick", "normal", "deep")


@dataclass(frozen=True)
class Operation:
    name: str
    about: str
    args: dict[str, Json]
    defaults: dict[str, Template]
    sends: dict[str, Json] | None
    result: Json | None
    errors: dict[str, str]
    by: Literal["adapter", "harness", "driver"]
    uses: list[str]
    needs: list[str]
    patience: float
    optional: Expression | None
    """Where this is true, an adapter may lack the operation."""
    told_as: Sentence | None
    host: str
    """The host that carries it out, if one does."""
    node: Node

    @cached_property
    def args_validator(self) -> Validator:
        return validator(object_schema(self.args))

    @cached_property
    def result_validator(self) -> Validator | None:
        return None if self.result is None else validator(self.result)


@dataclass(frozen=True)
class Trial:
    """Something that must have happened at least once for an invariant to have been put to the test."""

    about: str
    check: Check
    never: bool = False
    """Whether it is the other way round: once is enough to stand in the way of a pass."""


@dataclass(frozen=True)
class Invariant:
    id: str
    says: str
    why: str
    needs: list[str]
    pass_needs_one_of: list[str]
    uses: list[str]
    pass_needs: list[Trial]
    profiles: list[str]
    over: list[str]
    checks: list[Check]
    model: Model
    place: str

    @cached_property
    def pitfalls(self) -> list[str]:
        """Why its conditions cannot check what they seem to."""
        of_trials = [it for trial in self.pass_needs for it in pitfalls_in(trial.check.holds)]
        return [it for check in self.checks for it in check.pitfalls] + of_trials

    def why_untried(self, happened: Collection[str]) -> str:
        """Why a run cannot pass it, given what `Judge.tried` says of it. Empty if it can."""
        needed = [trial.about for trial in self.pass_needs if not trial.never]
        if obstacles := [about for about in happened if about not in needed]:
            return obstacles[0]
        untried = [about for about in needed if about not in happened]
        return f"never tried: {'; '.join(untried)}" if untried else ""


@dataclass(frozen=True)
class Scenario:
    name: str
    about: str
    kind: Literal["example", "sweep", "property"]
    needs: list[str]
    profiles: list[str]
    effort: Effort
    when: Expression | None
    variants: Loop
    """A written scenario's steps, once for each of its cases."""
    weights: dict[str, float]
    bursts: dict[str, int]
    start: list[str]
    finish: list[str]
    cases: int
    steps: int
    node: Node


@dataclass(frozen=True)
class Workload:
    name: str
    size: str
    sizes: list[int]
    prepare: Script
    timed: Script
    work: Expression
    unit: str
    published: str


@dataclass(frozen=True)
class Profile:
    name: str
    about: str
    params: Json
    lineage: list[str]
    """Its own name, then those of the profiles that it extends, nearest first."""
    implies: tuple[str, ...] = ()
    """The capabilities that every implementation of it must have, and so need not claim."""
    opt_in: bool = False
    """Whether an adapter has to name it. A claim of every profile leaves it out."""


@dataclass(frozen=True)
class Suite:
    name: str
    about: str
    observer: Node
    directory: bool
    params: dict[str, Json]
    profiles: dict[str, Profile]
    capabilities: dict[str, Json]
    faults: dict[str, str]
    inputs: dict[str, Json]
    operations: dict[str, Operation]
    effects: dict[str, Json]
    patterns: dict[str, Pattern]
    per_case: dict[str, Expression]
    draws: dict[str, dict[str, Expression]]
    """For each operation that has a `draw`, how its arguments are drawn."""
    facts: dict[str, dict[str, str]]
    hosts: list[str]
    definitions: dict[str, Definition]
    functions: dict[str, Node]
    """Those that the observer lends, each with its description."""
    model: Model
    invariants: dict[str, Invariant]
    scenarios: dict[str, Scenario]
    workloads: list[Workload]
    unread_expectations: list[str]
    """A message for each test vector that no check reads."""

    @property
    def adapter_operations(self) -> list[str]:
        return [name for name, operation in self.operations.items() if operation.by != "harness"]

    def operations_behind(self, invariant: Invariant) -> set[str]:
        """The operations that it `uses`, with those that a step by the harness sends."""
        return {*invariant.uses, *(sent for name in invariant.uses for sent in self.operations[name].uses)}

    def applies(self, part: Invariant | Scenario, profile: str) -> bool:
        return not part.profiles or not set(part.profiles).isdisjoint(self.profiles[profile].lineage)

    def invariants_of(self, profile: str) -> list[Invariant]:
        return [invariant for invariant in self.invariants.values() if self.applies(invariant, profile)]
