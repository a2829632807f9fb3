"""The host and the adapter base of the `cache` suite."""

from binascii import a2b_base64
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from fe_conformance.sdk.adapter import Adapter, Session, in_base64, unimplemented
from fe_conformance.sdk.clock import Clock

_FIRST_WALL_S = 1_700_000_000

Source = Callable[[], dict[str, bytes]]
"""Gives an entry's fields. Call it only on a miss or a refresh."""


class Key(NamedTuple):
    version: int
    seed: int
    body: str
    step: int
    centre: tuple[int, int]
    extent: tuple[int, int]
    cutoff: int
    tier: str
    """One of global, geometry and sim."""


class CacheAdapter(Adapter):
    """Subclass this, and give the implementation `self.directory`, `self.budget_bytes` and `self.sim_time`.

    The other limits are in `self.params`. For the `clock` capability, give it `self.wall_time` too, and the timers of
    `self.clock`, which count milliseconds.
    """

    suite = "cache"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        kept = session.kept or {"wall_s": _FIRST_WALL_S, "sim_time": 0, "budget_bytes": self.params["budget_bytes"]}
        self.directory = session.directory
        self.budget_bytes: int = kept["budget_bytes"]
        self.clock = Clock()
        self._wall_s: int = kept["wall_s"]
        self._sim_time: int = kept["sim_time"]

    def wall_time(self) -> float:
        """Seconds since 1970, in place of `time.time`."""
        return self._wall_s + self.clock.now / 1000

    def sim_time(self) -> int:
        return self._sim_time

    @unimplemented
    def get(self, key: Key, source: Source) -> Mapping[str, bytes] | None:
        """The entry's fields, from the cache or else from the source."""
        raise NotImplementedError

    @unimplemented
    def refresh(self, key: Key, source: Source) -> None:
        """Store what the source gives, whatever is cached."""

    @unimplemented
    def sweep(self) -> None:
        """Do now all that the engine's timer does."""

    @unimplemented
    def clear(self) -> None:
        """Remove every entry."""

    def open(self, body: str) -> None:
        """The player turns to this body."""

    def close(self) -> None:
        """The game is closing: save what should last, and let go of all files."""

    def wait(self, seconds: int) -> None:
        self.clock.advance(seconds * 1000)

    def skip(self, seconds: int) -> None:
        self._wall_s += seconds

    def set_sim_time(self, ticks: int) -> None:
        self._sim_time = ticks

    def serve_get(self, key: dict[str, Any], source: dict[str, str], plan: None) -> dict[str, str] | None:
        fields = self.get(_key(key), self._source(source))
        if fields is None:
            return None
        return {name: in_base64(data) for name, data in fields.items()}

    def serve_refresh(self, key: dict[str, Any], source: dict[str, str], plan: None) -> None:
        self.refresh(_key(key), self._source(source))

    def serve_sweep(self, plan: None) -> None:
        self.sweep()

    def serve_clear(self, plan: None) -> None:
        self.clear()

    def serve_close(self, plan: None) -> None:
        self.close()

    def _source(self, offered: dict[str, str]) -> Source:
        def fetch() -> dict[str, bytes]:
            self.session.effects.append(("fetch",))
            return {name: a2b_base64(text) for name, text in offered.items()}

        return fetch


def _key(sent: dict[str, Any]) -> Key:
    return Key(
        sent["version"],
        int(sent["seed"]),
        sent["body"],
        sent["step"],
        tuple(sent["centre"]),
        tuple(sent["extent"]),
        sent["cutoff"],
        sent["tier"],
    )
