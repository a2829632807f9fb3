"""What one (zone, seed) pair may bring back when it is entered again, and what it must."""

import itertools

import numpy as np
from numpy.typing import NDArray

from fe_conformance.observers.fog.oracle import Tiles, count, resized
from fe_conformance.steps import Json


class Zone:
    def __init__(self, width: int, height: int) -> None:
        self._ever = np.zeros((0, 0), bool)
        """Covers every size that the zone has had. `known` is a view of it."""
        self.sizes: set[tuple[int, int]] = set()
        self.restarted = self.planted = self.was_reset = self.outage = self.shared = False
        self.damage: str | None = None
        self.unread_moves = False
        """The player has moved since the grid was last read."""
        self.unsure = False
        """An earlier visit ended that way, so a save may hold tiles that `known` lacks."""
        self.size = (0, 0)
        self.resize(width, height)

    def resize(self, width: int, height: int) -> None:
        if self.size == (width, height):
            return
        # An engine may drop, crop or keep the other size's save, so nothing is owed from it.
        self.damage = "size" if self.sizes else None
        self.size = width, height
        self.sizes.add(self.size)
        self._ever = resized(self._ever, max(width, self._ever.shape[1]), max(height, self._ever.shape[0]))
        self.known = self._ever[:height, :width]
        """Every tile that could rightly be loaded."""
        self.owe_nothing()

    def owe_nothing(self) -> None:
        self.due = np.zeros(self.known.shape, bool)
        """Tiles that were flushed, planted or seen loaded."""
        self.excuse_unsaved()

    def excuse_unsaved(self) -> None:
        self._reveals: list[tuple[float, Tiles]] = []
        """When each tile was revealed that is not due yet. A crash may lose only the recent ones."""
        self._activity: list[float] = []

    def forget(self) -> None:
        # A save made at another size may stand under a key of its own, out of this reset's reach.
        if len(self.sizes) == 1:
            self._ever[:] = False
            self.unsure = self.unread_moves = False
        self.damage, self.planted = None, False
        self.was_reset = True
        self.owe_nothing()

    def plant(self, tiles: Tiles) -> None:
        self.forget()
        self.due = tiles.copy()
        self.known |= tiles
        self.restarted = self.planted = True
        self.was_reset = self.outage = False

    def wrong_in_save(self, tiles: Tiles) -> int:
        """Tiles that were never explored, and due tiles that it lacks."""
        invented = 0 if self.unsure or self.unread_moves else count(tiles > self.known)
        return invented + (0 if self.damage or self.shared else count(self.due > tiles))

    def act(self, now: float) -> None:
        if now not in self._activity[-1:]:
            self._activity.append(now)

    def reveal(self, time: float, tiles: Tiles) -> None:
        self.act(time)
        if self._reveals and self._reveals[-1][0] == time:
            tiles = tiles | self._reveals.pop()[1]
        self._reveals.append((time, tiles))

    @property
    def unflushed(self) -> list[Tiles]:
        return [tiles for _, tiles in self._reveals]

    def flush(self, more: list[Tiles]) -> None:
        for tiles in self.unflushed + more:
            self.due |= tiles
        self.excuse_unsaved()

    def load(self, states: NDArray[np.uint8], sight: Tiles, readable: bool) -> Json:
        """Compares what came back with the above. The spawn's surroundings are explored whatever was saved."""
        explored, spawn = states > 0, sight | (states > 1)
        loaded, missing = explored > spawn, ~(explored | spawn)
        age, still = self._oldest_loss(missing) if readable else (0, 0)
        self.unsure |= self.unread_moves
        facts = {
            "restarted": self.restarted,
            "planted": self.planted,
            "damage": self.damage,
            "shared": self.shared,
            "was_reset": self.was_reset,
            "outage": self.outage or not readable,
            "tiles": count(loaded),
            "foreign": 0 if self.unsure else count(loaded > self.known),
            "due": count(self.due > sight),
            "lost": count(self.due & missing) if readable else 0,
            "lost_age_ms": age,
            "lost_still_ms": still,
        }
        self.known |= loaded
        self.excuse_unsaved()
        # Unseen tiles of an earlier visit may lie under the spawn, and then showing them is no change to save.
        if self.unsure:
            self.known |= spawn & explored
        if readable:
            # Tiles that only memory held while the store was failing can come back without having been stored.
            proven = loaded if self.restarted or not self.outage else loaded & self.due
            self.due = proven if self.damage else proven | (self.due & spawn)
            self.damage, self.outage, self.shared = None, False, False
        self.restarted = self.planted = False
        return facts

    def _oldest_loss(self, missing: Tiles) -> tuple[float, float]:
        since = next((time for time, tiles in self._reveals if count(tiles & missing)), None)
        if since is None:
            return 0, 0
        times = [time for time in self._activity if time >= since]
        return times[-1] - since, max((later - time for time, later in itertools.pairwise(times)), default=0)
