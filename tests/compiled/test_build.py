"""Stubs follow the spec, and a program follows its sources."""

import json
import os

import pytest

from fe_conformance.engine.job import plan_job
from fe_conformance.errors import UserError
from fe_conformance.spec.catalog import Catalog
from fe_conformance.spec.config import Config
from fe_conformance.stubs import WRITERS
from support import cli, write

TEXT, INTEGER = {"type": "string"}, {"type": "integer"}
# Keywords, names that differ only in style, and names that the SDKs use themselves.
FIELDS = {
    "class": TEXT,
    "self": {"type": ["integer", "null"]},
    "maxWidth": {"type": "number"},
    "max_width": {"type": "array", "items": {"type": "array", "items": {"type": "boolean"}}},
    "json": {"type": "object", "additionalProperties": {"properties": {"to_json": TEXT, '1 "é\\': INTEGER}}},
    "args": {"anyOf": [TEXT, INTEGER]},
}
AWKWARD = {
    "suite": "9-Awkward",
    "about": "Ends a comment: */ </summary>\n\u2028\u202e class {",
    "operations": {
        "store": {"args": FIELDS, "errors": {"type": "A keyword.", "from": "Taken."}},
        "loop": {"result": {"properties": FIELDS, "required": ["class"]}},
        "Loop": {"result": {"type": "array"}},
        "params": {"args": {"it": {"enum": ["a"]}}},
    },
    "invariants": [{"id": "9-Awkward.runs", "says": "It runs.", "assert": "not error"}],
    "scenarios": [{"name": "any", "property": {"store": 1}}],
}


def build(folder):
    plan_job(Config(folder))


def test_a_program_is_built_only_when_its_sources_have_changed(start, edit):
    folder = start("csharp", new_suite="gold")

    def built_at():
        build(folder)
        return (folder / "adapter.exe").stat().st_mtime_ns

    first = built_at()
    assert built_at() == first
    edit(folder / "Program.cs", "=> coins;", "=> coins + 1;")
    os.utime(folder / "Program.cs", (0, 0))
    assert built_at() > first
    (folder / "adapter.exe").unlink()
    assert built_at() > first


def test_a_change_to_the_spec_reaches_the_compiler_and_its_error_is_shown(start, edit):
    folder = start("csharp", new_suite="gold")
    build(folder)
    edit(folder / "specs/gold.yaml", "result: {type: integer}", "result: {type: string}")
    ran = cli("run", cwd=folder)
    assert (ran.code, "Traceback" in ran.text) == (2, False)
    assert "The build failed, so nothing was checked" in ran.err
    assert "Program.cs(" in ran.err


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("sdk/Stubs.cs", "Program.cs", "was not generated, so it is not overwritten"),
        ("sdk/Stubs.cs", "Stubs.txt", r"Name a \.cs or a \.rs file"),
        ('stubs: {"gold"', 'stubs: {"golt"', "Did you mean 'gold'"),
        ("**/*.cs", "*.vb", "No file matches"),
        ("makes: adapter.exe", "makes: other.exe", "did not make"),
        ("[mcs,", "[no-such-compiler,", "was not found"),
    ],
)
def test_a_wrong_build_is_said(start, edit, old, new, message):
    folder = start("csharp", new_suite="gold")
    edit(folder / "fe-conformance.yaml", old, new)
    with pytest.raises(UserError, match=message):
        build(folder)


@pytest.mark.parametrize("lang", ["csharp", pytest.param("rust", marks=pytest.mark.slow)])
def test_the_stubs_of_every_suite_compile_and_read_what_is_drawn(start, lang, tmp_path):
    spec = write(tmp_path, "awkward.yaml", json.dumps(AWKWARD))
    folder = start(lang, suite="9-Awkward", specs=[str(spec)])
    main = folder / ("Program.cs" if lang == "csharp" else "src/main.rs")
    text = main.read_text().replace("=> throw new NotImplementedException();", "{ }", 1).replace("todo!()", "Ok(())", 1)
    for suite in Catalog().suites():
        main.with_name(f"{suite.name}{main.suffix}").write_text(WRITERS[main.suffix](suite), encoding="utf-8")
        text += f"mod {suite.name};\n" * (lang == "rust")
    main.write_text(text)
    ran = cli("run", "--effort", "quick", "--jobs", 1, cwd=folder)
    assert ran.code == 0, ran.text


@pytest.mark.slow
@pytest.mark.parametrize("lang", ["csharp", "rust"])
def test_a_new_suite_catches_its_mutants(start, lang):
    ran = cli("mutants", "--jobs", 1, cwd=start(lang, new_suite="gold"))
    assert (ran.code, "All 2 mutants are caught" in ran.out) == (0, True), ran.text
