"""Published engines, as npm has them, in their own pages."""

import os
import shutil
from pathlib import Path

import pytest
from PIL import Image

ENGINES = Path(__file__).with_name("engines")
BUILDS = ("node_modules/phaser/dist/phaser.min.js", "node_modules/excalibur/build/esm/excalibur.min.js")


@pytest.mark.slow
@pytest.mark.parametrize("page", ["phaser.html?CANVAS", "phaser.html?WEBGL", "excalibur.html"])
def test_it_boots_loads_its_art_and_runs_on_the_harnesss_clock(fog, page):
    if not (ENGINES / "node_modules").is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("run `npm ci` in tests/browser/engines")
    for name in (*BUILDS, page.partition("?")[0]):
        (fog.folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ENGINES / name, fog.folder / name)
    Image.new("RGBA", (30, 20)).save(fog.folder / "art.png")

    start = f"await page.open('{page}'); await page.until(() => page.window.later)"
    arm = "updates = 0; later(100, () => localStorage.setItem('fired', 1)); art.width"
    said = fog(arm, ("wait", {"ms": 160}), "updates", ("close", {}), start=start)
    assert said.results == [30, 10]
    (time,) = [effect[1] for effect in said.effects if effect[2] == "fired"]
    assert 96 <= time <= 128
