from pathlib import Path

import pytest

from fe_conformance.adapter.scratch import make_case_directory


@pytest.mark.parametrize("left", ["file", "sub/file", "../file", "../../../../file", None])
def test_a_case_finds_nothing_of_an_earlier_one(tmp_path, left):
    used, enclosure = tmp_path / "1", tmp_path / "2"
    earlier = Path(make_case_directory(str(used), str(tmp_path / "0")))
    if left:
        (earlier / left).parent.mkdir(exist_ok=True)
        (earlier / left).touch()
    else:
        earlier.rmdir()
    directory = Path(make_case_directory(str(enclosure), str(used)))
    assert directory.parents[3] == enclosure
    assert set(tmp_path.rglob("*")) == {directory, *directory.parents[:4]}
