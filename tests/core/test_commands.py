import json
import os
import re
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from fe_conformance.adapter.platform import split_command
from fe_conformance.spec.schemas import first_problem, shipped_schema, validator
from support import cli, only_case, program, write

QUICK_FOG = ("--suite", "fog", "--effort", "quick", "--jobs", "1")


def assert_fits(schema, value):
    checker = validator(shipped_schema(schema))
    assert checker.is_valid(value), first_problem(checker, value)


def test_the_yaml_decides(tmp_path):
    ran = cli("run", *QUICK_FOG, "--set", "save_chars=1000", cwd=tmp_path)
    assert ran.code == 1
    assert [it["invariant"] for it in ran.report["results"] if it["status"] != "passed"] == ["fog.size"]
    assert re.search(r"store.chars < save_chars \* store.zones: 1\d\d\d < 1000 is false", ran.out)
    assert_fits("report", ran.report)
    assert_fits("case", json.loads(only_case(ran).read_text(encoding="utf-8")))
    assert cli("replay", only_case(ran), cwd=tmp_path).code == 1
    assert cli("replay", only_case(ran), "--set", "save_chars=2048", cwd=tmp_path).code == 0


def test_an_invariant_added_in_yaml_is_checked_and_the_printed_command_replays_it(tmp_path):
    spec = "extends: fog\ninvariants: [{id: fog.dim, says: Little is lit., assert: grid.visible < 150}]"
    write(tmp_path, "my specs/more.yaml", spec)
    ran = cli("run", *QUICK_FOG, "--specs", "my specs", cwd=tmp_path)
    assert ran.code == 1
    (command,) = [line.split("Replay: ")[1] for line in ran.out.splitlines() if "Replay: " in line]
    again = cli(*split_command(command)[1:], cwd=tmp_path)
    assert (again.code, "fog.dim fails again" in again.out) == (1, True)
    assert "--specs" in cli("replay", only_case(ran), cwd=tmp_path).err


def test_the_same_seed_gives_the_same_cases_on_any_number_of_workers(tmp_path):
    def results(*args):
        return cli("run", "--suite", "fog", "--effort", "quick", *args, cwd=tmp_path).report["results"]

    assert results("--jobs", 1, "--seed", 5) == results("--jobs", 2, "--seed", 5) != results("--jobs", 1, "--seed", 6)


def test_the_users_pytest_settings_are_ignored(bag):
    write(bag, "pytest.ini", "[pytest]\naddopts = --no-such-flag")
    write(bag, "conftest.py", "raise SystemExit(9)")
    write(bag, "test_mine.py", "raise SystemExit(9)")
    before = set(bag.iterdir())
    assert cli("run", "--impl", "good.py", cwd=bag).code == 0
    assert set(bag.iterdir()) - before == {bag / "conformance-results"}


def test_known_failures_are_strict(bag):
    shutil.copy(only_case(cli("run", cwd=bag)), bag / "kept.json")
    config = (bag / "fe-conformance.yaml").read_text()
    entry = "{invariant: inventory.conserved, profile: default, scenario: shopping, reason: Capped., case: kept.json}"
    write(bag, "fe-conformance.yaml", f"{config}known_failures: [{entry}]")
    known = cli("run", cwd=bag)
    assert (known.code, [it["status"] for it in known.report["results"]]) == (0, ["known-failure", "passed"])
    mended = cli("run", "--impl", "good.py", cwd=bag)
    assert (mended.code, "now passes" in mended.out) == (1, True)
    write(bag, "less.py", (bag / "good.py").read_text().replace("def count", "def _count"))
    unmatched = cli("run", "--impl", "less.py", cwd=bag)
    assert (unmatched.code, "matches nothing" in unmatched.out) == (1, True)
    write(bag, "fe-conformance.yaml", f"{config}known_failures: [{entry.replace('conserved', 'capacity')}]")
    assert cli("run", cwd=bag).code == 2


def test_a_regression_is_replayed(bag):
    shutil.copy(only_case(cli("run", cwd=bag)), bag / "kept.json")
    write(bag, "specs/inventory.yaml", (bag / "specs/inventory.yaml").read_text() + "    steps: 1\n")
    assert cli("run", cwd=bag).code == 0
    write(bag, "fe-conformance.yaml", (bag / "fe-conformance.yaml").read_text() + "regressions: [kept.json]")
    assert cli("run", cwd=bag).code == 1
    assert cli("run", "--impl", "good.py", cwd=bag).code == 0


def test_the_printed_lines_excuse_a_missing_operation(bag):
    write(bag, "bag.py", (bag / "good.py").read_text().replace("def count", "def _count"))
    ran = cli("run", cwd=bag)
    assert ran.code == 3
    lines = ran.out[ran.out.index("not_applicable:") :].split("\n\n")[0]
    write(bag, "fe-conformance.yaml", (bag / "fe-conformance.yaml").read_text() + lines)
    waived = cli("run", cwd=bag)
    assert (waived.code, "conforms on 1 of 2 (1 unsupported)" in waived.out) == (0, True)


