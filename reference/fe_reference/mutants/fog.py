"""Faulty fogs."""

import base64
import math
from collections.abc import Callable
from typing import Any, TypeVar

from fe_reference.fog import EXPLORED, UNEXPLORED, VISIBLE, Grid, Saver, WarFog, codec
from fe_reference.fog.adapter import ReferenceFog
from fe_reference.fog.grid import Row
from fe_reference.mutants import mutant

PartT = TypeVar("PartT", bound=type[Any])


def faulty(name: str, *breaks: str, keeps_format: bool = True) -> Callable[[PartT], PartT]:
    """Registers the reference with its fog, grid or saver replaced."""

    def register(part: PartT) -> PartT:
        slot = "grid_class" if issubclass(part, Grid) else "saver_class"
        fog = part if issubclass(part, WarFog) else type("Fog", (WarFog,), {slot: part})
        claims = [it for it in ReferenceFog.capabilities if keeps_format or it != "format"]
        members = {"__doc__": part.__doc__, "fog_class": fog, "capabilities": claims}
        mutant(name, *breaks)(type(part.__name__, (ReferenceFog,), members))
        return part

    return register


@faulty("fog.open-disc", "fog.reveal")
class OpenDisc(Grid):
    """Tests distance with < where it should be <=."""

    def rows(self, radius: int) -> tuple[Row, ...]:
        return tuple((dy, math.isqrt(radius * radius - dy * dy - 1)) for dy in range(1 - radius, radius))


@faulty("fog.skips-row-zero", "fog.reveal")
class SkipsRowZero(Grid):
    """Clips with y > 0, so the first row is never revealed."""

    def paint(self, x: int, y: int, rows: tuple[Row, ...], state: int) -> bool:
        return super().paint(x, y, tuple(row for row in rows if y + row[0] > 0), state)


@faulty("fog.wraps-rows", "fog.reveal", "fog.explored")
class WrapsRows(Grid):
    """Does not clip at the right edge, so the reveal runs on into the next row."""

    def paint(self, x: int, y: int, rows: tuple[Row, ...], state: int) -> bool:
        return super().paint(x, y, rows, state) | super().paint(x - self.width, y + 1, rows, state)


@faulty("fog.truncates-position", "fog.reveal")
class TruncatesPosition(Grid):
    """Rounds positions toward zero, which is wrong left of and above the map."""

    def look_from(self, x: float, y: float, radius: int) -> bool:
        return super().look_from(int(x), int(y), radius)


@faulty("fog.no-demotion", "fog.reveal")
class NoDemotion(Grid):
    """Leaves tiles visible after the player has gone."""

    def paint(self, x: int, y: int, rows: tuple[Row, ...], state: int) -> bool:
        return state == VISIBLE and super().paint(x, y, rows, state)


@faulty("fog.forgets-trail", "fog.explored")
class ForgetsTrail(Grid):
    """Turns tiles that leave sight back into unexplored ones."""

    def look_from(self, x: float, y: float, radius: int) -> bool:
        self.tiles[:] = self.tiles.replace(bytes([VISIBLE]), bytes([UNEXPLORED]))
        self._sight = (0, 0, ())
        return super().look_from(x, y, radius)


@mutant("fog.flag-bits", "fog.states")
class FlagBits(ReferenceFog):
    """Shows the game explored and visible as two bits, so a tile in sight is 3."""

    def read(self) -> bytearray:
        return super().read().replace(bytes([VISIBLE]), bytes([VISIBLE | EXPLORED]))


@faulty("fog.loads-as-visible", "fog.roundtrip")
class LoadsAsVisible(Grid):
    """Restores saved tiles as visible."""

    def merge(self, explored: bytes) -> None:
        super().merge(explored.replace(bytes([EXPLORED]), bytes([VISIBLE])))


@faulty("fog.trailing-debounce", "fog.max_loss")
class TrailingDebounce(Saver):
    """Saves only after a pause, so a player who keeps walking is never saved."""

    def due_at(self, first_change: float, last_change: float) -> float:
        return last_change + self.debounce_ms


@faulty("fog.write-every-move", "fog.debounce")
class WriteEveryMove(Saver):
    """Saves each change at once."""

    def due_at(self, first_change: float, last_change: float) -> float:
        return last_change


@faulty("fog.late-save", "fog.debounce")
class LateSave(Saver):
    """Waits out the whole of max_loss_ms, even when the player has stopped."""

    def due_at(self, first_change: float, last_change: float) -> float:
        return first_change + self.max_loss_ms


@faulty("fog.byte-per-tile", "fog.size", keeps_format=False)
class BytePerTile(WarFog):
    """Saves a byte for each tile."""

    def encode(self) -> str:
        header = base64.b64decode(super().encode())[:4]
        return base64.b64encode(header + self.grid.tiles.replace(bytes([VISIBLE]), bytes([EXPLORED]))).decode()

    def decode(self, text: str) -> bytes | None:
        try:
            data = base64.b64decode(text, validate=True)
        except ValueError:
            return None
        whole = len(data) == 4 + len(self.grid.tiles) and data[:4] == base64.b64decode(super().encode())[:4]
        return data[4:] if whole else None


@faulty("fog.reversed-bits", "fog.format")
class ReversedBits(WarFog):
    """Packs the first tile into each byte's highest bit, and reads it back the same way."""

    _MIRROR = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))

    def _mirrored(self, text: str) -> str:
        data = base64.b64decode(text, validate=True)
        return base64.b64encode(data[:4] + data[4:].translate(self._MIRROR)).decode()

    def encode(self) -> str:
        return self._mirrored(super().encode())

    def decode(self, text: str) -> bytes | None:
        try:
            return super().decode(self._mirrored(text))
        except ValueError:
            return None


