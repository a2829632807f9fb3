"""Standard output and error that never raise: a verdict and its reports do not depend on anyone reading along."""

import io
import os
import sys
from typing import Any


class _Forgiving(io.RawIOBase):
    def __init__(self, raw: Any) -> None:
        self._raw = raw
        self.error: OSError | None = None

    def writable(self) -> bool:
        return True

    def isatty(self) -> bool:
        return bool(self._raw.isatty())

    def fileno(self) -> int:
        return int(self._raw.fileno())

    def write(self, data: Any) -> int:
        if self.error is None:
            try:
                return self._raw.write(data) or 0
            except OSError as error:
                self.error = error
        return len(data)


class Streams:
    def __init__(self) -> None:
        # A closed descriptor would be given to the next file that is opened, and output would land in that.
        while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
            os.set_inheritable(descriptor, True)
        os.close(descriptor)
        self._output, sys.stdout = _wrapped(sys.stdout, 1)
        _, sys.stderr = _wrapped(sys.stderr, 2)

    def lost(self) -> str:
        """Why output could not be written. A reader that went away, such as `head`, has lost nothing."""
        sys.stdout.flush()
        error = self._output.error
        return "" if error is None or isinstance(error, BrokenPipeError) else str(error.strerror)


def _wrapped(stream: Any, descriptor: int) -> tuple[_Forgiving, io.TextIOWrapper]:
    stream = stream or open(descriptor, "w", closefd=False)  # noqa: SIM115
    raw = _Forgiving(open(descriptor, "wb", 0, closefd=False))  # noqa: SIM115
    return raw, io.TextIOWrapper(io.BufferedWriter(raw), stream.encoding, "backslashreplace", line_buffering=True)
