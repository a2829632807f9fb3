"""A loaded suite."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from fe_conformance.spec.expressions import Expression
from fe_conformance.spec.schemas import Validator, object_schema, validator
from fe_conformance.spec.slips import slips_in
from fe_conformance.spec.written import Loop, Script
from fe_conformance.spec.yaml_file import Node
from fe_conformance.steps import Json

Effort = Literal["quick", "normal", "deep"]
EFFORTS: tuple[Effort, ...] = ("quick", "normal", "deep")

GENERIC_FACTS = ("op", "args", "result", "error", "effects", "earlier", "expect")


@dataclass(frozen=True)
class Operation:
    name: str
    about: str
    args: dict[str, Json]
    sends: dict[str, Json] | None
    result: Json | None
    errors: dict[str, str]
    by: Literal["adapter", "harness", "driver"]
    uses: list[str]
    needs: list[str]
    patience: float

    @cached_property
    def args_validator(self) -> Validator:
        return validator(object_schema(self.args))

    @cached_property
    def result_validator(self) -> Validator | None:
        return None if self.result is None else validator(self.result)


@dataclass(frozen=True)
class Check:
    when: Expression | None
    holds: Expression

    @property
    def parts(self) -> list[Expression]:
        return [self.when, self.holds] if self.when else [self.holds]

    @cached_property
    def facts(self) -> frozenset[str]:
        """The fact groups and generic facts that it names."""
        return frozenset(name for part in self.parts for name in part.variables)

    @cached_property
    def expects(self) -> frozenset[str]:
        return frozenset(member for part in self.parts for owner, member in part.members if owner == "expect")


@dataclass(frozen=True)
class Trial:
    """Something that must have happened at least once for an invariant to have been put to the test."""

    about: str
    check: Check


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
    place: str

    @cached_property
    def slips(self) -> list[str]:
        """Why its conditions cannot check what they seem to."""
        checks = [*self.checks, *(trial.check for trial in self.pass_needs)]
        return [slip for check in checks for part in check.parts for slip in slips_in(part)]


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
    patterns: dict[str, str]
    facts: dict[str, dict[str, str]]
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
