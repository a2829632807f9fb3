"""One file for each slot. It holds `FESAVE1`, a line feed, the SHA-256 of the slot's name and text, and the text."""

import hashlib
import os
import sys
from contextlib import suppress

_MAGIC = b"FESAVE1\n"
_HEADER = len(_MAGIC) + 32


class Corrupt(Exception):
    pass


class Slots:
    """For one process at a time. `save` and `delete` have reached the disk when they return, or raise OSError."""

    def __init__(self, directory: str) -> None:
        self.directory = directory

    def path(self, slot: str) -> str:
        """A hash is a safe name on any file system, whatever the slot's length, case or punctuation."""
        return os.path.join(self.directory, f"{hashlib.sha256(slot.encode()).hexdigest()[:32]}.save")

    def checksum(self, slot: str, text: bytes) -> bytes:
        """It covers the name too, so that one slot's file cannot pass for another's."""
        return hashlib.sha256(hashlib.sha256(slot.encode()).digest() + text).digest()

    def save(self, slot: str, data: str) -> None:
        text = data.encode()
        self.replace(self.path(slot), _MAGIC + self.checksum(slot, text) + text)

    def load(self, slot: str) -> str | None:
        try:
            with open(self.path(slot), "rb") as file:
                header, text = file.read(_HEADER), file.read()
        except FileNotFoundError:
            return None
        if header != _MAGIC + self.checksum(slot, text):
            raise Corrupt(f"the file of slot {slot!r} is damaged")
        return text.decode(errors="replace")

    def delete(self, slot: str) -> None:
        with suppress(FileNotFoundError):
            os.remove(self.path(slot))
        self.sync_directory()

    def replace(self, path: str, content: bytes) -> None:
        """A draft that a crash leaves behind is overwritten by the slot's next save."""
        draft = f"{path}.tmp"
        try:
            self.write(draft, content)
            os.replace(draft, path)
        except OSError:
            with suppress(OSError):
                os.remove(draft)
            raise
        self.sync_directory()

    def write(self, path: str, content: bytes) -> None:
        with open(path, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())

    def sync_directory(self) -> None:
        """A file's name is part of its folder, and is not synced with the file. Windows cannot open a folder."""
        if sys.platform != "win32":
            folder = os.open(self.directory, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)
