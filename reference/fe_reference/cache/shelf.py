"""One body's folder: an index, and a file for each field.

Nothing is synced and no order of writes matters, since a value is served only if it matches its checksums.
"""

import os
import re
import zlib
from contextlib import suppress
from functools import lru_cache
from hashlib import blake2b

from fe_reference.cache.entry import Fields, Key, Record
from fe_reference.cache.index import Checks, format_line, key_text, parse_line

INDEX = "index.dat"
SHELF_NAME = re.compile(r"[a-z0-9]{0,24}-[0-9a-f]{32}")


def _digest(text: str) -> str:
    return blake2b(text.encode(errors="surrogatepass"), digest_size=16).hexdigest()


@lru_cache(maxsize=256)
def shelf_name(body: str) -> str:
    """Safe on every platform. The letters are for people; the digest tells bodies apart."""
    return f"{re.sub('[^a-z0-9]', '', body.lower())[:24]}-{_digest(body)}"


class Shelf:
    """No method raises OSError: trouble with the disk costs entries, and nothing else."""

    def __init__(self, path: str) -> None:
        self.path = path
        self._prefix = path + os.sep
        self.records: dict[Key, Record] = {}
        self.index_is_behind = False
        self._checks: dict[Key, Checks] = {}
        # An earlier instance may have been killed.
        self._may_have_orphans = True
        with suppress(OSError):
            self._load(self._read_file(INDEX).split(b"\n")[1:])

    def read(self, key: Key) -> Fields | None:
        checks = self._checks[key]
        try:
            fields = {name: self._read_file(file) for name, file in zip(checks, self._files(key), strict=True)}
        except OSError:
            return None
        return fields if self._is_intact(fields, checks) else None

    def write(self, record: Record, fields: Fields) -> bool:
        """Whether the entry was stored. The key's old value is gone either way."""
        key = record.key
        self.remove(key)
        self.records[key] = record
        self._checks[key] = self._measure(fields)
        try:
            self._make_folder()
            for file, data in zip(self._files(key), fields.values(), strict=True):
                self._write_file(file, data)
            self._write_file(INDEX, format_line(record, self._checks[key]), "ab")
        except OSError:
            self._abandon(key)
            return False
        return True

    def remove(self, key: Key) -> None:
        if key in self.records:
            for file in self._files(key):
                self._remove_file(file)
            del self.records[key], self._checks[key]
            self.index_is_behind = True

    def reconcile(self) -> list[Key]:
        """Deletes the files that belong to no entry. Gives the keys that have lost a file."""
        if not self._may_have_orphans:
            return []
        try:
            present = set(os.listdir(self.path))
        except OSError:
            present = set()
        self._may_have_orphans = False
        files = {key: self._files(key) for key in self.records}
        for orphan in present.difference([INDEX], *files.values()):
            self._remove_file(orphan)
        return [key for key, names in files.items() if not present.issuperset(names)]

    def save(self) -> None:
        """Rewrites the index with the current read times, and without the lines that no longer count."""
        if not self.index_is_behind:
            return
        if not self.records:
            self._remove_file(INDEX)
            self.index_is_behind = False
            with suppress(OSError):
                os.rmdir(self.path)
            return
        lines = b"".join(format_line(record, self._checks[key]) for key, record in self.records.items())
        try:
            self._write_file("index.new", lines)
            os.replace(self._prefix + "index.new", self._prefix + INDEX)
            self.index_is_behind = False
        except OSError:
            self._remove_file("index.new")

    def _load(self, lines: list[bytes]) -> None:
        for record, checks in filter(None, map(parse_line, lines)):
            self.records[record.key] = record
            self._checks[record.key] = checks
        # An index that was copied from another folder describes files that are not here.
        own = {body for body in {key.body for key in self.records} if self._holds(body)}
        for key in [key for key in self.records if key.body not in own]:
            del self.records[key], self._checks[key]
        self.index_is_behind = not self.records or len(self.records) != len(lines)

    def _holds(self, body: str) -> bool:
        return shelf_name(body) == os.path.basename(self.path)

    def _files(self, key: Key) -> list[str]:
        # The stored key, since keys that are equal, as with 1 and 1.0, may differ as text.
        stem = _digest(key_text(self.records[key].key))
        return [f"{stem}.{number}" for number in range(len(self._checks[key]))]

    def _measure(self, fields: Fields) -> Checks:
        return {name: (len(data), zlib.crc32(data)) for name, data in fields.items()}

    def _is_intact(self, fields: Fields, checks: Checks) -> bool:
        return self._measure(fields) == checks

    def _abandon(self, key: Key) -> None:
        self.remove(key)

    def _make_folder(self) -> None:
        # Asked at every write, as anyone may delete the directory at any time.
        if not os.path.isdir(self.path):
            os.makedirs(self.path, exist_ok=True)

    def _read_file(self, name: str) -> bytes:
        with open(self._prefix + name, "rb", buffering=0) as file:
            return file.read()

    def _write_file(self, name: str, data: bytes, mode: str = "wb") -> None:
        with open(self._prefix + name, mode) as file:
            file.write(data)

    def _remove_file(self, name: str) -> None:
        try:
            os.remove(self._prefix + name)
        except FileNotFoundError:
            pass
        except OSError:
            self._may_have_orphans = True
