import math
import shutil
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fe_conformance.engine.runner import SHRINK_SECONDS
from fe_conformance.observers.fog import oracle
from fe_reference.fog import Grid, codec
from support import ROOT, check, ids_with, problems, program, write

DESIGNS = Path(__file__).with_name("other_designs.py")


@pytest.fixture(autouse=True)
def no_shrinking(monkeypatch):
    monkeypatch.setitem(SHRINK_SECONDS, "quick", 0)


sides = st.integers(1, 30)
positions = st.floats(-40, 70)


@given(st.sampled_from(["disc", "square", "diamond"]), st.integers(0, 12), positions, positions, sides, sides)
def test_the_oracle_and_the_reference_see_what_the_definition_says(shape, radius, x, y, width, height):
    def inside(dx, dy):
        return {"disc": math.hypot(dx, dy), "square": max(dx, dy), "diamond": dx + dy}[shape] <= radius

    rows = [[inside(abs(i - math.floor(x)), abs(j - math.floor(y))) for i in range(width)] for j in range(height)]
    assert oracle.sight(shape, radius, x, y, width, height).tolist() == rows
    grid = Grid(width, height, shape)
    grid.look_from(x, y, radius)
    assert list(grid.tiles) == [2 * cell for row in rows for cell in row]


@given(sides, sides, st.integers(0, 1000))
def test_the_oracle_and_the_reference_read_each_others_saves(width, height, seed):
    tiles = oracle.noise(width, height, 0.5, seed)
    assert codec.decode(oracle.encode_save(tiles), width, height) == tiles.tobytes()
    assert np.array_equal(oracle.decode_save(codec.encode(width, height, tiles.tobytes())), tiles)


def test_vectors():
    assert oracle.count(oracle.sight("disc", 8, 50, 50, 120, 90)) == 197
    assert oracle.count(oracle.sight("disc", 8, 0, 0, 120, 90)) == 58
    assert len(codec.encode(120, 90, bytes(10800))) == 1808
    assert codec.decode("DQAHAAAAAAAAAATAATwABw==", 13, 7) == oracle.sight("disc", 2, 11, 5, 13, 7).tobytes()


@pytest.mark.parametrize("text", ["AQABAAM=", "AQABAAE", "AQABAAF=", "AQABAAEA", "AQAB", "AQABAAE=\n", "é"])
def test_the_oracle_refuses_what_is_nearly_the_format(text):
    assert isinstance(oracle.decode_save(text), str)
    assert oracle.decode_save("AQABAAE=").tolist() == [[True]]


@pytest.mark.parametrize("design", ["Throttled", "OneKey", "Polling"])
def test_other_designs_pass(design):
    verdict = check(impl=f"{DESIGNS}:{design}", suites=["fog"])
    assert problems(verdict) == []
    assert verdict.report.summary.endswith("It conforms on 12 of 18 (6 unsupported).")


@pytest.mark.parametrize(
    ("design", "scenario", "broken"),
    [
        ("NeverSaves", "long-walk", "fog.max_loss"),
        ("SavesNothingUseful", "long-walk", "fog.max_loss"),
        ("KeepsFogInTheProcess", "empty-and-full", "fog.roundtrip"),
        ("ListsTiles", "noisy-save", "fog.size"),
    ],
)
def test_cheats_fail(design, scenario, broken):
    assert broken in ids_with(check(impl=f"{DESIGNS}:{design}", suites=["fog"], scenarios=[scenario]), "failed")


def test_an_engine_that_does_nothing_passes_nothing():
    assert ids_with(check(impl=f"{DESIGNS}:Idle", suites=["fog"]), "passed") == set()


def test_an_engine_that_never_loads_is_not_credited_with_its_saves():
    passed = ids_with(check(impl=f"{DESIGNS}:NeverLoads", suites=["fog"]), "passed")
    assert passed == {"fog.states", "fog.reveal", "fog.explored"}


