import random

import pytest
from PIL import Image

from fe_conformance.observers.chunks.compositor import composite
from fe_conformance.observers.chunks.host import Host

PARAMS = {"viewports": [[100, 80]], "width": 1, "height": 1, "ram_bytes": 1000, "tall_types": [5], "elevation": 18}
START = """
    page.place("#game", this.screen);
    page.evaluate(`
      var screen = document.getElementById("game").getContext("2d"), sheet = new Image();
      var make = (width, height, options) =>
        Object.assign(document.createElement("canvas"), { width, height }).getContext("2d", options);
      sheet.src = "sheet.png";
    `);
    page.window.adapter = this;
"""


@pytest.fixture(scope="session")
def chunks(new_browser, tmp_path_factory):
    with new_browser(tmp_path_factory.mktemp("chunks"), "chunks") as browser:
        Image.new("RGBA", (64, 32)).save(browser.folder / "sheet.png")
        yield browser


@pytest.fixture
def draw(chunks):
    def draw(*codes, **params):
        steps = [f"{code}; undefined" if isinstance(code, str) else code for code in codes]
        said = chunks(*steps, start=START, **PARAMS | params)
        assert said.pop(0) == {"id": said[0]["id"] - 1, "effects": [["resize", 0, 100, 150], ["resize", 0, 100, 80]]}
        return said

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


def test_an_image_is_drawn_at_its_files_size_whatever_its_attributes_say(draw):
    said = draw("var tile = new Image(16, 8); tile.src = 'sheet.png'", "screen.drawImage(tile, 0, 0)")
    assert effects_of(said) == [["tiles", 0, None, [1, 32, 16]]]


def test_art_takes_any_call_and_no_memory(draw):
    code = """
        const art = adapter.art(() => make(4000, 4000));
        art.arc(0, 0, 1, 0, 1); art.fill(); adapter.drawTile(art, 1, 0, 0);
        screen.drawImage(art.canvas, 0, 0, 64, 32, 0, 0, 64, 32);
        var after = make(1, 1);
    """
    assert effects_of(draw(code)) == [["tiles", 0, None, [1, 32, 16]], ["create", 1, 1, 1]]


BLIT = "screen.drawImage(make(4, 4).canvas, 0, 0)"


@pytest.mark.parametrize(
    ("code", "named"),
    [
        ("screen.lineTo(1, 1); screen.stroke()", "stroke"),
        ("screen.fillText('a', 0, 9)", "fillText"),
        ("screen.putImageData(screen.getImageData(0, 0, 1, 1), 0, 0)", "putImageData"),
        (f"screen.scale(2, 2); {BLIT}", "scaled"),
        (f"screen.scale(-1, 1); {BLIT}", "scaled"),
        ("screen.rotate(1); adapter.drawTile(screen, 1, 0, 0)", "turned"),
        ("screen.rotate(1); screen.clearRect(0, 0, 9, 9)", "clearRect"),
        ("screen.drawImage(make(4, 4).canvas, 0, 0, 8, 8)", "scaled"),
        ("screen.drawImage(sheet, 9, 0, 64, 32, 0, 0, 64, 32)", "sprite()"),
        ("screen.globalAlpha = 0; adapter.drawTile(screen, 1, 0, 0)", "globalAlpha 0"),
        (f"screen.globalCompositeOperation = 'xor'; {BLIT}", "xor"),
        (f"screen.filter = 'opacity(0)'; {BLIT}", "opacity(0)"),
        (f"screen.shadowColor = 'red'; screen.shadowOffsetX = 3; {BLIT}", "shadow"),
        ("screen.fillStyle = 'rgba(0,0,0,.55)'; screen.fillRect(0, 0, 1, 1)", "fillRect with rgba(0, 0, 0, 0.55)"),
        ("screen.fillStyle = 'oklch(0.5 0 0 / 50%)'; screen.fillRect(0, 0, 1, 1)", "fillRect with oklch"),
        ("screen.fillStyle = screen.createPattern(sheet, ''); screen.fillRect(0, 0, 1, 1)", "pattern"),
        (f"screen.rect(0, 0, 1, 1); screen.rect(2, 2, 1, 1); screen.clip(); {BLIT}", "clip"),
        (f"screen.arc(0, 0, 1, 0, 1); screen.clip(); {BLIT}", "clip"),
        ("screen.fill(new Path2D())", "fill of a shape"),
        ("var a = new OffscreenCanvas(1, 1); a.getContext('webgl'); screen.drawImage(a, 0, 0)", "WebGL"),
        ("screen.canvas.width = 50", "50x80 in a viewport of 100x80"),
        ("document.body.append(make(1, 1).canvas)", "a second canvas"),
        ("adapter.screen = new OffscreenCanvas(100, 80); adapter.screen.getContext('webgl2')", "WebGL"),
    ],
)
def test_a_draw_that_effects_cannot_describe_is_named_and_is_no_error(draw, code, named):
    on_screen = [effect for effect in effects_of(draw(("frame", {"code": code}))) if effect[1] == 0]
    ((kind, _, call),) = [effect for effect in on_screen if effect[0] != "resize"]
    assert kind == "paint"
    assert named in call


