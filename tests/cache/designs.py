"""Correct caches that share no code and few choices with the reference, and some that only pretend."""

import contextlib
import hashlib
import os
import pickle
import shutil
import sqlite3
import time
from pathlib import Path

import psutil

from fe_conformance.sdk.cache import CacheAdapter


class Eager(CacheAdapter):
    """Evicts at every chance, the newest among equals first, and saves one file when it closes."""

    capabilities = ["clock", "byte-budget", "host-files"]

    def start(self):
        self.file = Path(self.directory, "all")
        self.items = {}
        with contextlib.suppress(OSError):
            data = self.file.read_bytes()
            if hashlib.sha256(data[32:]).digest() == data[:32]:
                self.items = pickle.loads(data[32:])
        self.sweep()
        self.clock.every(100_000, self.sweep)

    def close(self):
        if self.params["persistent"]:
            data = pickle.dumps(self.items)
            with contextlib.suppress(OSError):
                self.file.parent.mkdir(exist_ok=True)
                self.file.write_bytes(hashlib.sha256(data).digest() + data)

    def get(self, key, source):
        self.sweep()
        if key not in self.items:
            return self.refresh(key, source)
        self.items[key]["read"] = self.wall_time()
        return self.items[key]["fields"]

    def refresh(self, key, source):
        fields = source()
        self.items[key] = {"fields": fields, "read": self.wall_time(), "sim": self.sim_time()}
        self.sweep()
        return fields

    def clear(self):
        self.items.clear()

    def is_stale(self, key, item):
        return key.tier == "sim" and not 0 <= self.sim_time() - item["sim"] <= self.params["sim_ttl"]

    def sweep(self):
        limits, used = self.params["idle_s"], 0
        # The budget comes first, so entries that are about to go idle still count.
        for key in sorted(
            (key for key in self.items if key.tier == "geometry"), key=lambda it: -self.items[it]["read"]
        ):
            used += sum(map(len, self.items[key]["fields"].values()))
            idle = self.wall_time() - self.items[key]["read"] > limits[min(key.step, len(limits)) - 1]
            if idle or used > self.budget_bytes:
                del self.items[key]
        for key, item in list(self.items.items()):
            parent = key._replace(tier="geometry" if key.step else "global")
            if self.is_stale(key, item) or (self.params["sim_leaves_with_geometry"] and parent not in self.items):
                del self.items[key]


class LongMemory(Eager):
    """A memory tier that never forgets, and does not put back what the disk has lost."""

    profiles = ["client"]

    def start(self):
        super().start()
        self.memory = dict(self.items)

    def get(self, key, source):
        if key not in self.memory or self.is_stale(key, self.memory[key]):
            return self.refresh(key, source)
        self.memory[key]["read"] = self.wall_time()
        return self.memory[key]["fields"]

    def refresh(self, key, source):
        fields = source()
        self.items[key] = self.memory[key] = {"fields": fields, "read": self.wall_time(), "sim": self.sim_time()}
        return fields

    def clear(self):
        super().clear()
        self.memory.clear()


class WritesBack(LongMemory):
    """A hit in memory stores the entry again."""

    def get(self, key, source):
        fields = super().get(key, source)
        self.items[key] = self.memory[key]
        return fields


class NoticesLate(Eager):
    """Like a database whose file is deleted while it is open, it loses the rest of that session."""

    profiles = ["client"]

    def start(self):
        super().start()
        self.file.parent.mkdir(exist_ok=True)

    def close(self):
        if self.file.parent.exists():
            super().close()


class Bare(Eager):
    """The server of the background: no budget, and a clock that cannot be replaced."""

    profiles = ["server"]
    capabilities = []

    def start(self):
        self.budget_bytes = float("inf")
        super().start()

    def wall_time(self):
        return int(time.time())


class RealClock(Eager):
    capabilities = ["byte-budget"]

    def wall_time(self):
        return time.time()


class NeverEvicts(Eager):
    def sweep(self):
        pass


class ClientWithoutBudget(Eager):
    profiles = ["client"]
    capabilities = ["clock"]

    def start(self):
        self.budget_bytes = float("inf")
        super().start()


class Forgetful(Eager):
    """Safe under every fault, because it starts afresh each time."""

    profiles = ["client"]

    def start(self):
        shutil.rmtree(self.directory, ignore_errors=True)
        super().start()


class TrustsItsFile(Eager):
    """A close on a full disk leaves an empty file, which the next start cannot read."""

    profiles = ["client"]

    def start(self):
        if (file := Path(self.directory, "all")).exists():
            pickle.loads(file.read_bytes()[32:])
        super().start()


class SavesAsItStops(TrustsItsFile):
    def stop(self):
        self.close()


class TiresOfSweeping(Eager):
    """Its count of sweeps is a byte that sticks at its top."""

    sweeps = 0

    def sweep(self):
        self.sweeps += 1
        if self.sweeps < 256:
            super().sweep()


class Elsewhere(Eager):
    """Ignores the directory that it is given."""

    profiles = ["client"]

    def close(self):
        pass

    def clear(self):
        raise AssertionError("this would have emptied the player's real cache")


class StoresNothing(Eager):
    """Leaves a file, and asks the source at every get."""

    def refresh(self, key, source):
        return source()


class WithoutClear(Eager):
    clear = CacheAdapter.clear


class PidLock(Eager):
    """Refuses to start while the process that its lock file names is alive."""

    profiles = ["client"]

    def start(self):
        self.lock = Path(self.directory, "lock")
        with contextlib.suppress(OSError, ValueError, psutil.NoSuchProcess):
            # Damage may leave any number, so the file must also say when that process began.
            if self.lock.read_text() == self.mark(int(self.lock.read_text().split()[0])):
                raise RuntimeError("another game is running")
        with contextlib.suppress(OSError):
            self.lock.parent.mkdir(exist_ok=True)
            self.lock.write_text(self.mark(os.getpid()))
        super().start()

    def mark(self, pid):
        return f"{pid} {psutil.Process(pid).create_time()}"

    def close(self):
        super().close()
        self.stop()

    def stop(self):
        with contextlib.suppress(OSError, ValueError):
            if self.lock.read_text() == self.mark(os.getpid()):
                self.lock.unlink()


class RefusesToShare(PidLock):
    capabilities = ["clock", "shared-directory"]


class WritesThroughC(Eager):
    """Besides its own file it keeps a database, whose writes no wrapper of Python's calls can see."""

    profiles = ["client"]

    def close(self):
        super().close()
        with contextlib.suppress(sqlite3.Error), contextlib.closing(sqlite3.connect(f"{self.file}.db")) as database:
            database.execute("pragma synchronous = off")
            database.execute(f"pragma user_version = {len(self.items) + 1}")


class LocksLate(Eager):
    """The second process finds at its first write that it is not alone, and exits."""

    profiles = ["client"]

    def start(self):
        super().start()
        self.owner = Path(self.directory, "owner")
        if not self.owner.exists():
            self.owner.write_text(str(os.getpid()))

    def refresh(self, key, source):
        if int(self.owner.read_text()) != os.getpid() and psutil.pid_exists(int(self.owner.read_text())):
            os._exit(1)
        return super().refresh(key, source)
