"""Games that differ from the reference in what they show: walls, their own sight, two states or one world."""

import os
import shutil
from pathlib import Path

import numpy as np
import pytest

from fe_conformance.observers.fog.walls import view_facts
from support import ROOT, check, cli, ids_with, problems, program, write

DESIGNS = Path(__file__).with_name("other_designs.py")


@pytest.mark.parametrize(
    ("design", "untried"), [("TwoStates", "reveal"), ("OneWorld", "isolation"), ("Cross", "reveal")]
)
def test_a_game_that_declares_how_it_differs_has_its_saves_judged_in_full(design, untried):
    verdict = check(impl=f"{DESIGNS}:{design}", suites=["fog"])
    assert problems(verdict) == []
    assert len(ids_with(verdict, "passed")) == 11
    assert f"fog.{untried}" in ids_with(verdict, "unsupported")


@pytest.mark.parametrize("design", ["TwoStates", "OneWorld", "Cross"])
def test_such_a_game_is_caught_losing_a_tile(tmp_path, design):
    lossy = f"class Lossy({design}):\n    def unpack(self, text): return set(sorted(super().unpack(text))[:-1])"
    path = write(tmp_path, "lossy.py", DESIGNS.read_text(encoding="utf-8") + lossy)
    assert "fog.roundtrip" in ids_with(check(impl=f"{path}:Lossy", suites=["fog"], scenarios=["ways-out"]), "failed")


def test_what_a_room_seals_and_what_lies_open():
    everything, rooms = np.ones((9, 9), bool), [[5, 0, 4, 4]]
    outside = view_facts(everything, rooms, 2, 6, 8, everything).facts
    # The room's inside, and what is a tile clear of the room and of the map's edge.
    assert (outside["sealed"], outside["sealed_visible"], outside["open"]) == (4, 4, 7 * 7 - 4 * 4)
    assert view_facts(everything, rooms, 6, 1, 8, everything).facts["sealed"] == 81 - 16
    assert view_facts(everything, rooms, 5, 0, 8, everything) is None


@pytest.mark.slow
def test_rot_js_conforms_until_light_passes_through_walls(tmp_path):
    game = ROOT / "examples" / "rot-js"
    if not (game / "node_modules").is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("run `npm ci` in examples/rot-js")
    program("node")
    game = shutil.copytree(game, tmp_path / "game")
    ran = cli("run", "--effort", "quick", cwd=game)
    assert ran.code == 0, ran.text
    assert {"fog.walls", "fog.two_games"} < {
        it["invariant"] for it in ran.report["results"] if it["status"] == "passed"
    }
    source = (game / "dungeon.mjs").read_text(encoding="utf-8")
    write(game, "dungeon.mjs", source.replace("!this.walls.has(`${x},${y}`)", "true"))
    results = cli("run", "--effort", "quick", "--scenario", "one-room", cwd=game).report["results"]
    assert [it["invariant"] for it in results if it["status"] == "failed"] == ["fog.walls"]
