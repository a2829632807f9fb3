"""The calls that differ between Windows and POSIX."""

import os
import sys

if sys.platform == "win32":

    def hold(fd: int, path: str) -> bool:
        """Windows does not let an open file be removed, so having it open is the lock."""
        return True

    def remove_unless_held(path: str) -> None:
        os.remove(path)

    def peak_memory() -> int:
        import psutil

        return int(psutil.Process().memory_info().peak_wset)

else:
    import fcntl
    import resource

    def hold(fd: int, path: str) -> bool:
        """Locks an open file until it is closed or the process dies. False if it was removed before we had it."""
        fcntl.flock(fd, fcntl.LOCK_EX)
        return os.path.exists(path)

    def remove_unless_held(path: str) -> None:
        """Raises OSError if the file is held."""
        with open(path, "rb") as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            os.remove(path)

    def peak_memory() -> int:
        """The most bytes that this process has had resident. Linux starts from the figure of its parent."""
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
