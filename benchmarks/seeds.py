"""Whether each named mutant is caught, and the reference passes, on many seeds at default effort."""

import argparse
import sys

from benchmarks.support.harness import first_failure, harness
from fe_conformance.engine.job import tasks_of
from fe_conformance.engine.verdict import Verdict
from fe_conformance.spec.catalog import Catalog
from fe_reference.mutants import mutants_of


def missed_seeds(suite, mutant, seeds):
    with harness(suites=[suite], impl=f"mutant:{mutant.name}") as runner:
        missed, likely = [], set()
        for seed in seeds:
            if found := first_failure(runner, ["normal"], mutant.breaks, seed, likely):
                likely.add(found[2])
                if found[1].suite.scenarios[found[2]].kind != "property":
                    # Written steps are the same on every seed.
                    break
            else:
                missed.append(seed)
    return missed


def reference_problems(suite, seed, first):
    """Only generated cases follow the seed, so the sweeps run on the first seed alone."""
    with harness(suites=[suite], seed=seed) as runner:
        scenarios = runner.catalog.suite(suite).scenarios
        tasks = [it for it in tasks_of(runner.job, runner.catalog) if first or scenarios[it.scenario].kind != "sweep"]
        report = Verdict(runner.job, runner.catalog, [runner.run(task) for task in tasks], 0).report
    invariants = runner.catalog.suite(suite).invariants
    bad = [
        it
        for it in report.results
        if it.status not in ("passed", "unsupported") and not (it.waived and invariants[it.invariant].over)
    ]
    return [f"seed {seed}: {it.invariant} ({it.profile}) {it.status}: {it.note}" for it in bad]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", default=Catalog().names)
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--only", choices=["mutants", "reference"])
    options = parser.parse_args()
    seeds = range(options.first, options.first + options.seeds)
    problems = []
    for suite in options.suites:
        before = len(problems)
        mutants = [] if options.only == "reference" else list(mutants_of(suite).values())
        problems += [
            f"{it.name} survives seeds {missed}" for it in mutants if (missed := missed_seeds(suite, it, seeds))
        ]
        for seed in () if options.only == "mutants" else seeds:
            problems += reference_problems(suite, seed, seed == seeds[0])
        checked = f"{len(mutants)} mutants" + " and the reference" * (options.only != "mutants")
        print(
            f"{suite}: {checked} on {len(seeds)} seeds: {len(problems) - before} problems",
            *problems[before:],
            sep="\n  ",
            flush=True,
        )
    return int(bool(problems))


if __name__ == "__main__":
    sys.exit(main())