@faulty("fog.drops-last-byte", "fog.roundtrip")
class DropsLastByte(WarFog):
    """Restores only whole bytes, which hides on a map whose size divides by 8."""

    def decode(self, text: str) -> bytes | None:
        tiles = super().decode(text)
        return tiles and tiles[: len(tiles) // 8 * 8].ljust(len(tiles), b"\0")


@faulty("fog.ignores-header", "fog.bad_save")
class IgnoresHeader(WarFog):
    """Loads any save of the right length, such as one of the map turned round."""

    def decode(self, text: str) -> bytes | None:
        return super().decode(text) or codec.decode(text, self.grid.height, self.grid.width)


@faulty("fog.loads-half-a-save", "fog.bad_save")
class LoadsHalfASave(WarFog):
    """Reads what is missing from a truncated save as unexplored."""

    def decode(self, text: str) -> bytes | None:
        blank = codec.encode(self.grid.width, self.grid.height, bytes(len(self.grid.tiles)))
        return super().decode(text + blank[len(text) :])


@faulty("fog.save-lands-in-next-zone", "fog.flush", "fog.isolation")
class SaveLandsInNextZone(WarFog):
    """Changes the key before it flushes the zone that is being left."""

    def enter(self, zone: str, seed: str, width: int, height: int, x: float, y: float, radius: int) -> None:
        self.key = self.key_of(zone, seed)
        super().enter(zone, seed, width, height, x, y, radius)


@faulty("fog.seed-as-double", "fog.isolation", keeps_format=False)
class SeedAsDouble(WarFog):
    """Passes the seed through a double on its way into the key."""

    def key_of(self, zone: str, seed: str) -> str:
        return super().key_of(zone, str(int(float(seed))))


@faulty("fog.other-key", "fog.key")
class OtherKey(WarFog):
    """Puts the seed before the zone in the key."""

    def key_of(self, zone: str, seed: str) -> str:
        return super().key_of(seed, zone)


@faulty("fog.no-flush", "fog.flush")
class NoFlush(WarFog):
    """Drops a pending save on leaving."""

    def leave(self) -> None:
        self.saver.cancel()


@mutant("fog.saves-only-on-close", "fog.flush")
class SavesOnlyOnClose(ReferenceFog):
    """Does not save when it goes to the background, which on a phone is the last that a game hears."""

    def hide(self) -> None:
        pass


@mutant("fog.unguarded-start", "fog.store_failure")
class UnguardedStart(ReferenceFog):
    """Lists the saves as it starts, and does not expect the store to be denied."""

    def start(self) -> None:
        self.store.keys()
        super().start()


@faulty("fog.reset-keeps-save", "fog.reset")
class ResetKeepsSave(WarFog):
    """Clears only memory, so the old fog is back after a crash."""

    def erase(self) -> None:
        pass


@faulty("fog.store-error-escapes", "fog.store_failure")
class StoreErrorEscapes(WarFog):
    """Does not catch a failed write."""

    def save(self) -> bool:
        if self.load():
            self.store.set(self.key, self.encode())
            return True
        return super().save()


@faulty("fog.overwrites-unread-save", "fog.store_failure")
class OverwritesUnreadSave(WarFog):
    """Takes a failed read for a missing save."""

    def load(self) -> bool:
        super().load()
        return True


@faulty("fog.gives-up-saving", "fog.store_failure")
class GivesUpSaving(WarFog):
    """Never tries the store again after one failure."""

    working = True

    def save(self) -> bool:
        self.working = self.working and super().save()
        return self.working


@faulty("fog.clear-explored", "fog.shade")
class ClearExplored(WarFog):
    """Draws no shade over explored tiles."""

    def alpha_at(self, x: int, y: int) -> float:
        return math.floor(super().alpha_at(x, y))


@faulty("fog.entities-in-fog", "fog.entities")
class EntitiesInFog(WarFog):
    """Shows entities on explored tiles too."""

    def shows_entity_at(self, x: int, y: int) -> bool:
        return self.grid.tiles[y * self.grid.width + x] != UNEXPLORED


@faulty("fog.short-names", "fog.isolation", keeps_format=False)
class ShortNames(WarFog):
    """Cuts a zone's name at 32 characters."""

    def key_of(self, zone: str, seed: str) -> str:
        return super().key_of(zone[:32], seed)


@faulty("fog.saves-run-out", "fog.debounce")
class SavesRunOut(WarFog):
    """Stops saving after 32 saves in one visit."""

    def enter(self, zone: str, seed: str, width: int, height: int, x: float, y: float, radius: int) -> None:
        self.left = 32
        super().enter(zone, seed, width, height, x, y, radius)

    def save(self) -> bool:
        self.left -= 1
        return self.left < 0 or super().save()


@faulty("fog.forgets-refused-save", "fog.store_failure")
class ForgetsRefusedSave(WarFog):
    """Takes a refused save for done, so a flush with no further change writes nothing."""

    def save(self) -> bool:
        super().save()
        return True


@faulty("fog.last-tab-wins", "fog.two_games")
class LastTabWins(WarFog):
    """Reads the save once a visit, and so writes over what another game has saved since."""

    grid_read: Grid | None = None

    def load(self) -> bool:
        if self.grid_read is not self.grid and super().load():
            self.grid_read = self.grid
        return self.grid_read is self.grid


@faulty("fog.sees-through-walls", "fog.walls")
class SeesThroughWalls(Grid):
    """Looks for a wall only on the tile next to the one in question."""

    def in_line(self, x: int, y: int, dx: int, dy: int) -> bool:
        return (x + dx - (dx > 0) + (dx < 0), y + dy - (dy > 0) + (dy < 0)) not in self.walls
