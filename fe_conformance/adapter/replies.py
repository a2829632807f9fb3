"""Decodes an adapter's lines, and holds each to the protocol and the spec."""

import functools
import itertools
import operator
import re
from typing import Any

import msgspec

from fe_conformance.errors import RAISED, AdapterFault, suggest
from fe_conformance.spec.json_file import read_number
from fe_conformance.spec.model import Operation, Suite
from fe_conformance.spec.schemas import brief, first_problem
from fe_conformance.steps import UNCAUGHT, Reply

FAULT = "fault"
"""The type of error by which an adapter says that it cannot go on."""

BOM = b"\xef\xbb\xbf"

# A decoded value takes up to 50 times the bytes of its text, so a limit on bytes alone does not bound the memory.
# The keys of the largest pak are the most that a shipped suite asks for.
BYTES_PER_VALUE = 64
MAX_VALUES = 1 << 22
# To say what is wrong with a value, the validator copies it many times over.
_EXPLAINED_BYTES = 8 << 20
_STRING_OR_VALUE = re.compile(rb'"(?:[^"\\]++|\\.)*+"?|([,\[{])')

_FIELD_TYPES: dict[str, Any] = {
    "integer": int,
    "number": int | float,
    "string": str,
    "boolean": bool,
    "array": list,
    "object": dict,
    "any": Any,
    "integers": list[int],
    "numbers": list[int | float],
}


decode_value = msgspec.json.Decoder(float_hook=read_number).decode
_decode_reply = msgspec.json.Decoder(Reply, float_hook=read_number).decode


def refuse_too_many_values(line: bytes, limit: int) -> None:
    if sum(map(line.count, b",[{")) <= limit:
        return
    # Commas inside a text are no values.
    values = filter(operator.attrgetter("lastindex"), _STRING_OR_VALUE.finditer(line))
    if next(itertools.islice(values, limit, None), None):
        raise AdapterFault(
            f"the adapter's reply has over {limit:,} values, in {len(line):,} bytes",
            f"If it must be this large, raise `line_limit` to {BYTES_PER_VALUE} bytes for each value.",
        )


def reported_fault(message: object) -> AdapterFault:
    """An adapter that relays to something else, such as a browser, knows best why that broke down."""
    return AdapterFault(str(message)[:1000].rstrip("."))


def decode_reply(line: bytes) -> Reply:
    try:
        return _decode_reply(line)
    except (msgspec.DecodeError, ValueError, RecursionError):
        pass
    shown = brief(line[:200].decode(errors="replace").strip())
    try:
        value = decode_value(line.removeprefix(BOM))
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise AdapterFault(
            f"the adapter answered with something that is not JSON: {shown} ({error})",
            "Was it meant for stderr? An engine that must print can choose a reply prefix in its handshake.",
        ) from None
    try:
        return msgspec.convert(value, Reply)
    except msgspec.ValidationError as error:
        raise AdapterFault(
            f"the adapter answered with JSON that is no reply: {shown} ({error})",
            'A reply is an object with "id", and perhaps "result", "error" and "effects".',
        ) from None


class ReplyChecker:
    def __init__(self, suite: Suite) -> None:
        self._suite = suite
        shapes = [
            msgspec.defstruct(
                name,
                [(f"f{index}", _field_type(kind)) for index, kind in enumerate(effect["fields"].values())],
                array_like=True,
                tag=name,
                forbid_unknown_fields=True,
                gc=False,
            )
            for name, effect in suite.effects.items()
        ]
        self._effect: Any = functools.reduce(operator.or_, shapes) if shapes else None
        effects: Any = list[self._effect]  # type: ignore[name-defined]
        # msgspec works out a bare type anew at every call, and a struct's only once.
        self._effects = msgspec.defstruct("Effects", [("all", effects)], array_like=True, gc=False)

    def check(self, operation: Operation | None, reply: Reply) -> None:
        """`operation` is None for `begin`."""
        if reply.effects:
            try:
                msgspec.convert((reply.effects,), self._effects)
            except msgspec.ValidationError:
                raise self._bad_effect(reply) from None
        if reply.error is not None:
            known = operation.errors if operation else {}
            if reply.error.type == FAULT and FAULT not in known:
                raise reported_fault(reply.error.message)
            if operation is None and reply.error.type == UNCAUGHT:
                raise AdapterFault(f"{RAISED} {reply.error.message[:500].rstrip('.')}")
            if operation is None or (reply.error.type != UNCAUGHT and reply.error.type not in known):
                raise AdapterFault(
                    f"the adapter gave the error {brief(reply.error.type)}: {reply.error.message[:500].rstrip('.')}",
                    f"This operation may give only: {', '.join(known)}." if known else "No error is expected here.",
                )
        elif reply.paused is None and operation and (checker := operation.result_validator):
            try:
                valid = checker.is_valid(reply.result)
            except ValueError as error:
                raise AdapterFault(f"the result cannot be read: {error}") from None
            if not valid:
                size = len(msgspec.json.encode(reply.result))
                why = first_problem(checker, reply.result) if size < _EXPLAINED_BYTES else f"it has {size:,} bytes"
                raise AdapterFault(f"the result does not fit the spec: {why}")

    def _bad_effect(self, reply: Reply) -> AdapterFault:
        effect = next(effect for effect in reply.effects if not self._fits(effect))
        name = str(effect[0]) if effect else ""
        if name in self._suite.effects:
            fields = "".join(f", {key}: {kind}" for key, kind in self._suite.effects[name]["fields"].items())
            hint = f'It is written ["{name}"{fields}].'
        else:
            hint = suggest(name, self._suite.effects)
        return AdapterFault(f"the effect {brief(effect, 160)} does not fit the spec", hint)

    def _fits(self, effect: list[Any]) -> bool:
        try:
            msgspec.convert(effect, self._effect)
        except msgspec.ValidationError:
            return False
        return True


def _field_type(kind: str) -> Any:
    base = _FIELD_TYPES[kind.removesuffix("?")]
    return base | None if kind.endswith("?") and base is not Any else base
