"""Looks at the directory, and sets what is there beside what the oracle allows."""

import hashlib
import posixpath
import unicodedata
from contextlib import suppress
from pathlib import Path

from fe_conformance.disk.calls import printable
from fe_conformance.observers import disk
from fe_conformance.observers.cache.entry import Presence
from fe_conformance.observers.cache.oracle import Oracle
from fe_conformance.steps import Facts, Json, Setup

_SQLITE = b"SQLite format 3\0"


def folded(setup: Setup, path: str) -> str:
    return unicodedata.normalize("NFD", path).casefold()


def look(directory: Path, enclosure: Path) -> Json:
    files, databases, inside, escaped = {}, [], [], []
    way_in = directory.relative_to(enclosure).as_posix() + "/"
    for path, entry in sorted(disk.walk(enclosure), key=lambda found: found[0]):
        if path.startswith(way_in):
            inside.append(name := printable(path[len(way_in) :]))
            if entry.is_file(follow_symlinks=False):
                # The implementation's threads may remove things while we look.
                with suppress(FileNotFoundError):
                    data = Path(entry).read_bytes()
                    files[name] = [len(data), _digest(data)]
                    databases += [name] * data.startswith(_SQLITE)
        elif not way_in.startswith(f"{path}/"):
            escaped.append(printable(posixpath.relpath(path, way_in)))
    return {"files": files, "databases": databases, "names": inside, "escaped": escaped}


def directory_facts(oracle: Oracle, seen: Json) -> Facts:
    ttl, entries = oracle.setup.params["sim_ttl"], oracle.entries.values()
    live = [
        entry
        for entry in oracle.present.values()
        if entry.tier != "sim" or any(oracle.sim_time - value.sim_time <= ttl for value in entry.candidates)
    ]
    geometry = sum(entry.size for entry in live if entry.tier == "geometry")
    excess = 0 if oracle.budget is None else max(0, geometry - oracle.budget)
    due = [entry.value for entry in entries if entry.presence is Presence.MUST and entry.value]
    wanted = {_digest(data) for value in due for data in value.fields.values() if data}
    given = {_digest(data) for entry in entries for value in entry.values for data in value.fields.values()}
    return {
        "disk": {
            "bytes": sum(size for size, _ in seen["files"].values()),
            "live_bytes": sum(entry.size for entry in live) - excess,
            "entries": len(live),
        },
        "names": {"paths": seen["names"], "escaped": seen["escaped"]},
        "layout": {
            "fields": len(wanted),
            "missing": len(wanted - {digest for _, digest in seen["files"].values()}),
            "due_bodies": len({value.key.body for value in due}),
            "databases": seen["databases"],
            "other_files": {name: size for name, (size, digest) in seen["files"].items() if digest not in given},
        },
    }


def _digest(data: bytes) -> str:
    return hashlib.blake2b(data, digest_size=8).hexdigest()
