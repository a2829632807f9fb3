"""Faults in how the client keeps its files."""

import os
import zlib
from contextlib import suppress

from fe_reference.cache import ClientCache, Fields, Key
from fe_reference.cache.adapter import ReferenceCache
from fe_reference.cache.entry import Record
from fe_reference.cache.index import Checks, format_line, parse_line
from fe_reference.cache.shelf import INDEX, Shelf
from fe_reference.mutants import mutant


class _Client(ReferenceCache):
    profiles = ["client"]


def _client_with(shelf: type[Shelf]) -> type[ClientCache]:
    class Client(ClientCache):
        shelf_type = shelf

    return Client


class _NoIndex(Shelf):
    def _load(self, lines: list[bytes]) -> None:
        pass


@mutant("cache.starts-cold", "cache.persist")
class StartsCold(_Client):
    """Files are written, and the next instance ignores them."""

    client_type = _client_with(_NoIndex)


@mutant("cache.read-times-not-saved", "cache.persist")
class ReadTimesNotSaved(_Client):
    """Closing does not write the index, so reads since the last sweep are forgotten."""

    def close(self) -> None:
        pass


class _FreshOnLoad(ClientCache):
    def _shelf_named(self, name: str) -> Shelf:
        loaded = name in self._by_name
        shelf = super()._shelf_named(name)
        for record in () if loaded else shelf.records.values():
            record.read_at = self.wall_time()
        return shelf


@mutant("cache.loading-counts-as-read", "cache.persist")
class LoadingCountsAsRead(_Client):
    """Read times start again when an index is loaded."""

    client_type = _FreshOnLoad


class _MakesFolderOnce(Shelf):
    made = False

    def write(self, record: Record, fields: Fields) -> bool:
        if self.made:
            os.stat(os.path.dirname(self.path))
        self.made = True
        return super().write(record, fields)


@mutant("cache.needs-its-directory", "cache.disposable")
class NeedsItsDirectory(_Client):
    """A write raises once the directory has been deleted."""

    client_type = _client_with(_MakesFolderOnce)


class _NoParents(Shelf):
    def _make_folder(self) -> None:
        with suppress(FileExistsError):
            os.mkdir(self.path)


@mutant("cache.never-resumes", "cache.disposable")
class NeverResumes(_Client):
    """The directory is never made again, so every later write fails quietly."""

    client_type = _client_with(_NoParents)


@mutant("cache.resumes-at-start-up", "cache.disposable")
class ResumesAtStartUp(NeverResumes):
    """The directory is made at start-up only, so nothing is cached for the rest of a session that loses it."""

    def start(self) -> None:
        os.makedirs(self.directory, exist_ok=True)
        super().start()


class _Trusting(Shelf):
    def _is_intact(self, fields: Fields, checks: Checks) -> bool:
        return True


@mutant("cache.serves-truncated", "cache.corruption")
class ServesTruncated(_Client):
    """A file that opens is served, whatever it holds."""

    client_type = _client_with(_Trusting)


class _LengthOnly(Shelf):
    def _is_intact(self, fields: Fields, checks: Checks) -> bool:
        return all(len(data) == checks[name][0] for name, data in fields.items())


@mutant("cache.checks-length-only", "cache.corruption")
class ChecksLengthOnly(_Client):
    """A file of the right length is served."""

    client_type = _client_with(_LengthOnly)


class _StrictIndex(Shelf):
    def _load(self, lines: list[bytes]) -> None:
        if not all(map(parse_line, lines)):
            raise ValueError("bad index")
        super()._load(lines)


@mutant("cache.raises-on-bad-index", "cache.corruption")
class RaisesOnBadIndex(_Client):
    """A line of the index that cannot be read raises."""

    client_type = _client_with(_StrictIndex)


@mutant("cache.raises-at-start-up", "cache.corruption")
class RaisesAtStartUp(RaisesOnBadIndex):
    """All indexes are read at start-up, which a bad one ends."""

    def start(self) -> None:
        super().start()
        self.sweep()


class _InPlace(_Trusting):
    def write(self, record: Record, fields: Fields) -> bool:
        self.records.pop(record.key, None)
        return super().write(record, fields)


@mutant("cache.overwrites-in-place", "cache.crash")
class OverwritesInPlace(_Client):
    """A refresh writes over the old files and nothing checks them, so a kill leaves parts of two values."""

    client_type = _client_with(_InPlace)


class _Renaming(_LengthOnly):
    def _write_file(self, name: str, data: bytes, mode: str = "wb") -> None:
        if name.startswith("index"):
            return super()._write_file(name, data, mode)
        super()._write_file(f"{name}.tmp", data)
        return self._rename(f"{self._prefix}{name}.tmp", self._prefix + name)

    def _rename(self, draft: str, path: str) -> None:
        os.replace(draft, path)


@mutant("cache.renames-unsynced", "cache.power_cut")
class RenamesUnsynced(_Client):
    """A field is renamed into place with no sync, and is then trusted if it has the right length."""

    client_type = _client_with(_Renaming)


class _SyncsData(_Trusting):
    def _write_file(self, name: str, data: bytes, mode: str = "wb") -> None:
        with open(self._prefix + name, mode) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())


