import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec

from fe_conformance.cli.progress import run_with_progress
from fe_conformance.engine.cases import save_case
from fe_conformance.engine.hunt import Catch
from fe_conformance.engine.job import Job, Mutant, plan_job
from fe_conformance.errors import UserError, suggest
from fe_conformance.report.matrix import matrix, matrix_json, shortfalls
from fe_conformance.report.terminal import show
from fe_conformance.spec.config import Config
from fe_reference.mutants import mutants_of


def mutants(*, names: Sequence[str] = (), out: Path | None = None, as_json: bool = False, **flags: Any) -> int:
    # This tests the shipped suites, so a project's config has no say.
    job, catalog = plan_job(Config(discover=False, **flags))
    job.mutants = _chosen(job, names)
    results = run_with_progress(job, catalog).results
    catches = sorted(
        (msgspec.json.decode(it, type=Catch) for it in results), key=lambda it: job.mutants.index(it.mutant)
    )
    if out:
        for catch in catches:
            for id, case in catch.cases.items():
                save_case(case, out / catch.mutant.name / f"{id}.json")
    hunted = catalog.suites([mutant.suite for mutant in job.mutants])
    problems = shortfalls(catches, [] if names else catalog.suites(list(job.params)))
    if as_json:
        print(json.dumps(matrix_json(catches, problems), indent=2))
    else:
        show(matrix(catches, hunted, problems))
    return 1 if problems else 0


def _chosen(job: Job, names: Sequence[str]) -> list[Mutant]:
    known = {
        name: Mutant(name, suite, list(it.breaks)) for suite in job.params for name, it in mutants_of(suite).items()
    }
    for name in names:
        if name not in known:
            raise UserError(f"There is no mutant {name!r}. {suggest(name, known)}")
    if not known:
        raise UserError("These suites have no mutants.")
    return [known[name] for name in dict.fromkeys(names or known)]
