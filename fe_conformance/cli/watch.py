"""Runs again whenever a source file, spec or config is saved."""

import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

import watchfiles

from fe_conformance.cli.last_run import failed_cases
from fe_conformance.spec.config import results_folder
from fe_conformance.spec.find import find_config

# An engine may write logs, saves and builds into its own folder as it runs, and these must not start it again.
_SOURCES = ".py .js .mjs .cjs .ts .html .cs .rs .gd .c .cc .cpp .h .hpp .go .lua .java .kt .swift .zig .yaml .yml .toml"
_BUILD_FOLDERS = ("obj", "target")
_TICK_MS = 20


class _Sources(watchfiles.DefaultFilter):
    ignore_dirs = (*watchfiles.DefaultFilter.ignore_dirs, *_BUILD_FOLDERS)

    def __init__(self, root: Path, results: Path) -> None:
        super().__init__()
        self._root, self._results = root, results

    def __call__(self, change: watchfiles.Change, path: str) -> bool:
        file = Path(path)
        is_source = file.suffix.lower() in _SOURCES.split() and not file.is_relative_to(self._results / "cases")
        is_source &= file != self._results / "report.html"
        # The project itself may lie in a folder by an ignored name.
        return is_source and super().__call__(change, str(file.relative_to(self._root)))


def watch(words: Sequence[str], config: Path | None, out: str | None) -> int:
    """`words` are the run's other flags. Each run is a new process, so that a save can end it at any point."""
    found = config or find_config(refuse_misnamed=False) or Path()
    root = (found if found.is_dir() else found.parent).resolve()
    results = (Path(out) if out else results_folder(config)).resolve()
    command = [sys.executable, "-P", "-m", "fe_conformance", "run", *words]
    running: subprocess.Popen[bytes] | None = None
    due, retrying = True, False
    saves = watchfiles.watch(
        root,
        watch_filter=_Sources(root, results),
        step=_TICK_MS,
        rust_timeout=_TICK_MS,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    )
    try:
        for saved in saves:
            if saved or due:
                _stop(running)
                due, retrying = False, bool(failed_cases(results))
                running = subprocess.Popen(command + ["--last-failed"] * retrying)
            elif running and running.poll() is not None:
                # Once the cases that failed pass, only a whole run can say more.
                due, running = retrying and not running.returncode, None
                if not due:
                    print(f"\nWatching {root}. Save a file to run again, or press Ctrl-C.\n", flush=True)
    finally:
        _stop(running)
    return 0


def _stop(running: subprocess.Popen[bytes] | None) -> None:
    if running:
        running.terminate()
        running.wait()
