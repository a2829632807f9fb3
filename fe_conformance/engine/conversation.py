"""The fixed conversation that every SDK is held to. It is with the SDK's probe, so no engine can hide a fault.

docs/protocol.md says what each of the probe's operations does.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from fe_conformance.adapter.child import Child
from fe_conformance.spec.model import Suite
from fe_conformance.spec.schemas import brief
from fe_conformance.steps import UNCAUGHT, Json, Reply

PROBE = "sdk.probe"


class Turn(NamedTuple):
    op: str
    args: Json = {}
    reply: Json = {}
    means: str = ""
    """What it shows, if the reply is another."""


def _begin(**more: Any) -> Turn:
    return Turn("begin", {"suite": PROBE, "profile": "default", "params": {}, **more})


def _wrote(*writes: tuple[int, str]) -> Json:
    return {"effects": [["write", time, key, ""] for time, key in writes]}


def _threw(*effects: list[Any]) -> Json:
    return {"error": {"type": UNCAUGHT}, "effects": list(effects)}


_VALUE = {
    "text": '"\\/\b\f\n\r\t\x01\x7fé世😀\u2028',
    "numbers": [0, -1, 0.5, 2**53 - 1],
    "more": [None, True, {}, [[]]],
}
_SESSION = {"profile": "second", "params": {"size": [1, 2]}, "directory": "."}
_REJECTION = {"type": "full", "message": "no room", "details": {"cells": [1]}}
_SOURCE = {"iteration": 1, "cell_type": 3, "cells": [7, 5], "cell_tuples": [0, 0], "tuples": [[1, 2, [3]]]}
_SOURCE |= {"payloads": ["/wA="], "ids": None, "assets": [[0, 9, "YQ=="]], "stall_ms": 0}
_PAYLOADS = ["/wA=", "/wA=", "YQ=="]

PARTS = {
    "loop": [
        _begin(**_SESSION),
        Turn("begun", {}, {"result": _SESSION}, "It does not pass on what `begin` gave."),
        Turn("echo", {"value": _VALUE}, {"result": _VALUE}, "Its JSON changes a value."),
        Turn("reject", _REJECTION, {"error": _REJECTION}, "It loses a part of a typed error."),
    ],
    "exceptions": [
        _begin(),
        Turn(
            "crash", {"key": "a"}, _threw(["write", 0, "a", ""]), "An exception must be `uncaught`, with its effects."
        ),
        Turn("echo", {"value": 1}, {"result": 1}, "It does not go on after an exception."),
    ],
    "pauses": [
        _begin(),
        Turn("pause", {"where": {"call": 2}}, {"paused": {"call": 2}}),
        Turn("resume", {"do": "fail"}, {"result": {"do": "fail"}}, "It loses the answer to a pause."),
    ],
    "store": [
        _begin(),
        Turn("set", {"key": "a", "value": "é"}, {"effects": [["write", 0, "a", "é"]]}, "A write must be an effect."),
        Turn("get", {"key": "a"}, {"result": "é"}),
        _begin(),
        Turn("keys", {}, {"result": []}, "Its store outlives `begin`, so one case leaks into the next."),
        _begin(kept={"now": 0, "store": {"b": "2", "c": ""}}),
        Turn("keys", {}, {"result": ["b", "c"]}, "It drops the kept store, so every restart would lose the saves."),
        Turn("get", {"key": "b"}, {"result": "2"}, "It changes the kept store."),
        Turn("remove", {"key": "b"}, {"effects": [["remove", 0, "b"]]}, "A removal must be an effect."),
        Turn("get", {"key": "b"}),
    ],
    "broken store": [
        _begin(),
        Turn("break_store", {"reads": False, "writes": True}),
        Turn(
            "set", {"key": "a", "value": ""}, _threw(["refuse", 0, "write"]), "A broken store must throw, and say so."
        ),
        Turn("remove", {"key": "a"}, _threw(["refuse", 0, "write"])),
        Turn("keys", {}, {"result": []}),
        Turn("break_store", {"reads": True, "writes": False}),
        Turn("get", {"key": "a"}, _threw(["refuse", 0, "read"])),
        _begin(),
        Turn("get", {"key": "a"}, {}, "Its store stays broken after `begin`."),
    ],
    "clock": [
        _begin(kept={"now": 2**32, "store": {}}),
        Turn("now", {}, {"result": 2**32}, "It drops the kept time."),
        Turn("after", {"ms": 5, "key": "old"}),
        _begin(),
        Turn("every", {"ms": 4, "key": "a"}),
        Turn("after", {"ms": 8, "key": "b"}),
        Turn("after", {"ms": 3, "key": "c"}),
        Turn("after", {"ms": 9, "key": "d"}),
        Turn(
            "wait",
            {"ms": 8},
            _wrote((3, "c"), (4, "a"), (8, "a"), (8, "b")),
            "Timers must fire each at its own time, the older first, up to and including the end.",
        ),
        Turn("cancel", {"key": "a"}),
        Turn("wait", {"ms": 2**33}, _wrote((9, "d")), "A timer fires after it was cancelled, or after `begin`."),
        Turn("now", {}, {"result": 2**33 + 8}),
    ],
    "source": [
        _begin(),
        Turn("bake", {"source": _SOURCE, "plan": {"at": 3, "do": "pause"}}, {"paused": {"call": 3, "kind": "extract"}}),
        Turn(
            "resume",
            {"cancel": True},
            {"result": {"payloads": _PAYLOADS, "cancelled": True}, "effects": [["source", 2, 2, 3, 2, 2]]},
            "It miscounts the source's calls.",
        ),
        Turn(
            "bake",
            {"source": _SOURCE | {"ids": [4]}, "plan": {"at": 1, "do": "pause"}},
            {"paused": {"call": 1, "kind": "header"}},
        ),
        Turn(
            "resume",
            {"at": 1, "do": "fail"},
            _threw(["fault", 1, "header", ""], ["source", 1, 1, 0, 0, 0], ["ids_unread"]),
        ),
    ],
}


def _operations(turns: list[Turn]) -> set[str]:
    return {turn.op for turn in turns} - {"begin", "resume"}


def asking_for_probe(suites: list[Suite]) -> list[Suite]:
    """For `hello`. It lists no operation, so that an adapter which claims whatever it is offered claims none."""
    return [*suites, replace(suites[0], name=PROBE, operations={}, directory=False)]


def converse(child: Child, claimed: list[str]) -> Iterator[tuple[str, str]]:
    """Each part whose operations the probe has, with what is wrong in it, or with nothing. May raise AdapterFault."""
    for name, turns in PARTS.items():
        if not _operations(turns) <= set(claimed):
            continue
        for turn in turns:
            if turn.op == "resume":
                child.resume(turn.args)
            else:
                child.post(turn.op, turn.args)
                child.flush()
            if (said := _said(child.take(1))) != turn.reply:
                gave = f"`{turn.op}` {brief(turn.args)} gave {brief(said, 200)}, and not {brief(turn.reply, 200)}."
                yield name, f"{gave} {turn.means}".strip()
                # It may be in a pause, or out of step.
                return
        yield name, ""


def _said(reply: Reply) -> Json:
    error = reply.error and {"type": reply.error.type, "message": reply.error.message, "details": reply.error.details}
    parts = {"result": reply.result, "paused": reply.paused, "effects": reply.effects or None}
    parts["error"] = {"type": UNCAUGHT} if error and error["type"] == UNCAUGHT else error
    return {key: value for key, value in parts.items() if value is not None}
