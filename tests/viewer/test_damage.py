"""Whatever is done to a case by hand, it is refused with a message or it is drawn."""

import json
import random

import msgspec
import pytest

from fe_conformance.engine.cases import load_case
from fe_conformance.errors import UserError
from fe_conformance.spec.catalog import Catalog
from fe_viewer.picture import picture
from fe_viewer.toolkit import Canvas
from fe_viewer.window.details import TABS
from fe_viewer.window.player import Player
from fe_viewer.window.screen import draw_tip

TEXTS = ["", "\n\n", "\0\x1b[31m\u202e中文🙂{x}%s", "W" * 100_000, "a b\n" * 20_000]
VALUES = [None, True, -1, 0, 3, 10**18, 1e308, -0.5, [], [[]], {}, {"": {}}, *TEXTS]


def places(value):
    keys = value if isinstance(value, dict) else range(min(4, len(value))) if isinstance(value, list) else ()
    for key in keys:
        yield value, key
        yield from places(value[key])


def show_everywhere(case):
    player = Player(case, run=None)
    for number, tab in enumerate(TABS):
        player.go(player.film.last - number)
        player.details.show(tab)
        player.draw(canvas := Canvas(1100, 600))
    for point in ((x, y) for x in range(20, 1100, 90) for y in range(40, 600, 70)):
        if tip := canvas.tip_at(point):
            draw_tip(canvas, point, tip)
    return picture(player.film, player.film.failure)


def damage(original, path, times):
    """Gives how many of the damaged files could still be opened."""
    rng, opened = random.Random(0), 0
    for _ in range(times):
        document = json.loads(original)
        holder, key = rng.choice(list(places(document)))
        if rng.random() < 0.2:
            del holder[key]
        else:
            holder[key] = rng.choice(VALUES)
        path.write_text(json.dumps(document))
        try:
            case = load_case(path)
        except UserError:
            continue
        show_everywhere(case)
        opened += 1
    return opened


@pytest.mark.parametrize("name", ["fog_case", "own_case"])
def test_an_edited_case(name, request, tmp_path):
    assert damage(msgspec.json.encode(request.getfixturevalue(name)), tmp_path / "case.json", 40) > 10


@pytest.mark.slow
@pytest.mark.parametrize("suite", Catalog().names)
def test_an_edited_case_of_each_suite(suite, hunted, tmp_path):
    smallest = sorted(hunted(suite).cases, key=lambda path: path.stat().st_size)[:6]
    assert sum(damage(path.read_bytes(), tmp_path / "case.json", 8) for path in smallest) > 10


@pytest.mark.parametrize("text", TEXTS, ids=["empty", "breaks", "controls", "long", "many-lines"])
def test_any_text_leaves_room_for_the_scene(own_case, text):
    for field in ("suite", "profile", "invariant", "says", "why", "detail", "implementation", "stderr"):
        setattr(own_case, field, text)
    own_case.steps[-1].op = text
    own_case.steps[-1].args = own_case.steps[-1].facts = {text: {text: text}}
    assert show_everywhere(own_case).height < 850


@pytest.mark.parametrize("failed_step", [-5, 0, 1, 99])
def test_a_case_with_no_steps(own_case, failed_step):
    own_case.steps, own_case.invariant, own_case.failed_step = [], None, failed_step
    assert show_everywhere(own_case).width == 960
