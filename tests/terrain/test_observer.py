import base64
import zlib
from random import Random

import numpy as np
import pytest

from fe_conformance.errors import AdapterFault
from fe_conformance.observers.terrain import KIT
from fe_conformance.steps import Reply, Setup, Step

INPUTS = {
    "fields": {"height": {"type": "f32", "smooth": True}},
    "bodies": ["a", "b"],
    "cutoffs": [0],
    "rows": "ascending",
    "seed_bits": 32,
    "range_m": 2**24,
}
PARAMS = {"spacings": [100, 1], "max_width": 3840, "max_height": 2160}
SETUP = Setup("terrain", "test", PARAMS, ["derive"], {"sparse": {}}, INPUTS)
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
    assert {name for name, value in derive(observer)["repeat"].items() if value} - {"varied"} == circumstances


def test_a_new_process_that_differs_is_not_blamed_on_order_too(observer):
    restart = Step("restart", {"new_process": True})
    derive(observer)
    observer.observe(restart, Reply(), None)
    assert derive(observer, [3, 4])["repeat"]["differing"] == 2
    observer.observe(restart, Reply(), None)
    derive(observer, body_id="b")
    assert "repeat" not in derive(observer, [5, 6])


def test_a_repeated_list_must_keep_its_order(observer):
    first, second = {"points": [[0, 0], [9, 9]]}, {"points": [[5, 5], [9, 0]]}
    derive(observer, lists={"rivers": [first, second]})
    assert derive(observer, lists={"rivers": [second, first]})["lists"] == {"compared": 2, "differing": 2}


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
    assert KIT.legal(SETUP, [Step("derive", REQUEST | changes)]) is allowed


def test_patterns_keep_inside_a_range_of_few_cells():
    setup = Setup("terrain", "test", PARAMS | {"spacings": [2**20, 3]}, ["derive"], {}, INPUTS)
    draw = KIT.generator(setup, Random(0), 0.5)
    for pattern in (draw.descend, draw.shuffle, draw.tiles, draw.pan, draw.off_grid):
        assert all(KIT.legal(setup, pattern()) for _ in range(50))
