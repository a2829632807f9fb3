import json
import os
import shutil
import subprocess
import textwrap

import pytest

from fe_conformance.adapter.launch import SDK
from fe_conformance.spec.catalog import Catalog
from support import ROOT, check, program, write

HEAD = "const sdk = await import(process.env.FE_CONFORMANCE_NODE_SDK);\n"
PREFIX = "@fe@"


@pytest.fixture(autouse=True)
def node():
    return program("node")


class Talk:
    """Sends an adapter all its requests at once, and keeps the replies that follow the handshake."""

    def __init__(self, node, folder, requests):
        hello = (
            "hello",
            {"protocol": 1, "suites": {name: ["run", "set_radius", "absent"] for name in Catalog().names}},
        )
        lines = (json.dumps({"id": id, "op": op, "args": args}) for id, (op, args) in enumerate([hello, *requests]))
        env = os.environ | {"FE_CONFORMANCE_NODE_SDK": (SDK / "node" / "index.mjs").as_uri()}
        done = subprocess.run(
            [node, folder / "adapter.mjs"],
            input="".join(f"{line}\n" for line in lines),
            env=env,
            capture_output=True,
            encoding="utf-8",
            timeout=600,
        )
        self.code, self.log = done.returncode, done.stderr
        first, *self.output = done.stdout.split("\n")[:-1] or ["null"]
        self.handshake = json.loads(first)
        self.replies = [json.loads(line.partition(PREFIX)[2]) for line in self.output if PREFIX in line]

    @property
    def results(self):
        assert [reply["error"] for reply in self.replies if "error" in reply] == [], self.log
        return [reply["result"] for reply in self.replies if "result" in reply]

    @property
    def error(self):
        return next(reply["error"] for reply in self.replies if "error" in reply)

    @property
    def effects(self):
        return [effect for reply in self.replies for effect in reply.get("effects", [])]


@pytest.fixture
def talk(node, tmp_path):
    """`talk(base, body, *requests)` serves a class with this body, and begins it unless the first request does."""

    def talk(base, body, *requests, head="", params=None):
        source = f"{HEAD}{head}\nsdk.serve(class extends sdk.{base} {{\n{textwrap.dedent(body)}\n}});"
        write(tmp_path, "adapter.mjs", source)
        begin = {"suite": base.removesuffix("Adapter").lower(), "profile": "default", "params": params or {}}
        begin["directory"] = str(tmp_path / "case")
        (tmp_path / "case").mkdir(exist_ok=True)
        requests = [(it, {}) if isinstance(it, str) else it for it in requests]
        if not requests or requests[0][0] != "begin":
            requests.insert(0, ("begin", {}))
        return Talk(node, tmp_path, [(op, begin | args if op == "begin" else args) for op, args in requests])

    return talk


@pytest.fixture
def judge(node, tmp_path):
    """`judge(folder, suite, changes)` checks a copy of an adapter's folder, with `{file: (old, new)}` replaced."""

    def judge(folder, suite, changes=None, **settings):
        copy = shutil.copytree(ROOT / folder, tmp_path / "copy", dirs_exist_ok=True)
        for name, (old, new) in (changes or {}).items():
            text = (copy / name).read_text(encoding="utf-8")
            assert old in text
            write(copy, name, text.replace(old, new))
        return check(command=[node, str(copy / "adapter.mjs")], suites=[suite], **settings)

    return judge
