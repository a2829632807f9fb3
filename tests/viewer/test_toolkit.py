import itertools

import numpy as np
import pytest

from fe_viewer.toolkit import Box, Canvas, around, grid, palette, words
from fe_viewer.toolkit.lettering import face

# Machado, Oliveira and Fernandes (2009), at full severity, on linear RGB.
SIGHTS = {
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}


@pytest.mark.parametrize("sight", SIGHTS)
def test_wrong_and_right_stay_apart_for_colour_blind_readers(sight):
    def apart(one, other):
        seen = [np.clip(SIGHTS[sight] @ (np.array(it) / 255) ** 2.2, 0, 1) ** (1 / 2.2) for it in (one, other)]
        return np.linalg.norm(seen[0] - seen[1])

    for pair in itertools.combinations([palette.FAULT, palette.GOOD, palette.GREY, palette.INK, palette.WHITE], 2):
        assert apart(*pair) > 0.3, pair


@pytest.mark.parametrize(("text", "escape"), [("中", "\\u4e2d"), ("\u202e", "\\u202e"), ("\0", "\\x00"), ("\n", "\\n")])
def test_a_character_that_cannot_be_seen_is_drawn_as_its_escape(text, escape):
    assert face("plain", 13).mask(text) == face("plain", 13).mask(escape)


def test_a_character_that_the_font_has_is_drawn_as_itself():
    assert face("mono", 13).width("é²Ж") == face("mono", 13).width("abc")


def test_wrapping_keeps_every_word_or_says_that_there_is_more():
    letters, text = face("plain", 13), "The visible tiles are exactly the shape around the player."
    lines = letters.wrap(text, 120, 10)
    assert " ".join(lines) == text
    assert max(map(letters.width, lines)) <= 120
    first, second = letters.wrap(text, 120, 2)
    assert (first, second[-1]) == (lines[0], "…")


@pytest.mark.parametrize(("scale", "at"), [(1, (0, 0)), (2.5, (-30, -10)), (8, (-300, -150))])
def test_hover_names_the_cell_that_is_drawn_there(scale, at):
    pixels = np.zeros((5, 10, 3), np.uint8)
    pixels[2, 4] = palette.FAULT
    canvas = Canvas(100, 50, scale=scale, pixels=(200, 150), at=at)
    grid(canvas, canvas.box, pixels, lambda x, y: f"{x},{y}")
    ys, xs = np.nonzero((np.asarray(canvas.picture) == palette.FAULT).all(axis=2))
    assert {canvas.tip_at(point) for point in zip(xs, ys, strict=True)} == {"4,2"}


def test_clipping():
    canvas = Canvas(20, 20)
    with canvas.clipped(Box(5, 5, 4, 3)):
        canvas.rect(canvas.box, palette.INK)
    assert (np.asarray(canvas.picture) == palette.INK).all(axis=2).sum() == 12


def test_around():
    assert [around(focus, 100, 10) for focus in (0, 50, 99)] == [range(10), range(45, 55), range(90, 100)]
    assert around(1, 3, 10) == range(3)


def test_values_in_brief():
    assert words.brief({"a": [1, None, True, "x"]}) == '{a: [1, null, true, "x"]}'
    assert words.brief(list(range(10**5)), 8) == "[0, 1, 2…"
    assert words.call("move", {"x": 1, "to": {"y": 2}}) == "move x: 1, to: {y: 2}"
    assert words.call("read", {}) == "read"
