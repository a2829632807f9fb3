"""Ends a run's processes and removes its scratch folder, even if the run was killed and could not do so itself."""

import contextlib
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from fe_conformance.adapter.platform import kill_marked

PREFIX = "fe-"
_IN_USE = "fe-conformance.lock"
# It imports nothing until the pipe from its parent closes, so a run that ends well pays only for a bare interpreter.
_WATCHER = "import os, sys; os.read(0, 1); import subprocess; subprocess.run(sys.argv[1:])"


def remove(folder: str) -> None:
    kill_marked(folder)
    shutil.rmtree(folder, ignore_errors=True)


@contextlib.contextmanager
def removed_if_killed(folder: Path) -> Iterator[None]:
    """A watcher removes the folder as soon as this process dies. If that dies too, the next run does."""
    command = [sys.executable, "-I", "-S", "-c", _WATCHER, sys.executable, "-P", "-m", __name__, str(folder)]
    nowhere = subprocess.DEVNULL
    with (
        _in_use(folder),
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=nowhere, stderr=nowhere, start_new_session=True) as it,
    ):
        try:
            yield
        finally:
            it.kill()


def remove_abandoned() -> None:
    """A lock tells a live run from a dead one. A process id would not, where containers share the folder."""
    for lock in Path(tempfile.gettempdir()).glob(f"{PREFIX}*/{_IN_USE}"):
        with contextlib.suppress(OSError):
            if sys.platform == "win32":
                # Windows refuses this while the file is open.
                lock.unlink()
            elif lock.parent.is_symlink() or lock.parent.stat().st_uid != os.geteuid():
                continue
            else:
                with lock.open("rb") as file:
                    _lock(file.fileno())
            remove(str(lock.parent.resolve()))


@contextlib.contextmanager
def _in_use(folder: Path) -> Iterator[None]:
    # The lock gets its name only once it is held, or another run could take this folder for an abandoned one.
    unnamed = folder / (_IN_USE if sys.platform == "win32" else f"{_IN_USE}.new")
    with unnamed.open("wb") as file:
        with contextlib.suppress(OSError):
            _lock(file.fileno())
            unnamed.rename(folder / _IN_USE)
        yield


def _lock(descriptor: int) -> None:
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)


if __name__ == "__main__":
    remove(sys.argv[1])
