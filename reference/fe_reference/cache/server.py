"""The server's cache, in memory."""

from functools import cached_property

from fe_reference.cache.base import Cache
from fe_reference.cache.entry import Fields, Key, Record


class ServerCache(Cache):
    """A sim plane leaves with the geometry that it lies on."""

    @cached_property
    def _bodies(self) -> dict[str, dict[Key, Record]]:
        return {}

    def _records(self, body: str) -> dict[Key, Record]:
        return self._bodies.setdefault(body, {})

    def _all_records(self) -> list[Record]:
        return [record for records in self._bodies.values() for record in records.values()]

    def _read(self, record: Record) -> Fields | None:
        return record.fields

    def _write(self, record: Record, fields: Fields) -> None:
        record.fields = fields
        self._records(record.key.body)[record.key] = record

    def _remove(self, key: Key) -> None:
        self._records(key.body).pop(key, None)

    def _evict(self, key: Key) -> None:
        self._remove(key)
        self._remove(key._replace(sim=True))
