"""All that a run needs, checked once and then handed whole to each worker, which may be on another machine."""

import contextlib
import difflib
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec

from fe_conformance.engine.build import build_adapters
from fe_conformance.engine.cases import Case, load_case
from fe_conformance.engine.review import upgrade
from fe_conformance.errors import UserError, suggest
from fe_conformance.spec.catalog import Catalog, read_specs
from fe_conformance.spec.config import Config, KnownFailure, Settings, name_within
from fe_conformance.spec.find import files_under
from fe_conformance.spec.model import Invariant, Suite
from fe_conformance.spec.schemas import check_value
from fe_conformance.spec.yaml_file import Node, Source
from fe_conformance.steps import Json


class Mutant(msgspec.Struct, frozen=True):
    """A mutant to hunt."""

    name: str
    suite: str
    breaks: list[str]


class Job(msgspec.Struct):
    settings: Settings
    specs: list[Source]
    params: dict[str, dict[str, Json]]
    """Each selected suite's selected profiles, with their params."""
    cases: dict[str, Case]
    """The known failures' and the regressions' cases, by path."""
    regressions: list[str]
    mutants: list[Mutant] = []
    scratch: str = ""
    stretch: int = 0
    """Set in the later rounds of a search, which run only the generated cases, at this many times their length."""
    retry: bool = False
    """Whether only the saved cases run, which are those that failed last time."""


class Task(NamedTuple):
    suite: str
    profile: str
    scenario: str
    """Empty for a profile that has none. Its task only finds out whether it is claimed, and so went unchecked."""
    saved: bool = False
    """Whether `scenario` is the path of a regression case."""


def plan_job(config: Config) -> tuple[Job, Catalog]:
    settings = config.settings
    sources = read_specs(settings.specs)
    catalog = Catalog(sources)
    _require(config.node("suites").each(), catalog.names, "suite")
    for name, node in config.node("adapters").items():
        _require_name(name, node, catalog.names, "suite")
    chosen = [_invariant(node, catalog)[0].name for node in config.node("invariants").each()]
    suites = catalog.suites(chosen or settings.suites)
    _require(config.node("profiles").each(), [name for suite in suites for name in suite.profiles], "profile")
    _require(config.node("scenarios").each(), [name for suite in suites for name in suite.scenarios], "scenario")
    params = {suite.name: _profiles(suite, settings) for suite in suites}
    for name, node in config.assignments():
        # A config's `set` may be for a suite that this call leaves out.
        _assign(name, node, catalog.suites() if node.line else suites, params)
    for node in config.node("waivers").each():
        _check_entry(node, catalog)
    for node in config.node("not_applicable").each():
        if "invariant" in node.value:
            _check_entry(node, catalog)
        else:
            owners = _owners(node["operation"], catalog, lambda it: it.adapter_operations, "operation")
            if "profile" in node.value:
                _require([node["profile"]], [name for it in owners for name in it.profiles], "profile")
    for node in config.node("require").each():
        _owners(node, catalog, lambda it: [*it.capabilities, *it.faults], "capability")
    cases = {}
    for known, node in zip(settings.known_failures, config.node("known_failures").each(), strict=False):
        _check_entry(node, catalog)
        cases[known.case] = _known_case(known, node, catalog)
    regressions = {str(path): load_case(path) for place in settings.regressions for path in _case_files(Path(place))}
    for path, case in regressions.items():
        check_case(case, path, catalog)
    selected = {suite: profiles for suite, profiles in params.items() if profiles}
    build_adapters(map(settings.adapter_for, selected), catalog)
    return Job(settings, sources, selected, cases | regressions, list(regressions)), catalog


def only_cases(job: Job, catalog: Catalog, paths: Sequence[Path]) -> Job | None:
    """A job of those saved cases that still apply, under this run's params. None if there are none."""
    settings, cases = job.settings, {}
    known = {(it.invariant, it.profile, it.scenario) for it in settings.known_failures}
    for path in paths:
        # The specs may have changed since.
        with contextlib.suppress(UserError):
            check_case(case := load_case(path), str(path), catalog)
            params = job.params.get(case.suite, {}).get(case.profile)
            chosen = not settings.invariants or case.invariant in (None, *settings.invariants)
            if params is not None and chosen and (case.invariant, case.profile, case.scenario) not in known:
                cases[str(path)] = msgspec.structs.replace(case, params=params)
    settings = msgspec.structs.replace(settings, scenarios=[], require=[], waivers=[])
    again = msgspec.structs.replace(
        job, settings=settings, cases=job.cases | cases, regressions=list(cases), retry=True
    )
    return again if cases else None


