"""What the last run left in its results folder."""

from pathlib import Path

from fe_conformance.engine.results import Report, case_beside, load_report
from fe_conformance.report.earlier import SET_ASIDE


def last_report(out: Path) -> Report | None:
    """That of the last run which came to an end, even if a later one has set it aside."""
    paths = [out / f"report.json{ending}" for ending in ("", SET_ASIDE)]
    return next((load_report(path) for path in paths if path.is_file()), None)


def failed_cases(out: Path) -> list[Path]:
    """The shortest case of each failure and fault that is not a known one."""
    report = last_report(out)
    if report is None:
        return []
    names = [it.case for it in report.results if it.status == "failed"] + [it.case for it in report.faults]
    paths = [case_beside(out / "report.json", name) for name in dict.fromkeys(names) if name]
    return [path for path in paths if path.is_file()]
