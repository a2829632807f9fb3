"""Looks at the directory, and compares what is there with what the oracle allows."""

import hashlib
import os
import posixpath
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from fe_conformance.observers import disk
from fe_conformance.observers.cache.entry import Entry, Presence
from fe_conformance.observers.cache.oracle import Oracle
from fe_conformance.steps import Json

_SQLITE = b"SQLite format 3\0"
_NAME_PROBLEMS = {
    "has a character that Windows refuses": re.compile(r'[<>:"\\|?*\x00-\x1f]'),
    "ends in a dot or a space, which Windows drops": re.compile(r"[. ]\Z"),
    "is a device on Windows": re.compile(r"\A(con|prn|aux|nul|com[1-9]|lpt[1-9]) *(\.|\Z)", re.IGNORECASE),
    "is not valid Unicode": re.compile("\ufffd"),
}
_SHOWN = 5


def is_odd(body: str) -> bool:
    return not re.fullmatch("[a-z0-9]+", body) or any(it.search(body) for it in _NAME_PROBLEMS.values())


def printable(name: str) -> str:
    """A file's name as JSON can hold it."""
    return os.fsencode(name).decode(errors="replace")


def look(directory: Path, enclosure: Path) -> Json:
    files, databases, inside, escaped = {}, [], [], []
    way_in = directory.relative_to(enclosure).as_posix() + "/"
    for path, entry in disk.walk(enclosure):
        if path.startswith(way_in):
            inside.append(name := printable(path[len(way_in) :]))
            if entry.is_file(follow_symlinks=False):
                # The implementation's threads may remove things while we look.
                with suppress(FileNotFoundError), open(entry, "rb", buffering=0) as file:
                    data = file.read()
                    files[name] = [len(data), _digest(data)]
                    databases += [name] * data.startswith(_SQLITE)
        elif not way_in.startswith(f"{path}/"):
            escaped.append(printable(posixpath.relpath(path, way_in)))
    return {
        "files": dict(sorted(files.items())),
        "databases": sorted(databases),
        "names": sorted(inside),
        "escaped": sorted(escaped),
    }


def disk_facts(oracle: Oracle, seen: Json) -> Json:
    live = [entry for entry in oracle.present.values() if not _is_expired(oracle, entry)]
    geometry = sum(entry.size for entry in live if entry.tier == "geometry")
    excess = 0 if oracle.budget is None else max(0, geometry - oracle.budget)
    return {
        "bytes": sum(size for size, _ in seen["files"].values()),
        "live_bytes": sum(entry.size for entry in live) - excess,
        "entries": len(live),
    }


def name_facts(oracle: Oracle, seen: Json) -> Json:
    return {
        "odd_bodies": sum(map(is_odd, {key.body for key in oracle.entries})),
        "escaped": seen["escaped"][:_SHOWN],
        "unportable": list(unportable(seen["names"]))[:_SHOWN],
    }


def unportable(paths: list[str]) -> Iterator[list[str]]:
    folded: dict[tuple[str, str], str] = {}
    for path in paths:
        folder, _, name = path.rpartition("/")
        yield from ([path, problem] for problem, pattern in _NAME_PROBLEMS.items() if pattern.search(name))
        twin = folded.setdefault((folder, unicodedata.normalize("NFD", name).casefold()), path)
        if twin != path:
            yield [path, f"is the same name as {twin} on macOS"]


def layout_facts(oracle: Oracle, seen: Json) -> Json:
    entries = oracle.entries.values()
    due = [entry.value for entry in entries if entry.presence is Presence.MUST and entry.value]
    wanted = {_digest(data) for value in due for data in value.fields.values() if data}
    given = {_digest(data) for entry in entries for value in entry.values for data in value.fields.values()}
    others = [file for name, file in seen["files"].items() if name.rpartition("/")[2] != "index.dat"]
    return {
        "fields": len(wanted),
        "missing": len(wanted - {digest for _, digest in others}),
        "indexes": len(seen["files"]) - len(others),
        "due_bodies": len({value.key.body for value in due}),
        "databases": seen["databases"],
        "other_bytes": sum(size for size, digest in others if digest not in given),
    }


def _is_expired(oracle: Oracle, entry: Entry) -> bool:
    ttl = oracle.setup.params["sim_ttl"]
    return entry.tier == "sim" and all(oracle.sim_time - value.sim_time > ttl for value in entry.candidates)


def _digest(data: bytes) -> str:
    return hashlib.blake2b(data, digest_size=8).hexdigest()
