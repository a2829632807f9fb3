"""The library `pmtiles` as a pak: a key is a tile id, and a payload is a tile."""

import functools
import os
import uuid
import zlib
from pathlib import Path

from pmtiles import reader, tile, writer

from fe_conformance.sdk import Rejected
from fe_conformance.sdk.pak import PakAdapter

# The library parses a whole directory again for each read, which takes minutes on a large catalogue.
reader.deserialize_directory = functools.lru_cache(8)(tile.deserialize_directory)

# It has no error type for a damaged file. These come from its header, and from gzip and JSON beneath it.
DAMAGE = (tile.MagicNumberNotFound, tile.SpecVersionUnsupported, IndexError, ValueError, EOFError, OSError, zlib.error)


def tile_id(kind, file):
    return kind << 32 | file


class PMTiles(PakAdapter):
    def identity(self, geometry):
        return repr(geometry)

    def bake(self, path, source, version, workers):
        def ask(call, subject):
            if source.cancelled.is_set():
                raise Rejected("cancelled")
            return call(subject)

        mesh = functools.cache(lambda geometry: ask(source.extract, geometry))
        temporary = Path(f"{path}.{uuid.uuid4().hex}")
        try:
            with writer.write(temporary) as archive:
                for key in sorted([(source.cell_type, file) for file in source.cells] + source.assets):
                    is_cell = key[0] == source.cell_type
                    payload = mesh(ask(source.header, key[1])) if is_cell else ask(source.extract_asset, key)
                    archive.write_tile(tile_id(*key), payload)
                header = {"tile_type": tile.TileType.UNKNOWN, "tile_compression": tile.Compression.NONE}
                archive.finalize(header, {"version": version, "iteration": source.iteration})
            with temporary.open("r+b") as file:
                os.fsync(file.fileno())
            os.replace(temporary, path)
        finally:
            temporary.unlink(missing_ok=True)

    def open(self, path, version, iteration):
        source = reader.MemorySource(Path(path).read_bytes())
        self.archive = reader.Reader(source)
        try:
            stamp = self.archive.metadata()
            self.tiles = [place for place, _ in reader.all_tiles(source)]
        except DAMAGE as error:
            raise Rejected("corrupt", repr(error)) from error
        if stamp != {"version": version, "iteration": iteration}:
            raise Rejected("stale")

    def keys(self):
        return [divmod(tile.zxy_to_tileid(*place), 1 << 32) for place in self.tiles]

    def read(self, key):
        payload = self.archive.get(*tile.tileid_to_zxy(tile_id(*key)))
        if payload is None:
            raise Rejected("missing")
        return payload
