"""The run's result, for a person at a terminal."""

import io
import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from rich.console import Console
from rich.text import Text

from fe_conformance.adapter.platform import join_command
from fe_conformance.engine.cases import Case
from fe_conformance.engine.verdict import Result, Verdict, describe_fault
from fe_conformance.report.text import UNCONFIRMED, log_lines, printable, step_lines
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


def summary(verdict: Verdict, config: Config) -> Iterator[Text]:
    report = verdict.report
    if report.steps:
        for suite in dict.fromkeys(result.suite for result in report.results):
            yield _suite_table(suite, [result for result in report.results if result.suite == suite])
            yield Text()
    yield from _unchecked(verdict)
    failed = [result for result in report.results if result.status == "failed"]
    for id in dict.fromkeys(result.invariant for result in failed):
        paths = [result.case for result in failed if result.invariant == id and result.case]
        path = min(paths, key=lambda path: len(verdict.cases[path].steps))
        yield from case_story(verdict.cases[path])
        yield from _commands(Path(config.settings.out) / path, config)
    for fault in report.faults:
        assert fault.case
        yield from case_story(verdict.cases[fault.case])
        if verdict.cases[fault.case].steps:
            yield from _commands(Path(config.settings.out) / fault.case, config)
    yield from map(plain, report.notes)
    yield plain(
        f"{report.steps:,} steps in {report.seconds:.1f} s, with --seed {report.seed} "
        f"--effort {report.effort}. Reports are in {config.settings.out}"
    )
    if not any(map(config.names_implementation, (result.suite for result in report.results))) and report.results:
        yield plain(f"No {CONFIG_NAME} is here or above. Name your engine with --impl, or see `fe-conformance init`.")
    yield plain(report.summary, "bold red" if report.exit_code else "bold green")


def _suite_table(suite: str, results: list[Result]) -> Text:
    def cell(result: Result | None) -> Text:
        if result is None:
            return Text("-", "dim")
        if result.waived:
            return Text("waived", "dim")
        text = Text(result.status, STYLES.get(result.status, "dim"))
        return text.append(f" {result.checks:,}", "not bold dim default") if result.checks else text

    profiles = list(dict.fromkeys(result.profile for result in results))
    found = {(result.invariant, result.profile): result for result in results}
    ids = dict.fromkeys(result.invariant for result in results)
    return table([suite, *profiles], ([id, *(cell(found.get((id, it))) for it in profiles)] for id in ids))


def _unchecked(verdict: Verdict) -> Iterator[Text]:
    reasons: dict[tuple[str, str], dict[str, None]] = {}
    for result in verdict.report.results:
        if result.status in ("unsupported", "not-exercised", "known-failure"):
            reasons.setdefault(("waived" if result.waived else result.status, result.note), {})[result.invariant] = None
    for (status, note), ids in reasons.items():
        yield plain(f"{', '.join(ids)}: {status}: {note.rstrip('.')}.", STYLES.get(status, ""))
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


def case_story(case: Case) -> Iterator[Text]:
    where = ", ".join(part for part in (f"{case.suite}/{case.profile}", case.scenario) if part)
    if case.invariant:
        yield plain(f"FAILED {case.invariant}", "bold red").append(printable(f" ({where})"), "not bold default")
        yield plain(f"  {case.says}")
        yield plain(f"  {case.detail}", "bold")
        if not case.confirmed:
            yield plain(f"  {UNCONFIRMED}", "yellow")
    else:
        yield plain("ADAPTER FAULT", "bold red").append(printable(f" ({where})") * bool(case.steps), "not bold default")
        yield plain(f"  {describe_fault(case)}", "bold")
    yield from (plain(f"  {line}") for line in step_lines(case))
    if log := log_lines(case.stderr):
        yield plain("\n  | ".join(["  The adapter's log ends:", *log]), "dim")


def _commands(case: Path, config: Config) -> Iterator[Text]:
    path = os.path.join(".", case) if str(case).startswith("-") else str(case)
    yield plain(f"  Replay: {join_command(['fe-conformance', 'replay', path, *config.replay_flags(join_command)])}")
    yield plain(f"  View:   {join_command(['fe-conformance', 'view', path])}\n")
