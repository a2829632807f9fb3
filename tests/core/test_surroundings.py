"""A verdict does not depend on the names in a game's folder, on who reads the output, or on how an engine fails."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fe_conformance.adapter.cleanup import remove_abandoned
from fe_conformance.adapter.replies import refuse_too_many_values
from fe_conformance.adapter.scratch import scratch_folder
from fe_conformance.errors import AdapterFault
from support import ROOT, cli, write

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell, names or signals")
RUN = [sys.executable, "-m", "fe_conformance", "run"]
ECHO = """
import os, time
from fe_conformance.sdk import Adapter

class Echo(Adapter):
    suite = "echo"

    def echo(self, n):
        BODY
"""


def echo_project(folder, body="return n"):
    """Two scenarios, so that two jobs have work."""
    spec = (ROOT / "tests/core/echo.yaml").read_text()
    write(folder, "echo.yaml", spec + "  - {name: long, example: [{repeat: 300, do: [echo: {n: 0}]}]}\n")
    write(folder, "engine.py", ECHO.replace("BODY", body))
    write(folder, "fe-conformance.yaml", "impl: engine.py\nspecs: [echo.yaml]\nsuites: [echo]\neffort: quick\n")
    return folder


@posix
@pytest.mark.parametrize("name", ["game [v2]", "a::b", "$HOME {scratch} 'é\"*%s.py", os.fsdecode(b"caf\xe9")])
def test_any_folder_name_gets_a_verdict(name, tmp_path):
    ran = cli("run", "--jobs", 2, cwd=echo_project(tmp_path / name))
    assert ran.code == 0, ran.text


def test_a_games_files_may_have_the_names_of_pythons(tmp_path):
    echo_project(tmp_path, "import heapq; return heapq.roll(n)")
    write(tmp_path, "heapq.py", "def roll(n): return n")
    for name in ("platform", "queue", "select", "yaml", "rich", "pytest", "traceback", "random", "threading"):
        write(tmp_path, f"{name}.py", "raise SystemExit('the game imports this, and nothing else may')")
    write(
        tmp_path,
        "engine.py",
        "import fe_conformance.sdk.pak, fe_conformance.sdk.clock\n" + (tmp_path / "engine.py").read_text(),
    )
    ran = subprocess.run([*RUN, "--jobs", "2"], cwd=tmp_path, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout + ran.stderr


@posix
@pytest.mark.parametrize("redirect", ["2>&1 | true", ">/dev/full 2>&1", ">&- 2>&- <&-"])
@pytest.mark.parametrize("code", [0, 1])
def test_the_verdict_and_the_reports_need_no_reader(redirect, code, tmp_path):
    echo_project(tmp_path, f"return n + {code}")
    script = f'set -o pipefail; "$@" {redirect}'
    ran = subprocess.run(["bash", "-c", script, "-", *RUN, "--jobs", str(code + 1)], cwd=tmp_path, capture_output=True)
    assert (ran.returncode, ran.stderr) == (code, b"")
    assert json.loads((tmp_path / "conformance-results/report.json").read_bytes())["exit_code"] == code


@posix
def test_a_command_that_only_prints_says_when_it_cannot(tmp_path):
    with open("/dev/full", "w") as full:
        ran = subprocess.run([*RUN[:-1], "capacity"], stdout=full, stderr=subprocess.PIPE, text=True, cwd=tmp_path)
    assert (ran.returncode, "No space left" in ran.stderr) == (2, True)


def test_the_steps_sent_ahead_of_an_exception_are_not_waited_for(tmp_path):
    echo_project(tmp_path, "print(file=open('calls', 'a')); time.sleep(0.5); raise RuntimeError('late')")
    ran = cli("run", "--scenario", "long", cwd=tmp_path)
    assert (ran.code, "RuntimeError: late" in ran.out) == (1, True)
    assert len((tmp_path / "calls").read_text()) < 100


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@posix
@pytest.mark.parametrize(("name", "jobs"), [("SIGHUP", 1), ("SIGHUP", 2), ("SIGKILL", 1), ("SIGKILL", 2)])
def test_nothing_outlives_a_harness_that_is_killed(name, jobs, tmp_path):
    echo_project(tmp_path, "open('spinning', 'w').close(); time.sleep(600)")
    (temporary := tmp_path / "tmp").mkdir()
    with subprocess.Popen(
        [*RUN, "--jobs", str(jobs), "--timeout", "600"],
        cwd=tmp_path,
        env=os.environ | {"TMPDIR": str(temporary)},
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),
    ) as harness:
        wait_until((tmp_path / "spinning").exists)
        started = psutil.Process(harness.pid).children(recursive=True)
        harness.send_signal(getattr(signal, name))
    wait_until(lambda: all(map(has_ended, started)) and not list(temporary.iterdir()))


def test_the_next_run_removes_a_dead_runs_folder_and_no_other(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    others = write(tmp_path, "fe-notes/mine.txt", "").parent
    with scratch_folder() as live:
        shutil.copytree(live, tmp_path / "fe-dead")
        remove_abandoned()
        assert set(tmp_path.iterdir()) == {live, others}


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="limits the address space")
@pytest.mark.parametrize(
    ("result", "cause"), [("b'[' + b'0,' * 10**8 + b'0]'", "values"), ("b'\"' + b'a,' * 10**8 + b'\"'", "does not fit")]
)
def test_a_huge_reply_is_a_fault_in_bounded_memory(result, cause, tmp_path):
    import resource

    echo_project(tmp_path)
    adapter = f"""
        import sys
        say = lambda *parts: (sys.stdout.buffer.writelines([*parts, b"\\n"]), sys.stdout.flush())
        say(b'{{"protocol": 1, "claims": [{{"suite": "echo", "operations": ["echo"]}}]}}')
        say(b'{{"id": 1}}')
        say(b'{{"id": 2, "result": ', {result}, b"}}")
        sys.stdin.read()
    """
    write(tmp_path, "huge.py", adapter)
    args = ["--command", f"{sys.executable} huge.py", "--scenario", "long", "--timeout", 300]
    ran = cli("run", *args, cwd=tmp_path, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (2 << 30,) * 2))
    assert (ran.code, cause in ran.out) == (3, True), ran.text[-2000:]


def values_in(value):
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else None
    return 0 if items is None else max(1, len(items)) + sum(map(values_in, items))


texts = st.text('a,[{"\\')


@given(st.recursive(st.integers() | texts, lambda it: st.lists(it) | st.dictionaries(texts, it), max_leaves=10))
def test_values_are_counted_and_text_is_not(value):
    line, count = json.dumps([value]).encode(), values_in([value])
    refuse_too_many_values(line, count)
    with pytest.raises(AdapterFault):
        refuse_too_many_values(line, count - 1)
