"""Turns the steps of the `pak` suite into facts."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

from fe_conformance.observers.base import Observer
from fe_conformance.observers.pak.engine import one_each
from fe_conformance.observers.pak.tuples import Shape, asked_about, fnv, legacy
from fe_conformance.steps import Facts, Json, Reply, Setup, Step

# Payloads and paks are too large to save in a case, so the driver has already reduced them to these groups.
_MEASURED = ("baked", "refusal", "pak", "again", "stale", "damaged", "table", "written", "rehearsal", "fault")

_FIGURES = ("cells", "aliases", "unique_geometries", "ratio", "blobs", "failures", "bytes", "seconds", "peak_bytes")
_PATH = re.compile(r"[\\/]world\.pak|(?<![\w/:])/[^/\s]+/|\b[A-Za-z]:[\\/](?!/)|\\\\\w|file://")


def _by_payload(setup: Setup, rows: list[Json]) -> list[list[Json]]:
    groups = defaultdict(list)
    for row in rows:
        groups[row["want"]].append(row)
    return list(groups.values())


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "fnv": lambda setup, fields: fnv(Shape(*fields)),
    "legacy": lambda setup, fields: legacy(Shape(*fields)),
    "by_payload": _by_payload,
    "key_name": lambda setup, key: f"{key[0]}:{key[1]:08X}",
}


class PakObserver(Observer):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self._process = 0
        self._first: dict[Shape, tuple[str, int]] = {}
        """The first id that each tuple was given, and in which process."""

    def observe(self, step: Step, reply: Reply, seen: Any) -> Facts:
        if step.op in ("identity", "legacy_identity"):
            return {} if reply.error else {"ids": {"given": self._ids(step, reply.result)}}
        self._process += step.op == "restart"
        facts = {group: seen[group] for group in _MEASURED if group in seen}
        if "baked" in seen:
            facts["tally"] = _bake_tally(seen)
            if reply.error is None and "report" in self.setup.capabilities:
                facts["report"] = _report(reply.result or {})
        if "fault" in seen:
            fired = sum(it["kind"] != "recorded" for it in seen["fault"]["trials"])
            counts = {f"faults that fired ({step.args['how']})": fired, "crash states judged": seen.get("states")}
            facts["tally"] = {label: count for label, count in counts.items() if count}
        return facts

    def _ids(self, step: Step, result: list[str]) -> list[Json]:
        asked, given = asked_about(Shape.of(step.args)), []
        for (change, shape), id_ in zip(asked, one_each(step.op, len(asked), result), strict=True):
            earlier, process = self._first.get(shape, (None, self._process))
            if step.op == "identity":
                self._first.setdefault(shape, (id_, process))
            fields = [shape.environment, shape.structure, list(shape.surfaces)]
            restarted = process != self._process
            given.append({"change": change, "tuple": fields, "id": id_, "earlier": earlier, "restarted": restarted})
        return given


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
