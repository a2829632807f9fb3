"""Annotations and a step summary, for a run under GitHub Actions."""

import contextlib
import html
import os
import secrets
from collections.abc import Iterator

from fe_conformance.engine.verdict import Verdict
from fe_conformance.report.text import headline, printable, story_lines


def in_github_actions() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


@contextlib.contextmanager
def commands_ignored() -> Iterator[None]:
    """The runner obeys any line that starts with `::`, which an engine's own text must not be able to do."""
    if not in_github_actions():
        yield
        return
    token = secrets.token_hex(16)
    print(f"::stop-commands::{token}", flush=True)
    try:
        yield
    finally:
        print(f"::{token}::", flush=True)


def publish(verdict: Verdict) -> None:
    stories = [
        (headline(verdict.cases[path]), story_lines(verdict.cases[path], also)) for path, also in verdict.entries
    ]
    problems = [("fe-conformance", [problem]) for problem in verdict.stale + verdict.unchecked]
    if verdict.report.exit_code and not (stories or problems):
        problems = [("fe-conformance", [verdict.report.summary])]
    for title, lines in stories + problems:
        named = _escaped(title).replace(":", "%3A").replace(",", "%2C")
        print(f"::error title={named}::{_escaped(chr(10).join(lines))}")
    if path := os.environ.get("GITHUB_STEP_SUMMARY"):
        parts = [_element("h3", verdict.report.summary)]
        parts += [_element("h4", title) + _element("pre", "\n".join(lines)) for title, lines in stories]
        parts += [_element("p", note) for note in verdict.report.notes]
        # The verdict does not depend on the summary.
        with contextlib.suppress(OSError), open(path, "a", encoding="utf-8") as summary:
            summary.write("\n".join(parts) + "\n\n")


def _escaped(text: str) -> str:
    return printable(text).replace("%", "%25").replace("\n", "%0A")


def _element(tag: str, text: str) -> str:
    """Markdown is not read inside a block of HTML, which only a blank line would end."""
    return f"<{tag}>{html.escape(printable(text)).replace(chr(10), '&#10;')}</{tag}>"
