"""Sets the last run's reports aside, so that a run which gives none cannot be taken to have given those."""

import contextlib
from pathlib import Path

from fe_conformance.spec.config import results_folder

REPORTS = ("report.json", "junit.xml", "report.html")
SET_ASIDE = ".old"


def set_aside(config: str | Path | None, out: str | None) -> None:
    folder = Path(out) if out else results_folder(Path(config) if config else None)
    for path in (folder / name for name in REPORTS):
        # A folder that cannot be changed is refused once the run is planned.
        with contextlib.suppress(OSError):
            path.replace(path.with_name(path.name + SET_ASIDE))
