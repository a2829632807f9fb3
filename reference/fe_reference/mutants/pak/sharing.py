"""Faults in ids, in what is shared, and in the report."""

import os
import zlib
from collections.abc import Generator, Mapping
from functools import partial
from typing import Any

from fe_conformance.sdk.pak import Source
from fe_reference.mutants import mutant
from fe_reference.pak.adapter import Reference
from fe_reference.pak.bake import Bake, Job
from fe_reference.pak.errors import Collision
from fe_reference.pak.identity import Geometry, geometry_id, legacy_id
from fe_reference.pak.layout import make_key, split_key
from fe_reference.pak.writer import PakWriter

_OWN_HASH = tuple(name for name in Reference.capabilities if name != "fnv")


class _TrustsIds(Bake):
    def plan_cells(self) -> list[Job]:
        jobs: dict[int, Job] = {}
        for file_id in sorted(self.source.cells()):
            self.check_cancelled()
            id_ = self.identity(geometry := self.source.header(file_id))
            self.guard(id_, file_id, geometry)
            job = jobs.setdefault(id_, Job([], partial(self.source.extract_geometry, id_, geometry)))
            job.keys.append(make_key(self.source.cell_type, file_id))
        return list(jobs.values())

    def guard(self, id_: int, file_id: int, geometry: Geometry) -> None:
        pass


@mutant("pak.legacy-hash", "pak.no_silent_collision", "pak.legacy")
class LegacyHash(Reference):
    """Shares by the legacy hash, and never compares tuples."""

    baker = _TrustsIds

    def identity(self, geometry: Geometry) -> int:
        return legacy_id(geometry)


@mutant("pak.no-guard", "pak.no_silent_collision", "pak.guard")
class NoGuard(Reference):
    """Shares by FNV-1a, and never compares tuples."""

    baker = _TrustsIds


@mutant("pak.short-hash", "pak.no_silent_collision")
class ShortHash(Reference):
    """Shares by 32 bits of a hash of its own, which only the birthday search can make collide."""

    capabilities = ()
    baker = _TrustsIds

    def identity(self, geometry: Geometry) -> int:
        return zlib.crc32(repr(geometry).encode())


@mutant("pak.forgetful-guard", "pak.no_silent_collision")
class ForgetfulGuard(Reference):
    """Compares tuples only within each batch of 1,024 cells, and shares by id across batches."""

    class baker(_TrustsIds):
        def plan_cells(self) -> list[Job]:
            self._batch: dict[int, tuple[int, Geometry]] = {}
            self._read = 0
            return super().plan_cells()

        def guard(self, id_: int, file_id: int, geometry: Geometry) -> None:
            if self._read % 1024 == 0:
                self._batch.clear()
            self._read += 1
            owner, owned = self._batch.setdefault(id_, (file_id, geometry))
            if owned != geometry:
                raise Collision(owner, file_id, id_)


@mutant("pak.guards-a-prefix", "pak.guard")
class GuardsAPrefix(Reference):
    """Compares only the first 256 surfaces of two tuples that have one id."""

    class baker(_TrustsIds):
        def plan_cells(self) -> list[Job]:
            self._owners: dict[int, tuple[int, Geometry]] = {}
            return super().plan_cells()

        def guard(self, id_: int, file_id: int, geometry: Geometry) -> None:
            start = geometry[0], geometry[1], geometry[2][:256]
            owner, owned = self._owners.setdefault(id_, (file_id, start))
            if owned != start:
                raise Collision(owner, file_id, id_)


@mutant("pak.refuses-near-misses", "pak.no_silent_collision")
class RefusesNearMisses(Reference):
    """Reports a collision between cells whose ids differ, because it compares only their last 4 bits."""

    class baker(Bake):
        def claim(self, owners: dict[int, int], id_: int, file_id: int) -> None:
            if owners.setdefault(id_ & 15, file_id) != file_id:
                raise Collision(owners[id_ & 15], file_id, id_)


@mutant("pak.stores-collisions", "pak.fnv")
class StoresCollisions(Reference):
    """Stores two meshes under one id, which is safe in the pak but not in a game that caches by FNV id."""

    class baker(Bake):
        def claim(self, owners: dict[int, int], id_: int, file_id: int) -> None:
            pass


