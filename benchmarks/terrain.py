"""Times the reference terrain, with all seven fields and both lists: `python benchmarks/terrain.py`.

The target is 110 ns a cell of wall time on two idle cores, at a rate that does not grow with the canvas.
"""

import statistics
import time

from fe_reference.terrain.canvas import Request
from fe_reference.terrain.derive import Terrain

SPACINGS = [204_800, 2_048, 512, 128, 1]
EXTENTS = [(384, 216), (1920, 1080), (3840, 2160)]
ROUNDS = 3


def measure(terrain: Terrain, step: int, extent: tuple[int, int], workers: int) -> tuple[float, float]:
    """The median wall and CPU nanoseconds a cell, over different worlds."""
    walls, cpus = [], []
    for seed in range(ROUNDS):
        wall, cpu = time.perf_counter_ns(), time.process_time_ns()
        terrain.derive(Request(seed, "terra", step, (0, 0), extent), workers)
        walls.append(time.perf_counter_ns() - wall)
        cpus.append(time.process_time_ns() - cpu)
    cells = extent[0] * extent[1]
    return statistics.median(walls) / cells, statistics.median(cpus) / cells


def main() -> None:
    terrain = Terrain(SPACINGS)
    print(f"{'spacing, m':>10} {'cells':>10} {'workers':>8} {'wall ns a cell':>15} {'CPU ns a cell':>14}")
    for step, spacing in enumerate(SPACINGS):
        for extent in EXTENTS:
            for workers in (1, 2):
                wall, cpu = measure(terrain, step, extent, workers)
                print(
                    f"{spacing:>10,} {extent[0] * extent[1]:>10,} {workers:>8} {wall:>15.0f} {cpu:>14.0f}", flush=True
                )


if __name__ == "__main__":
    main()
