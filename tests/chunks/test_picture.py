"""The proof and the pieces against a model that keeps every pixel."""

from collections import Counter
from random import Random

import numpy as np
import pytest

from chunks import designs
from chunks.rig import PixelModel, Rig, frame, load, setup_of, target_of, tile_pixels
from fe_conformance.engine.drawing import Drawing
from fe_conformance.observers.chunks import picture, surface
from fe_conformance.observers.chunks.compositor import composite, uncached
from fe_conformance.observers.chunks.tile_map import TileMap
from fe_reference.chunks.adapter import LargeChunks, Scroll, SmallChunks


class TinyChunks(LargeChunks):
    size = 2


class TinyPages(designs.Pages):
    side, count = 48, 6


class TinyLru(designs.PlainLru):
    size = 3


DESIGNS = [TinyChunks, Scroll, TinyPages, TinyLru, designs.SelfCopy, designs.OpaqueSelfBlit, designs.PingPong]


def draw_steps(setup, random, draws):
    drawing = Drawing(target_of(setup))
    drawing.new_case(random, 0.2)
    names = random.choices(["frame", "hold", "glide", "retouch", "detour", "load"], [4, 3, 1, 3, 1, 1], k=draws)
    steps = [step for name in ["stage", *names] for step in drawing.named(name)]
    # Folded back onto the tiny map, or most frames would be empty.
    return [frame(step.args["x"] % 8 - 1, step.args["y"] % 7 - 1) if step.op == "frame" else step for step in steps]


def spoil(effects, random, surfaces):
    """One small change, which may or may not show."""
    drawing = [index for index, effect in enumerate(effects) if effect[0] not in ("create", "resize", "release")]
    if not drawing:
        return
    index = random.choice(drawing)
    effect, kind = effects[index], random.randrange(6)
    nudge = random.choice((-32, -16, -1, -0.5, 0.25, 0.5, 1, 16, 32))
    if kind == 0:
        del effects[index]
    elif kind == 1 and effect[1] == 0 and index and effects[index - 1][1] == 0:
        effects[index - 1 : index + 1] = effect, effects[index - 1]
    elif kind == 2:
        rect = [random.randint(-9, 60) for _ in range(4)]
        others = [["clear", effect[1], *rect], ["fill", effect[1], *rect]]
        if effect[1] == 0 or effect[1] in surfaces:
            others += [[name, effect[1], random.choice((0, effect[1])), *rect, *rect[:2]] for name in ("blit", "copy")]
        effects.insert(index + random.randrange(2), random.choice(others))
    elif effect[0] != "tiles":
        effect[random.randrange(-4, 0)] += nudge
        if effect[0] in ("blit", "copy") and kind == 3:
            effects.insert(index, list(effect))
    elif tiles := effect[3]:
        at = random.randrange(len(tiles) // 3) * 3
        if kind == 3:
            tiles[at] = random.randint(0, 6)
        elif kind == 4:
            tiles += tiles[at : at + 3]
        elif effect[2]:
            effect[2][random.randrange(4)] += nudge
        else:
            tiles[at + random.randint(1, 2)] += nudge


def compare_with_model(design, seed):
    random = Random(seed)
    viewport = [random.randint(1, 130), random.randint(1, 100)]
    elevation = random.choice((0, 0, 1, 16, 18, 40))
    setup = setup_of(width=7, height=6, viewports=[viewport], elevation=elevation, blits_peak=5, tall_types=[4, 5, 6])
    rig, model, verdicts = Rig(setup, design), PixelModel(setup.params), Counter()
    model.play(rig.start_up)
    for step in draw_steps(setup, random, 6):
        effects = rig.effects_of(step)
        if random.random() < 0.3:
            spoil(effects, random, model.surfaces)
        if step.op == "frame":
            model.resize(0, *viewport)
        model.play(effects)
        facts = rig.see(step, *effects)
        if step.op == "frame":
            right = model.is_right(rig.observer.map.types, **step.args)
            assert (facts["frame"]["wrong_pixel"] is None) == right, (seed, step)
            verdicts[right] += 1
    for number, kept in rig.observer.host.surfaces.items():
        if number and kept.bytes:
            assert (composite(kept.pieces, kept.box, kept.rise) == model.surfaces[number]).all(), (seed, number)
    return verdicts


@pytest.mark.parametrize("design", DESIGNS)
def test_verdicts_and_surfaces_agree_with_the_pixel_model(design, monkeypatch):
    verdicts = Counter()
    for seed in range(12):
        monkeypatch.setattr(surface, "MAX_PIECES", 3 if seed % 4 == 0 else 256)
        verdicts += compare_with_model(design, f"{design.__name__} {seed}")
    assert min(verdicts[True], verdicts[False]) >= 10


@pytest.mark.parametrize("elevation", [0, 18])
@pytest.mark.parametrize(
    "design", [LargeChunks, SmallChunks, Scroll, designs.Pages, designs.OpaqueSelfBlit, designs.PingPong]
)
def test_usual_designs_are_proved_without_painting(design, elevation, monkeypatch):
    monkeypatch.setattr(picture, "as_seen", None)
    setup = setup_of(elevation=elevation)
    facts = Rig(setup, design).run(load(holes=0.1), *(frame(30 + i / 7, 40 - i / 3) for i in range(40)))
    assert [step["frame"]["wrong_pixel"] for step in facts[1:]] == [None] * 40


def test_tiles_cover_the_plane_with_no_gap_or_overlap():
    assert tile_pixels(0).shape == (2, 1024)
    tile_map = TileMap(np.arange(1, 10, dtype=np.uint8).reshape(3, 3), (0,) * 10)
    pixels = uncached(tile_map, (96, 16), (0, 0, 192, 96))
    assert np.bincount(pixels.ravel())[1:].tolist() == [1024] * 9


@pytest.mark.parametrize("rise", [0, 1, 18, 40])
def test_touching_is_exactly_the_cells_with_a_pixel_in_the_box(rise):
    random, lattice = Random(rise), TileMap(np.ones((3, 4), np.uint8), (0,) * 10).lattice
    rows, columns = tile_pixels(rise)
    for _ in range(60):
        left, top = random.randint(-140, 170), random.randint(-70, 110)
        right, bottom = left + random.choice((1, 2, 40, 150)), top + random.choice((1, 2, 17, 60))
        expected = 0
        for cell in range(lattice.rows * lattice.stride):
            x, y = lattice.centre(cell)
            if ((columns + x >= left) & (columns + x < right) & (rows + y >= top) & (rows + y < bottom)).any():
                expected |= 1 << cell
        assert lattice.touching((left, top, right, bottom), rise) == expected
