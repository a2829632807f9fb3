"""Temporary folders: those that vanish with every process that was started for them, and those of single cases."""

import contextlib
import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from fe_conformance.adapter.cleanup import PREFIX, remove_abandoned, removed_if_killed
from fe_conformance.adapter.platform import kill_marked

# A case's directory lies this deep in its enclosure, so that a name with `..` in it lands where it can be seen.
_LEVELS = ("a", "b", "c", "d")


@contextlib.contextmanager
def scratch_folder(parent: str | Path | None = None) -> Iterator[Path]:
    if parent is None:
        remove_abandoned()
    with tempfile.TemporaryDirectory(prefix=PREFIX, dir=parent, ignore_cleanup_errors=True) as name:
        folder = Path(name).resolve()
        with removed_if_killed(folder):
            try:
                yield folder
            finally:
                kill_marked(str(folder))


def make_case_directory(enclosure: str, used: str) -> str:
    """Gives an empty directory deep in a new enclosure, and does away with a used one.

    Making and removing folders takes longer than a short case, so the outer ones are kept if nothing strayed there.
    """
    with contextlib.suppress(OSError):
        if all(os.listdir(os.path.join(used, *_LEVELS[:depth])) == [name] for depth, name in enumerate(_LEVELS)):
            shutil.rmtree(os.path.join(used, *_LEVELS))
            os.rename(used, enclosure)
    shutil.rmtree(used, ignore_errors=True)
    directory = os.path.join(enclosure, *_LEVELS)
    os.makedirs(directory)
    return directory
