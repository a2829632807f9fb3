"""Which source of the trace is in use, and for which adapters."""

import os
import sys
from pathlib import Path

import pytest

from fe_conformance.engine.doctor import examine
from fe_conformance.engine.job import plan_job
from fe_conformance.engine.runner import open_runner
from fe_conformance.errors import UserError
from fe_conformance.observers.disk import listing
from fe_conformance.spec.config import Config

HERE = Path(__file__).parent
linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has the kernel's watch")


def runner(**settings):
    return open_runner(*plan_job(Config(discover=False, **settings)))


def doctor(**adapter):
    with runner(specs=[str(HERE / "scripts.yaml")], suites=["scripts"], **adapter) as it:
        return " ".join(note.text for note in examine(it))


@pytest.mark.parametrize(
    ("switch", "said"),
    [
        pytest.param("", ["watched by the kernel"], marks=linux),
        ("wrappers", ["told by the SDK's wrappers", "FE_CONFORMANCE_DISK is wrappers"]),
        ("off", ["no watch on its file calls", "FE_CONFORMANCE_DISK is off"]),
    ],
)
def test_doctor_says_which_source_is_in_use_and_why(monkeypatch, switch, said):
    monkeypatch.setenv("FE_CONFORMANCE_DISK", switch)
    notes = doctor(impl=str(HERE / "scripts.py"))
    assert all(part in notes for part in said), notes


def test_a_wrong_switch_is_refused(monkeypatch):
    monkeypatch.setenv("FE_CONFORMANCE_DISK", "no")
    with pytest.raises(UserError, match="kernel, wrappers or off"):
        doctor(impl=str(HERE / "scripts.py"))


@linux
def test_a_program_that_cannot_start_under_the_watch_is_an_error_and_no_hang(tmp_path):
    (script := tmp_path / "adapter").write_text("#!/no/such/interpreter\n")
    script.chmod(0o755)
    with pytest.raises(UserError, match="cannot be started"):
        doctor(command=[str(script)])


@linux
def test_only_a_suite_with_a_directory_is_watched():
    def filters(pid):
        return int(Path(f"/proc/{pid}/status").read_text().partition("Seccomp_filters:")[2].split()[0])

    with runner(suites=["cache", "terrain"]) as it:
        added = {}
        for suite in ("cache", "terrain"):
            link, _ = it.target(suite, next(iter(it.job.params[suite])))
            link.open_case()
            added[suite] = filters(link.pid) - filters("self")
    assert added == {"cache": 1, "terrain": 0}


@linux
def test_where_the_kernel_refuses_the_wrappers_take_over(kernel):
    """A process may have only one listener, so a harness that is itself watched is refused."""
    code = "from fe_conformance.disk import watch; result = [watch.why_not_the_kernel(), str(watch.new_watch(Path()))]"
    reason, watch = kernel.run(code)
    assert "the kernel refuses a seccomp filter (Device or resource busy)" in reason
    assert "WrapperWatch" in watch


def test_a_listing_does_not_trust_the_size_in_a_folders_entry(tmp_path, monkeypatch):
    """On Windows that size stays as it was while the file is open (CPython's issue 85278)."""

    class Stale:
        def __init__(self, entry):
            self.entry = entry

        def __getattr__(self, name):
            return getattr(self.entry, name)

        def stat(self, **_):
            return os.stat_result((0,) * 10)

    (tmp_path / "open").write_bytes(b"12345")
    scandir = os.scandir
    with monkeypatch.context() as patch:
        patch.setattr(os, "scandir", lambda folder: map(Stale, scandir(folder)))
        assert listing(tmp_path) == {"open": 5}