@mutant("cache.syncs-no-folder", "cache.power_cut")
class SyncsNoFolder(_Client):
    """Files are synced and then trusted. Their folder is not synced, so an old field can return beside a new one."""

    client_type = _client_with(_SyncsData)


class _Locking(Shelf):
    def write(self, record: Record, fields: Fields) -> bool:
        try:
            self._make_folder()
            os.mkdir(lock := self._prefix + "lock")
        except OSError:
            return False
        try:
            return super().write(record, fields)
        finally:
            with suppress(OSError):
                os.rmdir(lock)


@mutant("cache.stale-lock", "cache.crash")
class StaleLock(_Client):
    """A write holds a lock, and one that a kill leaves behind stops all later writes."""

    client_type = _client_with(_Locking)


class _SkipsKnown(Shelf):
    def remove(self, key: Key) -> None:
        self.dropped = key, self._checks.get(key)
        super().remove(key)

    def write(self, record: Record, fields: Fields) -> bool:
        if getattr(self, "dropped", None) != (record.key, self._measure(fields)):
            return super().write(record, fields)
        self.records[record.key], self._checks[record.key] = record, self._measure(fields)
        return True


@mutant("cache.skips-known-bytes", "cache.repair")
class SkipsKnownBytes(_Client):
    """Bytes with the checksums that the index had are not written again, so a damaged entry stays so."""

    client_type = _client_with(_SkipsKnown)


class _ChecksItsFiles(Shelf):
    def _write_file(self, name: str, data: bytes, mode: str = "wb") -> None:
        if mode == "ab" and (line := parse_line(data[1:])):
            record, checks = line
            files = zip(checks, self._files(record.key), strict=True)
            data = format_line(record, self._measure({field: self._read_file(file) for field, file in files}))
            self.index_is_behind = False
        super()._write_file(name, data, mode)


@mutant("cache.checksums-its-files", "cache.two_processes")
class ChecksumsItsFiles(_Client):
    """The index gets the checksums of the files as they are after a write, when one may be another process's."""

    client_type = _client_with(_ChecksItsFiles)


class _OneTemporary(_Renaming):
    _is_intact = Shelf._is_intact

    def _rename(self, draft: str, path: str) -> None:
        try:
            os.replace(draft, path)
        except FileNotFoundError as error:
            raise RuntimeError("the temporary file has gone") from error


@mutant("cache.one-temporary-name", "cache.two_processes")
class OneTemporaryName(_Client):
    """Two processes write a field under the same temporary name, and the slower finds it gone."""

    client_type = _client_with(_OneTemporary)


class _ReadsPastMemory(ClientCache):
    def _read(self, record: Record) -> Fields | None:
        return self._memory.find(record.key) or self._shelf(record.key.body).read(record.key)


@mutant("cache.disk-hits-not-kept", "cache.memory_tier")
class DiskHitsNotKept(_Client):
    """Only a write fills the memory tier, so an entry from an earlier session is read at every get."""

    client_type = _ReadsPastMemory


class _Loud(Shelf):
    def _abandon(self, key: Key) -> None:
        raise OSError("the entry could not be stored")


@mutant("cache.raises-on-failed-write", "cache.disk_full")
class RaisesOnFailedWrite(_Client):
    """A get fails because its result could not be stored."""

    client_type = _client_with(_Loud)


class _KeepsFiles(Shelf):
    def _remove_file(self, name: str) -> None:
        if name == INDEX:
            super()._remove_file(name)


@mutant("cache.keeps-evicted-files", "cache.disk_use")
class KeepsEvictedFiles(_Client):
    """An entry leaves the index, and its files stay."""

    client_type = _client_with(_KeepsFiles)


class _NoReconciling(Shelf):
    def reconcile(self) -> list[Key]:
        return []


@mutant("cache.keeps-orphans", "cache.disk_use")
class KeepsOrphans(_Client):
    """Files that the index has lost are never removed."""

    client_type = _client_with(_NoReconciling)


class _AnyFolder(Shelf):
    def _holds(self, body: str) -> bool:
        return True

    def reconcile(self) -> list[Key]:
        # Its folder may be one that holds other bodies.
        return []


class _BodyAsFolder(ClientCache):
    shelf_type = _AnyFolder

    def _shelf(self, body: str) -> Shelf:
        return self._shelf_named(body)


@mutant("cache.body-as-folder", "cache.paths")
class BodyAsFolder(_Client):
    """A body's id is joined to the directory as it is."""

    client_type = _BodyAsFolder


class _Compressed(Shelf):
    def _write_file(self, name: str, data: bytes, mode: str = "wb") -> None:
        super()._write_file(name, data if name.startswith("index") else zlib.compress(data), mode)

    def _read_file(self, name: str) -> bytes:
        data = super()._read_file(name)
        with suppress(zlib.error):
            return zlib.decompress(data)
        return data


@mutant("cache.compresses-fields", "cache.layout")
class CompressesFields(_Client):
    """It claims plain files, and encodes each field again."""

    client_type = _client_with(_Compressed)
