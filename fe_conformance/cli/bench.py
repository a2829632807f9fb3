import math
from collections.abc import Sequence
from typing import Any

from fe_conformance.cli.settings import load_config
from fe_conformance.engine.job import plan_job
from fe_conformance.engine.runner import open_runner
from fe_conformance.engine.timing import Timing, time_workload
from fe_conformance.errors import AdapterFault, suggest
from fe_conformance.report.terminal import plain, show, table
from fe_conformance.spec.catalog import Catalog
from fe_conformance.spec.config import Budget, Config
from fe_conformance.spec.model import Workload
from fe_conformance.wording import count

# Within this factor of each other, two timings on a shared machine are the same.
_FLAT_WITHIN = 1.5


def bench(**flags: Any) -> int:
    job, catalog = plan_job(config := load_config(**flags))
    _check_budgets(config, catalog)
    timed: dict[str, list[Timing]] = {}
    with open_runner(job, catalog) as runner:
        for suite, names in job.params.items():
            for profile in names:
                link, target = runner.target(suite, profile)
                if target is None:
                    continue
                for workload in target.suite.workloads:
                    timings = [it for size in workload.sizes if (it := time_workload(target, link, workload, size))]
                    timed.setdefault(f"{suite}.{workload.name}", []).extend(timings)
                    _show(f"{suite}/{profile}", workload, timings)
                if not job.settings.profiles:
                    break
    if not any(timed.values()):
        raise AdapterFault("the implementation claims nothing that has a workload")
    show([plain("Times include the adapter's shim and the pipe, which cost some microseconds a step.", "dim")])
    budgets = [it for it in job.settings.budgets if it.workload.partition(".")[0] in job.params]
    broken = [problem for it in budgets for problem in _over_budget(it, timed.get(it.workload, []))]
    show(plain(problem, "bold red") for problem in broken)
    show([plain(f"Within {count(len(budgets), 'budget')}.", "bold green")] * bool(budgets and not broken))
    return 1 if broken else 0


def _check_budgets(config: Config, catalog: Catalog) -> None:
    for node in config.node("budgets").each():
        known = {f"{suite.name}.{it.name}": it for suite in catalog.suites() for it in suite.workloads}
        if (name := node.value["workload"]) not in known:
            raise node["workload"].error(f"there is no workload {name!r}. {suggest(name, known)}")
        if "size" in node.value and node.value["size"] not in known[name].sizes:
            raise node["size"].error(f"{name} is timed at the sizes {', '.join(map(str, known[name].sizes))}.")


def _over_budget(budget: Budget, timings: Sequence[Timing]) -> list[str]:
    timings = [it for it in timings if budget.size in (None, it.size)]
    if not timings:
        return [f"{budget.workload} has a budget, and could not be timed."]
    limit = budget.microseconds / 1e6
    return [
        f"{budget.workload} takes {_duration(it.seconds_per_unit)} at size {it.size:,}, over its {_duration(limit)}."
        for it in timings
        if it.seconds_per_unit > limit
    ]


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
