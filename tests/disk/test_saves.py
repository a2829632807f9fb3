"""The `saves` suite, on SQLite and on sound engines of other designs than the reference."""

import itertools
from pathlib import Path

import pytest
import yaml

from fe_conformance.spec.catalog import Catalog
from support import ROOT, check, ids_with, problems, write

SQLITE = str(ROOT / "examples" / "sqlite" / "adapter.py")
DESIGNS = Path(__file__).with_name("designs.py")
CRASHES = {"saves.atomic", "saves.power_cut", "saves.durable"}


def test_it_is_short_and_has_no_observer():
    text = (ROOT / "specs" / "fe_specs" / "saves.yaml").read_text(encoding="utf-8")

    def expressions(node):
        if isinstance(node, dict):
            prose = ("about", "says", "why", "fails_as")
            return expressions([it for key, it in node.items() if key not in prose])
        return itertools.chain(*map(expressions, node)) if isinstance(node, list) else [str(node)]

    assert len(text.splitlines()) <= 250
    assert max(map(len, expressions(yaml.safe_load(text)))) <= 160
    assert Catalog().suite("saves").observer.value is None


@pytest.mark.slow
@pytest.mark.parametrize(
    ("journal_mode", "synchronous", "failed"),
    [
        ("delete", "extra", set()),
        ("delete", "full", {"saves.durable"}),
        ("wal", "full", set()),
        ("wal", "normal", {"saves.durable"}),
        ("delete", "off", {"saves.durable", "saves.power_cut"}),
    ],
)
def test_sqlite_gets_the_verdicts_that_its_manual_gives(monkeypatch, journal_mode, synchronous, failed):
    monkeypatch.setenv("JOURNAL_MODE", journal_mode)
    monkeypatch.setenv("SYNCHRONOUS", synchronous)
    verdict = check(suites=["saves"], impl=SQLITE)
    assert (ids_with(verdict, "failed"), verdict.report.faults) == (failed, [])
    assert ids_with(verdict, "passed") == CRASHES - failed | {"saves.roundtrip", "saves.isolation", "saves.full_disk"}


@pytest.mark.slow
@pytest.mark.parametrize("design", ["Buffering", "Journal", "PidLock"])
def test_a_sound_engine_of_another_design_passes(design):
    verdict = check(suites=["saves"], impl=f"{DESIGNS}:{design}")
    assert problems(verdict) == []
    assert ids_with(verdict, "passed") >= {"saves.atomic", "saves.power_cut", "saves.full_disk"}


@pytest.mark.slow
def test_an_engine_that_does_nothing_passes_nothing_about_crashes():
    verdict = check(suites=["saves"], impl=f"{DESIGNS}:Nothing")
    assert "saves.roundtrip" in ids_with(verdict, "failed")
    assert ids_with(verdict, "passed") == set()


@pytest.mark.slow
@pytest.mark.parametrize("switch", ["wrappers", "off"])
def test_without_the_kernels_watch_unsafe_sqlite_gets_no_false_pass(monkeypatch, switch):
    monkeypatch.setenv("FE_CONFORMANCE_DISK", switch)
    monkeypatch.setenv("SYNCHRONOUS", "off")
    assert ids_with(check(suites=["saves"], impl=SQLITE), "unsupported") >= CRASHES | {"saves.full_disk"}


def test_the_wrappers_find_a_missing_sync_and_name_it(monkeypatch):
    monkeypatch.setenv("FE_CONFORMANCE_DISK", "wrappers")
    verdict = check(suites=["saves"], impl="mutant:saves.no-sync", scenarios=["power-cuts"])
    (case,) = (it.outcomes[0].failures["saves.power_cut"] for it in verdict.runs)
    assert ".save.tmp before renaming it to " in case.sentence


@pytest.mark.parametrize(("sync", "failed"), [("os.fsync(file)", set()), ("pass", {"score.kept"})])
def test_the_manuals_own_suite_finds_a_missing_sync(tmp_path, sync, failed):
    manual = (ROOT / "docs" / "disk.md").read_text(encoding="utf-8")
    spec = write(tmp_path, "score.yaml", manual.partition("```yaml\n")[2].partition("```")[0])
    adapter = f"""
        import os, pathlib
        from fe_conformance.sdk import Adapter

        class Score(Adapter):
            suite = "score"

            def save(self, score):
                with open(f"{{self.directory}}/draft", "wb", buffering=0) as file:
                    file.write(bytes([score]))
                    {sync}
                os.replace(f"{{self.directory}}/draft", f"{{self.directory}}/score")

            def load(self):
                return sum(pathlib.Path(self.directory, "score").read_bytes())
    """
    verdict = check(specs=[str(spec)], suites=["score"], impl=str(write(tmp_path, "score.py", adapter)))
    assert (ids_with(verdict, "failed"), ids_with(verdict, "passed")) == (failed, {"score.kept"} - failed)
