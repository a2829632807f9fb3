"""Faults in how the new file takes the old one's place."""

import os
from collections.abc import Mapping
from contextlib import closing, suppress
from itertools import islice
from typing import Any, ClassVar, Self

from fe_reference.mutants import mutant
from fe_reference.pak.adapter import Reference
from fe_reference.pak.bake import Bake, Job, Report
from fe_reference.pak.errors import Corrupt
from fe_reference.pak.staging import Staging
from fe_reference.pak.writer import PakWriter


@mutant("pak.in-place", "pak.atomic", "pak.preserve")
class InPlace(Reference):
    """Writes straight to the destination."""

    class baker(Bake):
        class staging(Staging):
            @property
            def path(self) -> str:
                return self.destination

            def discard(self) -> None:
                pass


@mutant("pak.deletes-first", "pak.atomic")
class DeletesFirst(Reference):
    """Deletes the old file, and then renames the new one."""

    class baker(Bake):
        class staging(Staging):
            def publish(self) -> None:
                with suppress(FileNotFoundError):
                    os.remove(self.destination)
                super().publish()


class _Unsynced(Bake):
    def write(self, path: str, jobs: list[Job]) -> int:
        with open(path, "wb") as file, closing(self.extract_all(jobs)) as extracted:
            writer = self.writer(file, self.stamp)
            for job, blob in extracted:
                self.store(writer, job.keys, blob)
            return writer.finish()


@mutant("pak.no-sync", "pak.power_cut")
class NoSync(Reference):
    """Renames a file that it never synced."""

    baker = _Unsynced


@mutant("pak.syncs-too-late", "pak.power_cut")
class SyncsTooLate(Reference):
    """Syncs the file after it has renamed it."""

    class baker(_Unsynced):
        class staging(Staging):
            def publish(self) -> None:
                super().publish()
                with open(self.destination, "r+b") as file:
                    os.fsync(file.fileno())


@mutant("pak.syncs-before-header", "pak.power_cut")
class SyncsBeforeHeader(Reference):
    """Syncs the blobs, and then writes the table and the header."""

    class baker(_Unsynced):
        class writer(PakWriter):
            def finish(self) -> int:
                self._file.flush()
                os.fsync(self._file.fileno())
                return super().finish()


@mutant("pak.leaks-temp", "pak.cleanup")
class LeaksTemp(Reference):
    """Leaves its temporary file behind when it fails."""

    class baker(Bake):
        class staging(Staging):
            def discard(self) -> None:
                pass


@mutant("pak.keeps-its-lock", "pak.cleanup")
class KeepsItsLock(Reference):
    """Marks a running bake with a folder, which it does not remove when it fails."""

    capabilities = tuple(name for name in Reference.capabilities if name != "reaps")
    inputs: ClassVar[Mapping[str, Any]] = {"serial_bakes": True}

    class baker(Bake):
        def run(self, destination: str | os.PathLike[str]) -> Report:
            os.mkdir(f"{destination}.busy")
            report = super().run(destination)
            os.rmdir(f"{destination}.busy")
            return report


@mutant("pak.fixed-temp-name", "pak.cleanup")
class FixedTempName(Reference):
    """Gives every bake the same temporary file."""

    capabilities = tuple(name for name in Reference.capabilities if name != "reaps")

    class baker(Bake):
        class staging(Staging):
            @property
            def path(self) -> str:
                return f"{self.destination}.tmp"


@mutant("pak.temp-elsewhere", "pak.cleanup")
class TempElsewhere(Reference):
    """Stages the file in another folder, which on a user's machine may be on another volume."""

    class baker(Bake):
        class staging(Staging):
            @property
            def path(self) -> str:
                folder, name = os.path.split(super().path)
                return os.path.join(os.path.dirname(folder), name)


@mutant("pak.swallows-write-error", "pak.preserve")
class SwallowsWriteError(Reference):
    """Takes a failed write for the end of the file, and publishes what it has."""

    class baker(Bake):
        def write(self, path: str, jobs: list[Job]) -> int:
            self._cut_short = False
            try:
                return super().write(path, jobs)
            except OSError:
                self._cut_short = True
                return 0

        def extract(self, job: Job) -> tuple[Job, bytes]:
            try:
                return super().extract(job)
            except OSError as error:
                raise Corrupt("the source cannot be read") from error

        def validate(self, path: str) -> None:
            if not self._cut_short:
                super().validate(path)


@mutant("pak.skips-failed-cells", "pak.preserve", "pak.report")
class SkipsFailedCells(Reference):
    """Stores an empty mesh where an extraction fails, and reports success."""

    class baker(Bake):
        def extract(self, job: Job) -> tuple[Job, bytes]:
            try:
                return super().extract(job)
            except OSError:
                return job, b""


@mutant("pak.validates-table-only", "pak.validate")
class ValidatesTableOnly(Reference):
    """Opens the temporary file before it publishes, but reads no blob."""

    class baker(Bake):
        def validate(self, path: str) -> None:
            self.reader(path, self.stamp).close()


@mutant("pak.validates-some-blobs", "pak.validate")
class ValidatesSomeBlobs(Reference):
    """Reads back only the first 50 keys."""

    class baker(Bake):
        def validate(self, path: str) -> None:
            with self.reader(path, self.stamp) as reader:
                for key in islice(reader, 50):
                    reader.read(key)


@mutant("pak.never-reaps", "pak.orphans")
class NeverReaps(Reference):
    """Claims to remove what killed bakes left, and does not."""

    class baker(Bake):
        class staging(Staging):
            def reap(self) -> None:
                pass


@mutant("pak.reaps-one", "pak.orphans")
class ReapsOne(Reference):
    """Stops after the first dead bake whose files it finds."""

    class baker(Bake):
        class staging(Staging):
            def _stems(self) -> list[str]:
                return super()._stems()[:1]


@mutant("pak.reaps-the-living", "pak.orphans")
class ReapsTheLiving(Reference):
    """Removes every temporary file, whether or not its bake is running."""

    class baker(Bake):
        class staging(Staging):
            def __enter__(self) -> Self:
                for stem in self._stems():
                    with suppress(OSError):
                        os.remove(f"{stem}.tmp")
                return super().__enter__()


@mutant("pak.deaf-extraction", "pak.cancel")
class DeafExtraction(Reference):
    """Looks for a cancellation while it enumerates and before it publishes, but not while it extracts."""

    class baker(Bake):
        def extract(self, job: Job) -> tuple[Job, bytes]:
            return job, job.extract()
