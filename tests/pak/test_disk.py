"""What the suite finds at an engine's own file calls, and what it makes of those that it cannot see."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from support import check, problems, program

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="only Linux has the kernel's watch"),
    pytest.mark.usefixtures("unshrunk"),
]

HERE = Path(__file__).parent
WAYS = ["FileIO", "FileIOWithClaim", "Tarfile", "Numpy", "Mmap", "Sqlite", "Child"]
ON_DISK = ["pak.atomic", "pak.power_cut", "pak.preserve", "pak.validate", "pak.cleanup"]
SCENARIOS = ["every-point", "power-cuts", "every-write", "full-disk", "two-at-once"]


def results(impl, scenarios):
    verdict = check(suites=["pak"], impl=impl if impl.startswith("mutant") else f"{HERE}/{impl}", scenarios=scenarios)
    assert not verdict.report.faults, problems(verdict)
    return {it.invariant: it for it in verdict.report.results}, verdict


@pytest.mark.parametrize("way", WAYS)
def test_writing_in_place_is_caught(way):
    found, _ = results(f"in_place.py:{way}", ["power-cuts"])
    assert (found["pak.atomic"].status, found["pak.power_cut"].status) == ("failed", "failed")


def test_writing_in_place_is_caught_though_only_a_pak_of_the_same_length_is_treated_so():
    found, verdict = results("in_place.py:AtEqualLength", ["power-cuts"])
    assert verdict.cases[found["pak.atomic"].case].steps[-1].args["twins"]


@pytest.mark.parametrize("watch", ["wrappers", "off"])
@pytest.mark.parametrize("way", WAYS)
def test_without_the_kernels_watch_writing_in_place_never_passes(way, watch, monkeypatch):
    monkeypatch.setenv("FE_CONFORMANCE_DISK", watch)
    found, _ = results(f"in_place.py:{way}", ["power-cuts"])
    assert "passed" not in (found["pak.atomic"].status, found["pak.power_cut"].status)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="the test above runs without root here")
def test_writing_in_place_is_caught_without_root():
    # The one capability lets the user read an interpreter that is installed in root's home.
    user = ["--reuid=65534", "--regid=65534", "--clear-groups"]
    drop = [program("setpriv"), *user, "--inh-caps=-all,+dac_read_search", "--ambient-caps=+dac_read_search"]
    tests = [
        sys.executable,
        "-B",
        "-m",
        "pytest",
        "-p",
        "no:cacheprovider",
        f"{__file__}::test_writing_in_place_is_caught",
    ]
    done = subprocess.run([*drop, *tests], cwd="/", env={"PATH": os.environ["PATH"]}, capture_output=True, text=True)
    assert f"{len(WAYS)} passed" in done.stdout, done.stdout + done.stderr


@pytest.mark.parametrize("watch", ["wrappers", "off"])
def test_a_correct_engine_passes_only_where_its_calls_are_seen(watch, monkeypatch):
    monkeypatch.setenv("FE_CONFORMANCE_DISK", watch)
    found, _ = results("plain_engine.py:Plain", [*SCENARIOS, "long-cancel"])
    assert [id for id in ON_DISK if found[id].status == "passed"] == (ON_DISK if watch == "wrappers" else [])
    assert "failed" not in {it.status for it in found.values()}


@pytest.mark.parametrize(
    ("engine", "unsupported"),
    [
        ("KeepsBackup", []),
        ("SyncsTheFolder", []),
        ("LocksToPublish", []),
        ("StagesThroughMmap", ["pak.preserve", "pak.validate", "pak.cleanup"]),
    ],
)
def test_other_correct_ways_to_publish_raise_no_alarm(engine, unsupported):
    found, _ = results(f"plain_engine.py:{engine}", [*SCENARIOS, "long-cancel"])
    assert [id for id in ON_DISK if found[id].status != "passed"] == unsupported
    assert "failed" not in {it.status for it in found.values()}


def test_a_missing_sync_is_named_and_breaks_nothing_else():
    found, verdict = results("mutant:pak.no-sync", ["power-cuts"])
    assert (found["pak.atomic"].status, found["pak.power_cut"].status) == ("passed", "failed")
    sentence = verdict.cases[found["pak.power_cut"].case].sentence
    assert sentence.endswith(".tmp before renaming it to world.pak.")
    assert "Sync world.pak." in sentence
