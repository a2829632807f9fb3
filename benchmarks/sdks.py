"""Steps a second of each SDK's loop: the requests are all there at once, so the harness takes no time.

A step is one that echoes a small record. The time of a run with no steps is taken off.
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from fe_conformance.adapter.launch import plan_launch
from fe_conformance.engine.conversation import PROBE
from fe_conformance.engine.job import plan_job
from fe_conformance.spec.config import Config
from fe_conformance.starters.own import own_suite

STEPS = 50_000
GODOT = Path(__file__).parent.parent / "examples/godot-cache"


def requests(steps):
    def line(id, op, args):
        return json.dumps({"id": id, "op": op, "args": args}, separators=(",", ":")) + "\n"

    opening = line(0, "hello", {"protocol": 1, "suites": {PROBE: []}})
    opening += line(1, "begin", {"suite": PROBE, "profile": "default", "params": {}})
    return opening + "".join(line(2 + n, "echo", {"value": {"zone": "crypt", "at": [n, 7]}}) for n in range(steps))


def cpu_seconds(launch, steps, folder):
    (asked := folder / "requests").write_text(requests(steps))
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    with asked.open() as input, tempfile.TemporaryFile() as replies:
        options = {"cwd": launch.cwd, "env": os.environ | launch.env, "stderr": subprocess.DEVNULL}
        subprocess.run(launch.argv, stdin=input, stdout=replies, check=True, **options)
        replies.seek(0)
        assert sum(b"crypt" in line for line in replies) == steps
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main():
    rates = {}
    with tempfile.TemporaryDirectory() as name:
        for lang in ("python", "node", "csharp", "rust", "gdscript"):
            folder = GODOT if lang == "gdscript" else Path(name, lang)
            for path, text in () if folder == GODOT else own_suite("gold", lang).items():
                (folder / path).parent.mkdir(parents=True, exist_ok=True)
                (folder / path).write_text(text, encoding="utf-8")
            settings = plan_job(Config(folder))[0].settings
            launch = plan_launch(settings.adapter, settings)
            start, whole = (min(cpu_seconds(launch, it, Path(name)) for _ in range(2)) for it in (0, STEPS))
            rates[lang] = STEPS / (whole - start)
            print(f"{lang:10}{rates[lang]:>10,.0f} steps a CPU second, {start * 1000:>4.0f} ms to start", flush=True)
    return int(min(rates["csharp"], rates["rust"]) < rates["python"])


if __name__ == "__main__":
    sys.exit(main())
