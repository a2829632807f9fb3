from pathlib import Path

from fe_conformance.engine.results import load_report
from fe_conformance.errors import UserError
from fe_conformance.report.compare import changes, regressions, side_by_side, titles, totals
from fe_conformance.report.pages import markdown_table, markdown_text
from fe_conformance.report.terminal import STYLES, plain, show, table


def compare(
    paths: list[Path], *, summary: bool = False, markdown: bool = False, fail_on_regression: bool = False
) -> int:
    if fail_on_regression and len(paths) != 2:
        raise UserError("--fail-on-regression compares two runs: the earlier one, then the later.")
    reports = [load_report(path) for path in paths]
    names = titles(reports, paths)
    for header, rows in [*([] if summary else side_by_side(reports, names)), totals(reports, names)]:
        if markdown:
            text = markdown_table(list(map(markdown_text, header)), (list(map(markdown_text, row)) for row in rows))
            show(map(plain, text))
        else:
            show([table(header, ([plain(cell, STYLES.get(cell, "")) for cell in row] for row in rows)), plain("")])
    if len(reports) == 2 and not summary:
        show(plain(f"- {markdown_text(line)}" if markdown else line) for line in changes(*reports))
    worse = regressions(*reports) if fail_on_regression else []
    show([plain(f"Worse than before: {', '.join(worse)}.", "bold red")] * bool(worse))
    return 1 if worse else 0
