"""Seconds from saving a file to the verdict of --last-failed and of --watch, for each Python starter."""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from fe_conformance.spec.catalog import Catalog
from fe_reference.mutants import mutants_of

COMMAND = [sys.executable, "-m", "fe_conformance"]
MOST_SECONDS, ROUNDS = 1, 5
QUIET = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}


def until(process, *words):
    next(line for line in process.stdout if any(word in line for word in words))


def timings(suite, folder):
    """The starter's file is saved with a fault in it, in the form of the suite's first mutant, and then without."""
    subprocess.run([*COMMAND, "init", folder, "--suite", suite], check=True, **QUIET)
    adapter, run = folder / "adapter.py", [*COMMAND, "run", "--effort", "quick"]
    sound = adapter.read_text()
    mutant = "from fe_reference.mutants import mutants_of\n"
    mutant += f"ADAPTERS = [next(iter(mutants_of({suite!r}).values())).adapter]\n"
    adapter.write_text(mutant)
    assert subprocess.run([*run, "--fail-fast"], cwd=folder, **QUIET).returncode == 1
    failed = (report := folder / "conformance-results/report.json").read_bytes()
    adapter.write_text(sound)
    again, watched = [], []
    for _ in range(ROUNDS):
        report.write_bytes(failed)
        start = time.perf_counter()
        subprocess.run([*run, "--last-failed"], cwd=folder, check=True, **QUIET)
        again.append(time.perf_counter() - start)
    adapter.write_text(mutant)
    report.write_bytes(failed)
    with subprocess.Popen([*run, "--watch"], cwd=folder, **QUIET) as watching:
        for _ in range(ROUNDS):
            until(watching, "Watching")
            start = time.perf_counter()
            adapter.write_text(mutant)
            until(watching, "Does not conform")
            watched.append(time.perf_counter() - start)
        watching.terminate()
    return statistics.median(again), statistics.median(watched)


def main():
    print(f"{'':10}{'--last-failed':>15}{'--watch':>10}")
    worst = 0
    for suite in (it for it in sys.argv[1:] or Catalog().names if mutants_of(it)):
        with tempfile.TemporaryDirectory() as scratch:
            again, watched = timings(suite, Path(scratch))
        print(f"{suite:10}{again:>15.2f}{watched:>10.2f}", flush=True)
        worst = max(worst, again, watched)
    return int(worst > MOST_SECONDS)


if __name__ == "__main__":
    sys.exit(main())