@pytest.mark.parametrize(("missing", "still_passed"), [("move", 1), ("leave", 17), ("reset", 17)])
def test_a_missing_operation_costs_the_promises_that_need_it(tmp_path, missing, still_passed):
    source = f"from fe_reference.fog.adapter import ReferenceFog\nclass Lacking(ReferenceFog): {missing} = None"
    verdict = check(impl=str(write(tmp_path, "lacking.py", source)), suites=["fog"])
    lost = {"move": "fog.max_loss", "leave": "fog.flush", "reset": "fog.reset"}[missing]
    assert lost in ids_with(verdict, "not-exercised")
    assert (len(ids_with(verdict, "passed")), verdict.report.exit_code) == (still_passed, 3)


def test_bad_saves_are_checked_on_an_engine_that_saves_late():
    verdict = check(impl=f"{DESIGNS}:LateAndNeverFlushes", suites=["fog"], set={"debounce_ms": 500})
    assert "fog.debounce" in ids_with(verdict, "failed")
    assert "fog.bad_save" in ids_with(verdict, "passed")
    assert ids_with(verdict, "not-exercised") == {"fog.reset"}


def test_a_walk_outlasts_max_loss_however_short_the_debounce():
    verdict = check(suites=["fog"], scenarios=["long-walk"], set={"debounce_ms": 50})
    assert "fog.max_loss" in ids_with(verdict, "passed")


def test_an_adapter_that_drops_the_kept_clock_gets_no_verdict(tmp_path):
    source = """
        from fe_reference.fog.adapter import ReferenceFog

        class Forgetful(ReferenceFog):
            def start(self):
                self.clock.now = 0
                super().start()
    """
    report = check(impl=str(write(tmp_path, "forgetful.py", source)), suites=["fog"]).report
    assert report.exit_code == 3
    assert "`kept.now`" in report.faults[0].message


def test_a_grid_may_be_given_as_text(tmp_path):
    source = """
        from fe_reference.fog.adapter import ReferenceFog

        class Text(ReferenceFog):
            def read(self):
                return "".join(map(str, super().read()))
    """
    verdict = check(impl=str(write(tmp_path, "text.py", source)), suites=["fog"], scenarios=["disc-vectors"])
    assert (problems(verdict), "fog.reveal" in ids_with(verdict, "passed")) == ([], True)


def test_a_grid_may_be_given_as_text_in_node(tmp_path):
    starter = shutil.copytree(ROOT / "fe_conformance/starters/node/fog", tmp_path / "game") / "adapter.mjs"
    source = starter.read_text(encoding="utf-8")
    assert "return this.fog.tiles;" in source
    write(starter.parent, starter.name, source.replace("return this.fog.tiles;", 'return this.fog.tiles.join("");'))
    verdict = check(command=[program("node"), str(starter)], suites=["fog"], scenarios=["disc-vectors"])
    assert (problems(verdict), "fog.reveal" in ids_with(verdict, "passed")) == ([], True)


def test_a_wrong_shape_is_not_blamed_on_the_save():
    failed = ids_with(check(impl="mutant:fog.skips-row-zero", suites=["fog"]), "failed")
    assert failed == {"fog.reveal", "fog.explored"}


@pytest.mark.parametrize(
    "params",
    [{"shape": "diamond", "width": 31, "height": 9}, {"shape": "square", "debounce_ms": 50, "max_loss_ms": 170}],
)
def test_the_reference_follows_the_params(params):
    assert problems(check(suites=["fog"], set=params)) == []


def test_generators_keep_to_declared_inputs(tmp_path):
    source = """
        from fe_reference.fog.adapter import ReferenceFog

        class Fixed(ReferenceFog):
            inputs = {"fixed_size": True, "fixed_radius": True}
            set_radius = None

            def enter(self, zone, seed, width, height, x, y, radius):
                super().enter(zone, seed, 120, 90, x, y, 8)
    """
    assert problems(check(impl=str(write(tmp_path, "fixed.py", source)), suites=["fog"])) == []
