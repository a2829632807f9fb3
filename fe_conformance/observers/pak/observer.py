"""Turns the steps of the `pak` suite into facts."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from msgspec import convert

from fe_conformance.observers.base import Observer
from fe_conformance.observers.pak.engine import one_each
from fe_conformance.observers.pak.trials import Trial
from fe_conformance.observers.pak.tuples import Shape, asked_about, fnv, legacy, neighbours
from fe_conformance.steps import UNCAUGHT, Facts, Json, Reply, Setup, Step

# Payloads and paks are too large to save in a case, so the driver has already reduced them to these groups.
_MEASURED = ("baked", "refusal", "pak", "receipts", "again", "stale", "hurt", "table", "writing", "written")

_FIGURES = ("cells", "aliases", "unique_geometries", "ratio", "blobs", "failures", "bytes", "seconds", "peak_bytes")
_PATH = re.compile(r"[\\/]world\.pak|(?<![\w/:])/[^/\s]+/|\b[A-Za-z]:[\\/](?!/)|\\\\\w|file://")
_SOURCE_CALLS = ("header", "extract", "asset")

SYMPTOMS: dict[str, Callable[[Trial], object]] = {
    "torn": lambda it: it.destination in ("gone", "broken"),
    "unreported": lambda it: it.error is None and it.destination != "new",
    "uncounted": lambda it: SYMPTOMS["unreported"](it) and it.kind in _SOURCE_CALLS and not it.counted_failures,
    "replaced": lambda it: (
        it.error and it.destination != "old" and not (it.changed_by_pause and it.destination == "new")
    ),
    "crashed": lambda it: it.error == UNCAUGHT,
    "littered": lambda it: it.leftovers and it.kind != "remove",
    "from_afar": lambda it: it.from_afar,
    "disturbed": lambda it: it.error or it.second_error or it.destination not in ("new", "rival"),
    "unreaped": lambda it: it.unreaped or it.second_error,
    "stuck": lambda it: it.next_error,
}
"""The `fault` group's lists, each with the trials that it names."""


class PakObserver(Observer):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.ids: dict[Shape, str] = {}
        """The first id that each tuple was given."""
        self._before_restart: set[Shape] = set()
        self.picture: Json | None = None
        """The keys and ranges of the last pak that was written, before any damage."""

    def observe(self, step: Step, reply: Reply, seen: Any) -> Facts:
        if step.op in ("identity", "legacy_identity"):
            return {} if reply.error else self._identities(step, reply.result)
        if step.op == "restart":
            self._before_restart = set(self.ids)
        facts = {group: seen[group] for group in _MEASURED if group in seen}
        if step.op in ("bake", "finish"):
            self.picture = seen.get("picture", self.picture)
        if step.op == "bake":
            facts["tally"] = _bake_tally(seen)
            if reply.error is None and "report" in self.setup.capabilities:
                facts["report"] = _report(reply.result or {})
        if seen.get("trials"):
            how = step.args.get("how", step.op)
            facts["fault"] = _fault(how, convert(seen["trials"], list[Trial]))
            facts["tally"] = {f"faults that fired ({how})": len(seen["trials"])}
        return facts

    def _identities(self, step: Step, result: list[str]) -> Facts:
        shape = Shape.of(step.args)
        asked = asked_about(shape)
        pairs = list(zip(asked, one_each(step.op, len(asked), result), strict=True))
        facts: Facts = {}
        if "fnv" in self.setup.capabilities:
            oracle = fnv if step.op == "identity" else legacy
            facts["hash"] = {"first": result[0].upper(), "wrong": sum(id_.upper() != oracle(it) for it, id_ in pairs)}
        if step.op == "identity":
            known = len(self.ids)
            facts["ids"] = {
                "unstable": [str(it) for it, id_ in pairs if self.ids.setdefault(it, id_) != id_],
                "repeated": len(pairs) - (len(self.ids) - known),
                "across_processes": len(self._before_restart.intersection(asked)),
                "unchanged_by": [
                    it for it, id_ in zip(neighbours(shape), result[1:], strict=False) if id_ == result[0]
                ],
            }
        return facts


def _bake_tally(seen: Json) -> dict[str, int]:
    if seen["baked"]["host_ids"]:
        return {"collisions of the host's 4-bit ids met": seen["baked"]["collisions"]}
    return {"real collisions met": seen["baked"]["collisions"], "ids in the birthday search": seen["searched"]}


def _report(result: Json) -> Json:
    given = {name: result.get(name) if type(result.get(name)) in (int, float) else None for name in _FIGURES}
    return {"given": given, "paths": [text for text in _texts(result) if _PATH.search(text)]}


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in (*value, *value.values()) if isinstance(value, dict) else value:
            yield from _texts(item)


def _fault(how: str, trials: list[Trial]) -> Json:
    return {
        "how": how,
        "fired": len(trials),
        "kinds": sorted({it.kind for it in trials}),
        "at_switch": any(it.kind in ("rename", "link") and it.path == "world.pak" for it in trials),
        **{name: [it.point for it in trials if shows(it)] for name, shows in SYMPTOMS.items()},
        "orphaned": sum(bool(it.leftovers) for it in trials) if how == "kill" else 0,
        "late_calls": max(it.late_calls for it in trials),
        "calls_left": max(it.calls_left for it in trials),
    }
