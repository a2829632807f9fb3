"""What the two caches share: every decision. They differ only in where the bytes are."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable

from fe_reference.cache.entry import Fields, Key, Record, size_of
from fe_reference.cache.policy import Policy


class Cache(ABC):
    """Gets and puts never evict, and cost the same at any size. Call `sweep` from a coarse timer.

    One thread uses a cache at a time. `wall_time` gives seconds, and `sim_time` the unit of the policy's TTL.
    """

    def __init__(
        self,
        policy: Policy | None = None,
        *,
        wall_time: Callable[[], float] = time.time,
        sim_time: Callable[[], float] = lambda: 0,
    ) -> None:
        self.policy = policy or Policy()
        self.wall_time = wall_time
        self.sim_time = sim_time

    def get(self, key: Key, source: Callable[[], Fields]) -> Fields:
        """The cached value, or else the source's, which is then cached."""
        fields = self.find(key)
        if fields is None:
            fields = source()
            self.put(key, fields)
        return fields

    def find(self, key: Key) -> Fields | None:
        """The cached value, if there is one. This counts as a read."""
        record = self._records(key.body).get(key)
        if record is None:
            return None
        fields = None if self.policy.is_stale(record, self.sim_time()) else self._read(record)
        if fields is None:
            self._remove(record.key)
            return None
        self._touch(record)
        return dict(fields)

    def put(self, key: Key, fields: Fields) -> None:
        """Replaces the key's value. If the new one cannot be stored, the key has none."""
        self._write(Record(key, size_of(fields), self.wall_time(), self.sim_time()), dict(fields))

    def open(self, body: str) -> None:
        """The player turns to this body: a good moment to drop its idle entries. Gets work without it."""
        self._expire(self._records(body).values())

    def sweep(self) -> None:
        """Drops what is stale, then what is idle, then what is over the budget, in all bodies."""
        self._expire(self._all_records())
        for record in self.policy.over_budget(self._all_records()):
            self._evict(record.key)

    def clear(self) -> None:
        for record in self._all_records():
            self._remove(record.key)

    def close(self) -> None:  # noqa: B027
        """Saves what should outlast this instance."""

    def _expire(self, records: Iterable[Record]) -> None:
        policy, now, sim_now = self.policy, self.wall_time(), self.sim_time()
        for record in [it for it in records if policy.is_idle(it, now) or policy.is_stale(it, sim_now)]:
            self._evict(record.key)

    def _touch(self, record: Record) -> None:
        record.read_at = self.wall_time()

    def _evict(self, key: Key) -> None:
        self._remove(key)

    @abstractmethod
    def _records(self, body: str) -> dict[Key, Record]: ...

    @abstractmethod
    def _all_records(self) -> list[Record]: ...

    @abstractmethod
    def _read(self, record: Record) -> Fields | None:
        """None if the value is lost or damaged."""

    @abstractmethod
    def _write(self, record: Record, fields: Fields) -> None: ...

    @abstractmethod
    def _remove(self, key: Key) -> None:
        """Does nothing if the key has no entry."""
