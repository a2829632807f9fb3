"""How often a failure is found and shrunk to the smallest input: by the harness, and by Hypothesis alone.

The harness has only each problem's JSON Schemas, and runs at its default effort, against an adapter in another
process. Hypothesis has strategies written for the problem, and more examples than the harness has steps.
"""

import argparse
import sys
import tempfile
from collections import Counter
from pathlib import Path
from random import Random

import hypothesis
import yaml
from hypothesis import strategies

from benchmarks.support import challenge
from benchmarks.support.harness import cpu_seconds, harness
from fe_conformance.engine.job import tasks_of

EXAMPLES = 5000


def ours(name, seed, spec):
    settings = {"specs": [str(spec)], "suites": ["challenge"], "scenarios": [name.replace("_", "-")]}
    with harness(impl=challenge.__file__, seed=seed, **settings) as runner:
        for task in tasks_of(runner.job, runner.catalog):
            outcome = runner.run(task, only=["challenge.works"])
            assert not outcome.faults, outcome.faults[0].detail
            for case in outcome.failures.values():
                (step,) = case.steps
                return [step.args[arg] for arg in challenge.PROBLEMS[name].args]
    return None


def theirs(name, seed, spec):
    problem = challenge.PROBLEMS[name]
    settings = hypothesis.settings(max_examples=EXAMPLES, database=None, phases=["generate", "shrink"])
    strategy = strategies.tuples(*problem.strategies(strategies))
    try:
        return hypothesis.find(strategy, lambda args: problem.fails(*args), settings=settings, random=Random(seed))
    except hypothesis.errors.NoSuchExample:
        return None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("problems", nargs="*", default=list(challenge.PROBLEMS))
    parser.add_argument("--seeds", type=int, default=5)
    options = parser.parse_args()
    totals = Counter()
    print(
        f"{'':18}{'harness':>24}{'Hypothesis':>24}\n{'':18}{'found smallest   CPU s':>24}{'found smallest   CPU s':>24}"
    )
    with tempfile.TemporaryDirectory() as folder:
        spec = Path(folder, "challenge.yaml")
        spec.write_text(yaml.safe_dump(challenge.SPEC), encoding="utf-8")
        for name in options.problems:
            line, misses = f"{name:18}", []
            for search in (ours, theirs):
                start = cpu_seconds()
                found = [it for seed in range(options.seeds) if (it := search(name, seed, spec)) is not None]
                larger = [it for it in found if not challenge.PROBLEMS[name].smallest(*it)]
                totals[search] += len(found) - len(larger)
                line += f"{len(found):>7}{len(found) - len(larger):>9}{(cpu_seconds() - start) / options.seeds:>8.2f}"
                misses += larger[:1] * (search is ours)
            print(line, *(f" we stopped at {it}" for it in misses), flush=True)
    runs = options.seeds * len(options.problems)
    print(f"The smallest input in {runs} runs: harness {totals[ours]}, Hypothesis {totals[theirs]}.")
    return int(totals[ours] < totals[theirs])


if __name__ == "__main__":
    sys.exit(main())
