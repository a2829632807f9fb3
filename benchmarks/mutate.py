"""Changes the reference mechanically, with the conformance suites as the only judge, and lists the survivors.

A survivor has to be read: many changes alter nothing that a spec promises.
"""

import argparse
import signal
import tempfile
from collections import Counter
from pathlib import Path
from random import Random

from benchmarks.support.harness import first_failure, harness
from benchmarks.support.mutation import changes
from fe_conformance.errors import AdapterFault
from fe_conformance.spec.catalog import Catalog
from fe_conformance.starters import LANGUAGES

# A change that only makes every step slow would otherwise hold up the rest for an hour.
SECONDS_AN_EFFORT = 120


class TooSlow(BaseException):
    pass


def _give_up(*_):
    raise TooSlow


def sample(files, suite, count):
    """The changes whose own hashes come first, so that an edit elsewhere does not reshuffle the sample."""
    own = {name: text for name, text in files.items() if name.startswith(f"engine/{suite}/")}
    found, repeats = {}, Counter()
    for name, text in own.items():
        for change in changes(text):
            what = f"{name} {text.splitlines()[change.line - 1].strip()} {change.before} {change.after}"
            repeats[what] += 1
            found[Random(f"{what} {repeats[what]}").randbytes(3).hex()] = name, change
    return sorted(found.items())[:count]


def judge(folder, suite, efforts):
    signal.signal(signal.SIGALRM, _give_up)
    signal.alarm(SECONDS_AN_EFFORT * len(efforts))
    try:
        with harness(suites=[suite], impl=str(folder / "adapter.py"), timeout=5) as runner:
            found = first_failure(runner, efforts)
    except AdapterFault:
        return "crashed"
    except TooSlow:
        return "SURVIVED too slowly"
    finally:
        signal.alarm(0)
    if found is None:
        return "SURVIVED"
    return next(iter(found[3].found), "crashed")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", default=Catalog().names)
    parser.add_argument("--count", type=int, default=100, help="changes for each suite")
    parser.add_argument("--quick", action="store_true", help="do not go on to default effort")
    parser.add_argument("--only", nargs="+", metavar="ID")
    options = parser.parse_args()
    for suite in options.suites:
        files = LANGUAGES["python"](suite)
        tally = Counter()
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            for path, text in files.items():
                (folder / path).parent.mkdir(parents=True, exist_ok=True)
                (folder / path).write_text(text, encoding="utf-8")
            for id, (path, change) in sample(files, suite, None if options.only else options.count):
                if options.only and id not in options.only:
                    continue
                (folder / path).write_text(change.source, encoding="utf-8")
                verdict = judge(folder, suite, ["quick"] if options.quick else ["quick", "normal"])
                (folder / path).write_text(files[path], encoding="utf-8")
                tally[verdict if "." not in verdict else "broke an invariant"] += 1
                place = f"{path.removeprefix('engine/')}:{change.line}"
                print(f"{id} {verdict:24} {place}: {change.before}  ->  {change.after}", flush=True)
        print(f"{suite}: {dict(tally)}\n", flush=True)


if __name__ == "__main__":
    main()
