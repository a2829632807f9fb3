"""The plain data that passes between the harness's layers."""

import json
from typing import Any

from msgspec import Struct

Json = dict[str, Any]

Facts = dict[str, Any]
"""What one step showed: group name to {fact name: JSON value}."""

UNCAUGHT = "uncaught"
"""The error type of an exception that escaped the implementation. No operation may expect it."""


def as_json(value: Any) -> Any:
    """The value as a file would give it back: with text for every key, and null for what is no number."""
    return json.loads(json.dumps(value, default=str), parse_constant=lambda _: None)


class Step(Struct, frozen=True, omit_defaults=True):
    op: str
    args: Json = {}
    expect: Json | None = None
    """A test vector, which invariants read as `expect`."""


class Error(Struct, frozen=True, omit_defaults=True):
    type: str
    message: str = ""
    details: Any = None


class Reply(Struct, omit_defaults=True, forbid_unknown_fields=True):
    id: int = 0
    result: Any = None
    error: Error | None = None
    effects: list[list[Any]] = []
    """Calls on the host, in order, each `[name, field, ...]` as the spec's `effects` declare."""
    paused: Any = None


class Comparison(Struct, frozen=True):
    """The two sides of a comparison that was false, each with the expression that gave it."""

    actual: Any
    sign: str
    expected: Any
    actual_text: str
    expected_text: str


class Claim(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """What an adapter says, in its handshake, that it implements of one suite."""

    suite: str
    operations: list[str]
    profiles: list[str] | None = None
    capabilities: dict[str, Json] = {}
    inputs: Json = {}


class Setup(Struct, frozen=True):
    """Everything that is fixed before a case's first step."""

    suite: str
    profile: str
    params: Json
    operations: list[str]
    """The operations that can run: those claimed, and the harness's own whose needs are met."""
    capabilities: dict[str, Json]
    """Each claimed capability, with the values that it declares."""
    inputs: Json
    """The inputs that the engine cannot change, with the spec's defaults for the rest."""
