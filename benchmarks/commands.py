"""Wall time and memory of the commands that users type, on the reference. Run it on an idle machine."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).parent.parent
SUPPORT = ROOT / "benchmarks" / "support"
COMMAND = [sys.executable, "-m", "fe_conformance"]
MOST_MB, MOST_GROWTH = 500, 11


def measure(command, folder, rounds=1):
    """The best round's wall seconds, CPU seconds and the peak MB of the largest process in its tree."""
    results = []
    for _ in range(rounds):
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = status
        assert status == 0, command
        results.append((time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024))
    return min(results)


def main(folder):
    fog = ["run", "--suite", "fog"]
    plugin = [sys.executable, "-m", "pytest", "-n2", "--fe-only", "--fe-suite=fog", "-pno:cacheprovider"]
    tox = [sys.executable, "-m", "tox", "-c", ROOT, "--", "--suite", "fog", "--out", Path(folder, "o")]
    rows = [
        ("--help", [*COMMAND, "--help"], 5, 0.3),
        ("list", [*COMMAND, "list"], 5, 0.3),
        ("run --effort quick", [*COMMAND, "run", "--effort", "quick"], 2, 6),
        ("run", [*COMMAND, "run"], 1, 30),
        ("run --suite fog", [*COMMAND, *fog], 2, None),
        ("the same through pytest -n2", plugin, 2, None),
        ("the same through tox", tox, 2, None),
    ]
    missed = False
    print(f"{'':32}{'wall s':>8}{'CPU s':>8}{'MB':>6}{'target s':>10}")
    for name, command, rounds, target in rows:
        wall, cpu, megabytes = measure(command, folder, rounds)
        missed |= wall > (target or wall) or megabytes > MOST_MB
        print(f"{name:32}{wall:>8.2f}{cpu:>8.2f}{megabytes:>6.0f}{target or '':>10}", flush=True)
    for name, args in (
        ("fog", fog),
        ("idle", ["run", "--specs", SUPPORT / "idle.yaml", "--impl", SUPPORT / "idle.py"]),
    ):
        normal, deep = (measure([*COMMAND, *args, "--jobs=1", f"--effort={it}"], folder) for it in ("normal", "deep"))
        missed |= deep[0] > MOST_GROWTH * normal[0]
        growth = f"{deep[0] / normal[0]:.1f} times as long, {normal[2]:.0f} to {deep[2]:.0f} MB"
        print(f"Ten times the cases of {name}: {growth}")
    return int(missed)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(scratch))
