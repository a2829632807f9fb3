"""A run's results, as report.json holds them."""

from pathlib import Path, PureWindowsPath
from typing import Literal

import msgspec

from fe_conformance.errors import UserError
from fe_conformance.spec.json_file import read_versioned

REPORT_FORMAT = 1

Status = Literal["passed", "failed", "known-failure", "unsupported", "not-exercised", "error"]


class Result(msgspec.Struct):
    suite: str
    profile: str
    invariant: str
    status: Status
    checks: int
    case: str | None
    says: str = ""
    note: str = ""
    waived: bool = False
    cases: dict[str, str] = {}


class Fault(msgspec.Struct):
    suite: str
    profile: str
    scenario: str
    message: str
    case: str | None


class Report(msgspec.Struct, kw_only=True):
    format: int = REPORT_FORMAT
    implementation: str = ""
    seed: int = 0
    effort: str = "normal"
    steps: int
    seconds: float = 0
    exit_code: int = 0
    summary: str = ""
    results: list[Result]
    faults: list[Fault] = []
    notes: list[str] = []
    causes: list[list[str]] = []
    """The failed invariants in groups, each led by the one that is nearest to the mistake."""
    outdated: list[tuple[str, str, str]] = []
    """The invariant, profile and scenario of each known failure that no longer holds."""


def load_report(path: Path) -> Report:
    return read_versioned(path / "report.json" if path.is_dir() else path, Report, "report", REPORT_FORMAT)


def case_beside(report: Path, case: str) -> Path:
    # Windows' rules take both kinds of slash, and know every way of naming another drive or machine.
    where = PureWindowsPath(case)
    if where.anchor or ".." in where.parts or "\0" in case:
        raise UserError(f"{report}: the case {case!r} is not inside the report's folder.")
    return report.parent.joinpath(*where.parts)
