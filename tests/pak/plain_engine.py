"""A correct engine that shares nothing with the reference's design.

Its table is JSON at the front, its blobs are deflated and checked by SHA-256, and its hash is so weak that it often
collides, whereupon it stores both. It extracts on one thread before it writes, retries a failed extraction, looks
for a cancellation only now and then, and keeps a log beside the pak.
"""

import hashlib
import json
import mmap
import os
import shutil
import tempfile
import time
import zlib
from pathlib import Path

from fe_conformance.sdk import Rejected
from fe_conformance.sdk.pak import PakAdapter


def digest(data):
    return hashlib.sha256(data).hexdigest()[:16]


class Plain(PakAdapter):
    inputs = {"cell_type": 0, "other_types": [9], "fixed_version": True}

    def identity(self, geometry):
        environment, structure, surfaces = geometry
        value = 1
        for part in (environment, structure, *surfaces):
            value = value * 31 + part
        return str(value)

    def bake(self, path, source, version, workers):
        self.calls = 0
        cells = {file: self.ask(source, source.header, file) for file in sorted(source.cells, reverse=True)}
        places = {geometry: place for place, geometry in enumerate(dict.fromkeys(cells.values()))}
        blobs = [self.ask(source, source.extract, geometry) for geometry in places]
        keys = [[source.cell_type, file, places[geometry]] for file, geometry in cells.items()]
        for key in sorted(source.assets):
            keys.append([*key, len(blobs)])
            blobs.append(self.ask(source, source.extract_asset, key))
        blobs = [zlib.compress(blob) for blob in blobs]
        table = json.dumps([source.iteration, keys, [[len(blob), self.check(blob)] for blob in blobs]]).encode()
        Path(f"{path}.log").write_text("baking")
        self.publish(path, b"\n".join([digest(table).encode(), table, b"".join(blobs)]))

    def ask(self, source, call, subject):
        self.calls += 1
        if self.calls % 16 == 0 and source.cancelled.is_set():
            raise Rejected("cancelled")
        try:
            return call(subject)
        except OSError:
            return call(subject)

    def publish(self, path, data):
        fd, temporary = tempfile.mkstemp(dir=os.path.dirname(path))
        try:
            with os.fdopen(fd, "wb") as file:
                file.write(data)
                file.flush()
                os.fsync(fd)
            if Path(temporary).read_bytes() != data:
                raise Rejected("failed")
            os.replace(temporary, path)
        finally:
            Path(temporary).unlink(missing_ok=True)

    def open(self, path, version, iteration):
        check, table, data, *_ = [*Path(path).read_bytes().split(b"\n", 2), b"", b""]
        if check != digest(table).encode():
            raise Rejected("corrupt")
        baked_from, keys, blobs = json.loads(table)
        if self.is_stale(baked_from, iteration):
            raise Rejected("stale")
        self.table = {(kind, file): place for kind, file, place in keys}
        self.blobs, start = [], 0
        for length, check in blobs:
            self.blobs.append((data[start : start + length], check))
            start += length

    def check(self, blob):
        return digest(blob)

    def is_stale(self, baked_from, wanted):
        return baked_from != wanted

    def keys(self):
        return self.table

    def read(self, key):
        if key not in self.table:
            raise Rejected("missing")
        blob, check = self.blobs[self.table[key]]
        if self.check(blob) != check:
            raise Rejected("corrupt")
        return zlib.decompress(blob)


class WithHostFiles(Plain):
    """The claim is of no use now, and does no harm."""

    capabilities = ("host-files",)


class KeepsBackup(Plain):
    """Correct too: a bake over an old pak leaves a copy of it."""

    def publish(self, path, data):
        if os.path.exists(path):
            shutil.copyfile(path, f"{path}.bak")
        super().publish(path, data)


class LocksWithFolder(Plain):
    """Correct too: it never promised to clear the lock that a kill leaves."""

    inputs = Plain.inputs | {"serial_bakes": True}

    def bake(self, path, source, version, workers):
        os.mkdir(f"{path}.lock")
        try:
            super().bake(path, source, version, workers)
        finally:
            os.rmdir(f"{path}.lock")


class StagesThroughMmap(Plain):
    """Correct too, though no write of it can be failed."""

    def publish(self, path, data):
        fd, temporary = tempfile.mkstemp(dir=os.path.dirname(path))
        try:
            os.ftruncate(fd, len(data))
            with mmap.mmap(fd, 0) as memory:
                memory[:] = data
                memory.flush()
            os.replace(temporary, path)
        finally:
            os.close(fd)
            Path(temporary).unlink(missing_ok=True)


