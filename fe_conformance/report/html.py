"""One self-contained page, with a picture of each failure."""

import base64
from pathlib import Path

import jinja2

from fe_conformance.engine.cases import Case
from fe_conformance.engine.results import Result
from fe_conformance.engine.verdict import Verdict
from fe_conformance.report.text import UNCONFIRMED, headline, log_lines, printable, sentence, step_lines


def _picture(case: Case) -> str:
    # The viewer is imported only when something has failed.
    from fe_viewer.picture import failure_png

    return base64.b64encode(failure_png(case)).decode()


def html_page(verdict: Verdict) -> str:
    suites: dict[str, dict[str, dict[str, Result]]] = {}
    for result in verdict.report.results:
        suites.setdefault(result.suite, {}).setdefault(result.invariant, {})[result.profile] = result
    environment = jinja2.Environment(
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    template = environment.from_string(Path(__file__).with_name("report.html.jinja").read_text(encoding="utf-8"))
    return template.render(
        report=verdict.report,
        suites=suites,
        cases=verdict.cases,
        picture=_picture,
        step_lines=step_lines,
        log_lines=log_lines,
        entries=verdict.entries,
        anchors={id: group[0] for group in verdict.report.causes for id in group},
        headline=headline,
        sentence=sentence,
        unconfirmed=UNCONFIRMED,
    )
