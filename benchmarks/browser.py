"""Wall time of the browser examples in the installed browser. Run it on an idle machine.

Name rows to run only those: `python -m benchmarks browser fog-quick`.
"""

import contextlib
import ctypes
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

EXAMPLES = Path(__file__).parent.parent / "examples"
QUICK, ONE_PROFILE = ["--effort", "quick"], ["--profile", "ram-16"]
# The example, its flags, and the most seconds on two cores.
ROWS = {
    "fog": ("browser-fog", [], 30),
    "fog-quick": ("browser-fog", QUICK, 10),
    "sprites": ("browser-sprites", ONE_PROFILE, 60),
    "sprites-quick": ("browser-sprites", ONE_PROFILE + QUICK, 10),
    "paths": ("browser-paths", ONE_PROFILE, 60),
    "paths-quick": ("browser-paths", ONE_PROFILE + QUICK, 10),
}
PR_SET_CHILD_SUBREAPER = 36


def cpu_seconds():
    """Of every descendant that has ended. A killed browser's processes are orphans, which this one adopts."""
    with contextlib.suppress(ChildProcessError):
        while True:
            os.wait()
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main(names, flags, out):
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    missed = False
    print(f"{'':16}{'wall s':>8}{'CPU s':>8}{'target s':>10}")
    for name in names or ROWS:
        example, own, target = ROWS[name]
        command = [sys.executable, "-m", "fe_conformance", "run", "--out", out, *own, *flags]
        cpu, start = cpu_seconds(), time.perf_counter()
        done = subprocess.run(command, cwd=EXAMPLES / example, capture_output=True, text=True)
        wall = time.perf_counter() - start
        assert done.returncode == 0, done.stdout + done.stderr
        missed |= wall > target
        print(f"{name:16}{wall:>8.1f}{cpu_seconds() - cpu:>8.1f}{target:>10}", flush=True)
    return int(missed)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        words = sys.argv[1:]
        sys.exit(main([it for it in words if it in ROWS], [it for it in words if it not in ROWS], scratch))
