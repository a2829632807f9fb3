"""Faults of real save systems."""

import os
import re
from contextlib import suppress
from pathlib import Path

from fe_reference.mutants import mutant
from fe_reference.saves.adapter import ReferenceSaves
from fe_reference.saves.slots import Slots


@mutant("saves.text-mode", "saves.roundtrip")
class TextMode(ReferenceSaves):
    """Line endings are translated, as by a file that is opened as text."""

    def save(self, slot: str, data: str) -> None:
        super().save(slot, data.replace("\r\n", "\n"))


@mutant("saves.empty-is-missing", "saves.roundtrip")
class EmptyIsMissing(ReferenceSaves):
    """An empty text is taken for no text."""

    def load(self, slot: str) -> str | None:
        return super().load(slot) or None


@mutant("saves.short-length", "saves.roundtrip")
class ShortLength(ReferenceSaves):
    """A text's length is kept in 16 bits."""

    def save(self, slot: str, data: str) -> None:
        super().save(slot, data[: len(data) & 0xFFFF])


@mutant("saves.cleaned-names", "saves.isolation")
class CleanedNames(ReferenceSaves):
    """Whatever a file's name cannot hold becomes an underscore."""

    class engine(Slots):
        def path(self, slot: str) -> str:
            return super().path(re.sub(r"\W", "_", slot))

        def checksum(self, slot: str, text: bytes) -> bytes:
            return super().checksum(re.sub(r"\W", "_", slot), text)


@mutant("saves.name-as-path", "saves.isolation")
class NameAsPath(ReferenceSaves):
    """A name with `..` in it is joined to the directory as it is."""

    class engine(Slots):
        def path(self, slot: str) -> str:
            return os.path.join(self.directory, slot) if slot.startswith("../") else super().path(slot)


@mutant("saves.in-place", "saves.atomic", "saves.power_cut", "saves.full_disk")
class InPlace(ReferenceSaves):
    """A save is written over the old file."""

    class engine(Slots):
        def replace(self, path: str, content: bytes) -> None:
            self.write(path, content)
            self.sync_directory()


@mutant("saves.delete-first", "saves.atomic")
class DeleteFirst(ReferenceSaves):
    """The old file is removed before the new one takes its name."""

    class engine(Slots):
        def replace(self, path: str, content: bytes) -> None:
            self.write(f"{path}.tmp", content)
            Path(path).unlink(missing_ok=True)
            os.rename(f"{path}.tmp", path)
            self.sync_directory()


@mutant("saves.stale-draft", "saves.atomic")
class StaleDraft(ReferenceSaves):
    """The draft must not exist yet, so one that a kill left stops the next save."""

    class engine(Slots):
        def write(self, path: str, content: bytes) -> None:
            Path(path).touch(exist_ok=False)
            super().write(path, content)


@mutant("saves.no-sync", "saves.power_cut")
class NoSync(ReferenceSaves):
    """The draft is renamed before it is synced."""

    class engine(Slots):
        def write(self, path: str, content: bytes) -> None:
            Path(path).write_bytes(content)


@mutant("saves.no-directory-sync", "saves.durable")
class NoDirectorySync(ReferenceSaves):
    """The file is synced, and its new name is not."""

    class engine(Slots):
        def sync_directory(self) -> None:
            pass


@mutant("saves.unsynced-delete", "saves.durable")
class UnsyncedDelete(ReferenceSaves):
    """A deleted slot can come back."""

    class engine(Slots):
        def delete(self, slot: str) -> None:
            Path(self.path(slot)).unlink(missing_ok=True)


@mutant("saves.swallowed-error", "saves.full_disk")
class SwallowedError(ReferenceSaves):
    """A save that failed is reported as made."""

    def save(self, slot: str, data: str) -> None:
        with suppress(OSError):
            self.slots.save(slot, data)


@mutant("saves.short-write", "saves.full_disk")
class ShortWrite(ReferenceSaves):
    """It does not look at how many bytes a write took."""

    class engine(Slots):
        def write(self, path: str, content: bytes) -> None:
            with open(path, "wb", buffering=0) as file:
                file.write(content)
                os.fsync(file.fileno())


@mutant("saves.no-checksum", "saves.damage")
class NoChecksum(ReferenceSaves):
    """The checksum covers the slot's name, and not its text."""

    class engine(Slots):
        def checksum(self, slot: str, text: bytes) -> bytes:
            return super().checksum(slot, b"")


@mutant("saves.nameless-checksum", "saves.damage")
class NamelessChecksum(ReferenceSaves):
    """The checksum covers the text alone, so a file that has taken another's place is believed."""

    class engine(Slots):
        def checksum(self, slot: str, text: bytes) -> bytes:
            return super().checksum("", text)


class Buffered(ReferenceSaves):
    """A sound design of another kind: changes wait in memory for a timer."""

    capabilities = {"checksums": {}, "autosave": {"flush_ms": 2000}}

    def start(self) -> None:
        super().start()
        self.unwritten: dict[str, str | None] = {}
        self.timer: int | None = None

    def save(self, slot: str, data: str | None) -> None:
        self.unwritten[slot] = data
        self.timer = self.timer or self.clock.after(2000, self.close)

    def delete(self, slot: str) -> None:
        self.save(slot, None)

    def load(self, slot: str) -> str | None:
        return self.unwritten[slot] if slot in self.unwritten else super().load(slot)

    def close(self) -> None:
        self.timer = None
        for slot, data in list(self.unwritten.items()):
            with suppress(OSError):
                self.slots.delete(slot) if data is None else self.slots.save(slot, data)
                del self.unwritten[slot]


@mutant("saves.endless-debounce", "saves.autosave")
class EndlessDebounce(Buffered):
    """Each change starts the timer again."""

    def save(self, slot: str, data: str | None) -> None:
        self.clock.cancel(self.timer)
        self.timer = None
        super().save(slot, data)
