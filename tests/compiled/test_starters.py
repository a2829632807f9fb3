"""The C# and Rust starters and the Godot example conform, and a fault planted in each is caught, shrunk and shown."""

import shutil

import pytest

from fe_conformance.engine.cases import load_case
from fe_viewer.film import Film
from support import ROOT, cli, program, succeed

pytestmark = pytest.mark.slow
QUICK = ("--effort", "quick", "--jobs", 1)


def caught(folder, invariant, *flags):
    ran = cli("run", *QUICK, "--invariant", invariant, "--fail-fast", *flags, cwd=folder)
    assert ran.code == 1, ran.text
    path = next(it["case"] for it in ran.report["results"] if it["status"] == "failed")
    film = Film(load_case(folder / "conformance-results" / path))
    film.draw(film.failure)
    assert (film.case.invariant, film.case.confirmed, film.problem) == (invariant, True, None)
    assert film.case.sentence
    return film.case


@pytest.mark.parametrize(
    ("lang", "suite", "file", "old", "new", "invariant", "most_steps"),
    [
        (
            "csharp",
            "pak",
            "Pak.cs",
            "try { File.Move",
            "try { File.Delete(path); File.Move",
            "pak.atomic",
            2,
        ),
        ("csharp", "saves", "SaveSlots.cs", "file.Flush(flushToDisk: true);", "", "saves.power_cut", 4),
        ("rust", "terrain", "src/terrain.rs", "index % width - width / 2", "index % width", "terrain.window", 2),
        ("rust", "wire", "src/server.rs", "Some(Item::Truth(true))", "Some(_)", "wire.marker", 1),
    ],
    ids=["pak", "saves", "terrain", "wire"],
)
def test_a_starter(from_wheel, start, edit, lang, suite, file, old, new, invariant, most_steps):
    folder = start(
        lang, lambda to, lang: succeed(from_wheel, "init", to, "--lang", lang, "--suite", suite, cwd=to.parent)
    )
    one_profile = ["--profile", "ladder-b"] * (lang == "rust")
    for command in (["doctor"], ["run", *QUICK]):
        succeed(from_wheel, *command, *one_profile, cwd=folder)
    edit(folder / file, old, new)
    assert len(caught(folder, invariant, *one_profile).steps) <= most_steps


@pytest.mark.parametrize("path", ["csharp/saves/Program.cs", "rust/terrain/main.rs"])
def test_plugging_in_takes_at_most_thirty_lines(path):
    assert len((ROOT / "fe_conformance/starters" / path).read_text(encoding="utf-8").splitlines()) <= 30


def test_the_godot_example(edit, tmp_path):
    program("godot3-server")
    folder = shutil.copytree(ROOT / "examples/godot-cache", tmp_path / "game")
    ran = cli("run", *QUICK, cwd=folder)
    assert ran.code == 0, ran.text
    edit(folder / "canvas_cache.gd", "age > sim_ttl", "false")
    assert len(caught(folder, "cache.sim_ttl").steps) <= 4
