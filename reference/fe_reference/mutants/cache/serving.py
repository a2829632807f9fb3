"""Faults in what a get gives."""

from fe_conformance.sdk import cache as sdk
from fe_reference.cache import ClientCache, Fields, Key, Policy
from fe_reference.cache.adapter import ReferenceCache
from fe_reference.cache.entry import Record
from fe_reference.mutants import mutant


@mutant("cache.stores-nothing", "cache.hit")
class StoresNothing(ReferenceCache):
    """Every get goes to the source."""

    profiles = ["server"]

    def get(self, key: sdk.Key, source: sdk.Source) -> Fields:
        return source()


@mutant("cache.always-fetches", "cache.hit")
class AlwaysFetches(ReferenceCache):
    """The source is asked before the cache is, and its answer is dropped on a hit."""

    def get(self, key: sdk.Key, source: sdk.Source) -> Fields:
        fields = source()
        return super().get(key, lambda: fields)


@mutant("cache.drops-empty-fields", "cache.transparent")
class DropsEmptyFields(ReferenceCache):
    """A field of no bytes is taken for a missing one."""

    def get(self, key: sdk.Key, source: sdk.Source) -> Fields:
        return {name: data for name, data in super().get(key, source).items() if data}


@mutant("cache.key-without-seed", "cache.key")
class KeyWithoutSeed(ReferenceCache):
    """Two worlds share their canvases."""

    def key(self, key: sdk.Key) -> Key:
        return super().key(key._replace(seed=0))


@mutant("cache.seed-as-double", "cache.key")
class SeedAsDouble(ReferenceCache):
    """The seed passes through a double, which keeps 53 of its bits."""

    def key(self, key: sdk.Key) -> Key:
        return super().key(key._replace(seed=int(float(key.seed))))


class _StaleMemory(ClientCache):
    def _write(self, record: Record, fields: Fields) -> None:
        self._shelf(record.key.body).write(record, fields)


@mutant("cache.refresh-skips-memory", "cache.replace")
class RefreshSkipsMemory(ReferenceCache):
    """A write goes to the disk, and the memory tier keeps what it had."""

    profiles = ["client"]
    client_type = _StaleMemory


@mutant("cache.clear-keeps-global", "cache.replace")
class ClearKeepsGlobal(ReferenceCache):
    """A clear spares the global tier, as a sweep does."""

    def clear(self) -> None:
        for record in self.cache._all_records():
            if record.key.tier != "global":
                self.cache._remove(record.key)


@mutant("cache.reads-extend-ttl", "cache.sim_ttl")
class ReadsExtendTtl(ReferenceCache):
    """Each read starts a plane's TTL again."""

    def get(self, key: sdk.Key, source: sdk.Source) -> Fields:
        fields = super().get(key, source)
        if record := self.cache._records(key.body).get(self.key(key)):
            record.written_at_sim = self.sim_time()
        return fields


@mutant("cache.ttl-on-wall-clock", "cache.sim_ttl")
class TtlOnWallClock(ReferenceCache):
    """Planes age with wall time."""

    def start(self) -> None:
        super().start()
        self.cache.sim_time = self.wall_time


class _OnlyForward(Policy):
    def is_stale(self, record: Record, sim_now: float) -> bool:
        return sim_now > record.written_at_sim and super().is_stale(record, sim_now)


@mutant("cache.serves-the-future", "cache.sim_ttl")
class ServesTheFuture(ReferenceCache):
    """A plane is still served after sim time has gone back before its write."""

    policy_type = _OnlyForward
