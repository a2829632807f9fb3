import hashlib
from random import Random

import pytest

from chunks.rig import Rig, edit, frame, load, setup_of, target_of
from fe_conformance.engine.generate import Cases
from fe_conformance.errors import AdapterFault
from fe_conformance.observers.chunks.tile_map import make_tiles
from fe_conformance.steps import Step
from fe_reference.chunks.adapter import LargeChunks


@pytest.fixture
def rig():
    """One tile, whose centre is at (50, 50) for the camera (0, 0)."""
    rig = Rig(setup_of(viewports=[[100, 100]]))
    rig.see(load(1, 1))
    rig.see(edit(0, 0, 3))
    return rig


def test_saved_cases_keep_their_maps():
    tiles = make_tiles(load(seed=7, holes=0.3).args, 6)
    assert hashlib.sha256(tiles).hexdigest()[:16] == "a5e914d33f21ed56"
    assert make_tiles(load(5, 1, seed=7, holes=0.3).args, 6) == tiles[:5]
    assert set(make_tiles(load(holes=0).args, 6)) == {1, 2, 3, 4, 5, 6}
    assert set(make_tiles(load(holes=1).args, 6)) == {0}


@pytest.mark.parametrize(
    ("x", "right"), [(48, False), (48.5, True), (49, True), (50, True), (50.49, True), (50.5, False)]
)
def test_either_rounding_of_the_camera_passes_and_fractions_snap(rig, x, right):
    facts = rig.see(frame(1 / 128, -1 / 128), ["tiles", 0, None, [3, x, 50]])
    assert (facts["frame"]["wrong_pixel"] is None) == right


def test_a_whole_pixel_offset_has_no_slack(rig):
    assert rig.see(frame(), ["tiles", 0, None, [3, 49, 50]])["frame"]["wrong_pixel"]


def test_one_missing_pixel_is_named(rig):
    facts = rig.see(frame(), ["tiles", 0, None, [3, 50, 50]], ["clear", 0, 80, 50, 1, 1])
    assert facts["frame"]["wrong_pixel"] == {"x": 80, "y": 50, "expected": 3, "actual": 0}


def test_the_screen_is_cleared_before_each_frame(rig):
    assert rig.see(frame(), ["tiles", 0, None, [3, 50, 50]])["frame"]["wrong_pixel"] is None
    assert rig.see(frame())["frame"]["wrong_pixel"]


def test_the_same_blit_is_judged_anew_if_its_source_changed_after_it(rig):
    blit = ["blit", 0, 1, 0, 0, 100, 100, 0, 0]
    bake = [["create", 1, 100, 100], ["tiles", 1, None, [3, 50, 50]]]
    assert rig.see(frame(), *bake, blit, ["clear", 1, 0, 0, 100, 100])["frame"]["wrong_pixel"] is None
    assert rig.see(frame(), blit)["frame"]["wrong_pixel"]


@pytest.mark.parametrize(
    ("effects", "known"),
    [
        ([], False),
        ([["clear", 1, 0, 0, 99, 100]], False),
        ([["copy", 1, 1, 0, 0, 100, 100, 0, 0]], False),
        ([["blit", 2, 1, 0, 0, 1, 1, 0, 0], ["resize", 1, 100, 100], ["blit", 1, 2, 0, 0, 1, 1, 0, 0]], False),
        ([["clear", 1, 0, 0, 100, 100]], True),
        ([["fill", 1, -1, -1, 200, 200]], True),
        ([["resize", 1, 100, 100]], True),
        ([["copy", 1, 2, 0, 0, 100, 100, 0, 0]], True),
    ],
)
def test_painted_pixels_are_unknown_until_all_are_replaced(rig, effects, known):
    rig.see(frame(), ["create", 1, 100, 100], ["create", 2, 100, 100], ["paint", 1, "fillText"], *effects)
    facts = rig.see(frame(), ["blit", 0, 1, 0, 0, 100, 100, 0, 0])
    assert facts.get("unknown") == (None if known else {"call": "fillText", "on_screen": True})
    assert bool(facts["frame"]["wrong_pixel"]) == known
    assert "unknown" not in rig.see(frame(), ["tiles", 0, None, [3, 50, 50]])


def test_memory_is_the_peak_within_a_step(rig):
    facts = rig.see(frame(), ["create", 1, 10, 10], ["create", 2, 5, 2], ["release", 1], ["resize", 2, 0, 9])
    assert facts["memory"] == {"peak_bytes": 441, "surfaces": 2}
    assert rig.see(frame(), ["resize", 2, 3, 1])["memory"]["peak_bytes"] == 13


def test_surfaces_may_be_freed_to_make_room_for_a_larger_map(rig):
    rig.see(frame(), ["create", 1, 100, 100])
    assert rig.see(load(), ["release", 1])["memory"]["peak_bytes"] == 10800


def test_start_up_counts_in_the_first_step():
    class Wasteful(LargeChunks):
        def start(self):
            super().start()
            surface = self.host.create_surface(1000, 1000)
            surface.release()
            surface.clear()

    (facts,) = Rig(setup_of(), Wasteful).run(load(1, 1))
    assert facts["memory"]["peak_bytes"] == 4_000_000
    assert "was released" in facts["surfaces"]["misuse"]


