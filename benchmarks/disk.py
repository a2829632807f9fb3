"""What the disk host costs: a watched call, a crash state, and whole suites against another release.

`python -m benchmarks disk [COMMAND]`, where COMMAND is the `fe-conformance` of the release to compare with. Times are
CPU times of the harness and its children. Exits with 1 if a target is missed.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.support.harness import cpu_seconds, harness

TESTS = Path(__file__).parent.parent / "tests" / "disk"
MOST_MICROSECONDS, LEAST_STATES, MOST_RATIO = 15, 1000, 1.5
CALLS, ROUNDS = 20_000, 3
LOOPS = {
    "a write in the directory": ("f = os.open('f', os.O_CREAT | os.O_WRONLY)", "os.write(f, bytes(100))"),
    "a write elsewhere": ("f = os.open(os.devnull, os.O_WRONLY)", "os.write(f, bytes(100))"),
    "a rename": ("Path('0').touch()", "os.rename(str(n % 2), str(1 - n % 2))"),
    "an open for reading": ("Path('f').touch()", "os.close(os.open('f', os.O_RDONLY))"),
}


def begun(runner, suite):
    link, _ = runner.target(suite, "default")
    link.open_case()
    link.child.flush()
    link.take(None)
    return link


def microseconds_a_call(source):
    os.environ["FE_CONFORMANCE_DISK"] = source
    best = dict.fromkeys(LOOPS, float("inf"))
    with harness(specs=[str(TESTS / "scripts.yaml")], suites=["scripts"], impl=str(TESTS / "scripts.py")) as runner:
        for name, (before, call) in [*LOOPS.items()] * ROUNDS:
            link = begun(runner, "scripts")
            started = cpu_seconds(link)
            link.call("run", {"code": f"{before}\nfor n in range({CALLS}): {call}"})
            best[name] = min(best[name], (cpu_seconds(link) - started) / CALLS * 1e6)
    del os.environ["FE_CONFORMANCE_DISK"]
    return best


def states_a_second():
    """Each is built and put in place, and the reference is started on it and loads its slots."""
    with harness(suites=["saves"]) as runner:
        link = begun(runner, "saves")
        for number in range(300):
            link.call("save", {"slot": "ab"[number % 2], "data": f"{number} " * 1000})
        started, count = cpu_seconds(link), 0
        for crash in link.disk.recording().crashes(limit=1000):
            link.recover(crash.files)
            count += not any(link.call("load", {"slot": slot}).error for slot in "ab")
        return count / (cpu_seconds(link) - started)


def seconds_of(command, suite):
    with tempfile.TemporaryDirectory() as folder:
        started = cpu_seconds()
        subprocess.run([*command, "run", "--suite", suite, "--jobs", "1"], cwd=folder, check=True, capture_output=True)
        return cpu_seconds() - started


def main():
    plain, watched = microseconds_a_call("off"), microseconds_a_call("kernel")
    added = {name: watched[name] - plain[name] for name in LOOPS}
    for name in LOOPS:
        print(f"{name:26} {plain[name]:5.1f} µs, and {added[name]:5.1f} µs more under the kernel's watch")
    print(f"{(states := states_a_second()):,.0f} crash states judged a second")
    met = added["a write in the directory"] <= MOST_MICROSECONDS and states >= LEAST_STATES
    for suite in ("pak", "cache") if sys.argv[1:] else ():
        theirs, ours = seconds_of(sys.argv[1:], suite), seconds_of([sys.executable, "-m", "fe_conformance"], suite)
        print(f"{suite}: {ours:.1f} s against {theirs:.1f} s, or {ours / theirs:.2f} times")
        met &= ours / theirs <= MOST_RATIO
    targets = f"{MOST_MICROSECONDS} µs a write, {LEAST_STATES:,} states a second, {MOST_RATIO} times"
    print(f"Targets ({targets}): {'met' if met else 'MISSED'}")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
