"""Binds the two caches to the `cache` suite."""

from fe_conformance.sdk import cache as sdk
from fe_reference.cache import Cache, ClientCache, Fields, Key, Policy, ServerCache

# Small, so that cases meet both tiers.
MEMORY_BYTES = 4096


class ReferenceCache(sdk.CacheAdapter):
    capabilities = ["clock", "byte-budget", "timed-sweeps", "plain-files", "memory-tier", "shared-directory"]
    policy_type = Policy
    client_type = ClientCache
    server_type = ServerCache

    def start(self) -> None:
        params = self.params
        policy = self.policy_type(idle_s=params["idle_s"], budget_bytes=self.budget_bytes, sim_ttl=params["sim_ttl"])
        self.cache: Cache
        if self.session.profile == "client":
            self.cache = self.client_type(
                self.directory, policy, memory_bytes=MEMORY_BYTES, wall_time=self.wall_time, sim_time=self.sim_time
            )
        else:
            self.cache = self.server_type(policy, wall_time=self.wall_time, sim_time=self.sim_time)
        self.start_timer()

    def start_timer(self) -> None:
        self.timer = self.clock.every(self.params["sweep_every_s"] * 1000, self.sweep)

    def key(self, key: sdk.Key) -> Key:
        return Key(key.version, key.seed, key.body, key.step, key.centre, key.extent, key.cutoff, key.tier == "sim")

    def get(self, key: sdk.Key, source: sdk.Source) -> Fields:
        return self.cache.get(self.key(key), source)

    def refresh(self, key: sdk.Key, source: sdk.Source) -> None:
        self.cache.put(self.key(key), source())

    def open(self, body: str) -> None:
        self.cache.open(body)

    def sweep(self) -> None:
        self.cache.sweep()

    def clear(self) -> None:
        self.cache.clear()

    def close(self) -> None:
        self.cache.close()


VARIANTS = {"": [ReferenceCache]}
