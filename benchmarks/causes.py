"""How many causes a run reports for each named mutant, which has one fault, and whether the first is the right one."""

import argparse
import statistics
import sys

from benchmarks.support.harness import harness
from fe_conformance.engine.job import tasks_of
from fe_conformance.engine.verdict import Verdict
from fe_conformance.spec.catalog import Catalog
from fe_reference.mutants import mutants_of

MEDIAN_CAUSES, RIGHT_FIRST = 1, 0.9


def verdict_on(suite, mutant):
    """The first profile, at the least effort, under which the mutant breaks what it is meant to."""
    for effort in ("quick", "normal"):
        for profile in mutant.adapter.profiles or Catalog().suite(suite).profiles:
            with harness(suites=[suite], profiles=[profile], impl=f"mutant:{mutant.name}", effort=effort) as runner:
                outcomes = [runner.run(task) for task in tasks_of(runner.job, runner.catalog)]
            if any(id in outcome.failures for outcome in outcomes for id in mutant.breaks):
                return Verdict(runner.job, runner.catalog, outcomes, 0)
    raise AssertionError(f"{mutant.name} survives")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", default=Catalog().names)
    counts, right, broken = [], [], []
    for suite in parser.parse_args().suites:
        for mutant in mutants_of(suite).values():
            causes = verdict_on(suite, mutant).report.causes
            counts.append(len(causes))
            broken.append(sum(map(len, causes)))
            right.append(causes[0][0] in mutant.breaks)
            if len(causes) > 1 or not right[-1]:
                print(f"{mutant.name} is meant to break {', '.join(mutant.breaks)}: {causes}", flush=True)
    print(f"{len(counts)} mutants break {statistics.mean(broken):.1f} invariants each, on average.")
    print(f"Causes: median {statistics.median(counts):g}, and exactly one for {counts.count(1) / len(counts):.0%}.")
    print(f"The first cause is one that the mutant is meant to break for {statistics.mean(right):.0%}.")
    return int(statistics.median(counts) > MEDIAN_CAUSES or statistics.mean(right) < RIGHT_FIRST)


if __name__ == "__main__":
    sys.exit(main())
