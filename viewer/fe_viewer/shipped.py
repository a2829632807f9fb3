"""What the shipped specs say about a case. A user's own spec is never read, since only the case would name it."""

from copy import copy
from functools import cache

from fe_conformance.engine.cases import CASE_FORMAT, Case
from fe_conformance.engine.review import review, upgrade
from fe_conformance.spec.catalog import Catalog
from fe_conformance.spec.model import Suite
from fe_conformance.spec.schemas import validator


@cache
def _suite(name: str) -> Suite | None:
    catalog = Catalog()
    return catalog.suite(name) if name in catalog.names else None


def require_fit(case: Case) -> None:
    """Observers trust the spec's bounds: a map that was edited to a million tiles a side would fill the memory."""
    if suite := _suite(case.suite):
        for name in case.params.keys() & suite.params.keys():
            if not validator(suite.params[name]).is_valid(case.params[name]):
                raise ValueError(f"the param {name} does not fit the spec")
        for number, played in enumerate(case.steps, 1):
            operation = suite.operations.get(played.op)
            if operation is None or not operation.args_validator.is_valid(played.args):
                raise ValueError(f"step {number} does not fit the spec")


def up_to_date(case: Case) -> Case:
    """Scenes read today's facts, so an older case gets those, and its sentence, from what it recorded."""
    if case.format == CASE_FORMAT or not (suite := _suite(case.suite)):
        return case
    try:
        upgrade(upgraded := copy(case), suite)
        require_fit(upgraded)
        return review(upgraded, suite)
    except Exception:  # Nothing vouches for what a case holds. Its scene will stop too, and say where.
        return case


def names_read(case: Case) -> set[str]:
    """The facts, state and params that the failed check reads, through its definitions too."""
    suite = _suite(case.suite)
    invariant = suite.invariants.get(case.invariant or "") if suite else None
    checks = [check.holds for check in invariant.checks] if invariant and case.detail else []
    failed = [it for it in checks if it.text in case.detail] or checks
    return {name for it in failed for name in (*it.constants, *map(".".join, it.members))}


def meanings(case: Case) -> dict[str, str]:
    """The description of each param, and of each fact under its full name."""
    suite = _suite(case.suite)
    if suite is None:
        return {}
    told = {name: str(it.get("about", "")) for name, it in suite.params.items()}
    return told | {f"{group}.{name}": about for group, facts in suite.facts.items() for name, about in facts.items()}
