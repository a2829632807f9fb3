"""Moves the system's clock for an adapter's processes, through libfaketime, so that an engine needs no seam.

The wall clock stands still between moves, since one second decides whether a limit has passed. The monotonic clock
stays real, or no timer would fire and no timeout end.
"""

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

import psutil
from msgspec.structs import replace

from fe_conformance.errors import AdapterFault, UserError
from fe_conformance.spec.model import Suite
from fe_conformance.steps import Claim

CAPABILITY = "system-clock"
"""A suite that declares this capability can be run so. The harness claims it on the adapter's behalf."""

# In 2001. Decades can pass before a file that the kernel has just stamped with the real time would look old.
_START_S = 1_000_000_000
_FILE = "system-clock"
# The kernel's stamps are a little coarser than its clock, and no case runs for so long.
_RECENT_S = 86400


@cache
def _library() -> str:
    try:
        # Its own command knows where the library is. -m asks for the one that is safe with threads.
        return subprocess.check_output(["faketime", "-m", "-f", "+0", "printenv", "LD_PRELOAD"], text=True).strip()
    except (OSError, subprocess.CalledProcessError):
        raise UserError(
            "The option faketime needs libfaketime, and its command `faketime` was not found or failed. Install it, "
            "as with `apt install faketime`, or give the engine the host's clock and claim `clock`."
        ) from None


def variables(env: dict[str, str]) -> dict[str, str]:
    """What to add to an adapter's own variables."""
    if sys.platform != "linux":
        raise UserError("The option faketime works only on Linux. Give the engine the host's clock, and claim `clock`.")
    return {
        "LD_PRELOAD": f"{env.get('LD_PRELOAD', '')} {_library()}".strip(),
        # Above the scratch folder, so that a second process shares it.
        "FAKETIME_TIMESTAMP_FILE": f"{{scratch}}/../{_FILE}",
        "FAKETIME_FMT": "%s",
        "FAKETIME_NO_CACHE": "1",
        "FAKETIME_DONT_FAKE_MONOTONIC": "1",
        # It would show every file as written just now.
        "NO_FAKE_STAT": "1",
    }


class SystemClock:
    def __init__(self, folder: Path) -> None:
        """`folder` holds the adapters' scratch folders."""
        self._file = folder / _FILE
        self._now = _START_S

    def move(self, seconds: int) -> None:
        """To so long after a case's start."""
        self._now = _START_S + seconds
        # An engine's thread may read it at any moment.
        (draft := self._file.with_suffix(".new")).write_text(f"{self._now}\n", encoding="ascii")
        draft.replace(self._file)

    def stamp(self, directory: Path) -> None:
        """Gives this clock's time to the files that the kernel has stamped with the real one."""
        real = time.time()
        for path in directory.rglob("*"):
            with suppress(FileNotFoundError):
                status = path.lstat()
                times = status.st_atime_ns, status.st_mtime_ns
                read, written = (self._now * 10**9 if abs(it / 1e9 - real) < _RECENT_S else it for it in times)
                if (read, written) != times:
                    os.utime(path, ns=(read, written), follow_symlinks=False)


def with_clock(claim: Claim, suites: Sequence[Suite]) -> Claim:
    """Adds `clock` and its operations, unless the engine takes its time from the host already."""
    suite = next((it for it in suites if it.name == claim.suite and CAPABILITY in it.capabilities), None)
    if suite is None or "clock" in claim.capabilities:
        return claim
    moves = [name for name, operation in suite.operations.items() if "clock" in operation.needs]
    return replace(
        claim, operations=[*claim.operations, *moves], capabilities=claim.capabilities | {"clock": {}, CAPABILITY: {}}
    )


def check_reach(pid: int) -> None:
    """An engine whose clock does not move would be blamed for keeping what has gone idle."""
    root = psutil.Process(pid)
    for process in (root, *root.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            if not any("libfaketime" in mapped.path for mapped in process.memory_maps()):
                raise AdapterFault(
                    f"libfaketime did not load into {process.name()}, so its clock cannot be moved",
                    "Link it dynamically and let it inherit LD_PRELOAD, or give it the host's clock and claim `clock`.",
                )


def clean_up(pid: int) -> None:
    """Removes the shared memory that the library leaves when its process is killed."""
    for name in (f"faketime_shm_{pid}", f"sem.faketime_sem_{pid}"):
        Path("/dev/shm", name).unlink(missing_ok=True)
