import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fe_conformance.cli import options
from fe_conformance.errors import UserError, suggest

if TYPE_CHECKING:
    from fe_conformance.engine.job import Job, Quarry


def mutants(
    *,
    suites: options.Suites = None,
    names: Annotated[list[str] | None, typer.Option("--mutant", metavar="NAME", help="Only this one.")] = None,
    seed: options.Seed = None,
    effort: options.Effort = None,
    jobs: options.Jobs = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Save each shrunk case as DIR/MUTANT/ID.json.")
    ] = None,
    as_json: options.AsJson = False,
) -> None:
    """Show which invariants catch which mutants. Fails if a mutant survives or an invariant catches none."""
    import msgspec

    from fe_conformance.cli.progress import run_with_progress
    from fe_conformance.engine.cases import save_case
    from fe_conformance.engine.hunt import Catch
    from fe_conformance.engine.job import plan_job
    from fe_conformance.report.matrix import matrix, matrix_json, shortfalls
    from fe_conformance.report.terminal import show
    from fe_conformance.spec.config import Config

    # This tests the shipped suites, so a project's config has no say.
    job, catalog = plan_job(Config(discover=False, suites=suites, seed=seed, effort=effort, jobs=jobs))
    job.quarries = _quarries(job, names or [])
    results = run_with_progress(job, catalog).results
    catches = sorted(
        (msgspec.json.decode(it, type=Catch) for it in results), key=lambda it: job.quarries.index(it.quarry)
    )
    for catch in catches if out else ():
        for id, case in catch.cases.items():
            save_case(case, Path(out or "") / catch.quarry.name / f"{id}.json")
    hunted = catalog.suites([quarry.suite for quarry in job.quarries])
    problems = shortfalls(catches, [] if names else catalog.suites(list(job.params)))
    if as_json:
        print(json.dumps(matrix_json(catches, problems), indent=2))
    else:
        show(matrix(catches, hunted, problems))
    raise typer.Exit(1 if problems else 0)


def _quarries(job: "Job", names: list[str]) -> list["Quarry"]:
    from fe_conformance.engine.job import Quarry
    from fe_reference.mutants import mutants_of

    known = {
        name: Quarry(name, suite, list(it.breaks)) for suite in job.params for name, it in mutants_of(suite).items()
    }
    for name in names:
        if name not in known:
            raise UserError(f"There is no mutant {name!r}. {suggest(name, known)}")
    if not known:
        raise UserError("These suites have no mutants.")
    return [known[name] for name in dict.fromkeys(names or known)]
