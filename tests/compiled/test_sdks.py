"""Every SDK is held to one conversation, over each transport that it has."""

import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from fe_conformance.adapter import loopback
from fe_conformance.engine.conversation import PARTS
from fe_conformance.engine.doctor import examine
from fe_conformance.engine.job import plan_job
from fe_conformance.engine.runner import open_runner
from fe_conformance.spec.config import Config
from support import ROOT, program, write


def notes(folder):
    with open_runner(*plan_job(Config(folder))) as runner:
        return [(note.level, note.text) for note in examine(runner)]


def sound_parts(folder):
    found = notes(folder)
    assert [text for level, text in found if level == "problem"] == []
    (text,) = (text for _, text in found if "has an SDK that is sound" in text)
    return set(text.rpartition(" its ")[2].rstrip(".").split(", "))


@pytest.mark.parametrize(
    ("lang", "lacks"),
    [("python", set()), ("node", {"source"}), ("csharp", set()), pytest.param("rust", set(), marks=pytest.mark.slow)],
)
def test_an_sdk_holds_the_conversation(start, lang, lacks):
    folder = start(lang, new_suite="talk")
    assert sound_parts(folder) == PARTS.keys() - lacks
    if lang in ("csharp", "rust"):
        with (folder / "fe-conformance.yaml").open("a") as config:
            config.write("transport: loopback\n")
        assert sound_parts(folder) == PARTS.keys()


@pytest.mark.slow
def test_godots_does_too_but_has_no_exceptions(tmp_path):
    program("godot3-server")
    folder = shutil.copytree(ROOT / "examples/godot-cache", tmp_path / "game")
    assert sound_parts(folder) == PARTS.keys() - {"exceptions", "source"}


@pytest.mark.parametrize(
    ("file", "old", "new", "said"),
    [
        ("Adapter.cs", 'Kept["store"].ToMap(it => (string)it) ?? ', "", "drops the kept store"),
        ("Hosts.cs", "next.Value.Due > end", "next.Value.Due >= end", "including the end"),
    ],
)
def test_doctor_finds_a_fault_in_an_sdk(start, edit, file, old, new, said):
    folder = start("csharp", new_suite="talk")
    edit(folder / "sdk" / file, old, new)
    (problem,) = (text for level, text in notes(folder) if level == "problem")
    assert said in problem


BY_HAND = """
    import json, sys
    for line in sys.stdin:
        request = json.loads(line)
        op, args, reply = request["op"], request["args"], {"id": request["id"]}
        if op == "hello":
            reply = {"protocol": 1, "claims": [{"suite": it, "operations": ops} for it, ops in args["suites"].items()]}
        elif op == "begin":
            store = args.get("kept", {}).get("store", {})
        elif op == "count":
            store["n"] = store.get("n", "") + "x"
            reply |= {"result": len(store["n"]), "effects": [["write", 0, "n", store["n"]]]}
        print(json.dumps(reply), flush=True)
"""


@pytest.mark.parametrize("drops", [False, True])
def test_doctor_notices_a_dropped_store_in_an_adapter_with_no_sdk(tmp_path, drops):
    write(tmp_path, "adapter.py", BY_HAND.replace('"kept"', '"lost"') if drops else BY_HAND)
    spec = """
        suite: tally
        hosts: [store]
        operations: {count: {result: {type: integer}}}
        invariants: [{id: tally.up, says: It counts., assert: result > 0}]
        scenarios: [{name: any, property: {count: 1}}]
        """
    write(tmp_path, "tally.yaml", spec)
    write(
        tmp_path,
        "fe-conformance.yaml",
        f"{{command: ['{sys.executable}', adapter.py], specs: [tally.yaml], suites: [tally]}}",
    )
    found = notes(tmp_path)
    assert "problem" not in dict(found)
    assert any("same replies with a kept store" in text for _, text in found) == drops


def relay(script):
    """Its adapter first prints where to connect, which goes to the log."""
    told = "import os; print(os.environ['FE_CONFORMANCE_PORT'], os.environ['FE_CONFORMANCE_TOKEN'], flush=True)\n"
    pipe = subprocess.PIPE
    argv = [sys.executable, "-I", "-S", Path(loopback.__file__), sys.executable, "-c", told + script]
    process = subprocess.Popen(argv, stdin=pipe, stdout=pipe, stderr=pipe)
    port, token = process.stderr.readline().split()
    return process, ("127.0.0.1", int(port)), token


def test_the_loopback_lets_in_only_the_token_and_only_once(tmp_path):
    done = tmp_path / "done"
    process, address, token = relay(f"import time\nwhile not os.path.exists({str(done)!r}): time.sleep(0.02)")
    try:
        silent, wrong, right = (socket.create_connection(address, timeout=60) for _ in range(3))
        with silent, wrong, right:
            wrong.sendall(b"0" * len(token) + b"\n")
            assert wrong.recv(9) == b""
            right.sendall(token + b"\r\nreply\n")
            assert process.stdout.readline() == b"reply\n"
            process.stdin.write(b"request\n")
            process.stdin.flush()
            assert (right.recv(9), silent.recv(9)) == (b"request\n", b"")
            with pytest.raises(ConnectionRefusedError):
                socket.create_connection(address)
    finally:
        done.touch()
        process.communicate()


@pytest.mark.parametrize(("script", "code"), [("exit(7)", 7), ("os.kill(os.getpid(), 9)", -9)])
def test_the_loopback_ends_as_its_adapter_does(script, code):
    process, _, _ = relay(script)
    process.communicate()
    assert process.returncode == code


def test_doctor_names_a_missing_operation_until_the_config_excuses_it(start, edit):
    folder = start("python", new_suite="gold")
    edit(folder / "adapter.py", "def spend(", "def pay(")
    assert any("lacks spend" in text and "not_applicable" in text for _, text in notes(folder))
    edit(
        folder / "fe-conformance.yaml",
        "specs: [specs]",
        "specs: [specs]\nnot_applicable: [{operation: spend, reason: Free.}]",
    )
    assert not any("lacks spend" in text for _, text in notes(folder))