@mutant("pak.unordered-id", "pak.identity")
class UnorderedId(Reference):
    """Sorts the surfaces before it hashes them."""

    capabilities = _OWN_HASH

    def identity(self, geometry: Geometry) -> int:
        return geometry_id((geometry[0], geometry[1], tuple(sorted(geometry[2]))))


@mutant("pak.salted-id", "pak.identity")
class SaltedId(Reference):
    """Uses a hash that each process salts, as the built-in hashes of Python and .NET are."""

    capabilities = _OWN_HASH

    def identity(self, geometry: Geometry) -> int:
        return geometry_id(geometry) ^ os.getpid()


@mutant("pak.crc-dedup", "pak.no_silent_collision")
class CrcDedup(Reference):
    """Takes meshes of equal length and CRC-32 to be the same."""

    class baker(Bake):
        def write(self, path: str, jobs: list[Job]) -> int:
            self._stored: dict[tuple[int, int], int] = {}
            return super().write(path, jobs)

        def store(self, writer: PakWriter, keys: list[int], blob: bytes) -> None:
            twin = self._stored.setdefault((len(blob), zlib.crc32(blob[8:])), keys[0])
            if twin == keys[0]:
                super().store(writer, keys, blob)
            else:
                for key in keys:
                    writer.add_alias(key, twin)


@mutant("pak.no-dedup", "pak.one_blob", "pak.extract_once", "pak.alias_receipt")
class NoDedup(Reference):
    """Extracts and stores every cell's mesh."""

    class baker(Bake):
        def arrange(self, jobs: list[Job]) -> list[Job]:
            return super().arrange([Job([key], job.extract) for job in jobs for key in job.keys])


@mutant("pak.primary-key-aliases", "pak.addressable", "pak.alias_equal")
class PrimaryKeyAliases(Reference):
    """Files each alias under its primary's key, so the alias's own key is not in the table."""

    class baker(Bake):
        def store(self, writer: PakWriter, keys: list[int], blob: bytes) -> None:
            super().store(writer, keys[:1], blob)


@mutant("pak.alias-count-in-a-byte", "pak.addressable")
class AliasCountInAByte(Reference):
    """Keeps a mesh's count of aliases in 8 bits."""

    class baker(Bake):
        def store(self, writer: PakWriter, keys: list[int], blob: bytes) -> None:
            super().store(writer, keys[: 1 + (len(keys) - 1) % 256], blob)


@mutant("pak.ignores-asset-type", "pak.addressable")
class IgnoresAssetType(Reference):
    """Drops an asset whose file id is a cell's too."""

    class baker(Bake):
        def plan_assets(self) -> list[Job]:
            cells = set(self.source.cells())
            return [job for job in super().plan_assets() if split_key(job.keys[0])[1] not in cells]


@mutant("pak.completion-order", "pak.deterministic")
class CompletionOrder(Reference):
    """Writes each blob as soon as its worker is done."""

    class baker(Bake):
        def extract_all(self, jobs: list[Job]) -> Generator[tuple[Job, bytes], None, None]:
            if self.workers == 1:
                yield from super().extract_all(jobs)
                return
            from concurrent.futures import ThreadPoolExecutor
            from queue import SimpleQueue

            done: SimpleQueue[Any] = SimpleQueue()
            with ThreadPoolExecutor(self.workers) as pool:
                for job in jobs:
                    pool.submit(self.extract, job).add_done_callback(done.put)
                yield from (done.get().result() for _ in jobs)


@mutant("pak.input-order", "pak.deterministic", "pak.sorted")
class InputOrder(Reference):
    """Writes the other assets in the order in which the source lists them, after the cells."""

    class baker(Bake):
        def arrange(self, jobs: list[Job]) -> list[Job]:
            return jobs


@mutant("pak.counts-all-as-aliases", "pak.report")
class CountsAllAsAliases(Reference):
    """Reports every cell as an alias."""

    def bake(self, path: str, source: Source, version: int, workers: int) -> Mapping[str, Any]:
        return {**super().bake(path, source, version, workers), "aliases": len(source.cells)}


@mutant("pak.path-in-report", "pak.report")
class PathInReport(Reference):
    """Reports where it wrote the file."""

    def bake(self, path: str, source: Source, version: int, workers: int) -> Mapping[str, Any]:
        return {**super().bake(path, source, version, workers), "output": path}
