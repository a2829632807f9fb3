"""Shows that a step costs the same however long its case is: `python benchmarks/long_cases.py`."""

import tempfile
import time
from pathlib import Path

from fe_conformance.engine.job import plan_job, tasks_of
from fe_conformance.engine.runner import open_runner
from fe_conformance.spec.config import Config

EXAMPLE = Path(__file__).parent.parent / "examples" / "inventory"


def seconds_a_step(steps, folder):
    """The harness's own CPU time, at the best of three runs."""
    spec = Path(folder, "inventory.yaml")
    spec.write_text((EXAMPLE / "specs" / "inventory.yaml").read_text() + f"    steps: {steps}\n    cases: 4\n")
    config = Config(discover=False, specs=[str(spec)], suites=["inventory"], impl=str(EXAMPLE / "bag.py"))
    job, catalog = plan_job(config)
    costs = []
    with open_runner(job, catalog) as runner:
        for _ in range(3):
            started = time.process_time()
            played = sum(runner.run(task).steps for task in tasks_of(job, catalog))
            costs.append((time.process_time() - started) / played)
    return min(costs)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        costs = {steps: seconds_a_step(steps, folder) for steps in (1_000, 10_000, 100_000)}
    for steps, cost in costs.items():
        print(f"{steps:>7,} steps a case: {cost * 1e6:.1f} µs a step, {cost / costs[1_000]:.2f} times the first")
