"""Replaces a file all at once, from a temporary file beside it.

A bake owns `<destination>.<token>.tmp` for as long as it holds `<destination>.<token>.lock`. The lock is a file of
its own because Windows cannot rename a file that is open.
"""

import os
import re
from contextlib import suppress
from typing import BinaryIO, Self

from fe_reference.pak.platform import hold, remove_unless_held


class Staging:
    """Write to `path` inside a `with` block, then `publish`. Leaving the block removes whatever is left."""

    def __init__(self, destination: str) -> None:
        self.destination = destination

    def __enter__(self) -> Self:
        self.reap()
        while True:
            self._stem = f"{self.destination}.{os.urandom(8).hex()}"
            self._lock: BinaryIO = open(f"{self._stem}.lock", "xb")
            try:
                if hold(self._lock.fileno(), f"{self._stem}.lock"):
                    return self
            except BaseException:
                self.__exit__()
                raise
            self._lock.close()

    def __exit__(self, *_: object) -> None:
        # What cannot be removed now is reaped by the next bake, and must not hide how this one ended.
        with suppress(OSError):
            self.discard()
        self._lock.close()
        with suppress(OSError):
            os.remove(f"{self._stem}.lock")

    @property
    def path(self) -> str:
        return f"{self._stem}.tmp"

    def publish(self) -> None:
        os.replace(self.path, self.destination)

    def discard(self) -> None:
        if os.path.exists(self.path):
            os.remove(self.path)

    def reap(self) -> None:
        """Removes the files of bakes to this destination that died."""
        for stem in self._stems():
            with suppress(OSError):
                with suppress(FileNotFoundError):
                    remove_unless_held(f"{stem}.lock")
                os.remove(f"{stem}.tmp")

    def _stems(self) -> list[str]:
        folder, name = os.path.split(os.path.abspath(self.destination))
        ours = re.compile(rf"({re.escape(name)}\.[0-9a-f]{{16}})\.(?:tmp|lock)")
        return sorted({os.path.join(folder, found[1]) for found in map(ours.fullmatch, os.listdir(folder)) if found})
