"""The library `diskcache` as a client's cache."""

import os
import types
import warnings

import diskcache

from fe_conformance.sdk.cache import CacheAdapter


class Geometry(diskcache.Cache):
    def volume(self):
        # The library's size limit covers its database too, and the budget only the values.
        return self.reset("size")


class DiskCache(CacheAdapter):
    profiles = ["client"]
    capabilities = ["clock"]

    def start(self):
        self.stores = []
        if "clock" in self.capabilities:
            diskcache.core.time = types.SimpleNamespace(time=self.wall_time, sleep=lambda seconds: None)
        self.geometry = self.make(Geometry, "geometry", "least-recently-used")
        self.others = self.make(diskcache.Cache, "others", "none")

    def make(self, kind, name, policy):
        # The library counts only the values that it keeps in files.
        options = {"size_limit": self.budget_bytes, "cull_limit": 0, "disk_min_file_size": 0}
        self.stores.append(kind(os.path.join(self.directory, name), eviction_policy=policy, **options))
        return self.stores[-1]

    def place(self, key):
        """The store, and how long an item may stay unread. The library drops one at its limit, not past it."""
        return (self.geometry, self.params["idle_s"][0] + 0.5) if key.tier == "geometry" else (self.others, None)

    def is_stale(self, tag):
        _, written = tag.split(";")
        return written != "" and not 0 <= self.sim_time() - int(written) <= self.params["sim_ttl"]

    def get(self, key, source):
        store, idle = self.place(key)
        _, tag = store.get(f"{key} 0", tag=True)
        if tag is not None and not self.is_stale(tag):
            items = {name: f"{key} {number}" for number, name in enumerate(tag.split(";")[0].split())}
            fields = {name: store.get(item) for name, item in items.items()}
            if None not in fields.values():
                for item in items.values():
                    store.touch(item, idle)
                return fields
        return self.refresh(key, source)

    def refresh(self, key, source):
        store, idle = self.place(key)
        fields = source()
        tag = f"{' '.join(fields)};{self.sim_time() if key.tier == 'sim' else ''}"
        with store.transact():
            for number in range(3):
                store.delete(f"{key} {number}")
            for number, data in enumerate(fields.values()):
                store.set(f"{key} {number}", data, expire=idle, tag=tag)
        return fields

    def sweep(self):
        self.geometry.cull()
        for tag in {self.others.get(item, tag=True)[1] for item in self.others}:
            if tag is not None and self.is_stale(tag):
                self.others.evict(tag)
        with warnings.catch_warnings(action="ignore"):
            for store in self.stores:
                store.check(fix=True)

    def clear(self):
        for store in self.stores:
            store.clear()

    def close(self):
        for store in self.stores:
            store.close()

    def stop(self):
        self.close()
        super().stop()
