"""What the harness says when a page goes wrong, and what is left afterwards."""

import contextlib
import http.server
import os
import shlex
import shutil
import signal
import socketserver
import subprocess
import sys
import threading
import time

import psutil
import pytest

from support import ROOT, cli, program, write

posix = pytest.mark.skipif(sys.platform == "win32", reason="it needs a shell and signals")


@pytest.fixture
def game(tmp_path):
    """A copy of the fog example, which runs this code at its sixth move."""

    def game(code):
        folder = shutil.copytree(ROOT / "examples/browser-fog", tmp_path / "game")
        text = (folder / "game/fog.js").read_text(encoding="utf-8")
        hooked = f"function move(x, y) {{ if ((window.moves = (window.moves ?? 0) + 1) === 6) {{ {code} }}"
        write(folder, "game/fog.js", text.replace("function move(x, y) {", hooked))
        return folder

    return game


def fault_of(folder, *flags, **variables):
    """The run's only fault, and the last step of the case that was saved for it."""
    ran = cli("run", "--scenario", "long-walk", "--jobs", 1, *flags, cwd=folder, env=os.environ | variables)
    assert ran.code == 3, ran.text
    return " ".join(ran.text.split())


# `enter` moves too, and each later move is followed by a read and a wait.
SIXTH_MOVE = "step 14"


@pytest.mark.slow
def test_a_page_that_spins_is_caught_at_its_line(game):
    said = fault_of(game("for (;;);"), "--timeout", 10)
    assert "the page hung: its code has run for 7 s without a break, and is at game/fog.js:28" in said
    assert SIXTH_MOVE in said


@pytest.mark.slow
def test_a_step_that_awaits_a_timer_is_told_why_it_hangs(new_browser, tmp_path):
    with new_browser(tmp_path, "fog", "--timeout", "4", "--startup-timeout", "300") as browser:
        said = browser("1", "new Promise((resolve) => setTimeout(resolve, 5))", "3")
    assert (len(said), said[1]["result"], said.error["type"]) == (3, 1, "fault")
    assert "only while the clock is advanced" in said.error["message"]


@posix
@pytest.mark.slow
def test_a_tab_that_runs_out_of_memory_is_blamed_on_the_right_step(game, chromium, tmp_path):
    small = write(tmp_path, "small", f'#!/bin/sh\nexec {shlex.quote(chromium)} "$@" --js-flags=--max-old-space-size=40')
    small.chmod(0o755)
    folder = game("for (const all = []; ; ) all.push(new Array(1e5).fill(0.5));")
    said = fault_of(folder, "--timeout", 120, FE_CONFORMANCE_BROWSER=str(small))
    assert "the page crashed its tab" in said
    assert SIXTH_MOVE in said


def test_without_a_browser_it_says_what_to_install(game, tmp_path):
    assert "Install Chromium, Chrome or Edge" in fault_of(game(""), PATH=str(tmp_path))


@pytest.mark.parametrize(
    ("source", "said"),
    [("\nconst = 1", "SyntaxError: Unexpected token '=', at adapter.mjs:2"), ("", "never calls serve")],
)
def test_an_adapter_that_does_not_load_is_named(game, source, said):
    folder = game("")
    (folder / "adapter.mjs").write_text(source)
    assert said in fault_of(folder)


