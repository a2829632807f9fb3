"""Faults in how the client keeps its files."""

import os
import zlib
from contextlib import suppress

from fe_reference.cache import ClientCache, Fields, Key
from fe_reference.cache.adapter import ReferenceCache
from fe_reference.cache.entry import Record
from fe_reference.cache.index import Checks, parse_line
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
