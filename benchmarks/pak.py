"""Bakes and validates 729,888 cells over 20,000 geometries of about 4 KB with the reference, and a tenth of that.

Each size runs in a process of its own, so that its peak memory is its own. Exits with 1 if a target is missed.
"""

import hashlib
import multiprocessing
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from fe_reference.pak.bake import Bake
from fe_reference.pak.identity import Geometry
from fe_reference.pak.layout import Stamp, make_key
from fe_reference.pak.platform import peak_memory
from fe_reference.pak.reader import PakReader

CELLS, GEOMETRIES, WORKERS = 729_888, 20_000, 2
MOST_SECONDS, MOST_BYTES = 20, 500e6
# Ten times the job may cost this much more than ten times as much, for noise and for the sort.
GROWTH_ALLOWANCE = 1.25


class World:
    """A source that holds nothing, so that the memory measured is the bake's."""

    cell_type = 3

    def __init__(self, cells: int, geometries: int) -> None:
        self._cells, self._geometries = cells, geometries

    def cells(self) -> range:
        return range(self._cells)

    def assets(self) -> list[tuple[int, int]]:
        return []

    def header(self, file_id: int) -> Geometry:
        shape = file_id * 7919 % self._geometries
        return shape // 8, shape % 8, (shape, 52, shape % 977)

    def extract_geometry(self, geometry_id: int, geometry: Geometry) -> bytes:
        return hashlib.shake_128(repr(geometry).encode()).digest(3584 + geometry[2][0] % 1024)

    def extract_asset(self, asset_type: int, file_id: int) -> bytes:
        raise KeyError((asset_type, file_id))


class Figures(NamedTuple):
    cells: int
    geometries: int
    seconds: float
    cpu_seconds: float
    peak_bytes: int
    file_bytes: int


def measure(share: int) -> Figures:
    world, stamp = World(round(CELLS / share), GEOMETRIES // share), Stamp(1, 1)
    with tempfile.TemporaryDirectory() as folder:
        path, started = Path(folder, "world.pak"), time.process_time()
        # A bake validates the whole file before it publishes it.
        report = Bake(world, stamp, workers=WORKERS).run(path)
        cpu_seconds, peak = time.process_time() - started, peak_memory()
        with PakReader(path, stamp) as reader:
            for cell in world.cells()[::997]:
                if reader.read(make_key(world.cell_type, cell)) != world.extract_geometry(0, world.header(cell)):
                    raise SystemExit(f"cell {cell} does not read back")
    return Figures(report.cells, report.unique_geometries, report.seconds, cpu_seconds, peak, report.bytes)


def main() -> int:
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        tenth, full = (pool.apply(measure, [share]) for share in (10, 1))
    print(f"{'cells':>8} {'geometries':>10} {'seconds':>8} {'CPU s':>6} {'peak MB':>8} {'file MB':>8}")
    for it in (tenth, full):
        print(
            f"{it.cells:8,} {it.geometries:10,} {it.seconds:8.2f} {it.cpu_seconds:6.2f}"
            f" {it.peak_bytes / 1e6:8.0f} {it.file_bytes / 1e6:8.1f}"
        )
    slower, larger = full.cpu_seconds / tenth.cpu_seconds, full.peak_bytes / tenth.peak_bytes
    print(f"Ten times the job takes {slower:.1f} times the CPU time and {larger:.1f} times the memory.")
    fits = full.seconds <= MOST_SECONDS and full.peak_bytes <= MOST_BYTES
    met = fits and max(slower, larger) <= 10 * GROWTH_ALLOWANCE
    print(f"Targets ({MOST_SECONDS} s, {MOST_BYTES / 1e6:.0f} MB, linear growth): {'met' if met else 'MISSED'}")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
