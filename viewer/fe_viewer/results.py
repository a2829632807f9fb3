"""The failures that a run left in its results folder."""

from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

from msgspec import Struct

from fe_conformance.errors import UserError
from fe_conformance.spec.json_file import read_versioned

REPORT_NAME = "report.json"
_REPORT_FORMAT = 1


class _Result(Struct):
    suite: str
    profile: str
    invariant: str | None = None
    status: str = "error"
    says: str = ""
    case: str | None = None


class _Report(Struct):
    results: list[_Result]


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
    report = read_versioned(path, _Report, "report", _REPORT_FORMAT)
    failures: dict[str, Failure] = {}
    for result in sorted(report.results, key=lambda result: result.status == "known-failure"):
        if result.case:
            # Windows' rules take both kinds of slash, and know every way of naming another drive or machine.
            where = PureWindowsPath(result.case)
            if where.anchor or ".." in where.parts or "\0" in result.case:
                raise UserError(f"{path}: the case {result.case!r} is not inside the report's folder.")
            note = result.profile + (", known" if result.status == "known-failure" else "")
            name = result.invariant or f"{result.suite}: adapter fault"
            failures.setdefault(result.case, Failure(name, note, result.says, folder.joinpath(*where.parts)))
    return list(failures.values())
