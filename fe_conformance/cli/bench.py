import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from fe_conformance.cli import options
from fe_conformance.errors import AdapterFault

if TYPE_CHECKING:
    from fe_conformance.engine.timing import Timing

# Within this factor of each other, two timings on a shared machine are the same.
_FLAT_WITHIN = 1.5


def bench(
    *,
    impl: options.Impl = None,
    command: options.Command = None,
    python: options.Python = None,
    suites: options.Suites = None,
    profiles: options.Profiles = None,
    set: options.Assignments = None,
    specs: options.Specs = None,
    timeout: options.Timeout = None,
    startup_timeout: options.Startup = None,
    config: options.ConfigFile = None,
) -> None:
    """Time an implementation at several sizes.

    It uses each suite's first claimed profile, or those named. Timings never decide conformance.
    """
    loaded = options.load_config(**locals())

    from fe_conformance.engine.job import plan_job
    from fe_conformance.engine.runner import open_runner
    from fe_conformance.engine.timing import time_workload
    from fe_conformance.report.terminal import plain, show, table

    job, catalog = plan_job(loaded)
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
                    rows = [[f"  {it.size:,}", _duration(it.seconds_per_unit)] for it in timings]
                    show([plain(f"{suite}/{profile}: {workload.name}", "bold")])
                    show([table([f"  {workload.size}", f"per {workload.unit}"], rows)] if rows else [])
                    show([plain(f"  {_growth(timings)}")])
                    show(
                        [plain(f"  Published, from other hardware: {workload.published}")] if workload.published else []
                    )
                    show([plain("")])
                if not job.settings.profiles:
                    break
    if not timed:
        raise AdapterFault("the implementation claims nothing that has a workload")
    show([plain("Times include the adapter's shim and the pipe, which cost some microseconds a step.", "dim")])


def _duration(seconds: float) -> str:
    unit, scale = next((it for it in (("s", 1), ("ms", 1e3), ("µs", 1e6)) if seconds * it[1] >= 1), ("ns", 1e9))
    return f"{seconds * scale:.1f} {unit}"


def _growth(timings: Sequence["Timing"]) -> str:
    if len(timings) < 2:
        return "The implementation lacks an operation for this, or its declared inputs rule out some sizes."
    first, last = timings[0], timings[-1]
    ratio, span = last.seconds_per_unit / first.seconds_per_unit, last.size / first.size
    if ratio <= _FLAT_WITHIN or span == 1:
        return f"Flat or falling: {ratio:.2f} times the cost at {span:.3g} times the size."
    return f"Growing like size^{math.log(ratio, span):.1f}: {ratio:.1f} times the cost at {span:.3g} times the size."
