"""The pipeline suite on engines other than the reference."""

import shutil

import pytest

from support import ROOT, check, ids_with, program, write

BLANK = """
from fe_conformance.sdk import Adapter

class Blank(Adapter):
    suite = "pipeline"
    capabilities = ["versions"]
    def look(self, **view): return ""
    colour = look
    def close(self): pass
"""


def test_an_engine_that_shows_nothing_passes_no_promise_about_pixels_or_requests(tmp_path):
    verdict = check(suites=["pipeline"], profiles=["ladder-b"], impl=str(write(tmp_path, "blank.py", BLANK)))
    assert ids_with(verdict, "passed") == set()


@pytest.mark.parametrize(
    ("scenario", "old", "new", "invariant"),
    [
        ("power-cut", "digest(key, frame).equals(record.subarray(0, DIGEST_BYTES))", "true", "cache_free"),
        (
            "new-world",
            "[this.world.version, this.world.seed]",
            "[this.world.version, this.world.seed % 65536]",
            "fresh_world",
        ),
        ("zoom", "JSON.stringify([world, request])", "JSON.stringify([world, request, process.pid])", "no_refetch"),
    ],
)
def test_a_fault_in_the_node_starter_is_found(tmp_path, scenario, old, new, invariant):
    shutil.copytree(ROOT / "fe_conformance/starters/node/pipeline", tmp_path, dirs_exist_ok=True)
    source = (tmp_path / "engine.mjs").read_text(encoding="utf-8")
    write(tmp_path, "engine.mjs", source.replace(old, new))
    command = [program("node"), str(tmp_path / "adapter.mjs")]
    verdict = check(suites=["pipeline"], profiles=["ladder-b"], scenarios=[scenario], command=command)
    assert ids_with(verdict, "failed") == {f"pipeline.{invariant}"}
