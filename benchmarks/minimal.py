"""CPU time to a minimal failing case for each mutant, against the hand-written state machine.

The harness's time includes confirming its case in a new process. The baseline is stopped at a limit and then counts
as having taken just that long, so each ratio is a lower bound.
"""

import argparse
import contextlib
import statistics
import sys
from typing import NamedTuple

from benchmarks.support.direct import Direct
from benchmarks.support.harness import cpu_seconds, first_failure, harness
from benchmarks.support.machines import MACHINES, run_machine
from fe_conformance.engine.evidence import Evidence
from fe_conformance.engine.judge import Judge
from fe_conformance.engine.runner import SHRINK_SECONDS
from fe_reference.mutants import mutants_of

LEAST_SPEED_UP = 5


class OutOfTime(KeyboardInterrupt):
    """Hypothesis takes anything else for a failure, or for flaky generation."""


class Row(NamedTuple):
    """One mutant's medians."""

    found: float
    seconds: float
    baseline_seconds: float
    baseline_caught: bool

    @property
    def ratio(self):
        return self.baseline_seconds / self.seconds


def summary(rows, limit):
    finished = [row.ratio for row in rows if row.baseline_seconds < limit]
    ours = statistics.median(row.seconds for row in rows)
    theirs = statistics.median(row.baseline_seconds for row in rows)
    return (
        f"Medians: harness {ours:.2f} s, baseline {theirs:.2f} s. The baseline finished {len(finished)} of "
        f"{len(rows)}, on which the ratio is {statistics.geometric_mean(finished or [1]):.1f}. Caught within "
        f"{limit:g} s: harness {sum(row.found <= limit for row in rows)}, "
        f"baseline {sum(row.baseline_caught for row in rows)}."
    )


def ours(runner, link, mutant, seed):
    start = cpu_seconds(link)
    link, target, scenario, play = first_failure(runner, ("quick", "normal"), mutant.breaks, seed)
    found = cpu_seconds(link) - start
    case = Evidence(target, link, scenario, seed, "").of_failure(next(iter(play.found)), play, SHRINK_SECONDS["normal"])
    return found, cpu_seconds(link) - start, len(case.steps)


def baseline(target, mutant, seed, limit):
    """Seconds to the first failure or None, seconds to the end, and the shortest case's length."""
    judge = Judge(target.invariants, target.constants, "")
    start = cpu_seconds()
    failures = []

    class Watched(Direct):
        def step(self, step):
            try:
                super().step(step)
            except AssertionError:
                failures.append((cpu_seconds() - start, len(self.steps)))
                raise

    def new_case():
        if cpu_seconds() - start > limit:
            raise OutOfTime
        return Watched(target, mutant.adapter, judge, mutant.breaks)

    with contextlib.suppress(AssertionError, OutOfTime):
        run_machine(MACHINES[target.suite.name], new_case, seed=seed, examples=10**9, shrink=True)
    return (
        failures[0][0] if failures else None,
        min(cpu_seconds() - start, limit),
        min((n for _, n in failures), default=0),
    )


def compare(suite, mutant, options):
    with harness(suites=[suite], impl=f"mutant:{mutant.name}") as runner:
        claimed = (runner.target(suite, profile) for profile in runner.job.params[suite])
        target = next(target for _, target in claimed if target)
        # The machine has no rule for a whole scenario, and its cache is the client's.
        if (
            all(target.suite.invariants[id].over for id in mutant.breaks)
            or target.setup.params.get("persistent") is False
        ):
            return None
        runs = []
        for seed in range(options.seeds):
            link, _ = runner.target(suite, target.setup.profile)
            link.greet([target.suite])
            runs.append((*ours(runner, link, mutant, seed), *baseline(target, mutant, seed, options.limit)))
    return runs


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", default=list(MACHINES))
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--limit", type=float, default=10, help="CPU seconds after which the baseline is stopped")
    parser.add_argument("--only", nargs="+", metavar="MUTANT")
    options = parser.parse_args()
    means = []
    print(f"{'median of seeds':34}{'harness s':>10}{'steps':>6}{'baseline s':>11}{'steps':>6}{'caught':>7}{'ratio':>7}")
    for suite in options.suites:
        rows = []
        for mutant in mutants_of(suite).values():
            if options.only and mutant.name not in options.only:
                continue
            if not (runs := compare(suite, mutant, options)):
                continue
            found, seconds, steps, other_found, other_seconds, other_steps = zip(*runs, strict=True)
            caught = sum(it is not None for it in other_found)
            median = statistics.median
            rows.append(Row(median(found), median(seconds), median(other_seconds), 2 * caught > len(runs)))
            shortest = median([it for it in other_steps if it] or [0])
            print(
                f"{mutant.name:34}{median(seconds):>10.2f}{median(steps):>6.0f}{median(other_seconds):>11.2f}"
                f"{shortest:>6.0f}{f'{caught}/{len(runs)}':>7}{rows[-1].ratio:>7.1f}",
                flush=True,
            )
        means.append(statistics.geometric_mean(row.ratio for row in rows))
        print(f"{suite}: {means[-1]:.1f} times sooner. {summary(rows, options.limit)}\n", flush=True)
    print(f"Geometric mean: {statistics.geometric_mean(means):.1f} times sooner.")
    return int(statistics.geometric_mean(means) < LEAST_SPEED_UP)


if __name__ == "__main__":
    sys.exit(main())
