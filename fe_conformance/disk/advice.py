"""Says what to change, from the calls that a failing crash state lost."""

import posixpath
from collections.abc import Mapping

from fe_conformance.disk.calls import Call, printable
from fe_conformance.disk.history import Fate, History

_DOING = {
    "create": "creating {path}",
    "write": "writing to {path}",
    "truncate": "truncating {path}",
    "sync": "syncing {path}",
    "rename": "renaming {path} to {target}",
    "link": "linking {path} to {target}",
    "symlink": "creating {path}",
    "remove": "removing {path}",
    "mkdir": "creating {path}",
}
_REPLACE = "Write a new file beside it, sync that, and rename it over the old one."


def advise(history: History, at: int, lost: Mapping[int, Fate], power: bool) -> str:
    if not lost or not power:
        return _for_a_kill(history, at)
    sentences = dict.fromkeys(_for_a_loss(history, index, at, lost) for index in sorted(lost))
    return " ".join(list(sentences)[:2])


def _doing(call: Call) -> str:
    return _DOING[call.kind].format(path=printable(call.path), target=printable(call.target))


def _for_a_loss(history: History, index: int, at: int, lost: Mapping[int, Fate]) -> str:
    calls, node = history.calls, history.subjects.get(index)
    call, path = calls[index], printable(calls[index].path)
    later = [it for it in history.subjects if index < it < at and it not in lost]
    if call.kind not in ("write", "truncate"):
        folder = posixpath.dirname(call.target if call.kind in ("rename", "link") else call.path)
        where = f"the folder {printable(folder)}" if folder else "the directory"
        removal = next((calls[it] for it in later if calls[it].kind == "remove" and call.kind != "remove"), None)
        return f"Sync {where} after {_doing(call)}" + (f", before {_doing(removal)}." if removal else ".")
    for other in (calls[it] for it in later if history.subjects[it] is node):
        if other.kind in ("rename", "link"):
            verb = "renaming" if other.kind == "rename" else "linking"
            return f"Sync {printable(other.path)} before {verb} it to {printable(other.target)}."
    if elsewhere := next((calls[it] for it in later if history.subjects[it] is not node), None):
        return f"Sync {path} before {_doing(elsewhere)}."
    if index not in history.synced_at:
        return f"Sync {path} after writing to it."
    return f"{path} is used though the power went before it was synced. {_REPLACE}"


def _for_a_kill(history: History, at: int) -> str:
    calls = history.calls
    changes = [it for it in history.subjects if it < at]
    if not changes:
        return ""
    last = calls[changes[-1]]
    path, renewed = printable(last.path), {it.target or it.path for it in calls[at:] if it.kind != "remove"}
    if last.kind in ("remove", "rename") and last.path in renewed:
        return f"Nothing has the name {path} after {_doing(last)}. Rename the new file over the old one in one call."
    if last.kind in ("create", "write", "truncate"):
        node = history.subjects[changes[-1]]
        if not any(calls[it].kind in ("rename", "link") for it, named in history.subjects.items() if named is node):
            return f"{path} is written in place, so a crash leaves a part of it. {_REPLACE}"
    return f"The files must be usable after {_doing(last)}, before the next call is made."
