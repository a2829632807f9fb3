"""The store host."""

from typing import Any

from fe_conformance.sdk.clock import Clock


class StoreError(OSError):
    """What the store raises when it is full or switched off."""


class Store:
    """Text by key, like a browser's `localStorage`."""

    def __init__(self, values: dict[str, str], clock: Clock, effects: list[Any]) -> None:
        self._values = values
        self._clock = clock
        self._effects = effects
        self.reads_fail = False
        self.writes_fail = False

    def get(self, key: str) -> str | None:
        self._refuse(self.reads_fail, "read")
        return self._values.get(key)

    def keys(self) -> list[str]:
        self._refuse(self.reads_fail, "read")
        return list(self._values)

    def set(self, key: str, value: str) -> None:
        if not isinstance(key, str) or not isinstance(value, str):
            raise TypeError("the store holds text: its keys and values must be str")
        self._refuse(self.writes_fail, "write")
        self._values[key] = value
        self._effects.append(("write", self._clock.now, key, value))

    def remove(self, key: str) -> None:
        self._refuse(self.writes_fail, "write")
        self._values.pop(key, None)
        self._effects.append(("remove", self._clock.now, key))

    def _refuse(self, failing: bool, access: str) -> None:
        if failing:
            self._effects.append(("refuse", self._clock.now, access))
            raise StoreError(f"the store refuses to {access}")
