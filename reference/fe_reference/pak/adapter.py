"""Binds the reference pak to the `pak` suite."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any, BinaryIO, ClassVar

from fe_conformance.sdk import Rejected
from fe_conformance.sdk.pak import Key, Mesh, PakAdapter, Source, collision
from fe_reference.pak import errors
from fe_reference.pak.bake import Bake
from fe_reference.pak.identity import Geometry, geometry_id, legacy_id
from fe_reference.pak.layout import Stamp, make_key, split_key
from fe_reference.pak.reader import PakReader
from fe_reference.pak.writer import PakWriter

_ERROR_TYPES = {
    errors.Corrupt: "corrupt",
    errors.Stale: "stale",
    errors.Missing: "missing",
    errors.Refused: "rejected",
    errors.Cancelled: "cancelled",
}


@contextmanager
def _typed_errors() -> Iterator[None]:
    try:
        yield
    except errors.Collision as error:
        raise collision(*error.cells) from error
    except errors.PakError as error:
        raise Rejected(_ERROR_TYPES[type(error)], str(error)) from error


class Meshes:
    """The host's source as the bake wants it. A blob is a geometry id, or 0 for other assets, and the payload."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self.cell_type = source.cell_type

    def cells(self) -> list[int]:
        return self._source.cells

    def assets(self) -> list[Key]:
        return self._source.assets

    def header(self, file_id: int) -> Geometry:
        return self._source.header(file_id)

    def extract_geometry(self, geometry_id: int, geometry: Geometry) -> bytes:
        return geometry_id.to_bytes(8, "little") + self._source.extract(geometry)

    def extract_asset(self, asset_type: int, file_id: int) -> bytes:
        return bytes(8) + self._source.extract_asset((asset_type, file_id))


class Reference(PakAdapter):
    capabilities: ClassVar[Collection[str]] = (
        "fnv",
        "host-identity",
        "reaps",
        "receipts",
        "report",
        "writer",
    )

    baker = Bake
    meshes = Meshes
    reader = PakReader
    writer = PakWriter
    _file: BinaryIO | None = None

    def stop(self) -> None:
        if self._file is not None:
            with suppress(OSError):
                self._file.close()
        super().stop()

    def identity(self, geometry: Geometry) -> int:
        return geometry_id(geometry)

    def legacy_identity(self, geometry: Geometry) -> int:
        return legacy_id(geometry)

    def bake(self, path: str, source: Source, version: int, workers: int) -> Mapping[str, Any]:
        bake = self.baker(
            self.meshes(source),
            Stamp(version, source.iteration),
            workers=workers,
            cancelled=source.cancelled,
            identity=source.identity or self.identity,
        )
        with _typed_errors():
            try:
                return bake.run(path)._asdict()
            except (errors.Corrupt, errors.Stale) as error:
                raise Rejected("failed", str(error)) from error

    def open(self, path: str, version: int, iteration: int) -> None:
        with _typed_errors():
            self._pak = self.reader(path, Stamp(version, iteration))

    def keys(self) -> Iterable[Key]:
        return map(split_key, self._pak)

    def read(self, key: Key) -> Mesh:
        with _typed_errors():
            blob = self._pak.read(make_key(*key))
        return Mesh(blob[8:], int.from_bytes(blob[:8], "little"))

    def receipt(self, key: Key) -> tuple[int, int, int]:
        with _typed_errors():
            return self._pak.receipt(make_key(*key))

    def close(self) -> None:
        self._pak.close()

    def open_writer(self, path: str, version: int, iteration: int) -> None:
        self._file = open(path, "wb")  # noqa: SIM115
        self._writer = self.writer(self._file, Stamp(version, iteration))

    def add_blob(self, key: Key, payload: bytes) -> None:
        with _typed_errors():
            self._writer.add_blob(make_key(*key), bytes(8) + payload)

    def add_alias(self, key: Key, source: Key) -> None:
        with _typed_errors():
            self._writer.add_alias(make_key(*key), make_key(*source))

    def finish(self) -> None:
        self._writer.finish()


VARIANTS = {"": (Reference,)}