@pytest.mark.parametrize(
    ("effects", "misuse"),
    [
        ([["clear", 2, 0, 0, 1, 1]], "never created"),
        ([["release", 1], ["blit", 0, 1, 0, 0, 1, 1, 0, 0]], "was released"),
        ([["release", 1], ["release", 1]], "was released"),
        ([["release", 1], ["resize", 1, 1, 1]], "was released"),
        ([["resize", 1, 0, 0], ["tiles", 1, None, [1, 0, 0]]], "size zero"),
        ([["create", 1, 1, 1]], "exists already"),
        ([["release", 0]], "is the screen"),
        ([["resize", 1, 0, 0], ["resize", 1, 4, 4], ["fill", 1, 0, 0, 1, 1]], None),
        ([["resize", 1, 0, 0], ["release", 1], ["create", 1, 1, 1], ["resize", 0, 5, 5]], None),
    ],
)
def test_misuse(rig, effects, misuse):
    found = rig.see(frame(), ["create", 1, 9, 9], *effects)["surfaces"]["misuse"]
    assert found is None if misuse is None else misuse in found


def test_work_done_in_the_edit_counts_toward_it(rig):
    rig.see(frame(), ["create", 1, 9, 9])
    rig.see(edit(0, 0, 2), ["tiles", 1, None, [2, 0, 0] * 5])
    assert rig.see(frame(), ["tiles", 0, None, [2, 50, 50]])["edit"] == {"held": 1, "tiles": 6, "in_view": True}
    rig.see(edit(0, 0, 1))
    rig.see(edit(0, 0, 2))
    assert "edit" not in rig.see(frame())


def test_tiles_sent_one_by_one_are_one_batch(rig):
    rig.see(frame(), ["create", 1, 99, 99], *(["tiles", 1, None, [3, x, 50]] for x in range(100)))
    assert len(rig.observer.host.surfaces[1].pieces) == 1


@pytest.mark.parametrize("effect", [["tiles", 0, None, [1, 2]], ["tiles", 0, [0, 0, 1], [1, 2, 3]]])
def test_malformed_tiles_are_a_fault_of_the_adapter(rig, effect):
    with pytest.raises(AdapterFault):
        rig.see(frame(), effect)


@pytest.mark.parametrize("slots", [None, {"slots": {"size": 2, "count": 2}}])
def test_wild_numbers_give_facts_and_no_exception(slots):
    random = Random(1)
    whole = [0, 1, 2, 2.0, -1, 3, 50, 64, 300, 10**12, -(10**12), 2**63]

    def numbers(count):
        return [random.choice([*whole, 0.5, 1e308, -1e308]) for _ in range(count)]

    def effect():
        name = random.choice(["create", "resize", "release", "clear", "fill", "tiles", "tiles", "blit", "blit", "copy"])
        fields = {
            "create": random.choices(whole, k=2),
            "resize": random.choices(whole, k=2),
            "release": [],
            "tiles": [random.choice((None, numbers(4))), numbers(3 * random.randrange(3))],
            "blit": [random.randrange(3), *numbers(6)],
            "copy": [random.randrange(3), *numbers(6)],
        }
        return [name, random.choice((0, 0, 1, 2.0)), *fields.get(name, numbers(4))]

    for _ in range(150):
        rig = Rig(setup_of("elevated", slots, viewports=[[70, 50]]))
        rig.see(load(3, 3, holes=random.randrange(2)), ["create", 1, 64, 64])
        assert "frame" in rig.see(frame(), *(effect() for _ in range(20)))


def test_a_chunk_that_comes_back_counts_the_chunks_used_since():
    rig = Rig(setup_of(capabilities={"slots": {"size": 16, "count": 8}}, viewports=[[9, 9]]), LargeChunks)
    tour = [frame(8 + 16 * (i % 4), 8 + 16 * (i // 4)) for i in range(9)]
    assert rig.run(load(), *tour[:8], tour[0])[-1]["reuse"] == {"fewest_others": 7, "rebaked": []}
    assert rig.run(load(), *tour, tour[0])[-1]["reuse"] == {"fewest_others": 8, "rebaked": [[0, 0, 8]]}
    assert "reuse" not in rig.run(edit(3, 3, 1), tour[0])[-1]


def test_the_guards_hold_the_preconditions():
    free, fixed = target_of(setup_of()), target_of(setup_of(inputs={"fixed_size": True, "fixed_viewports": True}))
    odd, turned = Step("resize", {"width": 5, "height": 5}), Step("resize", {"width": 844, "height": 390})
    assert free.legal([odd, load(90, 120), edit(89, 119, 6), frame()])
    assert fixed.legal([turned, load()])
    for steps in ([frame()], [edit(0, 0, 1)], [load(121, 90)], [load(2, 2), edit(2, 0, 1)], [load(), edit(0, 0, 7)]):
        assert not free.legal(steps)
    assert not fixed.legal([odd])
    assert not fixed.legal([load(90, 120)])


def drawn_steps(scenario, **settings):
    target = target_of(setup_of(**settings))
    return [step for steps in Cases(target, target.suite.scenarios[scenario], 0, "normal") for step in steps]


def test_drawn_cases_reach_the_edges_and_keep_cameras_exact():
    steps = drawn_steps("anything")
    sizes = {op: {(it.args["width"], it.args["height"]) for it in steps if it.op == op} for op in ("load", "resize")}
    assert {(120, 90), (90, 120)} <= sizes["load"]
    assert {(390, 844), (844, 390)} <= sizes["resize"]
    assert all(min(map(min, it)) <= 2 for it in sizes.values())
    cameras = [value for it in steps if it.op == "frame" for value in it.args.values()]
    assert (max(map(abs, cameras)) >= 70_000, {value * 64 % 1 for value in cameras}) == (True, {0})


@pytest.mark.parametrize(("width", "height"), [(1, 1), (512, 1), (1, 512)])
@pytest.mark.parametrize("fixed", [False, True])
def test_cases_are_drawn_for_any_map(width, height, fixed):
    inputs = {"fixed_size": fixed, "fixed_viewports": fixed}
    steps = drawn_steps("anything", inputs=inputs, width=width, height=height, viewports=[[1, 4096]])
    assert {step.op for step in steps} == {"load", "edit", "resize", "frame"}
