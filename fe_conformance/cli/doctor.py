from typing import Any

from fe_conformance.cli.settings import load_config
from fe_conformance.engine.doctor import examine
from fe_conformance.engine.job import plan_job
from fe_conformance.engine.runner import open_runner
from fe_conformance.report.terminal import plain, show
from fe_conformance.report.text import log_lines

_STYLES = {"ok": "green", "note": "yellow", "problem": "bold red"}


def doctor(**flags: Any) -> int:
    problems = 0
    with open_runner(*plan_job(load_config(**flags))) as runner:
        for note in examine(runner):
            problems += note.level == "problem"
            show([plain(f"{note.level:8}", _STYLES[note.level]) + plain(note.text)])
            show(plain(f"        | {line}", "dim") for line in log_lines(note.log))
    if problems:
        show([plain("Fix the problems above. --wire-log FILE records every line that passes.", "bold red")])
        return 3
    show([plain("The plumbing is sound. Next: fe-conformance run", "bold green")])
    return 0
