import json
import shutil
import subprocess
import sys

import pytest

from support import ROOT, check, program, write

ADAPTER = """
    import * as sdk from "fe-conformance";
    const AsyncFunction = (async () => {}).constructor;
    const scripted = (Base) => class extends Base {
      start() { return this.act({ code: this.params.start ?? "" }); }
      act({ code }) { return new AsyncFunction("page", code).call(this, this.page); }
      run({ code }) { return this.page.evaluate(code); }
      frame({ code = "" }) { this.run({ code }); }
      sprite({ x }) { return [1, 5, null, { type: 2, x: 40, y: 20 }][x]; }
    };
    sdk.serve(...SUITES.map((name) => scripted(sdk[name])));
"""


@pytest.fixture(autouse=True, scope="session")
def chromium():
    return program("chromium")


class Replies(list):
    @property
    def results(self):
        assert [reply["error"] for reply in self if "error" in reply] == []
        return [reply["result"] for reply in self if "result" in reply]

    @property
    def error(self):
        return next(reply["error"] for reply in self if "error" in reply)

    @property
    def effects(self):
        return [effect for reply in self for effect in reply.get("effects", [])]


class Browser:
    """One adapter process, whose `start` and steps are code that a test gives. A text is code to run in the page."""

    def __init__(self, folder, suite, *flags):
        self.folder, self.suite = folder, suite
        write(folder, "adapter.mjs", ADAPTER.replace("SUITES", json.dumps([f"{suite.title()}Adapter"])))
        command = [sys.executable, "-m", "fe_conformance.browser", "adapter.mjs", *(flags or ["--timeout", "300"])]
        with open(folder / "log", "wb") as log:
            self.process = subprocess.Popen(command, -1, None, subprocess.PIPE, subprocess.PIPE, log, cwd=folder)
        self._sent = 0
        self.send(("hello", {"suites": {}}))

    def __call__(self, *steps, start="", kept=None, **params):
        begin = {"suite": self.suite, "profile": "default", "params": params | {"start": start}, "kept": kept}
        return self.send(("begin", begin), *steps)

    def send(self, *steps):
        for op, args in (("run", {"code": step}) if isinstance(step, str) else step for step in steps):
            self.process.stdin.write(json.dumps({"id": self._sent, "op": op, "args": args}).encode() + b"\n")
            self._sent += 1
        self.process.stdin.flush()
        return Replies(json.loads(line) for _ in steps if (line := self.process.stdout.readline()))

    def write(self, name, text):
        """A browser keeps the files that it has loaded, so the tests that share one give theirs different names."""
        return write(self.folder, name, text)

    @property
    def log(self):
        return (self.folder / "log").read_text(encoding="utf-8")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.communicate(timeout=60)


@pytest.fixture(scope="session")
def new_browser(chromium):
    return Browser


@pytest.fixture(scope="session")
def fog(new_browser, tmp_path_factory):
    with new_browser(tmp_path_factory.mktemp("fog"), "fog") as browser:
        yield browser


@pytest.fixture
def judge(tmp_path):
    """`judge(folder, suite, changes)` checks a copy of an adapter's folder, with `(file, old, new)` replaced."""

    def judge(folder, suite, *changes, **settings):
        copy = shutil.copytree(ROOT / folder, tmp_path / "copy", dirs_exist_ok=True)
        for name, old, new in changes:
            text = (copy / name).read_text(encoding="utf-8")
            assert old in text
            (copy / name).write_text(text.replace(old, new), encoding="utf-8")
        return check(page=str(copy / "adapter.mjs"), suites=[suite], **settings)

    return judge