def test_state_that_is_undone_or_cancels_out_spoils_nothing(draw):
    code = """
        screen.save(); screen.filter = "blur(1px)"; screen.rotate(1); screen.arc(0, 0, 1, 0, 1); screen.clip();
        screen.restore(); screen.scale(2, 2); screen.drawImage(make(4, 4).canvas, 1, 1, 2, 2)
    """
    assert effects_of(draw(code)) == [["create", 1, 4, 4], ["blit", 0, 1, 0, 0, 4, 4, 2, 2]]


def test_the_pages_only_canvas_is_the_screen_and_takes_no_memory(chunks):
    script = "var screen = game.getContext('2d'); screen.fillRect(0, 0, 1, 1)"
    chunks.write("only.html", f'<canvas id="game" width="100" height="80"></canvas><script>{script}</script>')
    said = chunks(("frame", {"code": "screen.clearRect(0, 0, 2, 2)"}), start="await page.open('only.html')", **PARAMS)
    assert effects_of(said) == [["fill", 0, 0, 0, 1, 1], ["clear", 0, 0, 0, 2, 2]]


def test_opaque_colours_in_every_notation_are_a_backdrop(draw):
    colours = ["black", "#123", "#123F", "#112233ff", "rgb(1,2,3)", "rgba(1, 2, 3, 1.0)", "hsl(1 2% 3% / 100%)"]
    sky = "var sky = screen.createLinearGradient(0, 0, 0, 9); sky.addColorStop(0, 'blue')"
    said = draw(sky, f"for (screen.fillStyle of [sky, ...{colours}]) screen.fillRect(0, 0, 1, 1)")
    assert effects_of(said) == [["fill", 0, 0, 0, 1, 1]] * (len(colours) + 1)


def test_the_size_between_two_assignments_takes_no_memory(draw):
    said = draw("var a = make(2, 100)", "a.canvas.width = 100; a.canvas.height = 2", "a.canvas.width = 0")
    assert effects_of(said) == [["create", 1, 2, 100], ["resize", 1, 0, 0], ["resize", 1, 100, 2], ["resize", 1, 0, 0]]


def test_a_bitmap_holds_memory_until_it_is_closed(draw):
    made = "var a = new OffscreenCanvas(2, 2); a.getContext('2d'); var b = a.transferToImageBitmap()"
    said = draw(f"{made}; screen.drawImage(b, 1, 1)", "b.close()")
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


def test_the_effects_cover_the_same_pixels_as_the_real_canvas(draw):
    programs = [random_program(random.Random(seed)) for seed in range(400)]
    show = "screen.clearRect(0, 0, 99, 99); screen.drawImage(a.canvas, 0, 0);"
    look = f"[...a.getImageData(0, 0, {SIDE}, {SIDE}).data].filter((_, i) => i % 4 === 3).map(Boolean)"
    said = draw(*(("run", {"code": program + show + look}) for program in programs), ram_bytes=10**9)
    rise = (0,) * 10
    host = Host(SIDE, SIDE, rise)
    for program, reply, real in zip(programs, said, said.results, strict=True):
        assert host.play(reply["effects"]).misuse is None
        assert (composite(host.screen.pieces, host.screen.box, rise) != 0).ravel().tolist() == real, program
    assert len({tuple(picture) for picture in said.results}) > 200
