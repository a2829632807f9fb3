"""The quality of generating and shrinking."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fe_conformance.engine.shapes import draw_shapes
from fe_conformance.engine.simplify import delete_runs, simplify
from support import ROOT, check, ids_with, write

INVENTORY = ROOT / "examples" / "inventory"


@given(st.sets(st.integers(0, 99), min_size=1, max_size=5))
def test_deleting_keeps_exactly_what_is_needed(needed):
    assert delete_runs(list(range(100)), lambda items: items if needed <= set(items) else None) == sorted(needed)


@given(st.integers(1, 50000), st.integers(0, 10000), st.sampled_from([1, -1]))
def test_a_number_shrinks_to_the_boundary(boundary, excess, sign):
    assert simplify(sign * (boundary + excess), {}, lambda value: sign * value >= boundary) == sign * boundary


def test_values_shrink_within_their_schemas():
    schema = {"properties": {"n": {"minimum": 3}, "e": {"enum": ["a", "b", "c"]}, "fixed": {"readOnly": True}}}
    value = {"n": 90, "e": "c", "fixed": 7, "flag": True, "list": [4, 17.25, 9], "text": "hello"}

    def accepts(it):
        return it["e"] != "a" and any(number % 1 for number in it["list"]) and "l" in it["text"]

    assert simplify(value, schema, accepts) == {
        "n": 3,
        "e": "b",
        "fixed": 7,
        "flag": False,
        "list": [0.25],
        "text": "l",
    }


def test_shapes_follow_the_seed():
    shapes = list(draw_shapes(60, 5, seed=3))
    assert shapes == list(draw_shapes(60, 5, seed=3)) != list(draw_shapes(60, 5, seed=4))
    assert len(shapes) == 60
    assert len({shape.length for shape in shapes}) == 4
    assert any(any(shape.off) for shape in shapes)


def bag(tmp_path, old, new, **settings):
    source = (INVENTORY / "bag.py").read_text()
    assert old in source
    impl = write(tmp_path, "bag.py", source.replace(old, new))
    return check(impl=str(impl), specs=[str(INVENTORY / "specs")], suites=["inventory"], effort="normal", **settings)


def steps_of(verdict, id):
    path = next(result.case for result in verdict.report.results if result.invariant == id)
    return [(step.op, step.args) for step in verdict.cases[path].steps]


@pytest.mark.parametrize("seed", range(3))
def test_a_suite_in_yaml_alone_finds_the_minimal_case(seed, tmp_path):
    verdict = bag(tmp_path, "-= count", "-= min(count, 2)", seed=seed)
    arrows = {"item": "arrow", "count": 3}
    assert steps_of(verdict, "inventory.conserved") == [("add", arrows), ("take", arrows), ("count", {"item": "arrow"})]


def test_one_failure_does_not_hide_the_other_results(tmp_path):
    verdict = bag(tmp_path, "return self.items[item]", "return 0")
    assert ids_with(verdict, "failed") == {"inventory.conserved"}
    assert [result.checks > 100 for result in verdict.report.results] == [True, True]


def test_an_exception_is_never_the_expected_error(tmp_path):
    verdict = bag(tmp_path, 'Rejected("missing")', "KeyError(item)")
    assert verdict.report.exit_code == 3
    assert [step.op for step in verdict.cases[verdict.report.faults[0].case].steps] == ["take"]


def test_a_case_holds_its_own_cause_even_if_the_adapter_leaks_state(tmp_path):
    verdict = bag(tmp_path, "    def start(self):\n        self.items = Counter()", "    items = Counter()")
    assert verdict.report.exit_code == 1
    assert not any(case.confirmed for case in verdict.cases.values())
