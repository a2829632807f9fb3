"""Checked steps a second, against a hand-written state machine. All times are CPU time after start-up.

In each round the baseline runs first. The harness then runs the very same cases through its child process, and is
also charged for generating as many steps of its own. Last, the cases run with neither, which gives the cap.
"""

import statistics
import sys
from pathlib import Path

from benchmarks.support.direct import Direct
from benchmarks.support.harness import cpu_seconds, harness
from benchmarks.support.idle import IdleAdapter
from benchmarks.support.machines import SAME_STEPS, Idle, run_machine
from fe_conformance.engine.generate import Cases, reason_to_skip
from fe_conformance.engine.judge import Judge
from fe_conformance.engine.play import Play
from fe_reference.variants import variants_of

ROUNDS, EXAMPLES = 5, 60
SUPPORT = Path(__file__).parent / "support"
MOST_OVERHEAD, LEAST_SPEED_UP = 0.1, 3


def timed(link, work):
    start = cpu_seconds(link)
    work()
    return cpu_seconds(link) - start


def generation_cost(target, seed):
    """Seconds a step, over the suite's generated scenarios."""
    scenarios = [it for it in target.suite.scenarios.values() if it.kind == "property"]
    scenarios = [it for it in scenarios if target.suite.applies(it, target.setup.profile)]
    start = cpu_seconds()
    steps = sum(
        len(case)
        for it in scenarios
        if not reason_to_skip(target, it, "normal")
        for case in Cases(target, it, seed, "normal")
    )
    return (cpu_seconds() - start) / steps


def one_round(link, target, machine, adapter, seed):
    judge = Judge(target.invariants, target.constants, "")
    cases = []

    def new_case():
        case = Direct(target, adapter, judge)
        cases.append(case.steps)
        return case

    def through_the_harness():
        for steps in cases:
            play = Play(target, link, judge, steps)
            assert (play.found, play.fault) == ({}, None)

    def bare():
        for steps in cases:
            case = Direct(target, adapter, judge)
            for step in steps:
                case.step(step)
            case.close()

    baseline = timed(link, lambda: run_machine(machine, new_case, seed=seed, examples=EXAMPLES))
    steps = sum(map(len, cases))
    ours = timed(link, through_the_harness) / steps + generation_cost(target, seed)
    return baseline / steps, ours, timed(link, bare) / steps


def measure(suite, machine, adapter, **settings):
    """The median seconds a step of the baseline, the harness and the bare work."""
    with harness(suites=[suite], **settings) as runner:
        link, target = runner.target(suite, next(iter(runner.job.params[suite])))
        rounds = [one_round(link, target, machine, adapter, seed) for seed in range(ROUNDS + 1)][1:]
    return [statistics.median(column) for column in zip(*rounds, strict=True)]


def main():
    baseline, ours, _ = measure(
        "idle", Idle, IdleAdapter, impl=str(SUPPORT / "idle.py"), specs=[str(SUPPORT / "idle.yaml")]
    )
    overhead = ours / baseline
    print(f"Overhead a step: baseline {baseline * 1e6:.1f} µs, harness {ours * 1e6:.1f} µs, ratio {overhead:.3f}\n")
    print(f"{'steps a second':16}{'baseline':>10}{'harness':>10}{'ratio':>8}{'cap':>8}")
    ratios, caps = [], []
    for suite in sys.argv[1:] or SAME_STEPS:
        if suite in SAME_STEPS:
            baseline, ours, bare = measure(suite, SAME_STEPS[suite], variants_of(suite)[""][0])
            ratios.append(baseline / ours)
            caps.append(baseline / bare)
            print(f"{suite:16}{1 / baseline:>10,.0f}{1 / ours:>10,.0f}{ratios[-1]:>8.2f}{caps[-1]:>8.2f}", flush=True)
    mean = statistics.geometric_mean(ratios or [1])
    print(f"{'geometric mean':36}{mean:>8.2f}{statistics.geometric_mean(caps or [1]):>8.2f}")
    return int(overhead > MOST_OVERHEAD or mean < LEAST_SPEED_UP)


if __name__ == "__main__":
    sys.exit(main())