def test_a_suite_that_was_asked_for_must_be_claimed(bag):
    ran = cli("run", "--impl", "good.py", "--suite", "inventory", "--suite", "fog", cwd=bag)
    assert (ran.code, "does not claim the suite fog" in ran.out) == (3, True)


def test_compare_says_what_changed(bag):
    cli("run", "--out", "before", cwd=bag)
    cli("run", "--out", "after", "--impl", "good.py", cwd=bag)
    compared = cli("compare", "before", "--markdown", "after/report.json", cwd=bag)
    assert "- inventory.conserved (default): failed -> passed" in compared.out


def test_a_reader_that_goes_away_gets_no_traceback(tmp_path):
    command = [sys.executable, "-m", "fe_conformance", "list"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as listing:
        listing.stdout.close()
        assert listing.stderr.read() == b""


def test_pdb_stops_in_the_failing_step(bag):
    case = only_case(cli("run", cwd=bag))
    ran = cli("replay", case, "--pdb", cwd=bag, input="p 'held', self.items[item]\nc\n")
    assert (ran.code, "('held', 6)" in ran.out) == (1, True)


def test_the_sdk_runs_under_an_interpreter_with_nothing_installed(bag):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", bag / "env"], check=True)
    guard = "import importlib.util\nassert not importlib.util.find_spec('msgspec')\nprint('a banner')\n"
    write(bag, "bag.py", guard + (bag / "good.py").read_text())
    python = "env/Scripts/python.exe" if sys.platform == "win32" else "env/bin/python"
    assert cli("run", "--python", python, cwd=bag).code == 0


def test_doctor_finds_state_that_outlives_a_case(bag):
    assert cli("doctor", cwd=bag).code == 0
    leaky = (bag / "good.py").read_text().replace("    def start(self):\n        self.items =", "    items =")
    write(bag, "bag.py", leaky)
    ran = cli("doctor", cwd=bag)
    assert (ran.code, "must drop all state" in ran.out) == (3, True)


def run_pytest(folder, *args):
    return subprocess.run([sys.executable, "-m", "pytest", *args], cwd=folder, capture_output=True, text=True)


def test_the_plugin_adds_items_only_when_asked(bag):
    write(bag, "test_mine.py", "import sys\ndef test_light(): assert 'fe_conformance.engine' not in sys.modules")
    write(bag, "conftest.py", "def pytest_addoption(parser): parser.addoption('--fe-url', default='front.end')")
    assert "1 passed" in run_pytest(bag).stdout
    for args in ([], ["-n2"]):
        asked = run_pytest(bag, "--fe-conformance", "-k", "inventory", *args)
        assert asked.returncode == 1
        assert "FAILED fe-conformance::inventory/default/shopping" in asked.stdout
        assert "Replay: " in asked.stdout
    assert run_pytest(bag, "--fe-only", "--fe-impl=good.py", "--fe-seed=0").returncode == 0
    assert "cannot be the results folder" in run_pytest(bag, "--fe-only", "--fe-out=good.py").stderr


def test_an_interrupted_pytest_run_does_not_say_that_it_conforms(tmp_path):
    write(
        tmp_path, "conftest.py", "def pytest_runtest_setup(item):\n  if 'wander' in item.name: raise KeyboardInterrupt"
    )
    ran = run_pytest(tmp_path, "--fe-only", "--fe-suite=fog", "--fe-effort=quick")
    assert (ran.returncode, " passed" in ran.stdout, "conforms" in ran.stdout) == (2, True, False)
    assert not (tmp_path / "conformance-results" / "report.json").exists()


def test_progress_names_only_what_is_run(bag):
    write(bag, "fe-conformance.yaml", "impl: good.py\nspecs: [specs]")
    assert re.findall(r"\] (.*)", cli("run", "--jobs", 1, cwd=bag).err) == ["inventory/default/shopping"]


def test_a_remote_worker_sends_cases_back_whole(bag, tmp_path_factory):
    remote = tmp_path_factory.mktemp("remote")
    shutil.copy(bag / "bag.py", remote)
    local = cli("run", cwd=bag)
    expected = local.report["results"], only_case(local).read_bytes()
    shutil.rmtree(bag / "conformance-results")
    (bag / "bag.py").unlink()
    serve = (
        "from execnet.script import socketserver as s; import execnet; s.execmodel = execnet.default_group.execmodel; "
        "it = s.bind_and_listen('127.0.0.1:0', s.execmodel); print(it.getsockname()[1], flush=True); s.startserver(it)"
    )
    with subprocess.Popen(
        [sys.executable, "-c", serve], stdout=subprocess.PIPE, cwd=tmp_path_factory.mktemp("elsewhere")
    ) as server:
        try:
            port = int(server.stdout.readline())
            ran = cli("run", "--worker", f"socket=127.0.0.1:{port}//chdir={remote}", cwd=bag)
        finally:
            server.kill()
    assert ran.code == 1, ran.text
    assert (ran.report["results"], only_case(ran).read_bytes()) == expected
    assert cli("run", "--worker", f"socket=127.0.0.1:{port}//chdir={remote}", cwd=bag).code == 2


HOSTILE = "<script>document.title='pwned'</script>[bold red]]]>\x1b]0;x\x07\x00\u202e"


@pytest.fixture
def hostile(bag):
    source = (
        (bag / "bag.py").read_text().replace("        return min(", f"        print({HOSTILE!r})\n        return min(")
    )
    write(bag, "bag.py", source)
    write(bag, "fe-conformance.yaml", (bag / "fe-conformance.yaml").read_text() + f"name: {json.dumps(HOSTILE)}")
    spec = (bag / "specs/inventory.yaml").read_text()
    write(
        bag,
        "specs/inventory.yaml",
        spec.replace("says: The bag holds what went in, less what came out.", f"says: {json.dumps(HOSTILE)}"),
    )
    return cli("run", cwd=bag)


def test_markup_and_control_characters_stay_text(hostile):
    shown = r"<script>document.title='pwned'</script>[bold red]]]>\x1b]0;x\x07\x00\u202e"
    assert hostile.out.count(shown) == 3
    assert not {"\x1b", "\x00", "\u202e"} & set(hostile.text)
    junit = ElementTree.parse(hostile.folder / "conformance-results" / "junit.xml")
    assert shown in junit.find(".//failure").text
    assert (junit.getroot().get("tests"), junit.getroot().get("failures")) == ("2", "1")


@pytest.mark.slow
def test_the_page_opens_in_chromium(hostile):
    page = hostile.folder / "alone" / "report.html"
    page.parent.mkdir()
    shutil.copy(hostile.folder / "conformance-results" / "report.html", page)
    flags = ["--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking", "--disable-quic"]
    flags += ["--disable-component-update", "--disable-sync", f"--user-data-dir={hostile.folder / 'profile'}"]
    flags += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    dom = subprocess.run([program("chromium"), *flags, "--dump-dom", page.as_uri()], capture_output=True, timeout=120)
    text = dom.stdout.decode()
    assert "<script" not in text
    assert "&lt;script&gt;document.title" in text
    assert 'src="data:image/png;base64,iVBOR' in text


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ([], "Check an implementation"),
        (["rn"], "choose from"),
        (["run", "--sutie", "fog"], "Did you mean '--suite'"),
        (["run", "--seed", "many"], "--seed"),
        (["run", "--suite", "fgo"], "Did you mean 'fog'"),
        (["run", "--profile", "ram8"], "Did you mean 'ram-8'"),
        (["run", "--set", "save_chars"], "PARAM=VALUE"),
        (["run", "--set", "save_chars=big"], "whole number"),
        (["run", "--effort", "fast"], "Choose from"),
        (["run", "--jobs", "0"], "--jobs"),
        (["run", "--timeout", "nan"], "--timeout"),
        (["run", "--impl", "mutant:fog.byte-per-tiles"], "Did you mean 'fog.byte-per-tile'"),
        (["run", "--impl", "reference:scrol"], "Did you mean 'scroll'"),
        (["run", "--impl", "nothing.py"], "does not exist"),
        (["run", "--impl", "nonsense"], "is no implementation"),
        (["run", "--command", "no-such-program x"], "was not found"),
        (["run", "--command", "node 'x"], "quotation"),
        (["run", "--out", "cut.json"], "results folder"),
        (["explain", "fog.sise"], "Did you mean 'fog.size'"),
        (["replay", "missing.json"], "no such file"),
        (["replay", "cut.json"], "cut short"),
        (["replay", "comma.json"], "comma.json:3: "),
        (["replay", "newer.json"], "Upgrade"),
        (["replay", "foreign.json"], "not a case file"),
        (["replay", "edited.json"], "step 1, 'move', does not fit"),
        (["compare", "foreign.json"], "not a report file"),
        (["init", ".", "--suite", "fog"], "nothing was written"),
        (["init", "x", "--suite", "fog", "--lang", "cobol"], "no SDK"),
    ],
)
def test_a_wrong_call_gets_one_message(args, message, tmp_path):
    edited = {"format": 2, "suite": "fog", "profile": "default", "invariant": "fog.size", "steps": [{"op": "move"}]}
    files = {"cut": '{"format": 1, "su', "newer": '{"format": 9}', "foreign": "[1]", "edited": json.dumps(edited)}
    files["comma"] = '{\n"format": 1,\n}\n\n'
    for name, text in files.items():
        write(tmp_path, f"{name}.json", text)
    write(tmp_path, "adapter.py", "mine")
    ran = cli(*args, cwd=tmp_path)
    assert (ran.code, "Traceback" in ran.text) == (2, False), ran.text
    assert message in ran.err
