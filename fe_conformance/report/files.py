"""Writes a run's results folder."""

import os
from pathlib import Path

import msgspec

from fe_conformance.engine.cases import save_case
from fe_conformance.engine.verdict import Verdict
from fe_conformance.errors import UserError
from fe_conformance.report.earlier import REPORTS, SET_ASIDE
from fe_conformance.report.html import html_page
from fe_conformance.report.junit import junit_xml
from fe_conformance.spec.json_file import write_atomically


def write_reports(verdict: Verdict, out: Path) -> None:
    # Cases come first, so that a report never names one that is not there.
    for path, case in verdict.cases.items():
        save_case(case, out / path)
    write_atomically(out / "report.html", html_page(verdict).encode())
    write_atomically(out / "junit.xml", junit_xml(verdict))
    write_atomically(out / "report.json", msgspec.json.format(msgspec.json.encode(verdict.report)) + b"\n")
    for name in REPORTS:
        (out / f"{name}{SET_ASIDE}").unlink(missing_ok=True)


def prepare_folder(out: Path) -> None:
    """Finds out before the run, not after it, that its results could not be kept."""
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UserError(f"{out} cannot be the results folder: {error.strerror}.") from None
    if not os.access(out, os.W_OK):
        raise UserError(f"{out} cannot be the results folder: it is read-only.")
