"""The reference, but it writes its checked file over the destination, in each way that a program can."""

import io
import mmap
import os
import sqlite3
import subprocess
import sys
import tarfile
from contextlib import closing
from pathlib import Path

from fe_conformance.sdk import Rejected
from fe_reference.pak.adapter import Reference
from fe_reference.pak.bake import Bake
from fe_reference.pak.staging import Staging


class Overwrites(Reference):
    def __init__(self, session):
        super().__init__(session)

        def publish(staging):
            self.overwrite(staging.destination, Path(staging.path).read_bytes())

        self.baker = type("Baker", (Bake,), {"staging": type("Overwriting", (Staging,), {"publish": publish})})


class FileIO(Overwrites):
    def overwrite(self, path, data):
        with io.FileIO(path, "w") as raw:
            raw.write(data)


class FileIOWithClaim(FileIO):
    capabilities = (*Reference.capabilities, "host-files")


class AtEqualLength(FileIO):
    def overwrite(self, path, data):
        if os.path.exists(path) and os.path.getsize(path) == len(data):
            super().overwrite(path, data)
        else:
            next(Path(path).parent.glob("*.tmp")).replace(path)


class Numpy(Overwrites):
    def overwrite(self, path, data):
        import numpy

        numpy.frombuffer(data, numpy.uint8).tofile(path)


class Mmap(Overwrites):
    """Over an old pak of the same length it makes no call that changes the file."""

    def overwrite(self, path, data):
        with open(os.open(path, os.O_RDWR | os.O_CREAT), "r+b") as file:
            if os.path.getsize(path) != len(data):
                file.truncate(len(data))
            with mmap.mmap(file.fileno(), 0) as memory:
                memory[:] = data
                memory.flush()


class Child(Overwrites):
    def overwrite(self, path, data):
        program = "import sys; open(sys.argv[1], 'wb', 0).write(sys.stdin.buffer.read())"
        if subprocess.run([sys.executable, "-S", "-c", program, path], input=data).returncode:
            raise Rejected("failed")


class Wrapped(Overwrites):
    """Keeps the pak inside a file of another format, and unpacks it outside the directory to read it."""

    capabilities = ()

    def open(self, path, version, iteration):
        unpacked = Path(path).parent.with_name("unpacked")
        try:
            unpacked.write_bytes(self.unwrap(path))
        except (tarfile.TarError, sqlite3.Error, KeyError, TypeError) as error:
            raise Rejected("corrupt") from error
        super().open(str(unpacked), version, iteration)


class Tarfile(Wrapped):
    def overwrite(self, path, data):
        member = tarfile.TarInfo("pak")
        member.size = len(data)
        with tarfile.open(path, "w") as archive:
            archive.addfile(member, io.BytesIO(data))

    def unwrap(self, path):
        with tarfile.open(path) as archive:
            return archive.extractfile("pak").read()


class Sqlite(Wrapped):
    """A transaction, which only its journal can undo."""

    def overwrite(self, path, data):
        try:
            with closing(sqlite3.connect(path)) as database, database:
                database.execute("create table if not exists pak (id integer primary key, data)")
                database.execute("replace into pak values (1, ?)", [data])
        except sqlite3.Error as error:
            raise Rejected("failed") from error

    def unwrap(self, path):
        with closing(sqlite3.connect(path)) as database:
            return database.execute("select data from pak").fetchone()[0]
