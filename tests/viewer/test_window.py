"""The real window, under Xvfb, with real key and mouse events."""

import contextlib
import os
import shutil
import subprocess
import sys
import time

import numpy as np
import pytest
from PIL import ImageGrab

from fe_viewer.toolkit import palette
from support import cli

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(
        not (os.environ.get("CI") or (shutil.which("Xvfb") and shutil.which("xdotool"))),
        reason="it needs Xvfb and xdotool",
    ),
]

PATIENCE = 30
STAGE = (400, 140, 1250, 640)
SIDEBAR = (0, 140, 370, 670)
ENGINE_BROKEN = "from fe_reference.mutants import mutants_of\nEngine = mutants_of('fog')['fog.open-disc'].adapter\n"
ENGINE_MENDED = "from fe_reference.fog.adapter import ReferenceFog\n"


@contextlib.contextmanager
def xvfb(*options):
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1400x900x24", "-nolisten", "tcp", "-noreset", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield os.environ | {"DISPLAY": f":{int(server.stdout.readline())}"}
        finally:
            server.terminate()


class Desk:
    def __init__(self, env, viewer):
        self.env, self.viewer = env, viewer
        self.window = self.until(lambda: self.xdotool("search", "--onlyvisible", "--name", " - fe-conformance"))
        # With no window manager, keys go to the window under the pointer.
        self.xdotool("mousemove", 1330, 5)

    def xdotool(self, *words):
        return subprocess.run(
            ["xdotool", *map(str, words)], env=self.env, capture_output=True, text=True
        ).stdout.strip()

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not (found := condition()):
            assert self.viewer.poll() is None, self.viewer.stderr.read()
            assert time.monotonic() < deadline, "the window never showed it"
            time.sleep(0.05)
        return found

    def do(self, words, *, title):
        self.xdotool(*words.split())
        self.until(lambda: title in self.xdotool("getwindowname", self.window))

    def look(self, box):
        return ImageGrab.grab(box, xdisplay=self.env["DISPLAY"])

    def change(self, words, box):
        before = self.look(box)
        self.xdotool(*words.split())
        self.until(lambda: self.look(box) != before)

    def where(self, colour, box):
        ys, xs = np.nonzero((np.asarray(self.look(box)) == colour).all(axis=2))
        return (int(np.median(xs)) + box[0], int(np.median(ys)) + box[1]) if xs.size else None

    def close(self, key):
        self.xdotool("key", key)
        assert self.viewer.wait(PATIENCE) == 0
        assert "Traceback" not in self.viewer.stderr.read()


@pytest.fixture
def view(tmp_path):
    with contextlib.ExitStack() as stack:
        env = stack.enter_context(xvfb())

        def start(*args):
            command = [sys.executable, "-P", "-m", "fe_conformance", "view", *map(str, args)]
            viewer = subprocess.Popen(command, cwd=tmp_path, env=env, stderr=subprocess.PIPE, text=True)
            stack.enter_context(viewer)
            stack.callback(viewer.kill)
            return Desk(env, viewer)

        yield start


def test_step_play_and_scrub(view, own_case, saved):
    desk = view(saved(own_case))
    desk.do("key Left", title="step 29 of 30")
    desk.do("key shift+Left", title="step 19 of 30")
    desk.do("key Home", title="step 1 of 30")
    desk.do("key f", title="step 30 of 30")
    desk.do("mousemove 350 710 mousedown 1", title="step 1 of 30")
    desk.do("mousemove 845 600 mouseup 1", title="step 16 of 30")
    desk.do("mousemove 26 710 click 1", title="step 15 of 30")
    desk.do("mousemove 200 95 click 1", title="step 10 of 30")
    desk.do("click 5", title="step 11 of 30")
    desk.do("keydown Right", title="step 30 of 30")
    desk.do("keyup Right key Left Left", title="step 28 of 30")
    desk.do("key space", title="step 30 of 30")
    desk.change("key Tab", SIDEBAR)
    desk.close("Escape")


def test_hover_zoom_pan_and_resize(view, fog_case, saved):
    desk = view(saved(fog_case))
    x, y = desk.until(lambda: desk.where(palette.FAULT, (1040, 220, 1320, 450)))
    whole = desk.look(STAGE)
    desk.xdotool("mousemove", x, y)
    desk.until(lambda: desk.where(palette.INK, (x + 16, y + 20, x + 20, y + 22)))
    desk.xdotool("mousemove", 1330, 5)
    desk.until(lambda: desk.look(STAGE) == whole)
    desk.change("key plus", STAGE)
    desk.change("mousemove 800 165 click 4", (400, 400, 700, 640))
    desk.change("mousedown 1 mousemove 700 165 mouseup 1", (400, 400, 700, 640))
    desk.xdotool("key", "0", "mousemove", 1330, 5)
    desk.until(lambda: desk.look(STAGE) == whole)
    desk.xdotool("mousemove", 900, 5, "windowsize", desk.window, 1000, 560)
    desk.until(lambda: desk.look((990, 555, 991, 556)).getpixel((0, 0)) == palette.INK)
    desk.close("q")


def test_choose_a_failure_edit_the_engine_and_run_again(view, tmp_path):
    engine = tmp_path / "engine.py"
    engine.write_text(ENGINE_BROKEN)
    ran = cli("run", "--impl", engine, "--suite", "fog", "--effort", "quick", "--jobs", 1, cwd=tmp_path)
    failed = [result["invariant"] for result in ran.report["results"] if result["case"]]
    desk = view("--impl", engine)
    desk.do("key Down", title=f"failure 2 of {len(failed)}: {failed[1]}")
    desk.do("key Return", title=f"{failed[1]} - step")
    desk.do("key r", title="still broken")
    engine.write_text(ENGINE_MENDED)
    desk.do("key r", title="fixed")
    desk.do("key Escape", title="failure 2 of")
    desk.close("Escape")


def test_no_opengl_gets_one_message(own_case, saved, tmp_path):
    with xvfb("-extension", "GLX") as env:
        ran = cli("view", saved(own_case), cwd=tmp_path, env=env)
    assert ran.code == 2
    (line,) = ran.err.splitlines()
    assert "OpenGL 3.3" in line
