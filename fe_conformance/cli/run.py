from pathlib import Path
from typing import Any

from fe_conformance.cli.progress import run_with_progress
from fe_conformance.cli.settings import load_config
from fe_conformance.engine.job import plan_job
from fe_conformance.report.files import prepare_folder, write_reports
from fe_conformance.report.terminal import show, summary


def run(**flags: Any) -> int:
    loaded = load_config(**flags)
    job, catalog = plan_job(loaded)
    prepare_folder(Path(job.settings.out))
    verdict = run_with_progress(job, catalog).verdict()
    write_reports(verdict, Path(job.settings.out))
    show(summary(verdict, loaded))
    return verdict.report.exit_code
