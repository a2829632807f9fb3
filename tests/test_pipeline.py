"""The reference from derivation to the screen."""

import shutil

import numpy as np
import pytest

from fe_conformance.spec.catalog import Catalog
from fe_reference.atlas.ladder import Ladder
from fe_reference.atlas.palette import palettes_from
from fe_reference.atlas.picture import LINE_COLOURS
from fe_reference.atlas.pipeline import NoCanvas, Pipeline
from fe_reference.terrain.canvas import Request
from fe_reference.terrain.derive import Terrain

SUITE = Catalog().suite("atlas")
DEFAULTS = {name: param["default"] for name, param in SUITE.params.items()}
PALETTES = palettes_from(DEFAULTS)
SEED = 7
VIEWPORT = 320, 180
TERRAIN = Terrain(DEFAULTS["spacings"])
# Beside a river, so on land, and off every grid.
RIVER = TERRAIN.derive(Request(SEED, "earth", 1, (-(10**7), 0), (1000, 1000))).courses[0]["points"][0]
SPOT = RIVER[0] + 0.5, RIVER[1] + 0.5


def start(directory, profile="ladder-b"):
    """A new client and a new server, and the list of the requests that the server derives."""
    ladder = Ladder.from_params(DEFAULTS | SUITE.profiles[profile].params)
    pipeline, derived = Pipeline(directory, SEED, ladder, PALETTES, VIEWPORT), []
    derive = pipeline.server.terrain.derive
    pipeline.server.terrain.derive = lambda request, workers: derived.append(request) or derive(request, workers)
    return pipeline, derived


def tour(pipeline, steps):
    return {(step, field): pipeline.look("earth", step, *SPOT, field).tobytes() for step in steps for field in PALETTES}


@pytest.mark.parametrize("profile", SUITE.profiles)
def test_the_pictures_are_the_same_down_and_back_whatever_happens_to_the_cache(tmp_path, profile):
    cache = tmp_path / "cache"
    pipeline, derived = start(cache, profile)
    down = range(len(pipeline.client.ladder.spacings))
    pictures = tour(pipeline, down)
    assert len({pictures[step, "elev_q"] for step in down}) == len(down)
    assert len(derived) == len(down)

    shutil.rmtree(cache)
    assert tour(pipeline, down[::-1]) == pictures
    pipeline.close()

    # Memory may have served all of that. With none, the lost canvases must be derived again.
    pipeline, derived = start(cache, profile)
    assert tour(pipeline, down[::-1]) == pictures
    assert derived
    pipeline.close()

    pipeline, derived = start(cache, profile)
    assert tour(pipeline, down) == pictures
    assert derived == []


def test_a_cache_that_is_deleted_under_a_client_that_relies_on_it_only_costs_derivations(tmp_path):
    pipeline, _ = start(tmp_path / "cache")
    pictures = tour(pipeline, range(5))
    pipeline.close()
    pipeline, derived = start(tmp_path / "cache")
    again = tour(pipeline, [4, 3])
    shutil.rmtree(tmp_path / "cache")
    assert again | tour(pipeline, [2, 1, 0]) == pictures
    assert [request.step_index for request in derived] == [2, 1, 0]


def test_the_screen_is_the_terrain_in_its_colours_under_its_lines(tmp_path):
    pipeline, _ = start(tmp_path)
    canvas = TERRAIN.derive(Request(SEED, "earth", 1, tuple(RIVER), VIEWPORT))
    assert canvas.courses
    for field, palette in PALETTES.items():
        screen = np.asarray(pipeline.look("earth", 1, *SPOT, field))
        lines = np.any([(screen == colour).all(axis=2) for colour in LINE_COLOURS.values()], axis=0)
        assert 0 < lines.mean() < 0.2
        assert (screen == palette.paint(canvas.fields[field])[..., :3])[~lines].all()


def test_a_view_beyond_the_world_is_an_error_and_the_next_is_served(tmp_path):
    pipeline, _ = start(tmp_path)
    before = pipeline.look("earth", 4, 0, 0, "elev_q").tobytes()
    with pytest.raises(NoCanvas, match="the world ends"):
        pipeline.look("earth", 4, 2**50, 0, "elev_q")
    assert pipeline.look("earth", 4, 0, 0, "elev_q").tobytes() == before
