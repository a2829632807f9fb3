import hashlib
from dataclasses import replace

import numpy as np
import pytest

from fe_reference.terrain.canvas import FIELD_TYPES, Request
from fe_reference.terrain.derive import Terrain
from fe_reference.terrain.fields import SEA_LEVEL, Cover, Landform

SPACINGS = [204_800, 2_048, 512, 128, 64, 1]
TERRAIN = Terrain(SPACINGS)
STEPS = range(len(SPACINGS))


def request(step, extent=(384, 216), center=(0, 0), seed=2):
    return Request(seed, "terra", step, center, extent)


def test_the_whole_world_has_every_landform_and_cover():
    fields = TERRAIN.derive(request(0)).fields
    assert {name: values.dtype for name, values in fields.items()} == FIELD_TYPES
    assert set(np.unique(fields["morphology"])) == set(Landform)
    assert set(np.unique(fields["vegetation"])) == set(Cover)
    sea = fields["elev_q"] < SEA_LEVEL
    assert 0.35 < sea.mean() < 0.8
    assert not fields["vegetation"][sea].any()
    assert fields["temp_dc"][108].mean() > 200 > -100 > fields["temp_dc"][108 + 49].mean()


@pytest.mark.parametrize("step", STEPS)
def test_every_step_has_rivers_cliffs_and_settlements_on_land(step):
    canvases = [TERRAIN.derive(request(step, seed=seed)) for seed in range(24)]
    assert any(canvas.courses for canvas in canvases)
    assert any(canvas.cliffs for canvas in canvases)
    settled = np.concatenate([it.fields["elev_q"][it.fields["settlement_id"] > 0] for it in canvases])
    assert settled.min() >= SEA_LEVEL
    # A stretch joins neighbouring nodes, and never wraps round to the next row of them.
    lengths = [np.ptp(feature["points"], axis=0).max() for it in canvases for feature in it.courses + it.cliffs]
    assert max(lengths) < 20 * SPACINGS[step]


def test_a_finer_step_shows_the_same_land():
    coarse = TERRAIN.derive(request(1, (65, 65))).fields["elev_q"]
    fine = TERRAIN.derive(request(2, (257, 257))).fields["elev_q"][::4, ::4]
    assert np.corrcoef(coarse.ravel(), fine.ravel())[0, 1] > 0.9


def test_a_cutoff_leaves_out_fine_relief():
    def roughness(cutoff):
        moisture = TERRAIN.derive(replace(request(5), min_wl_m=cutoff)).fields["moisture_q"]
        return np.abs(np.diff(moisture.astype(int))).mean()

    assert roughness(0) > 2 * roughness(64) > 4 * roughness(4096)


@pytest.mark.parametrize("step", [0, 3])
def test_threads_change_nothing(step):
    alone, shared = (TERRAIN.derive(request(step, (701, 403)), workers) for workers in (1, 5))
    assert all(np.array_equal(alone.fields[name], shared.fields[name]) for name in FIELD_TYPES)
    assert (alone.courses, alone.cliffs) == (shared.courses, shared.cliffs)


@pytest.mark.parametrize("workers", [0, -1])
def test_a_canvas_needs_a_worker(workers):
    with pytest.raises(ValueError, match="at least one worker"):
        TERRAIN.derive(request(0), workers)


def test_a_seed_keeps_its_world():
    """Canvases are kept in caches, so a change here makes every stored one wrong."""
    digest = hashlib.sha256()
    for step in STEPS:
        canvas = TERRAIN.derive(request(step, (96, 54), (-(2**33), 4_096_000)))
        digest.update(repr([[it.tolist() for it in canvas.fields.values()], canvas.courses, canvas.cliffs]).encode())
    assert digest.hexdigest()[:16] == "f3d1f964be79261a"
