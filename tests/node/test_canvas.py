import json
import os
import random
import re
import subprocess

import pytest
from PIL import Image

from fe_conformance.observers.chunks.compositor import composite
from fe_conformance.observers.chunks.host import Host
from support import program, write

PARAMS = {"viewports": [[100, 80]], "width": 1, "height": 1, "ram_bytes": 1000, "tall_types": [5], "elevation": 18}
BODY = """
    start() {
      this.page.place("#game", this.screen);
      this.page.evaluate(`
        var screen = document.getElementById("game").getContext("2d"), sheet = new Image();
        var make = (width, height, options) =>
          Object.assign(document.createElement("canvas"), { width, height }).getContext("2d", options);
      `);
      this.page.window.adapter = this;
    }
    sprite({ x }) { return [1, 5, null, { type: 2, x: 40, y: 20 }][x]; }
    run({ code }) { this.page.evaluate(code); }
"""


@pytest.fixture
def draw(talk):
    def draw(*codes, **params):
        steps = [("run", {"code": code}) if isinstance(code, str) else code for code in codes]
        return talk("ChunksAdapter", BODY, *steps, params=PARAMS | params)

    return draw


def effects_of(said):
    assert said.results == []
    return said.effects


def test_sprites_become_one_batch_of_tiles(draw):
    code = """
        screen.translate(10, 0.5); screen.fillStyle = "red"; screen.imageSmoothingEnabled = false;
        screen.drawImage(sheet, 0, 0, 128, 64, 0, 0, 64, 32);
        screen.drawImage(sheet, 1, 0, 64, 50, 0, 0, 64, 50);
        screen.drawImage(sheet, 2, 0, 9, 9, 0, 0, 9, 9);
        screen.drawImage(sheet, 3, 0, 80, 40, 0, 0, 80, 40);
        adapter.drawTile(screen, 3, 1, 2);
    """
    assert effects_of(draw(code)) == [["tiles", 0, None, [1, 42, 17, 5, 42, 35, 2, 50, 21, 3, 11, 3]]]


def test_a_sprite_shows_no_more_of_a_tall_tile_than_it_holds(draw):
    said = draw("screen.drawImage(sheet, 1, 0, 64, 32, 0, 20, 64, 32)")
    assert effects_of(said) == [["tiles", 0, [0, 20, 64, 32], [5, 32, 36]]]


def test_an_image_is_drawn_at_its_files_size_whatever_its_attributes_say(draw, tmp_path):
    Image.new("RGBA", (64, 32)).save(tmp_path / "tile.png")
    said = draw("var tile = new Image(16, 8); tile.src = 'tile.png'", "screen.drawImage(tile, 0, 0)")
    assert effects_of(said) == [["tiles", 0, None, [1, 32, 16]]]


def test_art_takes_any_call_and_no_memory(draw):
    code = """
        const art = adapter.art(() => make(4000, 4000));
        art.arc(0, 0, 1, 0, 1); art.fill(); adapter.drawTile(art, 1, 0, 0);
        screen.drawImage(art.canvas, 0, 0, 64, 32, 0, 0, 64, 32);
        var after = make(1, 1);
    """
    assert effects_of(draw(code)) == [["tiles", 0, None, [1, 32, 16]], ["create", 1, 1, 1]]


@pytest.mark.parametrize(
    ("code", "named"),
    [
        ("screen.lineTo(1, 1)", "lineTo"),
        ("screen.getImageData(0, 0, 1, 1)", "getImageData"),
        ("screen.scale(2, 2)", "scale(2, 2)"),
        ("screen.rotate(1)", "rotate(1)"),
        ("screen.setTransform(1, 0.5, -1, 0.5, 0, 0)", "setTransform(1, 0.5"),
        ("screen.drawImage(make(4, 4).canvas, 0, 0, 8, 8)", "drawImage from 4x4 to 8x8"),
        ("screen.drawImage(sheet, 9, 0, 64, 32, 0, 0, 64, 32)", "sprite()"),
        ("screen.globalAlpha = 0; adapter.drawTile(screen, 1, 0, 0)", "globalAlpha 0"),
        ("screen.globalCompositeOperation = 'xor'; screen.drawImage(make(1, 1).canvas, 0, 0)", '"xor"'),
        ("screen.fillStyle = 'rgba(0, 0, 0, .55)'; screen.fillRect(0, 0, 1, 1)", "fillRect with rgba"),
        ("screen.fillStyle = '#0008'; screen.fillRect(0, 0, 1, 1)", "fillRect with #0008"),
        ("screen.rect(0, 0, 1, 1); screen.rect(2, 2, 1, 1); screen.clip()", "clip with 2 rectangles"),
        ("screen.fill(new Path2D())", "Path2D"),
        ("screen.canvas.toDataURL()", "toDataURL"),
        ("screen.canvas.width = 50; screen.fillRect(0, 0, 1, 1)", "50x80 screen in a 100x80 viewport"),
        ("document.getElementById('map').getContext('2d')", 'place("#map", this.screen)'),
    ],
)
def test_a_call_that_cannot_be_modelled_is_named_even_if_the_game_catches_it(draw, code, named):
    error = draw(f"try {{ {code} }} catch {{}}").error
    assert error["type"] == "uncaught"
    assert named in error["message"]


