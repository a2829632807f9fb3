"""The window's behaviour, with no display."""

import threading

import msgspec
import pytest

from fe_conformance.errors import UserError
from fe_viewer.results import Failure
from fe_viewer.toolkit import Canvas
from fe_viewer.window.chooser import Chooser
from fe_viewer.window.player import Player
from fe_viewer.window.rerun import Verdict


def drawn(screen):
    screen.draw(canvas := Canvas(1340, 760))
    return canvas


def finish_run(player):
    while player.retrial.state == "running":
        player.tick(0)


def test_keys_stay_within_the_case(own_case):
    player = Player(own_case, None)
    visited = [player.index]
    for key, shift in [("RIGHT", 0), ("LEFT", 0), ("LEFT", 1), ("PAGEUP", 0), ("DOWN", 0), ("F", 0), ("HOME", 0)]:
        player.key(key, shift=shift)
        visited.append(player.index)
    assert visited == [29, 29, 28, 18, 0, 1, 29, 0]


def test_play_starts_over_and_stops_at_the_failure(own_case):
    own_case.failed_step = 20
    player = Player(own_case, None, index=29)
    player.key("SPACE")
    player.tick(1)
    assert (player.index, player.playing) == (1, True)
    player.tick(1000)
    assert (player.index, player.playing) == (19, False)


def test_zoom_keeps_the_tile_under_the_pointer(fog_case):
    player = Player(fog_case, None)
    whole = drawn(player)
    point = next((x, 340) for x in range(700, 1300, 5) if "tile" in (whole.tip_at((x - 4, 340)) or ""))
    player.scroll(point, 6)
    zoomed = drawn(player)
    assert zoomed.picture != whole.picture
    assert zoomed.tip_at(point) == whole.tip_at(point)
    player.key("0")
    assert drawn(player).picture == whole.picture


def test_a_fact_is_explained_on_hover(fog_case):
    canvas = drawn(Player(fog_case, None))
    tips = {canvas.tip_at((20, y)) or "" for y in range(100, 700, 8)}
    assert any(tip.startswith("grid.wrongly_visible: Tiles") for tip in tips)


def test_the_window_answers_keys_during_a_run(own_case):
    release = threading.Event()
    mended = msgspec.structs.replace(own_case, failed_step=0, detail="")
    player = Player(own_case, lambda: release.wait(60) and Verdict("fixed", "It passes.", mended))
    player.key("R")
    player.key("HOME")
    player.tick(0)
    assert player.title == "stack.size - step 1 of 30 - running"
    release.set()
    finish_run(player)
    assert (player.retrial.state, player.film.case) == ("fixed", mended)
    player.key("S")
    assert player.film.case is own_case


@pytest.mark.parametrize("error", [UserError("There is no such file."), KeyError("There is no such file.")])
def test_a_run_that_cannot_start_says_why(own_case, error):
    def run():
        raise error

    player = Player(own_case, run)
    player.key("R")
    finish_run(player)
    drawn(player)
    assert player.retrial.state == "not run"
    assert "no such file" in player.retrial.verdict.text


def test_the_list_goes_on_past_a_missing_case(own_case, saved, tmp_path):
    failures = [Failure("gone", "", "", tmp_path / "gone.json"), Failure("stack.size", "", "", saved(own_case))]
    chooser = Chooser(tmp_path, failures, print)
    drawn(chooser)
    chooser.key("ENTER")
    assert chooser.next is chooser
    chooser.key("DOWN")
    chooser.key("ENTER")
    assert chooser.next.film.case == own_case
    chooser.next.key("ESCAPE")
    assert chooser.next.next is chooser
