"""Finds a project's files: its config from any of its folders, and its specs and cases at any depth."""

import difflib
import os
import re
import stat
from collections.abc import Collection
from pathlib import Path

from fe_conformance.errors import UserError

CONFIG_NAME = "fe-conformance.yaml"

_SETTINGS_FILE = re.compile(r"\.?(.+?)\.(ya?ml|toml)(\..+)?")
# Near enough for a swapped or missing letter and for "fe-conformance (1)", but not for "conformance-results".
_ALIKE = 0.85


def find_config(*, refuse_misnamed: bool) -> Path | None:
    """The config in the working folder, or the nearest one above it."""
    here = Path.cwd()
    for folder in (here, *here.parents):
        if os.path.lexists(folder / CONFIG_NAME):
            found = Path(os.path.relpath(folder / CONFIG_NAME))
            if folder != here and _anyone_could_have_written(found):
                raise UserError(f"{found} is another user's, in a shared folder. To run it, name it with --config.")
            return found
        if refuse_misnamed and (misnamed := _misnamed_config(folder)):
            # Passing it over would check the reference in place of the user's engine, and say that it conforms.
            name = os.path.relpath(misnamed)
            raise UserError(f"{name} is not read. Rename it to {CONFIG_NAME}, or name it with --config.")
    return None


def _anyone_could_have_written(path: Path) -> bool:
    """A config names programs to run, so one that a stranger left in /tmp must not be picked up."""
    shared = path.parent.stat().st_mode & stat.S_IWOTH
    return bool(shared and hasattr(os, "geteuid") and path.lstat().st_uid not in (0, os.geteuid()))


def _misnamed_config(folder: Path) -> Path | None:
    _, _, names = next(os.walk(folder), ("", [], []))
    for name in sorted(names):
        match = _SETTINGS_FILE.fullmatch(name.lower().strip())
        if match and difflib.get_close_matches(match[1], ["fe-conformance"], cutoff=_ALIKE):
            return folder / name
    return None


def files_under(folder: Path, suffixes: Collection[str]) -> list[Path]:
    """Hidden files and folders, and installed packages, are not the user's to have checked."""

    def refuse(error: OSError) -> None:
        raise UserError(f"{error.filename}: {error.strerror}.")

    found: list[Path] = []
    visited = set()
    for parent, folders, files in os.walk(folder, onerror=refuse, followlinks=True):
        visited.add(os.path.realpath(parent))
        folders[:] = [
            name
            for name in folders
            if not name.startswith(".")
            and name != "node_modules"
            and os.path.realpath(os.path.join(parent, name)) not in visited
        ]
        found += [Path(parent, it) for it in files if not it.startswith(".") and Path(it).suffix.lower() in suffixes]
    return sorted(found)
