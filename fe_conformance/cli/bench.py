import math
from collections.abc import Sequence
from typing import Any

from fe_conformance.cli.settings import load_config
from fe_conformance.engine.job import plan_job
from fe_conformance.engine.runner import open_runner
from fe_conformance.engine.timing import Timing, time_workload
from fe_conformance.errors import AdapterFault
from fe_conformance.report.terminal import plain, show, table
from fe_conformance.spec.model import Workload

# Within this factor of each other, two timings on a shared machine are the same.
_FLAT_WITHIN = 1.5


def bench(**flags: Any) -> None:
    job, catalog = plan_job(load_config(**flags))
    timed = False
    with open_runner(job, catalog) as runner:
        for suite, names in job.params.items():
            for profile in names:
                link, target = runner.target(suite, profile)
                if target is None:
                    continue
                for workload in target.suite.workloads:
                    timings = [it for size in workload.sizes if (it := time_workload(target, link, workload, size))]
                    timed |= bool(timings)
                    _show(f"{suite}/{profile}", workload, timings)
                if not job.settings.profiles:
                    break
    if not timed:
        raise AdapterFault("the implementation claims nothing that has a workload")
    show([plain("Times include the adapter's shim and the pipe, which cost some microseconds a step.", "dim")])


def _show(where: str, workload: Workload, timings: Sequence[Timing]) -> None:
    parts = [plain(f"{where}: {workload.name}", "bold")]
    if rows := [[f"  {it.size:,}", _duration(it.seconds_per_unit)] for it in timings]:
        parts.append(table([f"  {workload.size}", f"per {workload.unit}"], rows))
    parts.append(plain(f"  {_growth(timings)}"))
    if workload.published:
        parts.append(plain(f"  Published, from other hardware: {workload.published}"))
    show([*parts, plain("")])


def _duration(seconds: float) -> str:
    unit, scale = next((it for it in (("s", 1), ("ms", 1e3), ("µs", 1e6)) if seconds * it[1] >= 1), ("ns", 1e9))
    return f"{seconds * scale:.1f} {unit}"


def _growth(timings: Sequence[Timing]) -> str:
    if len(timings) < 2:
        return "The implementation lacks an operation for this, or its declared inputs rule out some sizes."
    first, last = timings[0], timings[-1]
    ratio, span = last.seconds_per_unit / first.seconds_per_unit, last.size / first.size
    if ratio <= _FLAT_WITHIN or span == 1:
        return f"Flat or falling: {ratio:.2f} times the cost at {span:.3g} times the size."
    return f"Growing like size^{math.log(ratio, span):.1f}: {ratio:.1f} times the cost at {span:.3g} times the size."
