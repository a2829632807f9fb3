"""The adapter base of the `fog` suite."""

from collections.abc import Iterable
from typing import Any

from fe_conformance.sdk.adapter import Adapter, Plain, Session, unimplemented
from fe_conformance.sdk.store import Store as Store
from fe_conformance.sdk.store import StoreError as StoreError

_DIGITS = b"0123456789".ljust(256, b"?")


class FogAdapter(Adapter):
    """Subclass this, and let the implementation use `self.store` and `self.clock`."""

    suite = "fog"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        if session.kept and session.kept.get("denied"):
            self.break_store(reads=True, writes=True)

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
    def set_walls(self, tiles: list[list[int]]) -> None:
        """Until the zone is left, each [x, y] blocks sight, with effect at once. Claim `walls` with it."""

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
    def hide(self) -> None:
        """The game goes to the background, where it may be killed. Claim the capability `hide` with it."""

    @unimplemented
    def read(self) -> Iterable[int] | str:
        """Every tile's state, row by row, as numbers or as one text of digits. Bytes are fastest."""
        raise NotImplementedError

    @unimplemented
    def present(self, x: int, y: int) -> tuple[float, bool]:
        """The overlay's alpha on this tile, and whether an entity there is shown."""
        raise NotImplementedError

    def store_changed(self, values: dict[str, str | None]) -> None:
        for key, value in values.items():
            if value is None:
                self.store.remove(key)
            else:
                self.store.set(key, value)

    def serve_enter(self, **args: Any) -> str:
        self.enter(**args)
        return self.serve_read()

    def serve_reset(self) -> str:
        self.reset()
        return self.serve_read()

    def serve_read(self) -> str:
        states = self.read()
        if isinstance(states, str):
            return states
        if not isinstance(states, bytes | bytearray):
            states = bytes(int(state) if state in range(10) else 255 for state in states)
        return Plain(states.translate(_DIGITS), "ascii")

    def serve_present(self, tiles: list[list[int]]) -> list[dict[str, Any]]:
        looks = (self.present(x, y) for x, y in tiles)
        return [{"alpha": alpha, "entity": bool(shown)} for alpha, shown in looks]
