"""The client's cache: plain files behind a memory tier."""

import os
import time
from collections.abc import Callable
from contextlib import suppress

from fe_reference.cache.base import Cache
from fe_reference.cache.entry import Fields, Key, Record
from fe_reference.cache.memory import MemoryTier
from fe_reference.cache.policy import Policy
from fe_reference.cache.shelf import SHELF_NAME, Shelf, shelf_name


class ClientCache(Cache):
    """Sim planes expire by their TTL only. Read times reach the disk at each sweep and on `close`.

    Two processes may share a directory, which may cost them entries and nothing else. It touches only the folders
    there that have its own kind of name.
    """

    shelf_type = Shelf

    def __init__(
        self,
        directory: str | os.PathLike[str],
        policy: Policy | None = None,
        *,
        memory_bytes: int = 32 << 20,
        wall_time: Callable[[], float] = time.time,
        sim_time: Callable[[], float] = lambda: 0,
    ) -> None:
        super().__init__(policy, wall_time=wall_time, sim_time=sim_time)
        self.directory = os.path.abspath(directory)
        self._memory = MemoryTier(memory_bytes)
        self._by_name: dict[str, Shelf] = {}
        self._by_body: dict[str, Shelf] = {}

    def sweep(self) -> None:
        self._reconcile()
        super().sweep()
        self._save()

    def clear(self) -> None:
        self._reconcile()
        super().clear()
        self._save()

    def close(self) -> None:
        self._save()

    def _reconcile(self) -> None:
        """Loads the bodies that were not used yet, and squares each index with its folder."""
        for name in self._names_on_disk():
            self._shelf_named(name)
        for shelf in self._by_name.values():
            for key in shelf.reconcile():
                self._remove(key)

    def _save(self) -> None:
        for shelf in self._by_name.values():
            shelf.save()

    def _names_on_disk(self) -> list[str]:
        with suppress(OSError), os.scandir(self.directory) as found:
            return [it.name for it in found if SHELF_NAME.fullmatch(it.name) and it.is_dir(follow_symlinks=False)]
        return []

    def _shelf(self, body: str) -> Shelf:
        if body not in self._by_body:
            self._by_body[body] = self._shelf_named(shelf_name(body))
        return self._by_body[body]

    def _shelf_named(self, name: str) -> Shelf:
        if name not in self._by_name:
            self._by_name[name] = self.shelf_type(os.path.join(self.directory, name))
        return self._by_name[name]

    def _records(self, body: str) -> dict[Key, Record]:
        return self._shelf(body).records

    def _all_records(self) -> list[Record]:
        return [record for shelf in self._by_name.values() for record in shelf.records.values()]

    def _read(self, record: Record) -> Fields | None:
        key = record.key
        fields = self._memory.find(key)
        if fields is None and (fields := self._shelf(key.body).read(key)) is not None:
            self._memory.put(key, fields)
        return fields

    def _touch(self, record: Record) -> None:
        super()._touch(record)
        self._shelf(record.key.body).index_is_behind = True

    def _write(self, record: Record, fields: Fields) -> None:
        self._memory.remove(record.key)
        if self._shelf(record.key.body).write(record, fields):
            self._memory.put(record.key, fields)

    def _remove(self, key: Key) -> None:
        self._memory.remove(key)
        self._shelf(key.body).remove(key)
