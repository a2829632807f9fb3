"""Counts the alarms of terrain's statistical invariants over many seeds, through the real observer and margins.

    python benchmarks/terrain_alarms.py [--seeds 300] [IMPLEMENTATION ...]

A sound generator should raise none, and a mutant many. Each seed is one case of `vary`, `cross`, `reach` and
`each_field` steps, at random steps of the ladder. Exits with 1 if any alarm was raised.
"""

import argparse
import sys
from collections import Counter
from pathlib import Path
from random import Random

from fe_conformance.engine.drawing import Drawing
from fe_conformance.engine.job import plan_job
from fe_conformance.engine.judge import Judge
from fe_conformance.engine.play import Play
from fe_conformance.engine.runner import open_runner
from fe_conformance.spec.config import Config
from fe_conformance.steps import Step

OPENSIMPLEX = Path(__file__).parent.parent / "examples" / "opensimplex" / "adapter.py"
STATISTICAL = ("terrain.sensitive", "terrain.smooth", "terrain.far")
ROUNDS = 4


def surveys(drawing: Drawing, seed: int) -> list[Step]:
    drawing.new_case(Random(seed), edges=0.25)
    steps = [step for op in ["vary", "cross", "reach"] * ROUNDS + ["each_field"] for step in drawing.named(op)]
    return [Step("vary", it.args | {"seed": str(seed)}) if it.op == "vary" else it for it in steps]


def count_alarms(impl: str, seeds: int) -> int:
    alarms: Counter[str] = Counter()
    facts = []
    with open_runner(*plan_job(Config(discover=False, impl=impl, suites=["terrain"]))) as runner:
        link, target = runner.target("terrain", "ladder-a")
        assert target, f"{impl} does not claim the suite"
        judge = Judge(target.invariants, target.constants, "surveys")
        drawing = Drawing(target)
        for seed in range(seeds):
            play = Play(target, link, judge, surveys(drawing, seed))
            if play.fault:
                raise play.fault
            alarms.update(list(play.found))
            facts += [step.facts for step in play.played(play.reached)]
    pairs = max(it["variety"]["pairs"] for it in facts if "variety" in it)
    ratio = max(it["seam"]["ratio"] for it in facts if "seam" in it)
    details = [it["detail"] for it in facts if "detail" in it]
    share = min((it["far"] / it["near"] for it in details if it["near"]), default=1)
    params = target.setup.params
    worst = (
        f"{pairs} pairs of {params['probes']}",
        f"a ratio of {ratio:g} against {params['seam_ratio']}",
        f"a share of {share:.2f} against {params['far_share']}",
    )
    print(impl)
    for id, margin in zip(STATISTICAL, worst, strict=True):
        print(f"  {id:18} {judge.counts[id]:5} checks, alarms on {alarms[id]} of {seeds} seeds; at worst {margin}")
    return alarms.total()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("implementations", nargs="*", default=["reference", str(OPENSIMPLEX)])
    parser.add_argument("--seeds", type=int, default=300)
    options = parser.parse_args()
    sys.exit(sum(count_alarms(impl, options.seeds) for impl in options.implementations) > 0)


if __name__ == "__main__":
    main()
