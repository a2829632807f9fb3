"""The observer and the spec's model, on effects that are written out here."""

import json
import tracemalloc
from base64 import b64encode

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fe_conformance.engine.judge import Judge
from fe_conformance.engine.target import Target
from fe_conformance.errors import AdapterFault, UserError
from fe_conformance.observers.atlas import KIT
from fe_conformance.observers.atlas.canvases import ServedCanvas, View, view_at
from fe_conformance.observers.atlas.screen import Surfaces
from fe_conformance.spec.catalog import Catalog
from fe_conformance.steps import Reply, Setup, Step
from fe_reference.atlas.palette import palettes_from

SUITE = Catalog().suite("atlas")
PARAMS = {name: param["default"] for name, param in SUITE.params.items()}
EXTENT = 26, 15
# The script uploads in every frame, and draws no lines.
IGNORED = {"once", "annotations"}


def target_of(**params):
    setup = Setup("atlas", "ladder-b", PARAMS | params, [], {}, {"range_m": 1 << 24})
    return Target(SUITE, KIT, setup, "ladder-b", {})


class Script:
    """A client at step 0 whose views are told apart by their body. A step gives the invariants that it breaks."""

    def __init__(self, *start_up, **params):
        target = target_of(**params)
        self.observer = KIT.observer(target.setup)
        self.observer.begin(Reply(effects=list(start_up)))
        self.judge = Judge(target.invariants, target.constants, "")
        self.surfaces = 0

    def step(self, op, *effects, **args):
        step, reply = Step(op, args), Reply(effects=list(effects))
        self.facts = self.observer.observe(step, reply, None)
        return {it.invariant.id.removeprefix("atlas.") for it in self.judge.step(step, reply, self.facts)} - IGNORED

    def request(self, body):
        return ["request", 0, body, 0, 0, 0, *EXTENT]

    def go(self, body, ask=True):
        return self.step("go", *[self.request(body)] * ask, body=body, step=0, x=0, y=0)

    def deliver(self, status="Ready", back=0):
        return self.step("deliver", back=back, status=status)

    def upload(self, body):
        self.surfaces += 1
        pixels = b64encode(ServedCanvas(PARAMS, View(body, 0, 0, 0), *EXTENT).colours("elev_q").tobytes()).decode()
        return [["surface", self.surfaces, *EXTENT], ["upload", self.surfaces, 0, 0, *EXTENT, pixels]]

    def frame(self, body):
        return self.step("frame", *self.upload(body), ["blit", self.surfaces, 0, 0, *EXTENT, 0, 0, 130, 75])


def showing(body):
    script = Script()
    script.go(body)
    script.deliver()
    script.frame(body)
    return script


@pytest.mark.parametrize(("metres", "floored"), [(-0.5, -2048), (-2048, -2048), (-2049, -4096), (2047.5, 0)])
def test_centres_are_floored(metres, floored):
    assert view_at(PARAMS["spacings"], "earth", 1, metres, 0).x == floored
    for asked in (floored, floored + 2048):
        script = Script(react_ms=0, react_frames=1)
        script.step("go", ["request", 0, "a", 1, asked, 0, 128, 72], body="a", step=1, x=metres, y=0)
        assert script.step("frame") == (set() if asked == floored else {"snap"})


@pytest.mark.parametrize("field", PARAMS["palettes"])
def test_the_oracle_and_the_reference_agree_on_every_colour(field):
    canvas = ServedCanvas(PARAMS, View("earth", 0, 0, 0), 300, 200)
    assert palettes_from(PARAMS)[field].paint(canvas.values(field)).tobytes() == canvas.colours(field).tobytes()
    assert len(np.unique(canvas.colours(field))) == len(PARAMS["palettes"][field]["colors"])


def test_canvases_hold_the_values_that_casts_spoil():
    canvas = ServedCanvas(PARAMS, View("earth", 0, 0, 0), 300, 200)
    assert {-32768, -400, -1, 32767} <= set(canvas.values("temp_dc").flat)
    assert {0, 1, 256, 65536, 2**31, 2**32 - 1} <= set(canvas.values("settlement_id").flat)


def test_a_palette_that_is_mostly_one_colour_still_gives_telling_noise():
    palette = {"type": "u8", "low": 0, "band": 1, "colors": ["#000000"] + ["#ff00ff"] * 255}
    canvas = ServedCanvas(PARAMS | {"palettes": {"rare": palette}}, View("earth", 0, 0, 0), 100, 100)
    assert 0.45 < (canvas.values("rare") == 0).mean() < 0.55
    with pytest.raises(UserError, match="the same colour"):
        ServedCanvas(PARAMS | {"palettes": {"flat": palette | {"low": -9}}}, canvas.view, 1, 1).values("flat")


def test_a_canvas_is_what_saved_cases_of_the_first_format_saw():
    canvas = ServedCanvas(PARAMS, View("earth", 0, 0, 0), 4, 1)
    assert (canvas.values("temp_dc").tolist(), canvas.lines) == (
        [[99, 299, -51, 299]],
        [("course", [(2, 0), (3, 0), (2, 0)]), ("cliff", [(2, 0), (2, 0), (1, 0)])],
    )


