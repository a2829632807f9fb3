"""A trace as JSON, short enough for a saved case. The viewer's `file_calls` draws it."""

from collections.abc import Mapping, Sequence

from fe_conformance.disk.calls import Call, printable
from fe_conformance.disk.history import Fate
from fe_conformance.disk.tree import Files
from fe_conformance.steps import Json

_MOST_CALLS = 40
_MOST_FILES = 40


def summary(
    calls: Sequence[Call], files: Files | None = None, at: int | None = None, lost: Mapping[int, Fate] | None = None
) -> Json:
    """Each call has its `number`, from 1. Of a long trace, those nearest to the crash and to a lost call are kept."""
    lost = lost or {}
    marks = [len(calls) if at is None else at, *sorted(lost)[-_MOST_CALLS // 2 :]]
    near = {index for mark in marks for index in range(max(0, mark - _MOST_CALLS), min(len(calls), mark + _MOST_CALLS))}
    kept = sorted(sorted(near, key=lambda index: (min(abs(index - mark) for mark in marks), index))[:_MOST_CALLS])
    touched = {name for index in kept for name in (calls[index].path, calls[index].target)}
    sizes = {name: len(content) for name, content in (files or {}).items() if isinstance(content, bytes)}
    shown = sorted(sorted(sizes, key=lambda name: (name not in touched, name))[:_MOST_FILES])
    return {
        "calls": [calls[it].json() | {"number": it + 1} | ({"fate": lost[it]} if it in lost else {}) for it in kept],
        "count": len(calls),
        "at": at,
        "files": None if files is None else {printable(name): sizes[name] for name in shown},
        "file_count": len(sizes),
    }
