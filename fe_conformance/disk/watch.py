"""What the two sources of the trace have in common, and the choice between them."""

import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from fe_conformance.disk.host import Disk
from fe_conformance.errors import UserError

SWITCH = "FE_CONFORMANCE_DISK"


class Watch:
    """On one adapter's processes. This one sees nothing."""

    listener = -1
    """A descriptor that is ready when a call waits, if there is one."""

    def __init__(self) -> None:
        self.disk: Disk | None = None
        self.process = 0
        self.env: dict[str, str] = {}
        """For the adapter."""

    @property
    def holding(self) -> bool:
        """Whether a handler has left a call waiting."""
        return False

    def start(self, popen: Callable[..., "subprocess.Popen[Any]"]) -> "subprocess.Popen[bytes]":
        return popen()

    def aim(self, disk: Disk | None, process: int = 0) -> None:
        if self.disk:
            self.disk.watchers.remove(self)
        self.disk, self.process = disk, process
        if disk:
            disk.watchers.append(self)

    def prepare(self) -> float:
        """Comes before each request and each wait. Gives the seconds for which the harness may then look away."""
        return float("inf")

    def serve(self) -> None:
        """Serves the call that the listener has announced."""

    def poll(self) -> None:
        """Serves the calls that are waiting, for a watch with no listener."""

    def serve_waiting(self) -> None:
        """Serves the calls that are waiting, unless this process is being held."""

    def resume(self) -> None:
        """Serves the call that a handler left waiting."""

    def catch_up(self, thread: int = 0) -> None:
        """Makes the trace and the files agree, before this thread's call or the harness's own look."""

    def serve_others(self) -> None:
        """This process may be waiting for a lock that another holds while it is stopped."""
        if disk := self.disk:
            with disk.before_each(None):
                for watcher in disk.watchers:
                    if watcher is not self:
                        watcher.serve_waiting()

    def close(self) -> None:
        """Once the processes are dead."""
        self.catch_up()
        self.aim(None)


def _wanted() -> str:
    wanted = os.environ.get(SWITCH) or "kernel"
    if wanted not in ("kernel", "wrappers", "off"):
        raise UserError(f"{SWITCH} is {wanted!r}. It must be kernel, wrappers or off.")
    return wanted


def why_not_the_kernel() -> str:
    """Nothing, if the kernel's watch is in use."""
    if _wanted() != "kernel":
        return f"{SWITCH} is {_wanted()}"
    if sys.platform != "linux":
        return "only Linux has it"
    from fe_conformance.disk.kernel import refusal

    return refusal()


def new_watch(scratch: Path) -> Watch:
    """`scratch` is the adapter's own folder, which lies beside those that hold the cases' directories."""
    if not why_not_the_kernel():
        from fe_conformance.disk.kernel import KernelWatch

        return KernelWatch()
    from fe_conformance.disk.wrappers import WrapperWatch

    return Watch() if _wanted() == "off" else WrapperWatch(scratch)