def test_a_reply_to_the_current_request_is_not_stale_while_the_next_request_is_put_off():
    script = showing("a")
    script.go("b")
    script.go("a", ask=False)
    script.frame("a")
    script.deliver()
    assert not script.frame("b")
    script.step("wait", ms=1000)
    assert [script.frame("b") for _ in range(8)] == [set()] * 7 + [{"snap"}]


def test_it_is_stale_once_the_next_request_is_sent():
    script = showing("a")
    script.go("b")
    script.go("a")
    script.deliver(back=1)
    assert script.frame("b") == {"stale_guard"}


def test_a_canvas_that_matched_on_arrival_may_be_finished_late_but_not_brought_back():
    script = showing("a")
    script.go("b")
    script.deliver()
    script.go("a")
    script.frame("a")
    assert not script.frame("b")
    script.go("c")
    script.deliver()
    script.frame("c")
    assert script.frame("b") == {"stale_guard"}


def test_the_time_to_repeat_starts_at_the_first_frame_after_pending():
    script = Script()
    script.go("a")
    script.deliver("Pending")
    script.step("wait", ms=9000)
    assert not script.step("frame")
    script.step("wait", ms=4999)
    assert not script.step("frame")
    script.step("wait", ms=1)
    assert script.step("frame") == {"pending"}


def test_an_arrival_restarts_the_time_for_a_change_of_field():
    script = showing("a")
    script.step("show", field="temp_dc")
    script.frame("a")
    script.go("b")
    script.step("wait", ms=1000)
    assert [script.frame("a") for _ in range(8)] == [set()] * 7 + [{"colors"}]
    script.deliver()
    assert not script.frame("a")


def test_a_request_made_at_start_up_is_held_to_the_viewport_of_its_time():
    script = Script(["request", 0, "a", 0, 0, 0, *EXTENT])
    assert not script.step("resize", width=900, height=900)
    script.deliver()
    assert not script.frame("a")
    assert Script(["request", 0, "a", 0, 1, 0, *EXTENT]).step("frame") == {"snap"}


def test_the_guards_hold_the_preconditions():
    def go(step=0, x=0):
        return Step("go", {"body": "a", "step": step, "x": x, "y": 0})

    huge, legal = Step("resize", {"width": 1921, "height": 1080}), target_of().legal
    ready, error = (Step("deliver", {"back": 0, "status": status}) for status in ("Ready", "Error"))
    assert legal([huge, go(4, -(1 << 24)), error, Step("show", {"field": "temp_dc"})])
    for steps in ([go(), huge], [go(5)], [go(0, (1 << 24) + 1)], [Step("show", {"field": "x"})], [huge, ready]):
        assert not legal(steps)


def test_a_canvas_that_glides_takes_the_memory_of_one_copy():
    surfaces = Surfaces()
    surfaces.surface(1, 500, 500)
    tracemalloc.start()
    for x in range(50):
        surfaces.blit(1, 0, 0, 500, 500, x, 0, 500, 500)
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held < 2 * 500 * 500 * 4


def test_a_surface_that_was_freed_draws_nothing():
    script = showing("a")
    assert script.step("frame", ["free", 1], ["blit", 1, 0, 0, *EXTENT, 0, 0, 130, 75]) == {"hold_swap"}
    assert script.facts["screen"]["blank"]


@pytest.mark.parametrize(
    ("effect", "why"),
    [
        (["surface", 1, 4, 4], "not in use"),
        (["surface", 2, 0, 4], "0x4"),
        (["upload", 1, 0, 0, 1, 1, "AAAA"], "four bytes a pixel"),
        (["upload", 1, 26, 0, 1, 1, "AAAAAA=="], "inside the surface"),
        (["blit", 1, -1, 0, 2, 2, 0, 0, 2, 2], "inside the surface"),
    ],
)
def test_a_call_that_no_host_could_carry_out_is_the_adapters_fault(effect, why):
    with pytest.raises(AdapterFault, match=why):
        showing("a").step("frame", effect)


def test_a_first_field_with_no_palette_is_explained():
    with pytest.raises(UserError, match="Did you mean 'elev_q'"):
        Script(first_field="elev")


NUMBERS = st.sampled_from([0, 5, 65, 130, -5, 1e-5, 1e14, 2**70]) | st.floats(allow_nan=False, allow_infinity=False)
AREAS = st.sampled_from([(0, 0, *EXTENT), (0, 0, 0, 0), (3, 3, 1, 1), (13, 0, 13, 15), (0.0, 0.0, 13.0, 15.0)])
PLACES = st.tuples(NUMBERS, NUMBERS, NUMBERS, NUMBERS) | st.tuples(NUMBERS, st.just(0), st.just(65), st.just(75))
EFFECTS = st.one_of(
    st.builds(lambda area, place: ["blit", 1, *area, *place], AREAS, PLACES),
    st.tuples(st.just("polyline"), st.sampled_from(["course", "road"]), st.lists(NUMBERS, max_size=7)).map(list),
    st.tuples(st.just("request"), NUMBERS, st.just("a"), *[NUMBERS] * 3, st.integers(-1, 9), st.just(0.5)).map(list),
)


@pytest.mark.filterwarnings("error")
@given(st.lists(EFFECTS, max_size=4))
def test_any_frame_gives_facts_that_can_be_saved(effects):
    script = showing("a")
    for _ in range(2):
        script.step("frame", *effects)
        assert "blank" in json.loads(json.dumps(script.facts, allow_nan=False))["screen"]
        script.deliver()
