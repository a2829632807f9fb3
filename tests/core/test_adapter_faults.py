import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from fe_conformance.adapter import process
from fe_conformance.adapter.pipes import ThreadedPipes
from fe_conformance.adapter.platform import join_command, split_command
from support import check, cli, ids_with, problems

HERE = Path(__file__).parent
SPEC = str(HERE / "echo.yaml")


def command(behaviour, mark):
    return [sys.executable, str(HERE / "fake_adapter.py"), behaviour, str(mark)]


def run(behaviour, mark, **settings):
    return check(command=command(behaviour, mark), specs=[SPEC], suites=["echo"], **settings)


def survivors(mark):
    def alive():
        found = psutil.process_iter(["cmdline"])
        return [it for it in found if str(mark) in (it.info["cmdline"] or ())]

    return psutil.wait_procs(alive(), timeout=5)[1] and alive()


@pytest.mark.parametrize(
    ("behaviour", "cause"),
    [
        ("exits", "exited with code 7"),
        ("hangs", "hung"),
        ("floods", "flooded"),
        ("floods-blank-lines", "flooded"),
        ("floods-stderr", "hung"),
        ("chats", 'not JSON: "Loading textures..."'),
        ("orphans", "grandchild holding its pipes"),
        ("detaches", "grandchild holding its pipes"),
        ("closes-stdout", "closed its standard output"),
        ("wrong-id", "has id"),
        ("wrong-type", "result does not fit"),
        ("wrong-key", "unknown field `results`"),
        ("wrong-effect", 'written ["beep", volume: integer]'),
        ("unlisted-error", '"oops"'),
        ("raises", "raised TypeError"),
        ("pauses", "paused"),
        ("nests", "not JSON"),
    ],
)
def test_a_fault_names_its_cause_and_step_and_leaves_no_process(behaviour, cause, tmp_path):
    waits = behaviour in ("hangs", "floods-blank-lines", "floods-stderr")
    verdict = run(behaviour, tmp_path, timeout=1 if waits else 30, line_limit=1 << 20)
    assert verdict.report.exit_code == 3
    assert verdict.report.faults[0].message.startswith("At step 2 (echo), ")
    assert cause in verdict.report.faults[0].message
    assert ids_with(verdict, "error") == {"echo.same"}
    assert not survivors(tmp_path)


@pytest.mark.parametrize(("behaviour", "cause"), [("newer", "protocol 2"), ("endless-banner", "before any handshake")])
def test_a_bad_start_is_a_fault(behaviour, cause, tmp_path):
    report = run(behaviour, tmp_path).report
    assert report.exit_code == 3
    assert cause in report.faults[0].message


@pytest.mark.parametrize("behaviour", ["plain", "banner", "prefix", "windows", "floats", "splits", "daemon"])
def test_untidy_adapters_work(behaviour, tmp_path):
    verdict = run(behaviour, tmp_path)
    assert (problems(verdict), verdict.report.exit_code) == ([], 0)
    assert not survivors(tmp_path)


@pytest.mark.parametrize(("behaviour", "code"), [("splits", 0), ("exits", 3), ("floods", 3), ("detaches", 3)])
def test_the_pipes_for_windows_behave_the_same(behaviour, code, tmp_path, monkeypatch):
    monkeypatch.setattr(process, "open_pipes", ThreadedPipes)
    assert run(behaviour, tmp_path, line_limit=1 << 20).report.exit_code == code
    assert not survivors(tmp_path)


def test_checking_nothing_is_no_pass(tmp_path):
    verdict = run("idle", tmp_path)
    assert verdict.report.exit_code == 3
    assert "lacks the operation echo" in verdict.unchecked[0]
    assert run("idle", tmp_path, waivers=[{"invariant": "echo.same", "reason": "none"}]).report.exit_code == 3


def test_the_command_shows_a_fault_with_its_log_as_text(tmp_path):
    ran = cli("run", "--specs", SPEC, "--command", join_command(command("exits", tmp_path)), cwd=tmp_path)
    assert ran.code == 3
    assert "At step 2 (echo), the adapter exited with code 7" in ran.out
    assert r"goodbye \x1b[2J<b>" in ran.out
    assert "Traceback" not in ran.text


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
@pytest.mark.parametrize("jobs", ["1", "2"])
@pytest.mark.parametrize("whole_group", [True, False])
def test_an_interrupt_leaves_no_child_and_no_folder(jobs, whole_group, tmp_path):
    temporary = tmp_path / "tmp"
    temporary.mkdir()
    log = tmp_path / "wire.log"
    args = ["run", "--specs", SPEC, "--command", join_command(command("hangs", tmp_path)), "--jobs", jobs]
    harness = subprocess.Popen(
        [sys.executable, "-m", "fe_conformance", *args, "--wire-log", log, "--timeout", "600"],
        cwd=tmp_path,
        env=os.environ | {"TMPDIR": str(temporary)},
        stderr=subprocess.PIPE,
        start_new_session=True,
        # A test run that was started in the background ignores Ctrl-C, and so would its children.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while not (log.exists() and b'"op":"echo"' in log.read_bytes()):
        assert harness.poll() is None
        time.sleep(0.05)
    os.killpg(harness.pid, signal.SIGINT) if whole_group else harness.terminate()
    assert b"Traceback" not in harness.communicate(timeout=120)[1]
    assert harness.returncode == 130
    assert not survivors(tmp_path)
    assert not list(temporary.iterdir())


def test_windows_paths_keep_their_backslashes():
    words = split_command(r'"C:\Program Files\node.exe" C:\it' "'" r"s\a.mjs #1", windows=True)
    assert words == [r"C:\Program Files\node.exe", r"C:\it's\a.mjs", "#1"]
