"""Runs a job through pytest, cut off from the user's own pytest settings, plugins and tests."""

import contextlib
import io
import os
import shlex
import sys
from pathlib import Path

import pytest

from fe_conformance.errors import HarnessFailure, UserError
from fe_conformance.plugin.collector import Collector
from fe_conformance.report.text import printable

_UNUSED_PLUGINS = (
    "cacheprovider",
    "doctest",
    "faulthandler",
    "junitxml",
    "logging",
    "pastebin",
    "stepwise",
    "threadexception",
    "tmpdir",
    "unittest",
    "unraisableexception",
    "warnings",
)
# Each worker keeps an adapter busy too, and beyond this the longest scenario decides the time.
_MAX_DEFAULT_JOBS = 8


def _isolated(worker: str) -> str:
    """Without -P a local worker would import the game's own platform.py or random.py in place of Python's."""
    if "python=" in worker or not worker.partition("//")[0].endswith("popen"):
        return worker
    return f"{worker}//python={shlex.join([Path(sys.executable).as_posix(), '-P'])}"


def schedule(collector: Collector, items: int) -> None:
    """Returns only when every item has given its result, or where it was asked to stop."""
    settings = collector.job.settings
    args = [
        "--fe-only",
        f"--config-file={os.devnull}",
        "--disable-plugin-autoload",
        "--rootdir=.",
        "--noconftest",
        "--capture=no",
        "--assert=plain",
        "--tb=native",
        "-q",
        "-pfe_conformance.plugin",
        *(f"-pno:{name}" for name in _UNUSED_PLUGINS),
    ]
    jobs = min(settings.jobs or min(os.cpu_count() or 1, _MAX_DEFAULT_JOBS), items)
    # xdist sends the working folder's name as UTF-8, which not every name is.
    if settings.workers or (jobs > 1 and printable(os.getcwd()) == os.getcwd()):
        args += ["-pxdist.plugin", "--dist=load", "--maxschedchunk=1", "--max-worker-restart=0"]
        args += [f"--tx={_isolated(worker)}" for worker in settings.workers or [f"{jobs}*popen"]]
    output = io.StringIO()
    with pytest.MonkeyPatch.context() as patch, contextlib.redirect_stdout(output):
        patch.setenv("PYTEST_ADDOPTS", "")
        patch.setenv("PYTEST_PLUGINS", "")
        code = pytest.main(args, plugins=[collector])
    if collector.user_errors:
        raise UserError(collector.user_errors[0])
    if collector.breakdowns:
        raise HarnessFailure(collector.breakdowns[0])
    if collector.stopped_as_asked:
        return
    if code == pytest.ExitCode.INTERRUPTED:
        raise KeyboardInterrupt
    if len(collector.results) < items:
        if settings.workers and not collector.results:
            reason = output.getvalue().strip().rpartition("\n")[2].removeprefix("INTERNALERROR> ")
            raise UserError(f"The workers {', '.join(settings.workers)} did not start: {reason}")
        raise HarnessFailure(output.getvalue())
