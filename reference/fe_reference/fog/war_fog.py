"""The fog of the zone that the player is in, kept in step with a store."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

from fe_reference.fog import codec
from fe_reference.fog.grid import VISIBLE, Grid
from fe_reference.fog.saver import Saver, Timers


class Store(Protocol):
    """Any call may raise OSError."""

    def get(self, key: str) -> str | None: ...

    def set(self, key: str, value: str) -> None: ...

    def remove(self, key: str) -> None: ...


@dataclass(frozen=True)
class Options:
    shape: str = "disc"
    debounce_ms: float = 1200
    max_loss_ms: float = 5000
    key_prefix: str = "fe_fog_"
    alphas: Sequence[float] = (1, 0.55, 0)


class WarFog:
    grid_class = Grid
    saver_class = Saver

    def __init__(self, store: Store, timers: Timers, options: Options | None = None) -> None:
        self.store, self.options = store, options or Options()
        self.saver = self.saver_class(timers, self.save, self.options.debounce_ms, self.options.max_loss_ms)
        self.grid = self.grid_class(0, 0, self.options.shape)
        self.key = ""
        self.known_save: str | None = None
        """The save as this game last read or wrote it. Any other holds tiles that the grid may lack."""
        self.outdated = False
        """A reset could not remove the save, so it is to be replaced and not merged."""
        self._x = self._y = 0.0
        self._radius = 0

    def enter(self, zone: str, seed: str, width: int, height: int, x: float, y: float, radius: int) -> None:
        self.leave()
        self.key = self.key_of(zone, seed)
        self.grid = self.grid_class(width, height, self.options.shape)
        self.known_save, self.outdated = None, False
        self.load()
        self._radius = radius
        self.move(x, y)

    def move(self, x: float, y: float) -> None:
        self._x, self._y = x, y
        if self.grid.look_from(x, y, self._radius):
            self.saver.changed()

    def set_radius(self, radius: int) -> None:
        self._radius = radius
        self.move(self._x, self._y)

    def set_walls(self, tiles: Iterable[tuple[int, int]]) -> None:
        self.grid.walls = frozenset(tiles)
        self.move(self._x, self._y)

    def leave(self) -> None:
        """Call it when the game closes, too."""
        self.saver.flush()
        self.saver.cancel()

    def reset(self) -> None:
        self.saver.cancel()
        walls = self.grid.walls
        self.grid = self.grid_class(self.grid.width, self.grid.height, self.options.shape)
        self.grid.walls = walls
        self.erase()
        self.move(self._x, self._y)

    def alpha_at(self, x: int, y: int) -> float:
        return self.options.alphas[self.grid.tiles[y * self.grid.width + x]]

    def shows_entity_at(self, x: int, y: int) -> bool:
        return self.grid.tiles[y * self.grid.width + x] == VISIBLE

    def key_of(self, zone: str, seed: str) -> str:
        return f"{self.options.key_prefix}{zone}_{seed}"

    def encode(self) -> str:
        return codec.encode(self.grid.width, self.grid.height, self.grid.tiles)

    def decode(self, text: str) -> bytes | None:
        return codec.decode(text, self.grid.width, self.grid.height)

    def load(self) -> bool:
        """Merges the save into the grid. Tells whether it could be read."""
        try:
            text = self.store.get(self.key)
        except OSError:
            return False
        if text and text != self.known_save and (explored := self.decode(text)):
            self.grid.merge(explored)
        self.known_save = text
        return True

    def save(self) -> bool:
        # The first read may have failed, or a game in another tab may have saved since.
        if not (self.outdated or self.load()):
            return False
        try:
            self.store.set(self.key, text := self.encode())
        except OSError:
            return False
        self.known_save, self.outdated = text, False
        return True

    def erase(self) -> None:
        try:
            self.store.remove(self.key)
        except OSError:
            self.outdated = True
            self.saver.changed()
