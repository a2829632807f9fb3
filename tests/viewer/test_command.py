import json
import os
import subprocess
import sys

import pytest
from PIL import Image

from fe_conformance.cli.view import _try_again
from fe_conformance.errors import UserError
from fe_conformance.spec.config import Config
from fe_viewer.film import Film
from fe_viewer.opening import view
from fe_viewer.picture import picture
from fe_viewer.results import read_failures
from support import cli

NO_DISPLAY = {name: value for name, value in os.environ.items() if name not in ("DISPLAY", "WAYLAND_DISPLAY")}


def write_report(folder, *cases, faults=()):
    row = {"suite": "fog", "profile": "default", "invariant": "fog.reveal", "checks": 1}
    results = [row | {"status": "failed" if case else "passed", "case": case} for case in cases]
    fault = {"suite": "fog", "profile": "default", "scenario": "wander", "message": "It crashed."}
    report = {"format": 1, "steps": 1, "results": results, "faults": [fault | {"case": case} for case in faults]}
    folder.mkdir(exist_ok=True)
    (folder / "report.json").write_text(json.dumps(report))


def refused(ran):
    assert (ran.code, ran.out) == (2, ""), ran.text
    assert "Traceback" not in ran.err
    return ran.err


def test_png_and_gif_need_no_display(fog_case, saved, tmp_path):
    ran = cli("view", saved(fog_case), "--png", "a.png", "--gif", "a.gif", "--step", 2, cwd=tmp_path, env=NO_DISPLAY)
    assert ran.code == 0, ran.text
    with Image.open(tmp_path / "a.png") as png, Image.open(tmp_path / "a.gif") as gif:
        assert png.tobytes() == picture(Film(fog_case), 1).tobytes()
        assert (gif.n_frames, gif.size) == (2, png.size)


def test_a_picture_loads_neither_opengl_nor_the_reference(fog_case, saved):
    script = (
        "import sys, pathlib; from fe_viewer import opening\n"
        "case = pathlib.Path(sys.argv[1])\n"
        "list(opening.view(case, png=case.with_suffix('.png'), gif=None, step=None, rerun=None))\n"
        "print([name for name in ('pyglet.gl', 'fe_reference', 'fe_viewer.scenes.fog') if name in sys.modules])"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script, saved(fog_case)], text=True)
    assert loaded.strip() == "['fe_viewer.scenes.fog']"


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: text[: len(text) // 2], "cut short"),
        (lambda text: '{"name": "my-game"}', "not a case file"),
        (lambda text: text.replace('"format":', '"format":9', 1), "Upgrade"),
    ],
    ids=["truncated", "foreign", "newer"],
)
def test_a_bad_file_gets_one_message(own_case, saved, tmp_path, spoil, message):
    path = saved(own_case)
    path.write_text(spoil(path.read_text()))
    (line,) = refused(cli("view", path, cwd=tmp_path)).splitlines()
    assert message in line


@pytest.mark.skipif(sys.platform != "linux", reason="only X11 finds its display through the environment")
def test_no_display_gets_one_message(own_case, saved, tmp_path):
    (line,) = refused(cli("view", saved(own_case), cwd=tmp_path, env=NO_DISPLAY)).splitlines()
    assert "no display" in line
    assert "--png" in line


@pytest.mark.parametrize("step", [0, 31])
def test_a_step_outside_the_case(own_case, saved, tmp_path, step):
    assert "30 steps" in refused(cli("view", saved(own_case), "--step", step, "--png", "a.png", cwd=tmp_path))


def draw(case, **pictures):
    return list(view(case, **{"png": None, "gif": None, **pictures}, step=1, rerun=None))


def test_a_picture_never_replaces_a_source_file(own_case, saved, tmp_path):
    (tmp_path / "engine.py").write_text("speed = 3")
    assert "not a PNG" in refused(cli("view", saved(own_case), "--png", "engine.py", cwd=tmp_path))
    assert (tmp_path / "engine.py").read_text() == "speed = 3"


@pytest.mark.parametrize(("kind", "other"), [("png", "gif"), ("gif", "png")])
def test_a_picture_replaces_only_a_picture_of_its_kind(own_case, saved, tmp_path, kind, other):
    case, own, foreign = saved(own_case), tmp_path / f"a.{kind}", tmp_path / f"a.{other}"
    misnamed, empty, unwritten = tmp_path / f"notes.{kind}", tmp_path / "__init__.py", tmp_path / "new"
    Image.new("P", (1, 1)).save(own)
    Image.new("P", (1, 1)).save(foreign)
    misnamed.write_text("notes")
    empty.touch()
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for path in (case, foreign, misnamed, empty, tmp_path, unwritten):
        with pytest.raises(UserError, match=r"is not a|both name"):
            draw(case, **{kind: path, other: unwritten})
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
    draw(case, **{kind: own})
    with Image.open(own) as replaced:
        assert (replaced.format, replaced.width) == (kind.upper(), 960)


def test_the_default_folder_comes_from_the_config(fog_case, saved, tmp_path):
    assert "conformance-results" in refused(cli("view", cwd=tmp_path))
    (tmp_path / "fe-conformance.yaml").write_text("out: elsewhere")
    write_report(tmp_path / "elsewhere", None)
    assert "Nothing failed" in cli("view", cwd=tmp_path).out
    write_report(tmp_path / "elsewhere", "a.json", None)
    saved(fog_case, "elsewhere/a.json")
    assert cli("view", "--png", "a.png", cwd=tmp_path).code == 0
    write_report(tmp_path / "elsewhere", "a.json", "b.json")
    assert "b.json" in refused(cli("view", "--png", "a.png", cwd=tmp_path))


def test_an_adapters_faults_are_listed_first(tmp_path):
    write_report(tmp_path, "cases/a.json", faults=["cases/b.json"])
    assert [it.path for it in read_failures(tmp_path)] == [tmp_path / "cases/b.json", tmp_path / "cases/a.json"]


@pytest.mark.parametrize("case", ["../a.json", "/a.json", "C:a.json", "cases\\..\\..\\a.json"])
def test_a_report_cannot_point_outside_its_folder(tmp_path, case):
    write_report(tmp_path, case)
    with pytest.raises(UserError, match="not inside"):
        read_failures(tmp_path)


@pytest.mark.parametrize(
    ("impl", "state", "failed"),
    [(None, "not run", None), ("reference", "fixed", False), ("mutant:fog.no-demotion", "still broken", True)],
)
def test_running_again(fog_case, saved, impl, state, failed):
    verdict = _try_again(fog_case, saved(fog_case), Config(discover=False, impl=impl))
    assert verdict.state == state
    assert (verdict.case and bool(verdict.case.failed_step)) is failed
