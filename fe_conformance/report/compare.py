"""Several runs side by side."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from fe_conformance.engine.results import Report, Result

Rows = tuple[list[str], list[list[str]]]
"""A header and its rows."""

ABSENT = "-"


def _status(result: Result) -> str:
    return "waived" if result.waived else result.status


def _statuses(report: Report) -> dict[tuple[str, str], str]:
    return {(result.invariant, result.profile): _status(result) for result in report.results}


def titles(reports: Sequence[Report], paths: Sequence[Path]) -> list[str]:
    names = [report.implementation for report in reports]
    return [name if name and names.count(name) == 1 else str(path) for name, path in zip(names, paths, strict=True)]


def side_by_side(reports: Sequence[Report], names: Sequence[str]) -> Iterator[Rows]:
    """A table for each suite, of the runs that checked it."""
    for suite in dict.fromkeys(result.suite for report in reports for result in report.results):
        runs = [
            (name, it) for name, it in zip(names, reports, strict=True) if any(r.suite == suite for r in it.results)
        ]
        keys = dict.fromkeys((r.invariant, r.profile) for _, it in runs for r in it.results if r.suite == suite)
        statuses = [_statuses(report) for _, report in runs]
        rows = [[*key, *(status.get(key, ABSENT) for status in statuses)] for key in keys]
        yield [suite, "profile", *(name for name, _ in runs)], rows


def totals(reports: Sequence[Report], names: Sequence[str]) -> Rows:
    kinds = ("passed", "failed", "known-failure", "unsupported", "waived", "not-exercised", "error")
    counts = [Counter(map(_status, report.results)) for report in reports]
    used = [kind for kind in kinds if any(count[kind] for count in counts)]
    rows = []
    for name, report, count in zip(names, reports, counts, strict=True):
        suites = dict.fromkeys(result.suite for result in report.results)
        broken = dict.fromkeys(result.invariant for result in report.results if result.case)
        rows.append([name, ", ".join(suites), *(str(count[kind]) for kind in used), ", ".join(broken) or ABSENT])
    return ["implementation", "suites", *used, "breaks"], rows


def regressions(before: Report, after: Report) -> list[str]:
    """What passed and no longer does, and what has come to fail."""
    old, new = _statuses(before), _statuses(after)
    worse = [key for key in old if old[key] == "passed" != new.get(key)]
    worse += [key for key in new if new[key] in ("failed", "error") and old.get(key) not in (new[key], "passed")]
    return [f"{id} ({profile})" for id, profile in worse]


def changes(before: Report, after: Report) -> list[str]:
    old, new = _statuses(before), _statuses(after)
    if old.keys().isdisjoint(new):
        return ["The two runs share no invariant."]
    changed = [key for key in old if key in new and old[key] != new[key]]
    lines = [f"{id} ({profile}): {old[id, profile]} -> {new[id, profile]}" for id, profile in changed]
    for which, only in (("first", old.keys() - new.keys()), ("second", new.keys() - old.keys())):
        lines += [f"{len(only)} results are only in the {which} run."] if only else []
    return lines or ["Nothing changed."]
