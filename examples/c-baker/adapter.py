"""Runs the program `baker` for each bake. The first record of its pak is a table in JSON, and the rest are blobs."""

import json
import struct
import subprocess
import zlib
from pathlib import Path

from fe_conformance.sdk import Rejected
from fe_conformance.sdk.pak import PakAdapter

BAKER = Path(__file__).with_name("baker")
U32 = struct.Struct("=I")


class CBaker(PakAdapter):
    def identity(self, geometry):
        return repr(geometry)

    def bake(self, path, source, version, workers):
        def ask(call, subject):
            if source.cancelled.is_set():
                raise Rejected("cancelled")
            return call(subject)

        offsets, rows, blobs, end = {}, [], [], 0
        for key in sorted([(source.cell_type, file) for file in source.cells] + source.assets):
            is_cell = key[0] == source.cell_type
            subject = ask(source.header, key[1]) if is_cell else key
            if subject not in offsets:
                blobs.append(ask(source.extract if is_cell else source.extract_asset, subject))
                offsets[subject], end = end, end + len(blobs[-1]) + 2 * U32.size
            rows.append([*key, offsets[subject]])
        table = json.dumps([[version, source.iteration], rows]).encode()
        records = b"".join(U32.pack(len(it)) + it for it in (table, *blobs))
        done = subprocess.run([BAKER, path], input=records, capture_output=True)
        if done.returncode:
            raise Rejected("failed", done.stderr.decode())

    def open(self, path, version, iteration):
        self.data = Path(path).read_bytes()
        table = self.record(0)
        stamp, rows = json.loads(table)
        if stamp != [version, iteration]:
            raise Rejected("stale")
        self.offsets = {(kind, file): len(table) + 2 * U32.size + offset for kind, file, offset in rows}

    def keys(self):
        return self.offsets

    def read(self, key):
        if key not in self.offsets:
            raise Rejected("missing")
        return self.record(self.offsets[key])

    def record(self, offset):
        start = offset + U32.size
        end = start + (U32.unpack_from(self.data, offset)[0] if start <= len(self.data) else 0)
        record = self.data[start:end]
        if not record or self.data[end : end + U32.size] != U32.pack(zlib.crc32(record)):
            raise Rejected("corrupt")
        return record
