"""Takes a reply apart, whatever is in it."""

import reprlib
from base64 import b64decode
from typing import Any

from msgspec import DecodeError, msgpack

from fe_conformance.errors import AdapterFault
from fe_conformance.steps import Reply

ECHOED = ("body_id", "step_index", "center")
UNDECODABLE = object()

_short = reprlib.Repr()
_short.maxstring = _short.maxother = 60
_short.maxlevel = 3


def brief(value: Any) -> str:
    return _short.repr(value)


def frames_in(reply: Reply) -> list[bytes]:
    try:
        return [b64decode(text, validate=True) for text in reply.result or []]
    except ValueError as error:
        raise AdapterFault("a frame in the result is not Base64", "Use the standard alphabet, with padding.") from error


def decode(frame: bytes) -> Any:
    try:
        return msgpack.decode(frame)
    except (DecodeError, ValueError, TypeError, OverflowError, RecursionError):
        return UNDECODABLE


def envelope_problem(message: Any) -> str | None:
    if message is UNDECODABLE:
        return "it is not one MessagePack value"
    if not isinstance(message, dict):
        return f"it is {type_name(message)}, not a map"
    if "status" not in message and not all(key in message for key in ECHOED):
        return f"its keys are {brief(list(message))}"
    return None


def status_of(message: Any) -> str:
    if envelope_problem(message):
        return "unreadable"
    status = message.get("status")
    if status in ("Ready", "Pending"):
        return str(status)
    if isinstance(status, dict) and isinstance(status.get("Error"), str):
        return "Error"
    return f"the value {brief(status)}"


def meaning_of(message: Any) -> str:
    """The status, from inside a wrapper too. A wrapper is one fault, and does not make a refusal something else."""
    inner = message.values() if isinstance(message, dict) else message if isinstance(message, list) else ()
    return next((status for status in map(status_of, (message, *inner)) if status != "unreadable"), "unreadable")


def handlers_in(reply: Reply) -> list[str]:
    return [effect[1] for effect in reply.effects if effect[0] == "handler"]


def is_pending(reply: Reply) -> bool:
    return any(meaning_of(decode(frame)) == "Pending" for frame in frames_in(reply)[-1:])


def type_name(value: Any) -> str:
    names = {dict: "a map", list: "an array", bytes: "bin", str: "text", type(None): "nil"}
    return names.get(type(value)) or brief(value)


def holds(got: Any, given: Any) -> bool:
    """Whether `got` is `given`, with or without more keys in its maps."""
    if isinstance(given, dict):
        return isinstance(got, dict) and all(key in got and holds(got[key], item) for key, item in given.items())
    if isinstance(given, list):
        return isinstance(got, list) and len(got) == len(given) and all(map(holds, got, given))
    return bool(got == given) and isinstance(got, bool) == isinstance(given, bool)
