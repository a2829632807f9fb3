from pathlib import Path
from typing import Any

import msgspec

from fe_conformance.cli.last_run import failed_cases, last_report
from fe_conformance.cli.settings import load_config
from fe_conformance.engine.build import build_adapters
from fe_conformance.engine.cases import Case, load_case
from fe_conformance.engine.causes import Failure, group_by_cause
from fe_conformance.engine.job import Job, check_case
from fe_conformance.engine.runner import Outcome, replay_case
from fe_conformance.engine.verdict import is_exception
from fe_conformance.errors import UserError, suggest
from fe_conformance.report.github import commands_ignored
from fe_conformance.report.terminal import case_story, plain, show
from fe_conformance.spec.catalog import Catalog, read_specs
from fe_conformance.spec.config import Config
from fe_conformance.spec.find import files_under
from fe_conformance.spec.schemas import check_value
from fe_conformance.wording import count


def run_again(case: Case, path: Path, config: Config, *, debug: bool = False) -> Outcome:
    """Runs a case on the configured implementation, in a new process. Nothing in the case chooses what is run."""
    sources = read_specs(config.settings.specs)
    catalog = Catalog(sources)
    suite = check_case(case, str(path), catalog)
    params = dict(case.params)
    for name, node in config.assignments():
        # Only `--set`, which has no line, wins over the params that the case was saved with.
        if not node.line:
            param = name.removeprefix(f"{suite.name}.")
            if param not in suite.params:
                raise node.error(f"{suite.name} has no param {param!r}. {suggest(param, suite.params)}")
            check_value(node, suite.params[param], param)
            params[param] = node.value
    build_adapters([config.settings.adapter_for(suite.name)], catalog)
    job = Job(config.settings, sources, {}, {}, [])
    return replay_case(msgspec.structs.replace(case, params=params), job, catalog, debug=debug)


def conclude(saved: Case, outcome: Outcome) -> tuple[int, str]:
    """The exit code of a replay, and the same in words."""
    if outcome.faults and all(map(is_exception, outcome.faults)):
        code, verdict = 3, "the engine raised an exception"
    elif outcome.faults:
        code, verdict = 3, "the adapter crashed, hung or broke the protocol"
    elif outcome.skipped:
        code, verdict = 3, f"the case cannot run, as {outcome.skipped}"
    elif saved.invariant in outcome.failures:
        code, verdict = 1, f"{saved.invariant} fails again"
    elif outcome.failures:
        code, verdict = 1, f"the case now breaks {', '.join(outcome.failures)}"
    else:
        checks = outcome.checks.get(saved.invariant or "", 0)
        code, verdict = 0, f"the case passes: {count(outcome.steps, 'step')}"
        verdict += f", {count(checks, 'check')} of {saved.invariant}" if saved.invariant else ""
    return code, verdict


def replay(places: list[Path], *, pdb: bool = False, headed: bool = False, **flags: Any) -> int:
    loaded = load_config(**flags)
    cases = {path: load_case(path) for place in places for path in _case_files(place)}
    with commands_ignored():
        if len(cases) == 1:
            return _replay(*next(iter(cases.items())), loaded, pdb, headed)
        codes = []
        for path, saved in cases.items():
            show([plain(str(path), "bold")])
            codes.append(_replay(path, saved, loaded, pdb, headed))
    show([plain(f"\n{codes.count(0)} of {len(codes)} cases pass.", "bold red" if any(codes) else "bold green")])
    return max(codes)


def _case_files(place: Path) -> list[Path]:
    """A results folder also holds the cases of earlier runs, so its report says which are meant."""
    if not place.is_dir():
        return [place]
    found = failed_cases(place) if last_report(place) else files_under(place, [".json"])
    if not found:
        raise UserError(f"{place}: this folder has no failing case to replay.")
    return found


def _replay(case: Path, saved: Case, loaded: Config, pdb: bool, headed: bool) -> int:
    adapter = loaded.settings.adapter_for(saved.suite)
    if pdb and (adapter.command or adapter.page):
        raise UserError("--pdb debugs a Python implementation. Name it with --impl.")
    if headed and not adapter.page:
        raise UserError("--headed shows a game that runs in a browser. Name its adapter with --page.")
    if not loaded.names_implementation(saved.suite) and saved.implementation != adapter.label:
        check_case(saved, str(case), Catalog(read_specs(loaded.settings.specs)))
        # The reference passes every case, so running it unasked would call any fault fixed.
        raise UserError(
            f"This case is from {saved.implementation or 'an unnamed implementation'}, and nothing here says what to "
            "run it on. Replay it in your project's folder, or give --config, --impl, --command or --page."
        )
    outcome = run_again(saved, case, loaded, debug=pdb or headed)
    failures = [Failure(id, it, outcome.contexts[id]) for id, it in outcome.failures.items()]
    for cause, *others in group_by_cause(sorted(failures, key=lambda it: it.id != saved.invariant)):
        show(case_story(cause.case, [it.id for it in others]))
    for fault in outcome.faults:
        show(case_story(fault))
    code, verdict = conclude(saved, outcome)
    show([plain(f"On {adapter.label}, {verdict}.", "bold red" if code else "bold green")])
    return code
