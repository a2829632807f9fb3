"""Lists the last run's failures in the config as known."""

from pathlib import Path

from fe_conformance.cli.last_run import last_report
from fe_conformance.engine.cases import load_case
from fe_conformance.engine.results import Report, case_beside
from fe_conformance.errors import UserError
from fe_conformance.report.terminal import plain, show
from fe_conformance.spec.config import Config
from fe_conformance.spec.find import CONFIG_NAME
from fe_conformance.spec.json_file import write_atomically
from fe_conformance.spec.yaml_edit import edit_list
from fe_conformance.steps import Json
from fe_conformance.wording import count

_FOLDER = "known-failures"


def accept(*, reason: str = "", config: Path | None = None, out: str | None = None) -> None:
    loaded = Config(config, out=out)
    if loaded.path is None:
        raise UserError(f"There is no {CONFIG_NAME} here or above, in which to list the failures.")
    results = Path(loaded.settings.out)
    if (report := last_report(results)) is None:
        raise UserError(f"{results} has no report. Run `fe-conformance run` first.")
    entries, files, refused = _entries(report, results, loaded, reason)
    if entries and not reason.strip():
        raise UserError("Say why these failures are accepted, with --reason TEXT.")
    outdated = {tuple(key) for key in report.outdated} | {_key(entry) for entry in entries}
    dropped = [index for index, it in enumerate(loaded.node("known_failures").each()) if _key(it.value) in outdated]
    if entries or dropped:
        edited = edit_list(loaded.path, "known_failures", dropped, entries)
        for name, source in files.items():
            write_atomically(loaded.path.parent / name, source.read_bytes())
        # Through a link, as replacing the link would part the project from its real config.
        write_atomically(loaded.path.resolve(), edited)
    ids = ", ".join(dict.fromkeys(entry["invariant"] for entry in entries))
    lines = [f"Added {count(len(entries), 'known failure')} to {loaded.path}" + (f": {ids}." if ids else ".")]
    lines += [f"Their cases are in {loaded.path.parent / _FOLDER}. Commit them with the config."] * bool(entries)
    lines += [f"Dropped {count(len(dropped), 'entry', 'entries')} that no longer held."] * bool(dropped)
    lines += ["An exception, or a fault of the adapter, cannot be accepted."] * bool(report.faults)
    show(map(plain, lines + refused))


def _key(entry: Json) -> tuple[str, ...]:
    return entry["invariant"], entry["profile"], entry["scenario"]


def _entries(
    report: Report, results: Path, config: Config, reason: str
) -> tuple[list[Json], dict[str, Path], list[str]]:
    """The entries to add, the cases that they name, and why other failures are left out."""
    entries, files, refused = [], {}, {}
    for result in (it for it in report.results if it.status == "failed"):
        for scenario, name in result.cases.items():
            case = load_case(source := case_beside(results / "report.json", name))
            if case.implementation != (label := config.settings.adapter_for(case.suite).label):
                raise UserError(f"The last run was of {case.implementation}, and the config names {label or 'none'}.")
            if Path(scenario).resolve().is_relative_to((results / "cases").resolve()):
                raise UserError(
                    "The last run was with --last-failed. Run in full first, so that no scenario is missed."
                )
            if scenario.lower().endswith(".json"):
                refused[result.invariant] = "it fails in a case under `regressions`"
            elif not case.confirmed:
                refused[result.invariant] = "its case does not fail every time"
            else:
                files[kept := f"{_FOLDER}/{source.name}"] = source
                place = {"invariant": result.invariant, "profile": result.profile, "scenario": scenario}
                entries.append(place | {"reason": reason, "case": kept})
    return entries, files, [f"Not accepted: {id}, as {why}." for id, why in refused.items()]
