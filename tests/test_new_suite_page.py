"""Does what docs/new-suite.md says, in order, and expects what it shows."""

import re
import shlex

import pytest

from support import ROOT, cli


def apply(folder, diff):
    name, *lines = diff.splitlines()
    old, new = ("".join(f"{line[1:]}\n" for line in lines if not line.startswith(sign)) for sign in "+-")
    path = folder / name.removeprefix("@@ ")
    text = path.read_text(encoding="utf-8")
    assert text.count(old) == 1, diff
    path.write_text(text.replace(old, new), encoding="utf-8")


@pytest.mark.slow
def test_a_suite_is_built_from_nothing(tmp_path):
    page = (ROOT / "docs/new-suite.md").read_text(encoding="utf-8")
    said = ""
    for language, text in re.findall(r"^```(\w+)\n(.*?)^```", page, re.MULTILINE | re.DOTALL):
        if language == "diff":
            apply(tmp_path, text)
        elif language == "sh":
            said = ""
            for line in text.splitlines():
                ran = cli(*shlex.split(line, comments=True)[1:], cwd=tmp_path)
                assert ran.code == ("exits with 1" in line), f"{line}\n{ran.text}"
                said += ran.out
        elif language == "text":
            assert " ".join(text.split()) in " ".join(said.split())
        else:
            (tmp_path / text.splitlines()[0].removeprefix("# ")).write_text(text, encoding="utf-8")
    assert (tmp_path / "late.png").read_bytes().startswith(b"\x89PNG")
