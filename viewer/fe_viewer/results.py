"""The failures that a run left in its results folder."""

from dataclasses import dataclass
from pathlib import Path

from fe_conformance.engine.results import case_beside, load_report
from fe_conformance.errors import UserError

REPORT_NAME = "report.json"


@dataclass(frozen=True)
class Failure:
    name: str
    note: str
    says: str
    path: Path
    follows: bool = False
    """Whether the failure above it has the same cause."""


def read_failures(folder: Path) -> list[Failure]:
    path = folder / REPORT_NAME
    if not path.is_file():
        raise UserError(f"{folder} has no {REPORT_NAME}. Name a case file, or the folder that `run` wrote.")
    report = load_report(path)
    failures = [
        Failure(f"{fault.suite}: broke down", fault.profile, fault.message, case_beside(path, fault.case))
        for fault in report.faults
        if fault.case
    ]
    # Each cause comes before what it also breaks, and the known failures last.
    causes = {id: group[0] for group in report.causes for id in group}
    order = {id: index for index, id in enumerate(causes)}
    for result in sorted(report.results, key=lambda it: (it.status == "known-failure", order.get(it.invariant, 0))):
        if result.case:
            known = result.status == "known-failure"
            follows = not known and causes.get(result.invariant, result.invariant) != result.invariant
            note = result.profile + ", known" * known
            failures.append(Failure(result.invariant, note, result.says, case_beside(path, result.case), follows))
    return failures
