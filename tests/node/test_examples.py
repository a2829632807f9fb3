import os

import pytest

from support import ROOT, cli

EXAMPLE = ROOT / "examples" / "simplex-noise"


@pytest.mark.slow
def test_the_example_conforms(tmp_path):
    if not (EXAMPLE / "node_modules").is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("run `npm ci` in examples/simplex-noise")
    ran = cli("run", "--out", tmp_path, cwd=EXAMPLE)
    assert ran.code == 0, ran.text
