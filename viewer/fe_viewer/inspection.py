"""What a step recorded, as names and values."""

import re
from typing import Any

from fe_conformance.engine.cases import Case, Played
from fe_viewer.shipped import names_read
from fe_viewer.toolkit import words

_NAME = re.compile(r"[A-Za-z_]\w*(?:\.\w+)?")


def blamed(case: Case) -> set[str]:
    """The names in the expression that failed, such as `store.chars` and `result`."""
    return set(_NAME.findall(case.detail[:4000])) | names_read(case)


def facts(played: Played, first: set[str]) -> list[tuple[str, Any]]:
    """Each fact under its full name, with those in `first` leading."""
    found: list[tuple[str, Any]] = []
    for group, values in played.facts.items():
        if isinstance(values, dict):
            found += [(f"{group}.{name}", value) for name, value in values.items()]
        else:
            found.append((group, values))
    return sorted(found, key=lambda fact: fact[0] not in first)


def outcome(played: Played, limit: int = 120) -> str:
    if played.reply is None:
        return "no reply"
    if error := played.reply.error:
        return f"error {error.type[:limit]}: {error.message[:limit]}".removesuffix(": ")
    return words.brief(played.reply.result, limit)
