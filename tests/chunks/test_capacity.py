import json

import pytest

from fe_conformance.cli.capacity import capacity
from fe_conformance.errors import UserError
from fe_conformance.observers.chunks.capacity import Layout, summarise
from support import cli


@pytest.mark.parametrize(
    ("chunk", "elevation", "mean", "most", "any_pixel", "cameras"),
    [
        (16, 18, 5.58, 8, 8, {4: 1290, 5: 3478, 6: 1480, 7: 3670, 8: 129}),
        (8, 18, 12.72, 17, 17, {12: 1401, 13: 1650, 14: 698, 15: 692, 16: 2483, 17: 471}),
        (16, 0, 5.48, 7, 8, {}),
        (8, 0, 12.46, 16, 17, {}),
    ],
)
def test_the_figures_for_a_phone(chunk, elevation, mean, most, any_pixel, cameras):
    summary = summarise(Layout(120, 90, (390, 844), chunk, elevation))
    assert (round(summary["mean"], 2), summary["max"], summary["max_any_pixel"]) == (mean, most, any_pixel)
    assert {chunks: summary["histogram"][str(chunks)] for chunks in cameras} == cameras
    assert sum(summary["histogram"].values()) == 10800


def count_tile_by_tile(layout, camera_x, camera_y, xs, ys):
    width, height = layout.viewport
    chunks = set()
    for x in xs:
        for y in ys:
            across = abs((x - y) - (camera_x - camera_y)) * 32 - width / 2
            down = ((x + y) - (camera_x + camera_y)) * 16
            if max(across, 0) / 32 + max(down - layout.elevation - height / 2, -down - height / 2, 0) / 16 < 1:
                chunks.add((x // layout.chunk, y // layout.chunk))
    return len(chunks)


@pytest.mark.parametrize(
    "layout", [Layout(11, 7, (131, 77), 3, 18), Layout(5, 9, (1, 1), 2, 0), Layout(9, 9, (256, 128), 4, 70)]
)
def test_counts_agree_with_a_test_of_every_tile(layout):
    summary, xs, ys = summarise(layout), range(layout.width), range(layout.height)
    counts = [count_tile_by_tile(layout, x, y, xs, ys) for x in xs for y in ys]
    assert summary["histogram"] == {str(chunks): counts.count(chunks) for chunks in set(counts)}
    assert count_tile_by_tile(layout, *summary["worst_camera"], xs, ys) == summary["max"]
    unbounded = range(-20, 30)
    worst = count_tile_by_tile(layout, *summary["worst_camera_any_pixel"], unbounded, unbounded)
    assert worst == summary["max_any_pixel"]


def test_the_command_says_where_sixteen_slots_thrash(tmp_path):
    given = json.loads(cli("capacity", "--chunk", 8, "--slots", 16, "--json", cwd=tmp_path).out)["slots"]
    assert (given["thrash_share"], round(given["thrash_share_any_pixel"], 3)) == (0, 0.012)
    assert given["memory_bytes"] == 16 * 512 * 256 * 4 + 10800


def test_the_text_gives_slots_and_memory(capsys):
    capacity(elevation=18, slots=4)
    text = capsys.readouterr().out
    assert "8 slots, as at camera (31, 21): 17,377,840 bytes" in text
    assert "thrashes on 81.1% of the map" in text


@pytest.mark.parametrize(
    "flags",
    [{"map_size": "120"}, {"map_size": "0x9"}, {"viewport": "9x99999"}, {"chunk": 0}, {"elevation": -1}, {"slots": 0}],
)
def test_bad_input_is_a_user_error(flags):
    with pytest.raises(UserError):
        capacity(**flags)
