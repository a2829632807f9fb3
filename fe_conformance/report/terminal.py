"""The run's result, for a person at a terminal."""

import io
import os
import shutil
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from rich.console import Console
from rich.text import Text

from fe_conformance.adapter.platform import join_command
from fe_conformance.engine.cases import Case
from fe_conformance.engine.results import Result
from fe_conformance.engine.statuses import NOT_CHOSEN
from fe_conformance.engine.verdict import Verdict
from fe_conformance.report.text import headline, log_lines, printable, story_lines
from fe_conformance.spec.config import Config
from fe_conformance.spec.find import CONFIG_NAME

STYLES = {"passed": "green", "failed": "bold red", "error": "bold red", "not-exercised": "yellow"}


def plain(text: str, style: str = "") -> Text:
    return Text(printable(text), style)


def show(parts: Iterable[Text], console: Console | None = None) -> None:
    console = console or Console(highlight=False)
    for part in parts:
        # The terminal wraps long lines itself, which keeps a command whole for copying.
        console.print(part, soft_wrap=True)


def as_text(parts: Iterable[Text]) -> str:
    output = io.StringIO()
    show(parts, Console(file=output, color_system=None))
    return output.getvalue()


def table(header: Sequence[str], rows: Iterable[Sequence[str | Text]]) -> Text:
    cells = [[plain(title, "bold") for title in header]]
    cells += [[plain(cell) if isinstance(cell, str) else cell for cell in row] for row in rows]
    widths = [max(cell.cell_len for cell in column) for column in zip(*cells, strict=True)]
    lines = []
    for row in cells:
        padded = [cell + " " * (width - cell.cell_len) for cell, width in zip(row[:-1], widths, strict=False)]
        lines.append(Text("  ").join([*padded, row[-1]]))
    return Text("\n").join(lines)


def summary(verdict: Verdict, config: Config, *, full: bool = False) -> Iterator[Text]:
    """With `full`, also each invariant's status under each profile."""
    report = verdict.report
    suites: dict[str, list[Result]] = {}
    for result in report.results if report.steps else ():
        suites.setdefault(result.suite, []).append(result)
    for suite, results in suites.items() if full else ():
        yield from (_suite_table(suite, results), Text())
    for path, also_breaks in verdict.entries:
        yield from case_story(verdict.cases[path], also_breaks)
        if verdict.cases[path].steps:
            yield from _commands(Path(config.settings.out) / path, config)
        yield Text()
    yield from _unchecked(verdict)
    if len(suites) > 1 and not full:
        yield table(["suite", "invariants, under each profile"], ([it, _score(suites[it])] for it in suites))
    yield from (wrapped(note) for note in report.notes if full or note not in verdict.tallies)
    yield wrapped(
        f"{report.steps:,} steps in {report.seconds:.1f} s, with --seed {report.seed} "
        f"--effort {report.effort}. Reports are in {config.settings.out}"
    )
    if not any(map(config.names_implementation, (result.suite for result in report.results))) and report.results:
        yield wrapped(f"No {CONFIG_NAME} is here or above. Name your engine with --impl, or see `fe-conformance init`.")
    yield wrapped(report.summary, "bold red" if report.exit_code else "bold green")


def _score(results: list[Result]) -> str:
    counts = Counter("waived" if result.waived else result.status for result in results)
    return ", ".join(f"{number} {status}" for status, number in counts.most_common())


def wrapped(line: str, style: str = "") -> Text:
    """A terminal would break a long line in the middle of a word. A log keeps it whole, for searching."""
    if not os.isatty(1):
        return plain(line, style)
    indent = " " * (len(line) - len(line.lstrip(" 0123456789.")) + 2 if line.startswith(" ") else 2)
    width = shutil.get_terminal_size().columns
    return plain(textwrap.fill(printable(line), width, subsequent_indent=indent, break_on_hyphens=False), style)


def _suite_table(suite: str, results: list[Result]) -> Text:
    def cell(result: Result | None) -> Text:
        if result is None:
            return Text("-", "dim")
        if result.waived:
            return Text("waived", "dim")
        text = Text(result.status, STYLES.get(result.status, "dim"))
        return text.append(f" {result.checks:,}x", "dim default") if result.status == "passed" else text

    profiles = list(dict.fromkeys(result.profile for result in results))
    found = {(result.invariant, result.profile): result for result in results}
    ids = dict.fromkeys(result.invariant for result in results)
    return table([suite, *profiles], ([id, *(cell(found.get((id, it))) for it in profiles)] for id in ids))


def _unchecked(verdict: Verdict) -> Iterator[Text]:
    reasons: dict[tuple[str, str], dict[str, None]] = {}
    for result in verdict.report.results:
        # What was left out by choice of scenarios needs no list.
        if result.status in ("unsupported", "not-exercised", "known-failure") and result.note != NOT_CHOSEN:
            reasons.setdefault(("waived" if result.waived else result.status, result.note), {})[result.invariant] = None
    for (status, note), ids in reasons.items():
        yield wrapped(f"{', '.join(ids)}: {status}: {note.rstrip('.')}.", STYLES.get(status, ""))
    operations = [f"operation: {run.suite.name}.{name}" for run in verdict.runs for name in run.unexcused_operations]
    invariants = [f"invariant: {id}, profile: {run.profile}" for run in verdict.runs for id in run.waivable]
    for key, purpose, entries in (
        ("not_applicable", "If your engine has no such thing", operations),
        ("waivers", "To accept what was not exercised", invariants),
    ):
        if lines := [f"  - {{{entry}, reason: SAY WHY}}" for entry in dict.fromkeys(entries)]:
            yield plain("\n".join([f"{purpose}, add to {CONFIG_NAME}:", f"{key}:", *lines]))
    if reasons or operations:
        yield Text()


def case_story(case: Case, also_breaks: Sequence[str] = ()) -> Iterator[Text]:
    first, *rest = story_lines(case, also_breaks)
    yield plain(headline(case), "bold red")
    yield from (wrapped(f"  {first}", "bold"), *(wrapped(f"  {line}") for line in rest))
    if log := log_lines(case.stderr):
        yield plain("\n  | ".join(["  The adapter's log ends:", *log]), "dim")


def _commands(case: Path, config: Config) -> Iterator[Text]:
    path = os.path.join(".", case) if str(case).startswith("-") else str(case)
    yield plain(f"  Replay: {join_command(['fe-conformance', 'replay', path, *config.replay_flags(join_command)])}")
    yield plain(f"  View:   {join_command(['fe-conformance', 'view', path])}")