@pytest.fixture
def other_origin():
    """A server of this test's own, and the connections that reach it."""
    connections = []

    class Server(socketserver.TCPServer):
        def verify_request(self, request, address):
            connections.append(address)
            return False

    with Server(("127.0.0.1", 0), http.server.BaseHTTPRequestHandler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"127.0.0.1:{server.server_address[1]}", connections
        server.shutdown()


def test_another_origin_is_blocked_and_named(fog, other_origin):
    host, connections = other_origin
    element = "new Promise((end) => document.body.append(Object.assign(document.createElement('{}'), {})))"
    asks = [
        "fetch('http://HOST/a').catch(() => {})",
        "new Image().src = 'http://HOST/a'",
        element.format("script", "{ src: 'http://HOST/a', onerror: end }"),
        element.format("iframe", "{ src: 'http://HOST/a', onload: end }"),
        "new Promise((onerror) => Object.assign(new WebSocket('ws://HOST/a'), { onerror }))",
    ]
    hint = element.format("link", "{ rel: 'preconnect', href: 'http://HOST' }").replace("HOST", host)
    fog(f"void {hint}")
    for ask in asks:
        error = fog(f"Promise.resolve({ask.replace('HOST', host)}).then(() => 0)").error
        assert error["type"] == "fault"
        assert "another origin" in error["message"]
        assert f"://{host}/a" in error["message"]
    ignored = fog(f"fetch('http://{host}').catch((it) => it.name)", start=f"page.ignoredOrigins = ['http://{host}']")
    assert ignored.results == ["TypeError"]
    assert connections == []


def test_a_page_that_reloads_itself_is_named(fog):
    fog.write("again.html", "<!doctype html>")
    reload = "page.window.location.reload(); await new Promise((end) => (page.window.frameElement.onload = end))"
    assert "reloaded itself" in fog(("act", {"code": reload}), start="await page.open('again.html')").error["message"]


@posix
@pytest.mark.slow
def test_a_headed_replay_waits_for_a_person_and_then_gives_its_verdict(game):
    folder = game("")
    fog = folder / "game/fog.js"
    fog.write_text(fog.read_text().replace("> radius * radius", ">= radius * radius"))
    assert cli("run", "--scenario", "disc-vectors", "--jobs", 1, cwd=folder).code == 1
    (case,) = (folder / "conformance-results/cases").glob("fog.reveal*")
    person = f"""
        "$@" & replay=$!
        until grep -qs '"debug":true' wire; do kill -0 $replay || exit 9; sleep 0.2; done
        sleep 2; kill -0 $replay || exit 9
        while kill -0 $replay; do {program("xdotool")} mousemove 100 115 click 1 key F8; sleep 1; done
        wait $replay
    """
    replay = [sys.executable, "-P", "-m", "fe_conformance", "replay", case, "--headed", "--wire-log", "wire"]
    command = [program("xvfb-run"), "-a", "-s", "-screen 0 1500x1000x24", "sh", "-c", person, "sh", *replay]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=300)
    assert done.returncode == 1, done.stdout + done.stderr
    assert "fog.reveal fails again" in done.stdout


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not (found := condition()) and time.monotonic() < deadline:
        time.sleep(0.1)
    return found


def processes_of(folder):
    found = []
    for process in psutil.process_iter():
        with contextlib.suppress(psutil.Error, OSError):
            if str(folder) in " ".join([*process.cmdline(), process.environ().get("FE_CONFORMANCE_SCRATCH", "")]):
                found.append(process)
    return found


@posix
@pytest.mark.slow
@pytest.mark.parametrize("how", ["end", "SIGINT", "SIGKILL"])
def test_no_browser_and_no_profile_outlives_a_run(game, tmp_path, how):
    temporary, home = tmp_path / "temporary", tmp_path / "home"
    temporary.mkdir()
    home.mkdir()
    command = [sys.executable, "-P", "-m", "fe_conformance", "run", "--scenario=long-walk", "--jobs=1", "--timeout=300"]
    env = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")}
    env |= {"TMPDIR": str(temporary), "HOME": str(home)}
    log = tmp_path / "wire"
    folder = game("" if how == "end" else "for (;;);")
    # A test run that was started in the background ignores Ctrl-C, and so would its children.
    options = {"stdout": subprocess.DEVNULL, "preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with subprocess.Popen([*command, f"--wire-log={log}"], cwd=folder, env=env, **options) as run:
        if how != "end":
            wait_until(lambda: run.poll() is not None or (log.exists() and '< {"id":1' in log.read_text()))
            assert len(processes_of(temporary)) > 3
            assert list(temporary.rglob("browser-*"))
            run.send_signal(getattr(signal, how))
    assert wait_until(lambda: not processes_of(temporary))
    assert list(temporary.rglob("browser-*")) == []
    assert [path for path in home.rglob("*") if "chrom" in path.name.lower()] == []
