"""Judging by the real screen: what passes as filtering, what does not, and what cannot be judged."""

import io
from base64 import b64decode, b64encode
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest
from PIL import Image, ImageFilter

from chunks.rig import Rig, load, setup_of
from fe_conformance.engine.runner import SHRINK_SECONDS
from fe_conformance.errors import AdapterFault
from fe_conformance.observers.chunks.assets import COLOURS
from fe_conformance.observers.chunks.compositor import uncached
from fe_conformance.observers.chunks.screenshot import Expected, decode
from fe_conformance.observers.chunks.tile_map import TileMap
from fe_conformance.steps import Step
from fe_reference.chunks.adapter import Pages
from fe_viewer.film import Film
from support import check, ids_with, problems

DESIGNS = Path(__file__).with_name("designs.py")
GEOMETRIES = [
    {},
    {"tile_size": [16, 24], "zoom": 2.5},
    {"zoom": 0.5, "elevation": 9},
    {"projection": "isometric", "tile_size": [64, 32], "elevation": 18, "pixel_ratio": 1.5},
    {"projection": "isometric", "tile_size": [32, 32], "pixel_ratio": 2},
]


def screen_and_render(geometry, x=10.3, y=9.7):
    setup = setup_of("pixels", {"pixels": {}}, viewports=[[161, 120]], **geometry)
    rig = Rig(setup, Pages)
    rig.run(load(20, 20))
    actual = decode(rig.adapter.snapshot(x, y)).copy()
    return actual, Expected(setup.params, rig.observer.map, None, {"x": x, "y": y}, actual.shape[1::-1])


@pytest.mark.parametrize("geometry", GEOMETRIES)
def test_the_reference_passes_sharp_or_filtered_and_a_seam_of_one_pixel_does_not(geometry):
    for camera in ((10.3, 9.7), (0, 19), (-900, 0.5)):
        actual, render = screen_and_render(geometry, *camera)
        assert not render.wrong(actual).any()
    actual, render = screen_and_render(geometry, 10, 10)
    assert not render.wrong(np.asarray(Image.fromarray(actual).filter(ImageFilter.BoxBlur(0.5)))).any()
    assert render.wrong(np.roll(actual, render.reach + 3, axis=0))[20:].any()
    for column in range(60, 100):
        seamed = actual.copy()
        seamed[:, column] = 0
        assert render.wrong_pixel(seamed)["x"] == column


def test_both_renders_agree_in_the_default_geometry():
    params = setup_of("elevated").params
    tile_map = TileMap.load(load(9, 9, holes=0.2).args, params)
    by_effects = COLOURS[uncached(tile_map, (150 - 32, 100 - 7 * 16), (0, 0, 300, 200))]
    assert (Expected(params, tile_map, None, {"x": 4, "y": 3}, (300, 200)).colours == by_effects).all()


def test_a_transparent_background_counts_as_black():
    Image.new("RGBA", (2, 2), (255, 255, 255, 0)).save(file := io.BytesIO(), "PNG")
    assert not decode(b64encode(file.getvalue())).any()


@pytest.mark.parametrize("keep", [0, 20, 60])
def test_a_broken_screenshot_is_the_adapters_fault(keep):
    rig = Rig(setup_of("pixels", {"pixels": {}}), Pages)
    rig.run(load(9, 9), Step("resize", {"width": 99, "height": 99}))
    with pytest.raises(AdapterFault, match="Base64 of a PNG"):
        decode(b64encode(b64decode(rig.adapter.snapshot(4, 4))[:keep]))


@patch.dict(SHRINK_SECONDS, quick=0)
def run(design, **settings):
    return check(suites=["chunks"], impl=f"{DESIGNS}:{design}", **{"scenarios": ["survey"], **settings})


@pytest.mark.parametrize(
    ("design", "settings", "failed", "passed"),
    [
        ("Unreported", {}, "", "picture path_free"),
        ("ReportsNothing", {}, "", "picture path_free"),
        ("OwnMap", {}, "", "path_free ram static_rebake cached blits_peak surface_use"),
        ("OwnMapBlank", {}, "path_free", ""),
        ("IgnoresRatio", {"set": {"pixel_ratio": 2}}, "picture", "path_free"),
    ],
)
def test_an_engine_passes_only_what_its_pixels_and_reports_show(design, settings, failed, passed):
    verdict = run(design, **settings)
    assert ids_with(verdict, "failed") == {f"chunks.{it}" for it in failed.split()}
    assert ids_with(verdict, "passed") == {f"chunks.{it}" for it in passed.split()}
    for film in map(Film, verdict.cases.values()):
        film.draw(film.failure)
        assert film.problem is None


def test_an_adapter_that_names_no_profile_is_not_handed_the_pixel_profile():
    verdict = run("SelfCopy", scenarios=["too-large"])
    assert {result.profile for result in verdict.report.results} == {"ram-16", "ram-8", "elevated", "lean"}


def test_effects_in_another_geometry_are_not_judged():
    verdict = run("SelfCopy", profiles=["lean"], scenarios=["changes"], set={"zoom": 2})
    assert (problems(verdict), ids_with(verdict, "passed")) == ([], set())
