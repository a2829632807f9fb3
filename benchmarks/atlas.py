"""How fast the reference client colours a canvas, on one thread: `python benchmarks/atlas.py`."""

import statistics
import time

import numpy as np

from fe_conformance.spec.catalog import Catalog
from fe_reference.atlas.palette import Palette, palettes_from
from fe_reference.terrain.canvas import FIELD_TYPES

EXTENTS = [(384, 216), (1920, 1080), (3840, 2160)]
TARGET_NS = 8
PUBLISHED_NS = 77.5
ROUNDS = 7
# Small canvases are repeated, since Windows counts processor time in steps of 16 ms.
CELLS_A_ROUND = 8_000_000


def nanoseconds_a_cell(palette: Palette, values: np.ndarray) -> float:
    """Processor time, with that of the new image's memory."""
    repeats = max(1, CELLS_A_ROUND // values.size)
    rounds = []
    for _ in range(ROUNDS):
        start = time.process_time_ns()
        for _ in range(repeats):
            palette.paint(values)
        rounds.append((time.process_time_ns() - start) / (repeats * values.size))
    return statistics.median(rounds)


def main() -> None:
    params = {name: param["default"] for name, param in Catalog().suite("atlas").params.items()}
    random = np.random.default_rng(0)
    print(f"{'ns a cell':<16}" + "".join(f"{width * height:>12,}" for width, height in EXTENTS))
    slowest = 0.0
    for name, palette in palettes_from(params).items():
        # Noise is the worst case for the lookup: it spans the palette, and a little beyond both ends.
        end = palette.low + palette.band * (len(params["palettes"][name]["colors"]) + 1)
        noise = [random.integers(palette.low - 1, end, extent[::-1]).astype(FIELD_TYPES[name]) for extent in EXTENTS]
        rates = [nanoseconds_a_cell(palette, values) for values in noise]
        print(f"{name:<16}" + "".join(f"{rate:>12.2f}" for rate in rates))
        slowest = max(slowest, *rates)
    print(f"The slowest is {slowest:.2f} ns. The target is {TARGET_NS} ns, and GDScript takes {PUBLISHED_NS} ns.")


if __name__ == "__main__":
    main()
