"""The values that the client used last, kept in front of the disk."""

from collections import OrderedDict

from fe_reference.cache.entry import Fields, Key, size_of


class MemoryTier:
    def __init__(self, capacity_bytes: int) -> None:
        self._room = capacity_bytes
        self._values: OrderedDict[Key, Fields] = OrderedDict()

    def find(self, key: Key) -> Fields | None:
        if key in self._values:
            self._values.move_to_end(key)
        return self._values.get(key)

    def put(self, key: Key, fields: Fields) -> None:
        self.remove(key)
        self._values[key] = fields
        self._room -= size_of(fields)
        while self._room < 0 and self._values:
            self.remove(next(iter(self._values)))

    def remove(self, key: Key) -> None:
        self._room += size_of(self._values.pop(key, {}))
