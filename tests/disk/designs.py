"""Engines for `saves` that are built unlike the reference."""

import json
import os
import zlib
from contextlib import suppress
from pathlib import Path

from fe_conformance.sdk import Adapter, Rejected
from fe_reference.mutants.saves import Buffered
from fe_reference.saves.adapter import ReferenceSaves


class Buffering(Buffered):
    pass


class Journal(Adapter):
    """One file that is only appended to. A line whose checksum is wrong is skipped."""

    suite = "saves"
    capabilities = ["durable"]

    def start(self):
        self.file = open(Path(self.directory, "journal"), "a+b", buffering=0)  # noqa: SIM115
        os.fsync(folder := os.open(self.directory, os.O_RDONLY))
        os.close(folder)
        self.file.seek(0)
        lines = self.file.read().split(b"\n")
        self.slots = dict(json.loads(it[8:]) for it in lines if it[:8] == b"%08x" % zlib.crc32(it[8:]) and it[8:])

    def save(self, slot, data):
        record = json.dumps([slot, data]).encode()
        rest = b"\n%08x%s\n" % (zlib.crc32(record), record)
        try:
            while rest:
                rest = rest[self.file.write(rest) :]
            os.fsync(self.file.fileno())
        except OSError as error:
            raise Rejected("failed") from error
        self.slots[slot] = data

    def load(self, slot):
        return self.slots.get(slot)

    def delete(self, slot):
        self.save(slot, None)

    def close(self):
        self.file.close()

    stop = close


class PidLock(ReferenceSaves):
    """It refuses to start while the process that a lock file names is alive."""

    capabilities = ["durable"]

    def start(self):
        self.lock = Path(self.directory, "lock")
        with suppress(OSError, ValueError):
            os.kill(int(self.lock.read_text()), 0)
            raise RuntimeError("another instance is running")
        self.lock.write_text(str(os.getpid()))
        super().start()

    def stop(self):
        self.lock.unlink(missing_ok=True)


class Nothing(ReferenceSaves):
    def save(self, slot, data):
        pass

    def delete(self, slot):
        pass
