"""Bakes a catalogue into a pak: each geometry once, the same bytes every time, and all or nothing."""

import os
import threading
import time
from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from functools import partial
from typing import NamedTuple, Protocol

from fe_reference.pak.errors import Cancelled, Collision
from fe_reference.pak.identity import Geometry, geometry_id
from fe_reference.pak.layout import Stamp, make_key
from fe_reference.pak.parallel import ordered_map
from fe_reference.pak.platform import peak_memory
from fe_reference.pak.reader import PakReader
from fe_reference.pak.staging import Staging
from fe_reference.pak.writer import PakWriter


class Source(Protocol):
    """The game's data. The two `extract` methods are called from several threads at once."""

    @property
    def cell_type(self) -> int:
        """The asset type of the cells' keys."""

    def cells(self) -> Iterable[int]:
        """The cells' file ids, in any order."""

    def assets(self) -> Iterable[tuple[int, int]]:
        """The asset type and file id of everything else, in any order."""

    def header(self, file_id: int) -> Geometry: ...

    def extract_geometry(self, geometry_id: int, geometry: Geometry) -> bytes: ...

    def extract_asset(self, asset_type: int, file_id: int) -> bytes: ...


class Report(NamedTuple):
    cells: int
    aliases: int
    unique_geometries: int
    ratio: float
    blobs: int
    failures: int
    """Always 0, since a failed extraction raises and nothing is published."""
    bytes: int
    seconds: float
    peak_bytes: int


class Job(NamedTuple):
    """One blob, and the keys that will share it, lowest first."""

    keys: list[int]
    extract: Callable[[], bytes]


class Bake:
    """`run` raises Collision, Cancelled, another PakError, OSError or the source's error, and leaves the old file."""

    staging = Staging
    writer = PakWriter
    reader = PakReader

    def __init__(
        self,
        source: Source,
        stamp: Stamp,
        *,
        workers: int = 1,
        cancelled: threading.Event | None = None,
        identity: Callable[[Geometry], int] = geometry_id,
    ) -> None:
        if workers < 1:
            raise ValueError(f"a bake needs at least one worker, not {workers}")
        self.source = source
        self.stamp = stamp
        self.workers = workers
        self.cancelled = cancelled or threading.Event()
        self.identity = identity

    def run(self, destination: str | os.PathLike[str]) -> Report:
        started = time.perf_counter()
        shared = self.plan_cells()
        jobs = self.arrange(shared + self.plan_assets())
        with self.staging(os.fspath(destination)) as staging:
            size = self.write(staging.path, jobs)
            self.validate(staging.path)
            self.check_cancelled()
            staging.publish()
        cells = sum(len(job.keys) for job in shared)
        return Report(
            cells=cells,
            aliases=cells - len(shared),
            unique_geometries=len(shared),
            ratio=cells / len(shared) if shared else 1.0,
            blobs=len(jobs),
            failures=0,
            bytes=size,
            seconds=time.perf_counter() - started,
            peak_bytes=peak_memory(),
        )

    def plan_cells(self) -> list[Job]:
        """Reads each header once. Cells are grouped by the whole geometry, so an id is computed once for each."""
        jobs: dict[Geometry, Job] = {}
        owners: dict[int, int] = {}
        for file_id in sorted(self.source.cells()):
            self.check_cancelled()
            geometry = self.source.header(file_id)
            if geometry not in jobs:
                id_ = self.identity(geometry)
                self.claim(owners, id_, file_id)
                jobs[geometry] = Job([], partial(self.source.extract_geometry, id_, geometry))
            jobs[geometry].keys.append(make_key(self.source.cell_type, file_id))
        return list(jobs.values())

    def claim(self, owners: dict[int, int], id_: int, file_id: int) -> None:
        """The game caches meshes by id, so storing both sides of a collision would only move the fault there."""
        if owners.setdefault(id_, file_id) != file_id:
            raise Collision(owners[id_], file_id, id_)

    def plan_assets(self) -> list[Job]:
        return [Job([make_key(*asset)], partial(self.source.extract_asset, *asset)) for asset in self.source.assets()]

    def arrange(self, jobs: list[Job]) -> list[Job]:
        return sorted(jobs, key=lambda job: job.keys[0])

    def write(self, path: str, jobs: list[Job]) -> int:
        with open(path, "wb") as file, closing(self.extract_all(jobs)) as extracted:
            writer = self.writer(file, self.stamp)
            for job, blob in extracted:
                self.store(writer, job.keys, blob)
            size = writer.finish()
            # Or a power cut could leave the new name on a file whose bytes never arrived.
            os.fsync(file.fileno())
        return size

    def extract_all(self, jobs: list[Job]) -> Generator[tuple[Job, bytes], None, None]:
        return ordered_map(self.extract, jobs, self.workers)

    def extract(self, job: Job) -> tuple[Job, bytes]:
        self.check_cancelled()
        return job, job.extract()

    def store(self, writer: PakWriter, keys: list[int], blob: bytes) -> None:
        writer.add_blob(keys[0], blob)
        for alias in keys[1:]:
            writer.add_alias(alias, keys[0])

    def validate(self, path: str) -> None:
        with self.reader(path, self.stamp) as reader:
            reader.validate()

    def check_cancelled(self) -> None:
        if self.cancelled.is_set():
            raise Cancelled("the bake was cancelled")
