"""How a process tree spreads its work, from Linux's own accounts. psutil's ticks of 10 ms are too coarse."""

import contextlib
import time
from pathlib import Path
from typing import NamedTuple

import psutil


class Usage(NamedTuple):
    """Processor time so far, in nanoseconds."""

    total: int
    """With that of the threads and the children that have ended."""
    threads: dict[str, int]

    @classmethod
    def of(cls, pid: int) -> "Usage":
        total, threads = 0, {}
        with contextlib.suppress(psutil.Error):
            for process in (root := psutil.Process(pid), *root.children(recursive=True)):
                # This is the id that clock_getcpuclockid gives, which Python does not offer.
                with contextlib.suppress(OSError, psutil.Error):
                    total += time.clock_gettime_ns(~process.pid << 3 | 2)
                    total += int(process.cpu_times().children_user * 1e9)
                for path in Path(f"/proc/{process.pid}/task").glob("*/schedstat"):
                    with contextlib.suppress(OSError):
                        threads[path.parent.name] = int(path.read_text().split()[0])
        return cls(total, threads)

    def shared_since(self, before: "Usage") -> float:
        """The share of the time that the busiest of the remaining threads did not spend."""
        busiest = max((spent - before.threads.get(id, 0) for id, spent in self.threads.items()), default=0)
        total = self.total - before.total
        return round(1 - busiest / total, 2) if total > busiest > 0 else 0
