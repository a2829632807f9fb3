"""Runs a job through pytest, cut off from the user's own pytest settings, plugins and tests."""

import contextlib
import io
import os

import pytest

from fe_conformance.errors import HarnessFailure, UserError
from fe_conformance.plugin.collector import Collector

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


def schedule(collector: Collector, items: int) -> None:
    """Returns only when every item has given its result."""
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
    if settings.workers or jobs > 1:
        args += ["-pxdist.plugin", "--dist=load", "--maxschedchunk=1", "--max-worker-restart=0"]
        args += [f"--tx={worker}" for worker in settings.workers or [f"{jobs}*popen"]]
    output = io.StringIO()
    with pytest.MonkeyPatch.context() as patch, contextlib.redirect_stdout(output):
        patch.setenv("PYTEST_ADDOPTS", "")
        patch.setenv("PYTEST_PLUGINS", "")
        code = pytest.main(args, plugins=[collector])
    if collector.user_errors:
        raise UserError(collector.user_errors[0])
    if collector.breakdowns:
        raise HarnessFailure(collector.breakdowns[0])
    if code == pytest.ExitCode.INTERRUPTED:
        raise KeyboardInterrupt
    if len(collector.results) < items:
        if settings.workers and not collector.results:
            reason = output.getvalue().strip().rpartition("\n")[2].removeprefix("INTERNALERROR> ")
            raise UserError(f"The workers {', '.join(settings.workers)} did not start: {reason}")
        raise HarnessFailure(output.getvalue())
