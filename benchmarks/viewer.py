"""Times the viewer's real window: opening a case, and steps anywhere in a 5,000-step case of each suite.

    xvfb-run -s "-screen 0 1400x900x24" python benchmarks/viewer.py [SUITE ...]

Under Xvfb, OpenGL is Mesa's software renderer. A step's time covers the key, the scene, the rest of the window,
the upload and the wait for OpenGL to finish. Times are CPU times, so other work on the machine does not count.
"""

import argparse
import itertools
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import msgspec

from fe_conformance.engine.cases import Case, load_case
from fe_conformance.spec.catalog import Catalog

STEPS = 5000
SAMPLES = 40
OPEN_TARGET, STEP_TARGET = 1.5, 0.050


def record(suite: str, length: int) -> Case:
    """The reference's replies to the suite's own generator, for `length` steps or as near as it will go."""
    import dataclasses

    from fe_conformance.engine.evidence import Evidence
    from fe_conformance.engine.generate import Cases
    from fe_conformance.engine.job import plan_job
    from fe_conformance.engine.judge import Judge
    from fe_conformance.engine.play import Play
    from fe_conformance.engine.runner import open_runner
    from fe_conformance.spec.config import Config

    job, catalog = plan_job(Config(discover=False, suites=[suite]))
    with open_runner(job, catalog) as runner:
        link, target = runner.target(suite, next(iter(job.params[suite])))
        assert target
        generated = [scenario for scenario in target.suite.scenarios.values() if scenario.weights]
        scenario = dataclasses.replace(max(generated, key=lambda it: it.cases * it.steps), steps=2 * length, cases=6)
        steps = []
        for steps in itertools.accumulate(Cases(target, scenario, 0, "normal"), lambda a, b: max(a, b, key=len)):
            if len(steps) >= length:
                break
        play = Play(target, link, Judge([], target.constants, scenario.name), steps[:length])
        case = Evidence(target, link, scenario.name, 0, "reference").case(play, None, "")
    return msgspec.structs.replace(case, invariant=f"{suite}.own", says="An invariant of the user's own.", detail="")


def measure(path: Path) -> None:
    """Runs in a process of its own, so that opening pays for every import."""
    import pyglet

    import fe_conformance.cli  # noqa: F401
    from fe_viewer.opening import Player, Shell

    def frame() -> float:
        shell.window.dispatch_events()
        shell.tick(0)
        pyglet.gl.glFinish()
        return time.process_time()

    case = load_case(path)
    player = Player(case, sys.exit)
    shell = Shell(player)
    shown = opened = frame()
    while not player.film.ready:
        opened = frame()
    rng, last = random.Random(0), player.film.last
    ways = {"forward": lambda: player.index + 1, "back": lambda: player.index - 1, "jump": lambda: rng.randint(0, last)}
    times: dict[str, list[float]] = {way: [] for way in ways}
    for way, following in ways.items():
        for sample in range(SAMPLES):
            if sample % 10 == 0:
                player.go(rng.randint(0, last))
            started = time.process_time()
            player.go(following())
            shell.on_expose()
            times[way].append(frame() - started)
    worst = max(map(max, times.values()))
    steps = "".join(f"{statistics.median(it) * 1000:7.0f} /{max(it) * 1000:4.0f}" for it in times.values())
    notes = ["slow to open"] * (opened > OPEN_TARGET) + ["a slow step"] * (worst > STEP_TARGET)
    notes += [f"only {player.film.observed:,} replies kept"] * (player.film.observed < len(case.steps))
    notes += filter(None, [player.film.problem])
    print(f"{case.suite:9}{len(case.steps):7,}{shown:9.2f}{opened:9.2f}{steps}  {'; '.join(notes)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("suites", nargs="*", metavar="SUITE")
    parser.add_argument("--case", type=Path, help="time this case file in place of generated ones")
    args = parser.parse_args()
    if args.case:
        measure(args.case)
        return
    print(f"Targets: the scene within {OPEN_TARGET} s, a step within {STEP_TARGET * 1000:.0f} ms (median / worst).")
    print(f"{'suite':9}{'steps':>7}{'window s':>9}{'scene s':>9}{'forward ms':>13}{'back ms':>13}{'jump ms':>13}")
    with tempfile.TemporaryDirectory() as folder:
        for suite in args.suites or Catalog().names:
            case = record(suite, STEPS)
            for length in (5, len(case.steps)):
                path = Path(folder, "case.json")
                cut = msgspec.structs.replace(case, steps=case.steps[:length], failed_step=length)
                path.write_bytes(msgspec.json.encode(cut))
                sys.stdout.flush()
                subprocess.run([sys.executable, __file__, "--case", path], check=True)


if __name__ == "__main__":
    main()
