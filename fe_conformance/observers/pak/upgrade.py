"""Rewrites the steps of a format 1 case, which kept verdicts where a case now keeps measurements."""

from typing import Any

from msgspec import convert, to_builtins

from fe_conformance.observers.pak.trials import Trial
from fe_conformance.steps import Json, Step

_FEW_CELLS = 8


def upgrade(step: Step, seen: Any) -> tuple[Step, Any]:
    if step.op in ("interrupt", "starve"):
        # Points were numbered in another way, so a small bake is tried at all of them.
        every = {"first": 1, "count": 100000} if step.args["crowd"] + step.args["assets"] <= _FEW_CELLS + 2 else {}
        step = Step("interrupt", {"how": "full", "part": 0.5} | step.args | every)
    if not seen:
        return step, seen
    new = {group: seen[group] for group in ("twins", "searched", "files", "again") if group in seen}
    if "baked" in seen:
        new["baked"] = seen["baked"] | {"most_copies": 0}
    pak = seen.get("picture") and seen["picture"] | {"rows": [*map(_row, seen["picture"]["rows"])]}
    if "refusal" in seen:
        new["refusal"] = {"cells": seen["named"], "litter": seen["refusal"]["litter"]}
    elif "stale" in seen:
        new["stale"] = seen["stale"] | {
            "own": {step.args["what"]: seen["own"]},
            "asked": {step.args["what"]: seen["asked"]},
        }
    elif "hurt" in seen:
        new["damaged"] = {"blob": seen["blob"], "offset": seen["offset"], "pak": pak}
    elif "table" in seen:
        new["table"] = {"readings": [{"offset": seen["offset"], "pak": pak}] if pak else []}
    elif "trials" in seen:
        trials = [to_builtins(_trial(it)) for it in seen["trials"]]
        new["fault"] = {"blind": "", "payload_bytes": 1, "seen_bytes": 0, "stoppable_bytes": 0, "trials": trials}
        new["traces"] = [{"files": it.get("after", {})} for it in seen["trials"]]
    elif pak:
        new["rebaked" if "again" in seen else "pak"] = pak
    return step, new | ({"written": {"stray_payloads": seen["written"]["stray_payloads"]}} if "written" in seen else {})


def _row(row: Json) -> Json:
    """It kept no checksums."""
    place = {"receipt": [*row["span"], None], "span_crc": None} if row["span"] else {}
    return (
        row
        | place
        | {"listed": int(row["listed"]), "crc": None, "length": 0, "lowest_key": row["key"], "sound_id": row["id"]}
    )


def _trial(old: Json) -> Trial:
    point = f"at {'byte' if old['kind'] == 'limit' else 'call'} {old['call']} ({old['kind']})"
    renamed = {"replaced_before": old.get("changed_by_pause", False), "from_outside": old.get("from_afar", False)}
    if error := old.get("next_error") or (old.get("second_error") if old.get("leftovers") else None):
        renamed |= {"next_error": error, "next_destination": "old"}
    elif old.get("unreaped"):
        renamed["next_destination"] = "new"
    return convert(old | renamed | {"point": point, "failures": int(old.get("counted_failures", 0))}, Trial)
