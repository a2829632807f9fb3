"""The manual says what the product does."""

import os
import re
import shlex
import subprocess
import tomllib

import pytest

from fe_conformance.cli.arguments import COMMANDS
from fe_conformance.report.pages import reference_pages
from fe_conformance.spec.config import Settings
from fe_conformance.spec.schemas import check_format, shipped_schema
from fe_conformance.spec.yaml_file import Source, parse_yaml
from support import ROOT, check, cli, problems, program, write

PAGES = sorted(
    [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("docs/designs/*.md"), *ROOT.glob("examples/*/README.md")]
)
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def read(name):
    return (ROOT / name).read_text(encoding="utf-8")


def blocks(name, *languages):
    found = re.findall(r"^```(\w+)\n(.*?)^```", read(name), re.MULTILINE | re.DOTALL)
    return [(language, text) for language, text in found if language in languages]


def test_the_generated_pages_are_current():
    assert {path.name: read(path) for path in (ROOT / "docs/reference").iterdir()} == reference_pages()


@each_page
def test_links_lead_somewhere(page):
    for target, heading in re.findall(
        r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", re.sub(r"(?s)```.*?```", "", read(page))
    ):
        path = page.parent / target if target else page
        assert path.exists(), target
        titles = re.findall(r"^#+ (.*)", read(path), re.MULTILINE) if heading else []
        assert not heading or heading in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]


@each_page
def test_commands_and_their_flags_exist(page):
    for name, rest in re.findall(r"(?:^|`)fe-conformance ([a-z]+)([^`\n]*)", read(page), re.MULTILINE):
        flags = {flag for flag, _ in COMMANDS[name].arguments}
        assert set(re.findall(r"(?<!\S)--[\w-]+", rest)) <= flags, rest


def test_the_config_page_has_every_key_and_valid_examples():
    keys = set(shipped_schema("config")["properties"])
    assert {key for key in keys if f"`{key}`" not in read("docs/config.md")} == set()
    assert set(Settings.__struct_fields__) - keys == {"adapter"}
    for _, text in blocks("docs/config.md", "yaml"):
        check_format(parse_yaml(Source("config.md", text)), "config")


@pytest.mark.slow
def test_the_tutorial(tmp_path):
    folder, said = tmp_path, ""
    for language, text in blocks("docs/tutorial.md", "sh", "diff"):
        if language == "diff":
            old, new = (line[1:] for line in text.splitlines())
            source = folder / "engine/fog/war_fog.py"
            assert source.read_text().count(old) == 1
            source.write_text(source.read_text().replace(old, new))
            continue
        for line in text.splitlines():
            name, *args = shlex.split(line, comments=True)
            if name == "cd":
                folder /= args[0]
                continue
            ran = cli(*(next(folder.glob(arg)) if "*" in arg else arg for arg in args), cwd=folder)
            assert ran.code == ("exits with 1" in line), ran.text
            said += ran.out
    for promised in ("It conforms on 18 of 18.", "flush.wrote is false", "the case passes"):
        assert promised in said
    assert (folder / "flush.png").read_bytes().startswith(b"\x89PNG")


def test_the_fog_pages_adapter_conforms(tmp_path):
    ((_, source),) = blocks("docs/fog.md", "python")
    assert problems(check(impl=str(write(tmp_path, "my_fog.py", source)), suites=["fog"])) == []


@pytest.mark.slow
def test_the_table_of_outside_libraries_is_what_compare_prints(tmp_path):
    program("node")
    libraries = ["tcod", "opensimplex", "simplex-noise", "diskcache", "pmtiles"]
    if not (ROOT / "examples/simplex-noise/node_modules").exists():
        subprocess.run([program("npm"), "ci"], cwd=ROOT / "examples/simplex-noise", check=True)
    for library in libraries:
        ran = cli("run", "--config", ROOT / "examples" / library, "--out", library, cwd=tmp_path)
        assert ran.code == 0, ran.text
    assert cli("compare", "--summary", "--markdown", *libraries, cwd=tmp_path).out.strip() in read("docs/libraries.md")


def test_the_observers_page(tmp_path):
    for _, text in blocks("docs/observers.md", "yaml", "python", "toml"):
        write(tmp_path, text.partition("\n")[0].removeprefix("# "), text)
    # What installing the package would leave.
    ((group, points),) = tomllib.loads((tmp_path / "pyproject.toml").read_text())["project"]["entry-points"].items()
    write(tmp_path, "it-1.dist-info/METADATA", "Name: it\nVersion: 1")
    write(tmp_path, "it-1.dist-info/entry_points.txt", f"[{group}]\nthumbnails = {points['thumbnails']}")
    ((_, command),) = blocks("docs/observers.md", "sh")
    ran = cli(*shlex.split(command)[1:], cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(tmp_path)})
    assert ran.code == 1, ran.text
    assert f"`{ran.out.splitlines()[1].strip()}`" in read("docs/observers.md")
