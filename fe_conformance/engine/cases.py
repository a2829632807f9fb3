"""The saved case: steps with all that was recorded, so that it opens without the implementation."""

from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct, field

from fe_conformance.engine.state import changed
from fe_conformance.spec.json_file import read_versioned, write_atomically
from fe_conformance.steps import Comparison, Facts, Json, Reply, Setup, Step

CASE_FORMAT = 2


class Played(Struct, omit_defaults=True):
    """One step, and what came of it. The step at which an adapter broke down has no reply."""

    op: str
    args: Json = {}
    expect: Json | None = None
    reply: Reply | None = None
    seen: Any = None
    facts: Facts = {}
    changes: list[tuple[list[Any], Any]] = []
    """What it did to the spec's state: the path to each part that it set, and the new value."""
    sentence: str = ""
    """Its operation's `told_as`."""

    @property
    def step(self) -> Step:
        return Step(self.op, self.args, self.expect)


class Case(Struct, kw_only=True):
    format: int = CASE_FORMAT
    suite: str
    profile: str
    invariant: str | None
    """None when the case shows a fault of the adapter."""
    says: str = ""
    why: str = ""
    sentence: str = ""
    """The failing check's `fails_as`, with its values. Empty if it has none."""
    detail: str = ""
    """The expression with the values that broke it, or the fault's cause."""
    comparison: Comparison | None = None
    variables: Json = {}
    """The values of the failing check's `for`."""
    failed_step: int = 0
    """Counted from 1, as in all output. 0 is start-up."""
    confirmed: bool = True
    """Whether it failed again in a new process."""
    scenario: str = ""
    whole: bool = False
    """Whether the steps are that complete scenario, so that invariants over it can be judged."""
    seed: int = 0
    implementation: str = ""
    params: Json = {}
    operations: list[str] = []
    capabilities: dict[str, Json] = {}
    inputs: Json = {}
    state: Json = {}
    """The spec's state before the first step."""
    stderr: str = ""
    begin: Reply = field(default_factory=Reply)
    steps: list[Played]

    @property
    def setup(self) -> Setup:
        return Setup(self.suite, self.profile, self.params, self.operations, self.capabilities, self.inputs)


def states_of(case: Case) -> list[Json]:
    """The spec's state after each step."""
    states = [case.state]
    for step in case.steps:
        states.append(changed(states[-1], step.changes))
    return states[1:]


def load_case(path: Path) -> Case:
    """Raises UserError for a missing, truncated, foreign or newer file."""
    return read_versioned(path, Case, "case", CASE_FORMAT)


def save_case(case: Case, path: Path) -> None:
    """One field or step a line: it reads well in a diff, and a long case stays small."""
    encode = msgspec.json.encode
    fields = [b'"%s": %s' % (name.encode(), encode(getattr(case, name))) for name in case.__struct_fields__[:-1]]
    steps = b'"steps": [\n  %s\n ]' % b",\n  ".join(map(encode, case.steps))
    write_atomically(path, b"{\n %s\n}\n" % b",\n ".join([*fields, steps]))