class SyncsTheFolder(Plain):
    """Correct too: it reports a failure to make the rename last, with the new pak in place."""

    def publish(self, path, data):
        super().publish(path, data)
        folder = os.open(os.path.dirname(path), os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


class LocksToPublish(Plain):
    """Correct too: bakes extract side by side, and wait for each other to write through one temporary name."""

    def publish(self, path, data):
        import fcntl

        with open(f"{path}.lock", "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            super().publish(f"{path}.new", data)
            try:
                os.replace(f"{path}.new", path)
            finally:
                Path(f"{path}.new").unlink(missing_ok=True)


# ---- Wrong from here on.


class StaysBusy(Plain):
    """Refuses every bake after one that failed."""

    busy = False

    def bake(self, path, source, version, workers):
        if self.busy:
            raise Rejected("failed")
        self.busy = True
        super().bake(path, source, version, workers)
        self.busy = False


class DeafAmongAssets(Plain):
    def ask(self, source, call, subject):
        return call(subject) if call == source.extract_asset else super().ask(source, call, subject)


class SharesItsTemporaryName(Plain):
    """No source call falls inside its writing, so only a rival at a file call can meet the name."""

    def publish(self, path, data):
        super().publish(f"{path}.new", data)
        os.replace(f"{path}.new", path)


class RemembersMeshes(Plain):
    """Serves a mesh of the last source, though the iteration has changed."""

    def start(self):
        self.meshes = {}

    def ask(self, source, call, subject):
        answer = super().ask(source, call, subject)
        return self.meshes.setdefault(subject, answer) if call == source.extract else answer


class SumsItsBlobs(Plain):
    """Checks a blob by the sum of its bytes, and not by zlib's checksum."""

    def read(self, key):
        if key not in self.table:
            raise Rejected("missing")
        blob, check = self.blobs[self.table[key]]
        if self.check(blob) != check:
            raise Rejected("corrupt")
        return zlib.decompressobj(-15).decompress(blob[2:])

    def check(self, blob):
        return sum(blob)


class LeaksWhenCancelledLate(Plain):
    """No source call falls between its two last looks for a cancellation."""

    def publish(self, path, data):
        if self.source.cancelled.is_set():
            raise Rejected("cancelled")
        Path(f"{path}.part").write_bytes(data)
        if self.source.cancelled.is_set():
            raise Rejected("cancelled")
        os.replace(f"{path}.part", path)

    def bake(self, path, source, version, workers):
        self.source = source
        super().bake(path, source, version, workers)


class InPlace(Plain):
    """No source call falls inside its write."""

    def publish(self, path, data):
        Path(path).write_bytes(data)


class Hollow(Plain):
    """Writes an empty pak, and keeps the data in another file."""

    def publish(self, path, data):
        super().publish(f"{path}.elsewhere", data)
        Path(path).write_bytes(b"")

    def open(self, path, version, iteration):
        super().open(f"{path}.elsewhere", version, iteration)


class Idle(Plain):
    def bake(self, path, source, version, workers):
        pass


class Timid(Plain):
    """Avoids every silent collision by refusing any catalogue of two cells."""

    def bake(self, path, source, version, workers):
        if len(source.cells) > 1:
            raise Rejected("collision", details={"cells": source.cells[:2]})
        super().bake(path, source, version, workers)


class GivesUpQuietly(Plain):
    """Retries a failed extraction, and then leaves that mesh empty."""

    def ask(self, source, call, subject):
        try:
            return super().ask(source, call, subject)
        except OSError:
            if call == source.header:
                raise
            return b""


class CountsNoFailure(GivesUpQuietly):
    capabilities = ("report",)

    def bake(self, path, source, version, workers):
        super().bake(path, source, version, workers)
        return {"failures": 0}


class CountsItsFailures(CountsNoFailure):
    def bake(self, path, source, version, workers):
        super().bake(path, source, version, workers)
        return {"failures": self.blobs_lost}

    def ask(self, source, call, subject):
        answer = super().ask(source, call, subject)
        self.blobs_lost = (self.blobs_lost if self.calls > 1 else 0) + (answer == b"")
        return answer


class RefusesOnlyOlder(Plain):
    sign = 1

    def is_stale(self, baked_from, wanted):
        return (wanted - baked_from) * self.sign > 0


class RefusesOnlyNewer(RefusesOnlyOlder):
    sign = -1


class Dated(Plain):
    """Ends the file with the time, in whole seconds."""

    def publish(self, path, data):
        super().publish(path, data + b"%d" % time.time())


class IgnoresHostIds(Plain):
    capabilities = ("host-identity",)


class ReadsNothing(Plain):
    def read(self, key):
        raise Rejected("missing")
