"""Faults in what is evicted, and when."""

from collections.abc import Iterable

from fe_conformance.sdk import cache as sdk
from fe_reference.cache import ClientCache, Fields, Key, Policy, ServerCache
from fe_reference.cache.adapter import ReferenceCache
from fe_reference.cache.entry import Record
from fe_reference.mutants import mutant


class _IdleGlobals(Policy):
    def is_idle(self, record: Record, now: float) -> bool:
        return not record.key.sim and now - record.read_at > self.idle_limit(record.key.step or 1)


@mutant("cache.global-goes-idle", "cache.global_kept")
class GlobalGoesIdle(ReferenceCache):
    """The idle limit applies to step 0 too."""

    policy_type = _IdleGlobals


class _CountsGlobals(Policy):
    def over_budget(self, records: Iterable[Record]) -> list[Record]:
        records = list(records)
        taken = sum(record.size for record in records if record.key.tier == "global")
        return Policy(budget_bytes=max(0, (self.budget_bytes or 0) - taken)).over_budget(records)


@mutant("cache.global-in-budget", "cache.budget")
class GlobalInBudget(ReferenceCache):
    """Global bytes are counted against the budget, so geometry that fits is evicted."""

    policy_type = _CountsGlobals


class _KeepsNewest(Policy):
    def over_budget(self, records: Iterable[Record]) -> list[Record]:
        return super().over_budget(records)[:-1]


@mutant("cache.evicts-one-too-few", "cache.budget")
class EvictsOneTooFew(ReferenceCache):
    """The budget sweep stops at the entry that straddles the budget."""

    policy_type = _KeepsNewest


class _ShortSizes(Policy):
    def over_budget(self, records: Iterable[Record]) -> list[Record]:
        return super().over_budget(Record(it.key, it.size & 0xFFFF, it.read_at, 0) for it in records)


@mutant("cache.sizes-in-16-bits", "cache.budget")
class SizesIn16Bits(ReferenceCache):
    """An entry's size wraps round at 65,536."""

    policy_type = _ShortSizes


class _FewEntries(Policy):
    def over_budget(self, records: Iterable[Record]) -> list[Record]:
        geometry = [record for record in records if self.is_evictable(record)]
        return super().over_budget(geometry) or geometry[:-256]


@mutant("cache.holds-256-entries", "cache.persist")
class Holds256Entries(ReferenceCache):
    """A sweep keeps 256 entries at most, whatever room there is."""

    profiles = ["client"]
    policy_type = _FewEntries


class _WrittenFirst(Policy):
    """Records stand in the order of their writes."""

    def over_budget(self, records: Iterable[Record]) -> list[Record]:
        return super().over_budget(Record(it.key, it.size, place, 0) for place, it in enumerate(records))


@mutant("cache.fifo", "cache.lru")
class FirstInFirstOut(ReferenceCache):
    """The budget evicts what was written first, however lately it was read."""

    policy_type = _WrittenFirst


class _LowWater(Policy):
    def over_budget(self, records: Iterable[Record]) -> list[Record]:
        records = list(records)
        return super().over_budget(records) and Policy(budget_bytes=(self.budget_bytes or 0) // 2).over_budget(records)


@mutant("cache.evicts-to-half", "cache.lru")
class EvictsToHalf(ReferenceCache):
    """Once over the budget, it evicts down to half of it."""

    policy_type = _LowWater


@mutant("cache.idle-only-over-budget", "cache.idle")
class IdleOnlyOverBudget(ReferenceCache):
    """A sweep does nothing while there is room."""

    def sweep(self) -> None:
        if self.cache.policy.over_budget(self.cache._all_records()):
            super().sweep()


class _OneLimit(Policy):
    def idle_limit(self, step: int) -> float:
        return self.idle_s[0]


@mutant("cache.one-idle-limit", "cache.idle")
class OneIdleLimit(ReferenceCache):
    """Every step has the idle limit of step 1."""

    profiles = ["server"]
    policy_type = _OneLimit


class _DeadAtLimit(Policy):
    def is_idle(self, record: Record, now: float) -> bool:
        return super().is_idle(record, now + 1)


@mutant("cache.dead-at-the-limit", "cache.hit")
class DeadAtTheLimit(ReferenceCache):
    """An entry goes when it reaches its idle limit, not when it passes it."""

    profiles = ["server"]
    policy_type = _DeadAtLimit


class _UntouchedInMemory(ClientCache):
    def find(self, key: Key) -> Fields | None:
        return (not key.sim and self._memory.find(key)) or super().find(key)


@mutant("cache.memory-hit-no-touch", "cache.touch")
class MemoryHitNoTouch(ReferenceCache):
    """A hit in memory does not reach the index."""

    profiles = ["client"]
    client_type = _UntouchedInMemory


@mutant("cache.touches-whole-body", "cache.touch")
class TouchesWholeBody(ReferenceCache):
    """A read restarts the idle time of all entries of its body."""

    def get(self, key: sdk.Key, source: sdk.Source) -> Fields:
        for record in self.cache._records(key.body).values():
            self.cache._touch(record)
        return super().get(key, source)


class _KeepsPlanes(ServerCache):
    def _evict(self, key: Key) -> None:
        self._remove(key)


@mutant("cache.planes-outlive-geometry", "cache.sim_parent")
class PlanesOutliveGeometry(ReferenceCache):
    """The server treats planes as the client does."""

    profiles = ["server"]
    server_type = _KeepsPlanes


class _DropsPlanes(ClientCache):
    def _evict(self, key: Key) -> None:
        self._remove(key)
        self._remove(key._replace(sim=True))


@mutant("cache.planes-leave-with-geometry", "cache.sim_parent")
class PlanesLeaveWithGeometry(ReferenceCache):
    """The client treats planes as the server does."""

    profiles = ["client"]
    client_type = _DropsPlanes


@mutant("cache.sweeps-in-get", "cache.sweep_timing")
class SweepsInGet(ReferenceCache):
    """Each get starts with a sweep."""

    def get(self, key: sdk.Key, source: sdk.Source) -> Fields:
        self.sweep()
        return super().get(key, source)


@mutant("cache.gets-delay-the-timer", "cache.sweep_timing")
class GetsDelayTheTimer(ReferenceCache):
    """Each get sets the timer anew, so a busy cache is never swept."""

    def get(self, key: sdk.Key, source: sdk.Source) -> Fields:
        self.clock.cancel(self.timer)
        self.start_timer()
        return super().get(key, source)


@mutant("cache.no-sweep-on-open", "cache.sweep_timing")
class NoSweepOnOpen(ReferenceCache):
    """Opening a body drops nothing."""

    def open(self, body: str) -> None:
        pass


class _KnowsOnlyLoadedBodies(ClientCache):
    def _names_on_disk(self) -> list[str]:
        return []


@mutant("cache.sweeps-loaded-bodies", "cache.all_bodies")
class SweepsLoadedBodies(ReferenceCache):
    """A sweep covers only the bodies that this instance has used."""

    profiles = ["client"]
    client_type = _KnowsOnlyLoadedBodies


@mutant("cache.sweeps-open-body", "cache.all_bodies")
class SweepsOpenBody(ReferenceCache):
    """A sweep covers only the open body."""

    body = ""

    def key(self, key: sdk.Key) -> Key:
        self.body = key.body
        return super().key(key)

    def open(self, body: str) -> None:
        self.body = body
        super().open(body)

    def sweep(self) -> None:
        self.cache.open(self.body)
        for record in self.cache.policy.over_budget(self.cache._records(self.body).values()):
            self.cache._evict(record.key)