def tasks_of(job: Job, catalog: Catalog) -> list[Task]:
    if job.stretch:
        tasks = tasks_of(msgspec.structs.replace(job, stretch=0, regressions=[]), catalog)
        return [it for it in tasks if it.scenario and catalog.suite(it.suite).scenarios[it.scenario].kind == "property"]
    chosen = job.settings.scenarios
    tasks = []
    for name, profiles in job.params.items():
        suite = catalog.suite(name)
        scenarios = [it for it in suite.scenarios.values() if not chosen or it.name in chosen]
        for profile in profiles:
            own = [Task(name, profile, it.name) for it in scenarios if suite.applies(it, profile)]
            tasks += [] if job.retry else own if own or chosen else [Task(name, profile, "")]
            saved = [
                path for path in job.regressions if (job.cases[path].suite, job.cases[path].profile) == (name, profile)
            ]
            tasks += [Task(name, profile, path, saved=True) for path in saved if not chosen]
    return tasks


def check_case(case: Case, path: str, catalog: Catalog) -> Suite:
    """Holds a case file to the specs, so that a foreign or edited one never reaches an implementation."""
    hint = "If it comes from your own specs, add --specs DIR."
    if case.suite not in catalog.names:
        raise UserError(f"{path}: there is no suite {case.suite!r}. {hint}")
    suite = catalog.suite(case.suite)
    if case.profile not in suite.profiles:
        raise UserError(f"{path}: {suite.name} has no profile {case.profile!r}. {hint}")
    if case.invariant is not None and case.invariant not in suite.invariants:
        raise UserError(f"{path}: {suite.name} has no invariant {case.invariant!r}. {hint}")
    for name in case.params.keys() - suite.params.keys():
        # Any other unknown param may be from a spec of the user's own, or from another release.
        if meant := difflib.get_close_matches(name, suite.params.keys() - case.params.keys(), n=1, cutoff=0.8):
            raise UserError(f"{path}: {suite.name} has no param {name!r}. Did you mean {meant[0]!r}?")
    for name in case.params.keys() & suite.params.keys():
        check_value(Node(case.params[name], path, 0, {}), suite.params[name], name)
    upgrade(case, suite)
    for number, step in enumerate(case.steps, 1):
        operation = suite.operations.get(step.op)
        if operation is None or operation.by == "driver" or not operation.args_validator.is_valid(step.args):
            raise UserError(f"{path}: step {number}, {step.op!r}, does not fit the operations of {suite.name}.")
    return suite


def _require(nodes: Sequence[Node], known: Sequence[str], kind: str) -> None:
    for node in nodes:
        _require_name(node.value, node, known, kind)


def _require_name(name: str, node: Node, known: Sequence[str], kind: str) -> None:
    if name not in known:
        raise node.error(f"there is no {kind} {name!r}. {suggest(name, set(known))}")


def _owners(node: Node, catalog: Catalog, names: Callable[[Suite], Collection[str]], kind: str) -> list[Suite]:
    """The suites that have what the node names, as `name` or as `suite.name`."""
    owner = node.value.rpartition(".")[0]
    suites = catalog.suites([owner] if owner in catalog.names else [])
    if owners := [suite for suite in suites if name_within(suite.name, node.value) in names(suite)]:
        return owners
    known = {f"{suite.name}.{name}" if owner else name for suite in suites for name in names(suite)}
    raise node.error(f"there is no {kind} {node.value!r}. {suggest(node.value, known)}")


def _profiles(suite: Suite, settings: Settings) -> dict[str, Json]:
    names = [name for name in suite.profiles if not settings.profiles or name in settings.profiles]
    return {name: dict(suite.profiles[name].params) for name in names}


def _assign(name: str, node: Node, suites: Sequence[Suite], params: dict[str, dict[str, Json]]) -> None:
    """`param` sets it in every suite that has it, and `suite.param` in one."""
    owner, _, param = name.rpartition(".")
    owners = [suite for suite in suites if param in suite.params and owner in ("", suite.name)]
    if not owners:
        known = {f"{suite.name}.{it}" if owner else it for suite in suites for it in suite.params}
        raise node.error(f"there is no param {name!r}. {suggest(name, known)}")
    for suite in owners:
        check_value(node, suite.params[param], f"{suite.name}.{param}")
        for values in params.get(suite.name, {}).values():
            values[param] = node.value


def _invariant(node: Node, catalog: Catalog) -> tuple[Suite, Invariant]:
    try:
        return catalog.invariant(node.value)
    except UserError as error:
        raise node.error(str(error)) from None


def _check_entry(node: Node, catalog: Catalog) -> None:
    suite, invariant = _invariant(node["invariant"], catalog)
    if "profile" in node.value:
        _require([node["profile"]], [name for name in suite.profiles if suite.applies(invariant, name)], "profile")
    if "scenario" in node.value:
        names = [name for name, it in suite.scenarios.items() if suite.applies(it, node.value["profile"])]
        _require([node["scenario"]], names, "scenario")


def _known_case(known: KnownFailure, node: Node, catalog: Catalog) -> Case:
    try:
        case = load_case(Path(known.case))
        check_case(case, known.case, catalog)
    except UserError as error:
        raise node["case"].error(str(error)) from None
    if (case.invariant, case.profile) != (known.invariant, known.profile):
        raise node["case"].error(f"this case is of {case.invariant} under {case.profile}, which the entry is not.")
    return case


def _case_files(place: Path) -> list[Path]:
    return files_under(place, [".json"]) if place.is_dir() else [place]
