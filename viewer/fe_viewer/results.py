"""The failures that a run left in its results folder."""

from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

from fe_conformance.engine.verdict import REPORT_FORMAT, Report
from fe_conformance.errors import UserError
from fe_conformance.spec.json_file import read_versioned

REPORT_NAME = "report.json"


@dataclass(frozen=True)
class Failure:
    name: str
    note: str
    says: str
    path: Path


def read_failures(folder: Path) -> list[Failure]:
    path = folder / REPORT_NAME
    if not path.is_file():
        raise UserError(f"{folder} has no {REPORT_NAME}. Name a case file, or the folder that `run` wrote.")
    report = read_versioned(path, Report, "report", REPORT_FORMAT)
    failures = [
        Failure(f"{fault.suite}: adapter fault", fault.profile, fault.message, _inside(path, fault.case))
        for fault in report.faults
        if fault.case
    ]
    for result in sorted(report.results, key=lambda result: result.status == "known-failure"):
        if result.case:
            note = result.profile + ", known" * (result.status == "known-failure")
            failures.append(Failure(result.invariant, note, result.says, _inside(path, result.case)))
    return failures


def _inside(report: Path, case: str) -> Path:
    # Windows' rules take both kinds of slash, and know every way of naming another drive or machine.
    where = PureWindowsPath(case)
    if where.anchor or ".." in where.parts or "\0" in case:
        raise UserError(f"{report}: the case {case!r} is not inside the report's folder.")
    return report.parent.joinpath(*where.parts)
