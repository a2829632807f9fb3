import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from fe_conformance.cli.progress import run_with_progress
from fe_conformance.cli.settings import load_config
from fe_conformance.engine.build import build_adapters
from fe_conformance.engine.cases import save_case
from fe_conformance.engine.hunt import Catch
from fe_conformance.engine.job import Job, Mutant, plan_job
from fe_conformance.errors import UserError, suggest
from fe_conformance.report.matrix import matrix, matrix_json, shortfalls
from fe_conformance.report.terminal import show
from fe_conformance.spec.catalog import Catalog, read_specs
from fe_conformance.spec.config import Config
from fe_conformance.spec.model import Suite
from fe_conformance.spec.yaml_file import Node
from fe_conformance.steps import Json
from fe_reference.mutants import mutants_of


def mutants(*, names: Sequence[str] = (), out: Path | None = None, as_json: bool = False, **flags: Any) -> int:
    job, catalog, known, judged = _projects(names, flags) or _shipped(flags)
    for name in names:
        if name not in known:
            raise UserError(f"There is no mutant {name!r}. {suggest(name, known)}")
    if not known:
        raise UserError("These suites have no mutants.")
    job.mutants = [known[name] for name in dict.fromkeys(names or known)]
    build_adapters([job.settings.mutants[it.name] for it in job.mutants if it.name in job.settings.mutants], catalog)
    results = run_with_progress(job, catalog).results
    catches = sorted(
        (msgspec.json.decode(it, type=Catch) for it in results), key=lambda it: job.mutants.index(it.mutant)
    )
    if out:
        for catch in catches:
            for id, case in catch.cases.items():
                save_case(case, out / catch.mutant.name / f"{id}.json")
    hunted = catalog.suites([mutant.suite for mutant in job.mutants])
    problems = shortfalls(catches, [] if names else judged)
    if as_json:
        print(json.dumps(matrix_json(catches, problems), indent=2))
    else:
        show(matrix(catches, hunted, problems))
    return 1 if problems else 0


class _Plan(NamedTuple):
    job: Job
    catalog: Catalog
    known: dict[str, Mutant]
    judged: list[str]
    """The invariants that each have to catch one of them."""


def _projects(names: Sequence[str], flags: Json) -> _Plan | None:
    """None unless the config lists mutants of the suites that are asked for."""
    config = load_config(runs=False, **flags)
    if not config.settings.mutants or (names and all(it in mutants_of(it.partition(".")[0]) for it in names)):
        return None
    job, catalog = plan_job(config)
    listed = [_own(name, node, config, catalog) for name, node in config.node("mutants").items()]
    if not (known := {it.name: it for it in listed if it.suite in job.params}):
        return None
    # The shipped invariants have mutants of their own.
    return _Plan(job, catalog, known, [id for suite in job.params for id in _added(catalog.suite(suite))])


def _shipped(flags: Json) -> _Plan:
    """These are the reference's mutants, so a project's config has no say."""
    catalog = Catalog(read_specs(flags.get("specs", [])))
    suites = flags.get("suites") or [name for name in catalog.names if "specs" in flags and _added(catalog.suite(name))]
    for name in sorted({*suites} - {*Catalog().names}):
        if name in Catalog(read_specs(load_config(runs=False, **flags).settings.specs)).names:
            raise UserError(f"{name} has no mutants. List some under `mutants` in the config: see docs/new-suite.md.")
    settings: Json = flags | {"suites": suites, "config": None}
    job, catalog = plan_job(Config(discover=False, **settings))
    known = {
        name: Mutant(name, suite, list(it.breaks)) for suite in job.params for name, it in mutants_of(suite).items()
    }
    return _Plan(job, catalog, known, [id for suite in job.params for id in catalog.suite(suite).invariants])


def _added(suite: Suite) -> list[str]:
    """The invariants that come from the user's specs."""
    shipped = Catalog()
    given = shipped.suite(suite.name).invariants if suite.name in shipped.names else {}
    return [id for id in suite.invariants if id not in given]


def _own(name: str, node: Node, config: Config, catalog: Catalog) -> Mutant:
    suites = set()
    for id in node["breaks"].each():
        try:
            suites.add(catalog.invariant(id.value)[0].name)
        except UserError as error:
            raise id.error(str(error)) from None
    if len(suites) > 1:
        raise node["breaks"].error("these are of several suites. Make a mutant for each.")
    (suite,), adapter = suites, config.settings.mutants[name]
    if not adapter.label or adapter == config.settings.adapter_for(suite):
        raise node.error("nothing here names a faulty implementation. Add `impl`, `command` or `env`.")
    return Mutant(name, suite, node["breaks"].value)
