"""The server's cache, in memory."""

from functools import cached_property

from fe_reference.cache.base import Cache
from fe_reference.cache.entry import Fields, Key, Record


class ServerCache(Cache):
    """A sim plane leaves with the geometry that it lies on."""

    @cached_property
    def _bodies(self) -> dict[str, dict[Key, Record]]:
        return {}

    @cached_property
    def _values(self) -> dict[Record, Fields]:
        return {}

    def _records(self, body: str) -> dict[Key, Record]:
        return self._bodies.setdefault(body, {})

    def _all_records(self) -> list[Record]:
        return list(self._values)

    def _read(self, record: Record) -> Fields:
        return self._values[record]

    def _write(self, record: Record, fields: Fields) -> None:
        self._remove(record.key)
        self._records(record.key.body)[record.key] = record
        self._values[record] = fields

    def _remove(self, key: Key) -> None:
        if record := self._records(key.body).pop(key, None):
            del self._values[record]

    def _evict(self, key: Key) -> None:
        self._remove(key)
        self._remove(key._replace(sim=True))
