"""The host and the adapter base of the `fog` suite."""

from collections.abc import Iterable
from typing import Any

from fe_conformance.sdk.adapter import Adapter, Plain, Session, unimplemented
from fe_conformance.sdk.clock import Clock

_DIGITS = b"0123456789".ljust(256, b"?")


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


class FogAdapter(Adapter):
    """Subclass this, and let the implementation use `self.store` and `self.clock`."""

    suite = "fog"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        kept = session.kept or {"now": 0, "store": {}}
        self.clock = Clock(kept["now"])
        self.store = Store(kept["store"], self.clock, session.effects)

    @unimplemented
    def enter(self, zone: str, seed: str, width: int, height: int, x: float, y: float, radius: int) -> None:
        """Leave the current zone, if any, and spawn in this one."""

    @unimplemented
    def move(self, x: float, y: float) -> None:
        """Put the player here."""

    @unimplemented
    def set_radius(self, radius: int) -> None:
        """Change how far the player sees, with effect at once."""

    @unimplemented
    def reset(self) -> None:
        """Forget the current zone's fog."""

    @unimplemented
    def leave(self) -> None:
        """Leave the current zone."""

    @unimplemented
    def close(self) -> None:
        """The game is closing, inside a zone or not."""

    @unimplemented
    def read(self) -> Iterable[int]:
        """Every tile's state, row by row. Bytes are fastest."""
        raise NotImplementedError

    @unimplemented
    def present(self, x: int, y: int) -> tuple[float, bool]:
        """The overlay's alpha on this tile, and whether an entity there is shown."""
        raise NotImplementedError

    def wait(self, ms: int) -> None:
        self.clock.advance(ms)

    def break_store(self, reads: bool, writes: bool) -> None:
        self.store.reads_fail, self.store.writes_fail = reads, writes

    def serve_enter(self, **args: Any) -> str:
        self.enter(**args)
        return self.serve_read()

    def serve_reset(self) -> str:
        self.reset()
        return self.serve_read()

    def serve_read(self) -> str:
        states = self.read()
        if not isinstance(states, bytes | bytearray):
            states = bytes(int(state) if state in range(10) else 255 for state in states)
        return Plain(states.translate(_DIGITS), "ascii")

    def serve_present(self, tiles: list[list[int]]) -> list[dict[str, Any]]:
        looks = (self.present(x, y) for x, y in tiles)
        return [{"alpha": alpha, "entity": bool(shown)} for alpha, shown in looks]
