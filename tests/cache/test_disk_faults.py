import sys
from pathlib import Path

import pytest

from support import check, cli, ids_with, problems, program

DESIGNS = Path(__file__).with_name("designs.py")
SCENARIOS = ["killed", "killed-in-a-write", "killed-at-every-call", "power-cut", "no-room", "two-writers"]
ON_FILE_CALLS = {"cache.crash", "cache.power_cut", "cache.disk_full", "cache.two_processes"}


def run(impl, scenarios=SCENARIOS):
    return check(suites=["cache"], profiles=["client"], impl=impl, scenarios=scenarios)


@pytest.mark.parametrize(
    ("watch", "design", "passing"),
    [
        pytest.param(
            "", "WritesThroughC", ON_FILE_CALLS, marks=pytest.mark.skipif(sys.platform != "linux", reason="Linux")
        ),
        ("wrappers", "Eager", ON_FILE_CALLS),
        ("wrappers", "WritesThroughC", set()),
        ("off", "Eager", set()),
    ],
)
def test_only_a_cache_whose_file_calls_were_all_seen_passes(watch, design, passing, monkeypatch):
    monkeypatch.setenv("FE_CONFORMANCE_DISK", watch)
    verdict = run(f"{DESIGNS}:{design}")
    assert (ids_with(verdict, "passed") & ON_FILE_CALLS, problems(verdict)) == (passing, [])


def test_a_power_cut_names_the_missing_sync():
    verdict = run("mutant:cache.renames-unsynced", ["killed-at-every-call", "power-cut"])
    assert (ids_with(verdict, "failed"), "cache.crash" in ids_with(verdict, "passed")) == ({"cache.power_cut"}, True)
    [case] = verdict.cases.values()
    assert "Sync " in case.sentence
    assert ".tmp" in case.sentence


def test_a_cache_that_claims_to_share_may_not_refuse():
    [case] = run(f"{DESIGNS}:RefusesToShare", ["two-writers"]).cases.values()
    assert (case.invariant, "another game is running" in case.sentence) == ("cache.two_processes", True)


@pytest.mark.parametrize("claimed", [True, False])
def test_node_writers_that_collide_on_a_draft_fail_only_if_they_claim_to_share(claimed, tmp_path):
    program("node")
    assert cli("init", "--suite", "cache", "--lang", "node", ".", cwd=tmp_path).code == 0
    engine, adapter = tmp_path / "engine.mjs", tmp_path / "adapter.mjs"
    direct = "orElse(null, () => fs.writeFileSync(join(this.folder, name), record));"
    drafted = """const path = join(this.folder, name);
    if (orElse("failed", () => fs.writeFileSync(path + "~", record)) !== "failed") fs.renameSync(path + "~", path);"""
    assert direct in engine.read_text()
    engine.write_text(engine.read_text().replace(direct, drafted))
    if not claimed:
        adapter.write_text(adapter.read_text().replace(', "shared-directory"]', "]"))
    verdict = check(suites=["cache"], command=["node", str(adapter)], scenarios=["two-writers"])
    assert (ids_with(verdict, "failed"), verdict.report.faults) == ({"cache.two_processes"} if claimed else set(), [])


def test_lost_bytes_that_are_offered_again_are_a_matter_for_repair_alone():
    assert ids_with(run("mutant:cache.skips-known-bytes", ["same-bytes", "every-file"]), "failed") == {"cache.repair"}
    assert not [it for it in problems(run("reference", ["same-bytes"])) if "repair" in it]


def test_a_second_process_may_refuse_as_late_as_its_first_write():
    verdict = run(f"{DESIGNS}:LocksLate", ["two-writers"])
    [result] = [it for it in verdict.report.results if it.invariant == "cache.two_processes"]
    assert (problems(verdict), result.checks) == ([], 18)
