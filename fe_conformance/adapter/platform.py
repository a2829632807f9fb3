"""All that differs between POSIX and Windows about starting and ending processes."""

import contextlib
import os
import shlex
import signal
import subprocess
import sys
from collections.abc import Sequence
from typing import Any

import psutil

MARKER = "FE_CONFORMANCE_SCRATCH"
"""Set for every adapter and inherited by all that it starts, so that a detached descendant can still be found."""

WINDOWS = sys.platform == "win32"


def split_command(text: str, windows: bool = WINDOWS) -> list[str]:
    lexer = shlex.shlex(text, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    if windows:
        lexer.escape, lexer.quotes = "", '"'
    return list(lexer)


def join_command(words: Sequence[str]) -> str:
    return subprocess.list2cmdline(words) if WINDOWS else shlex.join(words)


def spawn_options(debug: bool, env: dict[str, str]) -> dict[str, Any]:
    """Puts the child in a group of its own. A debugged one is also told, in `env`, how to reach the terminal."""
    if sys.platform == "win32":
        if debug:
            env["FE_CONFORMANCE_DEBUG"] = "CONIN$,CONOUT$"
        return {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
    terminal = (os.dup(0), os.dup(1)) if debug else ()
    if debug:
        env["FE_CONFORMANCE_DEBUG"] = ",".join(map(str, terminal))
    return {"start_new_session": True, "pass_fds": terminal}


def kill_tree(process: subprocess.Popen[bytes]) -> None:
    if sys.platform == "win32":
        with contextlib.suppress(psutil.Error):
            _kill(psutil.Process(process.pid).children(recursive=True))
        process.kill()
    else:
        # macOS answers EPERM for a group that holds only zombies.
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def kill_marked(scratch: str) -> None:
    """Ends every process whose marker is this folder, or one inside it."""
    marked = []
    for process in psutil.process_iter():
        with contextlib.suppress(psutil.Error, OSError):
            if (process.environ().get(MARKER, "") + os.sep).startswith(scratch + os.sep):
                marked.append(process)
    _kill(marked)


def _kill(processes: Sequence[psutil.Process]) -> None:
    for process in processes:
        with contextlib.suppress(psutil.Error):
            process.kill()


def is_asleep(pid: int) -> bool:
    """Whether every thread of a process is waiting for something. Only Linux tells."""
    with contextlib.suppress(psutil.Error):
        threads = psutil.Process(pid).threads() if sys.platform == "linux" else []
        return {psutil.Process(it.id).status() for it in threads} == {psutil.STATUS_SLEEPING}
    return False


def describe_exit(code: int) -> str:
    if code >= 0:
        return f"exited with code {code}"
    return f"was ended by signal {-code} ({signal.strsignal(-code)})"
