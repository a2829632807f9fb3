"""Tunes the garbage collector of a process that does nothing but run the harness."""

import atexit
import gc


def collect_rarely() -> None:
    # Imports, specs and replies make many objects and few cycles, so collecting at the usual rate is a waste.
    gc.set_threshold(50_000)
    # Python's last collection would visit every object only to free memory that is about to go anyway.
    atexit.register(gc.freeze)
