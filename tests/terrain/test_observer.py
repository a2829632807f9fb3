import base64
import zlib

import numpy as np
import pytest
from msgspec.structs import replace

from fe_conformance.engine.generate import Cases
from fe_conformance.engine.judge import Judge
from fe_conformance.engine.target import Target
from fe_conformance.errors import AdapterFault
from fe_conformance.observers.terrain import KIT
from fe_conformance.spec.catalog import Catalog
from fe_conformance.steps import Reply, Setup, Step

INPUTS = {
    "fields": {"height": {"type": "f32", "smooth": True}},
    "bodies": ["a", "b"],
    "cutoffs": [0],
    "rows": "ascending",
    "seed_bits": 32,
    "range_m": 2**24,
}
SUITE = Catalog().suite("terrain")
PARAMS = SUITE.profiles["ladder-b"].params | {"spacings": [100, 1]}
SETUP = Setup("terrain", "ladder-b", PARAMS, list(SUITE.operations), {"sparse": {}}, INPUTS)
TARGET = Target(SUITE, KIT, SETUP, "ladder-b", {})
REQUEST = {
    "seed": "1",
    "body_id": "a",
    "step_index": 1,
    "center": [0, 0],
    "extent": [2, 1],
    "min_wl_m": 0,
    "workers": 1,
}


def derive(observer, values=(1, 2), lists=None, **changes):
    result = {"fields": {"height": base64.b64encode(np.array(values, "<f4").tobytes()).decode()}, "lists": lists or {}}
    return observer.observe(Step("derive", REQUEST | changes), Reply(result=result), None)


@pytest.fixture
def observer():
    return KIT.observer(SETUP)


def test_values_are_compared_and_not_bytes(observer):
    derive(observer, [0.0, np.nan])
    assert derive(observer, [-0.0, -np.nan])["repeat"]["differing"] == 0
    assert derive(observer, [0.0, 5])["repeat"]["differing"] == 1


def test_an_even_window_has_its_extra_cell_before_the_centre(observer):
    derive(observer, [7, 8])
    assert derive(observer, [8], extent=[1, 1])["overlap"]["differing"] == 0
    assert derive(observer, [8], extent=[1, 1], center=[-1, 0])["overlap"]["differing"] == 1
    assert "overlap" not in derive(observer, [9], extent=[1, 1], center=[1, 0])


@pytest.mark.parametrize(
    ("between", "circumstances"),
    [
        ({}, set()),
        ({"body_id": "b"}, {"other_history"}),
        ({"step_index": 0}, {"other_history", "other_coarser"}),
        ({"step_index": 0, "center": [500, 0]}, {"other_history"}),
        ({"workers": 2}, {"other_workers"}),
    ],
)
def test_a_repeat_says_what_changed_around_it(observer, between, circumstances):
    derive(observer)
    derive(observer, **between)
    assert {name for name, value in derive(observer)["repeat"].items() if value} - {"varied", "step"} == circumstances


def test_a_new_process_that_differs_is_not_blamed_on_order_too(observer):
    judge = Judge(TARGET.invariants, TARGET.constants, "")
    broken = []
    for new_process, body, values in [
        (True, "a", [1, 2]),
        (True, "a", [3, 4]),
        (True, "b", [0, 0]),
        (False, "a", [5, 6]),
    ]:
        if new_process:
            observer.observe(Step("restart", {"new_process": True}), Reply(), None)
        facts = derive(observer, values, body_id=body)
        broken += judge.step(Step("derive", REQUEST | {"body_id": body}), Reply(), facts)
    assert [it.invariant.id for it in broken] == ["terrain.fresh_process"]


def test_a_repeated_list_must_keep_its_order(observer):
    first, second = {"points": [[0, 0], [9, 9]]}, {"points": [[5, 5], [9, 0]]}
    derive(observer, lists={"rivers": [first, second]})
    assert derive(observer, lists={"rivers": [second, first]})["lists"] == {"compared": 2, "differing": 2, "step": 1}


@pytest.mark.parametrize("count", [0, 1, 3])
def test_a_wrong_number_of_cells_is_a_fact(observer, count):
    assert "2x1" in derive(observer, [0] * count)["canvas"]["problem"]


def test_a_field_is_never_inflated_beyond_its_window(observer):
    result = {"fields": {"height": base64.b64encode(zlib.compress(bytes(10**7))).decode()}, "deflated": True}
    assert observer.observe(Step("derive", REQUEST), Reply(result=result), None)["canvas"]["problem"].endswith("more")


@pytest.mark.parametrize(("text", "deflated"), [("é", False), ("AAA", False), ("AAAA", True)])
def test_an_undecodable_field_is_the_adapters_fault(observer, text, deflated):
    with pytest.raises(AdapterFault, match="height"):
        observer.observe(
            Step("derive", REQUEST), Reply(result={"fields": {"height": text}, "deflated": deflated}), None
        )


@pytest.mark.parametrize(
    ("changes", "allowed"),
    [
        ({"center": [2**24, 0]}, True),
        ({"center": [2**24, 0], "extent": [3, 1]}, False),
        ({"center": [-(2**24) - 1, 0], "extent": [1, 1]}, False),
        ({"center": [2**24 + 1, 0]}, True),
        ({"seed": str(2**32)}, False),
        ({"body_id": "c"}, False),
        ({"min_wl_m": 8}, False),
        ({"workers": 2}, False),
    ],
)
def test_only_requests_with_one_right_answer_are_legal(changes, allowed):
    assert TARGET.legal([Step("derive", REQUEST | changes)]) is allowed


@pytest.mark.parametrize(("scenario", "least"), [("windows", 2), ("any-order", 12), ("down-the-ladder", 7)])
def test_patterns_lose_no_step_in_a_range_of_few_cells(scenario, least):
    setup = replace(SETUP, params=PARAMS | {"spacings": [2**20, 3]})
    cases = Cases(Target(SUITE, KIT, setup, "ladder-b", {}), SUITE.scenarios[scenario], 0, "normal")
    assert min(map(len, cases)) >= least
