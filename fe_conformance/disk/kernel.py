"""The kernel's watch on one adapter's processes: starting them under it, and serving their stops. Linux only."""

import os
import select
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from functools import cache, partial
from typing import Any

from fe_conformance.disk import seccomp
from fe_conformance.disk.contents import ContentCall
from fe_conformance.disk.faults import Held
from fe_conformance.disk.host import Disk
from fe_conformance.disk.names import NameCall
from fe_conformance.disk.stop import Stop, hurry
from fe_conformance.disk.syscalls import BAD_ARGUMENTS, Escaped, Syscall
from fe_conformance.disk.unseen import Unseen
from fe_conformance.disk.watch import Watch

# Before 3.11.5 Python holds its lock until the child of a vfork has started, so a stop in that child would never be
# served. Any `preexec_fn` makes it use a plain fork.
_POPEN_OPTIONS: dict[str, Any] = {} if sys.version_info >= (3, 11, 5) else {"preexec_fn": int}


@cache
def _readers() -> dict[int, tuple[type[Syscall], Callable[..., None]]]:
    """By a system call's number, its class and method."""
    kinds, numbers = (ContentCall, NameCall), seccomp.numbers()
    return {numbers[name]: (kind, getattr(kind, name)) for kind in kinds for name in numbers if hasattr(kind, name)}


class KernelWatch(Watch):
    """Stops are served only while the harness waits for the adapter, so each belongs to the step that is due."""

    def __init__(self) -> None:
        super().__init__()
        self._held: Stop | None = None
        self._unseen = Unseen()
        self._serving = False

    @property
    def holding(self) -> bool:
        return self._held is not None

    def start(self, popen: Callable[..., "subprocess.Popen[Any]"]) -> "subprocess.Popen[bytes]":
        """A filter binds the thread that sets it, so one that then ends starts the process."""
        listener: Future[int] = Future()
        started: Future[subprocess.Popen[bytes]] = Future()

        def run() -> None:
            try:
                listener.set_result(seccomp.filter_this_thread())
                started.set_result(popen(**_POPEN_OPTIONS))
            except BaseException as error:
                (started if listener.done() else listener).set_exception(error)

        thread = threading.Thread(target=run, daemon=True)
        thread.start()
        self.listener = listener.result()
        hurry(self.listener)
        # A child that cannot be started says so with a write, which is stopped like any other.
        while not wait([started], 0.05).done:
            self.serve_waiting()
        if started.exception():
            self.close()
        return started.result()

    def aim(self, disk: Disk | None, process: int = 0) -> None:
        super().aim(disk, process)
        self._unseen.close()
        if disk:
            disk.source = "kernel"

    def resume(self) -> None:
        if self._held:
            self.serve()

    def serve(self) -> None:
        """Takes the stop that is held, or else one that the listener has announced."""
        stop, self._held = self._held, None
        try:
            stop = stop or Stop(self.listener)
        except OSError:
            # Its thread was killed or interrupted meanwhile.
            return
        kind, method = _readers()[stop.number]
        call = self.disk and kind(stop, self.disk, self._unseen, self.process)
        self._serving = True
        try:
            if call:
                method(call, *stop.args)
        except BAD_ARGUMENTS:
            # Bad arguments, which the kernel will refuse in its own words. If it does not, the disk is blind.
            pass
        except Escaped as escaped:
            raise escaped.__cause__ from None  # type: ignore[misc]
        except Held:
            self._held = stop
            raise
        finally:
            self._serving = False
        if not (call and call.answered):
            with suppress(OSError):
                stop.go_on()

    def has_stop(self, seconds: float = 0) -> bool:
        poll = select.poll()
        poll.register(self.listener, select.POLLIN)
        return any(events & select.POLLIN for _, events in poll.poll(seconds * 1000))

    def serve_waiting(self) -> None:
        while not (self._serving or self._held) and self.has_stop():
            self.serve()

    def catch_up(self, thread: int = 0) -> None:
        if self.disk:
            self._unseen.catch_up(self.disk, thread, self.process)

    def close(self) -> None:
        """Once the processes are dead. Any that has survived gets ENOSYS from its file calls."""
        super().close()
        if self.listener >= 0:
            os.close(self.listener)
        self.listener = -1


@cache
def refusal() -> str:
    """Why this machine cannot have the watch, or nothing. It is tried out on a shell."""
    # It writes only when told to, so that the write is not served as it starts.
    popen = partial(
        subprocess.Popen, ["/bin/sh", "-c", "read x; echo"], stdin=subprocess.PIPE, stdout=subprocess.DEVNULL
    )
    try:
        watch = KernelWatch()
        child = watch.start(popen)
    except OSError as error:
        return f"the kernel refuses a seccomp filter ({error.strerror}); it takes Linux 5.19 or later"
    try:
        assert child.stdin
        child.stdin.close()
        if not watch.has_stop(10):
            return "a process under a seccomp filter did not start"
        stop = Stop(watch.listener)
        stop.position(1)
        stop.memory(stop.args[1], 1)
    except OSError as error:
        return f"the system does not let a process look into its children ({error.strerror})"
    finally:
        child.kill()
        child.wait()
        watch.close()
    return ""
