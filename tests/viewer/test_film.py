import random
import sys

import msgspec
import pytest

from fe_conformance.observers.base import Observer
from fe_conformance.steps import UNCAUGHT, Error, Reply
from fe_viewer import film as film_module
from fe_viewer.film import Film
from fe_viewer.picture import failure_png
from fe_viewer.scene import HEIGHT, WIDTH, Scene
from fe_viewer.scenes import generic, scene_for


class Summing(Observer):
    total = 0

    def observe(self, step, reply, seen):
        self.total += step.args["value"]


class Noting(Scene):
    observer = Summing

    def note(self, observer, played):
        return observer.total

    def draw(self, canvas, moment):
        canvas.hover(canvas.box, str(self.notes[moment.index]))


def tips(canvas):
    return {canvas.tip_at((x, y)) for x in range(0, WIDTH, 6) for y in range(0, HEIGHT, 6)} - {None}


def test_each_step_is_drawn_from_its_own_note_in_any_order(own_case, monkeypatch):
    monkeypatch.setattr(film_module, "scene_for", lambda suite: Noting)
    film = Film(own_case)
    for index in random.Random(0).choices(range(30), k=80):
        total = sum(range(index + 1))
        assert film.draw(index).tip_at((1, 1)) == str(total)


def test_a_long_case_is_prepared_in_slices(own_case):
    film = Film(own_case)
    film.prepare(-1)
    assert (film.observed, film.ready) == (1, False)
    film.prepare()
    assert (film.observed, film.ready) == (30, True)


@pytest.mark.parametrize("suite", ["this", "os.path", "..film", "fog.notes", "__init__", "fog.py", "", "FOG"])
def test_a_case_cannot_choose_what_is_imported(suite):
    before = set(sys.modules)
    assert scene_for(suite) is generic.SCENE
    assert set(sys.modules) == before


def test_hovering_a_wrong_tile_gives_both_values(fog_case):
    film = Film(fog_case)
    assert any(tip.endswith("expected: explored\nactual: visible") for tip in tips(film.draw(film.failure)))


def test_an_edited_size_never_reaches_the_observer(fog_case):
    fog_case.steps[0].args |= {"width": 10**6, "height": 10**6}
    film = Film(fog_case)
    film.draw(film.failure)
    assert "step 1 does not fit the spec" in film.problem


@pytest.mark.parametrize("reply", [None, Reply(error=Error(UNCAUGHT, "KeyError: 3"))], ids=["crash", "exception"])
def test_an_adapters_fault_shows_its_stderr(fog_case, reply):
    fog_case.invariant, fog_case.steps[-1].reply = None, reply
    film = Film(fog_case)
    quiet = film.draw(film.failure).picture
    assert film.problem is None
    fog_case.stderr = "Segmentation fault"
    assert film.draw(film.failure).picture != quiet


def test_the_picture_carries_the_caption(fog_case):
    pictures = {failure_png(fog_case), failure_png(fog_case)}
    assert len(pictures) == 1
    for field in ("says", "why", "detail"):
        pictures.add(failure_png(msgspec.structs.replace(fog_case, **{field: "Other words."})))
    assert len(pictures) == 4