def test_opaque_colours_in_every_notation_are_a_backdrop(draw):
    colours = ["black", "#123", "#123F", "#112233ff", "rgb(1,2,3)", "rgba(1, 2, 3, 1.0)", "hsl(1 2% 3% / 100%)"]
    said = draw(f"for (screen.fillStyle of {colours}) screen.fillRect(0, 0, 1, 1)")
    assert effects_of(said) == [["fill", 0, 0, 0, 1, 1]] * len(colours)


def test_the_size_between_two_assignments_takes_no_memory(draw):
    said = draw("var a = make(2, 100)", "a.canvas.width = 100; a.canvas.height = 2", "a.canvas.width = 0")
    assert effects_of(said) == [["create", 1, 2, 100], ["resize", 1, 0, 0], ["resize", 1, 100, 2], ["resize", 1, 0, 0]]


def test_a_bitmap_holds_memory_until_it_is_closed(draw):
    said = draw("var a = make(2, 2), b = a.canvas.transferToImageBitmap(); screen.drawImage(b, 1, 1)", "b.close()")
    assert effects_of(said) == [["create", 1, 2, 2], ["blit", 0, 1, 0, 0, 2, 2, 1, 1], ["resize", 1, 0, 0]]


def test_dropped_canvases_are_released_when_the_budget_needs_it(draw):
    temporary = "screen.drawImage(make(10, 10).canvas, 0, 0);"
    said = draw("var kept = make(10, 10), dropped = make(10, 10)", "dropped = null", temporary * 2)
    assert [effect[:3] for effect in effects_of(said)] == [
        *(["create", 1, 10], ["create", 2, 10], ["release", 2]),
        *(["create", 3, 10], ["blit", 0, 3], ["release", 3]),
        *(["create", 4, 10], ["blit", 0, 4], ["release", 4]),
    ]


def test_a_game_that_sizes_its_own_screen_finds_it_as_it_left_it(draw):
    fit = """
        screen.canvas.width = innerWidth;
        onresize = () => { if (screen.canvas.width !== innerWidth) screen.canvas.width = innerWidth; };
    """
    said = draw(fit, ("resize", {"width": 60, "height": 80}), "screen.clearRect(0, 0, 1, 1)")
    assert effects_of(said) == [["resize", 0, 100, 80], ["resize", 0, 60, 80], ["clear", 0, 0, 0, 1, 1]]


SIDE = 12


def random_program(rng):
    def numbers(count, low=-4, high=SIDE):
        return ", ".join(str(rng.randint(low, high)) for _ in range(count))

    def call():
        source, size = f"{rng.choice('ab')}.canvas", numbers(2, 1)
        calls = [f"{name}({numbers(4)})" for name in ("fillRect", "fillRect", "fillRect", "clearRect")]
        calls += ["save()", "restore()", "restore()", f"translate({numbers(2, -3, 3)})", "resetTransform()"]
        calls += [f"drawImage({source}, {numbers(2, -4, 4)})"] * 2
        calls += [f"drawImage({source}, {numbers(2, -4, 8)}, {size}, {numbers(2)}, {size})"] * 2
        calls += [f"globalCompositeOperation = '{how}'" for how in ("copy", "source-over")]
        calls += [f"save(); C.beginPath(); C.rect({numbers(2, -2, 4)}, {numbers(2, 4)}); C.clip()"]
        calls += [f"canvas.width = {SIDE}"] * (rng.random() < 0.3)
        return f"C.{rng.choice(calls)};".replace("C.", rng.choice("aab") + ".")

    calls = "".join(call() for _ in range(14))
    made = f"a = make({SIDE}, {SIDE}); b = make({SIDE}, {SIDE}, {{ alpha: {rng.randint(0, 4)} > 0 }});"
    # Chromium reads an opaque canvas as transparent until its first drawing, against the standard.
    return f"{made} b.fillRect(0, 0, 1, 1); {calls}"


@pytest.mark.slow
def test_the_context_covers_the_same_pixels_as_chromiums(draw, tmp_path):
    programs = [random_program(random.Random(seed)) for seed in range(600)]
    page = f"""<body><script>
        const make = (width, height, options) =>
          Object.assign(document.createElement("canvas"), {{ width, height }}).getContext("2d", options);
        document.body.textContent = JSON.stringify({json.dumps(programs)}.map((program) => {{
          (0, eval)(program);
          return [...a.getImageData(0, 0, {SIDE}, {SIDE}).data].filter((_, i) => i % 4 === 3).map(Boolean);
        }}));
    </script>"""
    flags = ["--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking", "--disable-sync"]
    flags += ["--disable-component-update", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND"]
    flags += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    flags += [f"--user-data-dir={tmp_path / 'profile'}", "--dump-dom", write(tmp_path, "page.html", page).as_uri()]
    dom = subprocess.run([program("chromium"), *flags], capture_output=True, text=True, timeout=300).stdout
    real = json.loads(re.search(r"\[\[.*\]\]", dom)[0])

    show = "screen.clearRect(0, 0, 99, 99); screen.drawImage(a.canvas, 0, 0);"
    said = draw(*(program + show for program in programs), ram_bytes=10**9)
    assert said.results == []
    rise = (0,) * 10
    host = Host(SIDE, SIDE, rise)
    pictures = []
    for reply in said.replies[1:]:
        assert host.play(reply["effects"]).misuse is None
        pictures.append((composite(host.screen.pieces, host.screen.box, rise) != 0).ravel().tolist())
    differing = [code for code, ours, theirs in zip(programs, pictures, real, strict=True) if ours != theirs]
    assert not differing, "\n".join(differing)
    assert len({tuple(picture) for picture in real}) > 300
