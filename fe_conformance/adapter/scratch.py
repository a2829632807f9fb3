"""Temporary folders that vanish together with every process that was started for them."""

import contextlib
import tempfile
from collections.abc import Iterator
from pathlib import Path

from fe_conformance.adapter.platform import kill_marked


@contextlib.contextmanager
def scratch_folder(parent: str | Path | None = None) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="fe-", dir=parent, ignore_cleanup_errors=True) as name:
        folder = Path(name).resolve()
        try:
            yield folder
        finally:
            kill_marked(str(folder))
