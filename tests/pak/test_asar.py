import subprocess

import pytest

from support import ROOT, cli, program

EXAMPLE = ROOT / "examples" / "asar"


@pytest.fixture(scope="module", autouse=True)
def packages():
    if not (EXAMPLE / "node_modules").exists():
        subprocess.run([program("npm"), "ci"], cwd=EXAMPLE, check=True)


@pytest.mark.parametrize(("package", "status"), [("@electron/asar", "passed"), ("asar-3", "failed")])
def test_a_roomy_table_is_told_from_a_second_copy(package, status, tmp_path):
    command = f"node adapter.mjs {package}"
    out = tmp_path / "conformance-results"
    ran = cli("run", "--command", command, "--scenario", "much-sharing", "--out", out, cwd=EXAMPLE)
    results = ran._replace(folder=tmp_path).report["results"]
    assert {it["invariant"]: it["status"] for it in results}["pak.one_blob"] == status, ran.text
