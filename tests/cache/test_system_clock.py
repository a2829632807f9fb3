import subprocess
import sys
from pathlib import Path

import pytest

from support import ROOT, check, cli, ids_with, problems, program, write

HERE = Path(__file__).parent
ON_TIME = {"cache.idle", "cache.touch", "cache.lru", "cache.all_bodies", "cache.global_kept", "cache.persist"}
TIMED = ["ten-years", "at-the-budget", "at-the-idle-limit"]

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="libfaketime is driven only on Linux")


def build(folder, *flags):
    subprocess.run([program("rustc"), "-O", *flags, "-o", folder / "engine", HERE / "file_cache.rs"], check=True)
    return str(folder / "engine")


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    program("faketime")
    return build(tmp_path_factory.mktemp("rust"))


@pytest.fixture
def run(engine, monkeypatch):
    monkeypatch.setenv("ENGINE", engine)
    return lambda name, **settings: check(suites=["cache"], impl=f"{HERE / 'compiled.py'}:{name}", **settings)


@pytest.mark.slow
def test_a_compiled_cache_in_a_child_process_is_judged_with_no_claim(run):
    verdict = run("Compiled", faketime=True)
    assert problems(verdict) == []
    assert ids_with(verdict, "unsupported") == {"cache.sweep_timing", "cache.layout", "cache.memory_tier"}
    assert {result.profile for result in verdict.report.results} == {"client"}


def test_a_compiled_cache_that_ignores_reads_is_caught_only_on_the_moved_clock(run):
    assert ids_with(run("NeverTouches", faketime=True, scenarios=TIMED), "failed") >= {"cache.touch", "cache.lru"}
    assert ids_with(run("NeverTouches", scenarios=TIMED), "unsupported") >= ON_TIME


def test_a_program_that_the_library_cannot_reach_gets_no_verdict(run, tmp_path, monkeypatch):
    monkeypatch.setenv("ENGINE", build(tmp_path, "-C", "target-feature=+crt-static"))
    report = run("Compiled", faketime=True, scenarios=TIMED).report
    assert (report.exit_code, "did not load into engine" in report.faults[0].message) == (3, True)


def test_diskcache_gets_the_same_verdict_on_the_system_clock_as_through_a_seam(tmp_path):
    program("faketime")
    seamed = ROOT / "examples/diskcache/adapter.py"
    unedited = write(tmp_path, "unedited.py", seamed.read_text().replace('capabilities = ["clock"]', ""))
    for settings in ({"impl": str(seamed)}, {"impl": str(unedited), "faketime": True}):
        verdict = check(suites=["cache"], scenarios=TIMED, **settings)
        assert ids_with(verdict, "failed") == {"cache.lru"}
        assert ids_with(verdict, "passed") >= ON_TIME - {"cache.lru"}


def test_a_missing_library_is_named(tmp_path):
    ran = cli("run", "--suite", "cache", "--impl", "reference", "--faketime", cwd=tmp_path, env={"PATH": str(tmp_path)})
    assert (ran.code, "apt install faketime" in ran.text, "Traceback" in ran.text) == (2, True, False)
