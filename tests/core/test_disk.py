import subprocess
import sys

import pytest

from fe_conformance.observers import disk


def test_damage_says_whether_it_changed_anything(tmp_path):
    one, other = tmp_path / "one", tmp_path / "other"
    one.write_bytes(b"abcd")
    other.write_bytes(b"")
    assert disk.pick(disk.listing(tmp_path), 3) == "other"
    assert disk.flip(one, disk.position(4, 1.0), 1)
    assert not disk.flip(other, disk.position(0, 0.5))
    assert not disk.truncate(one, 4)
    assert disk.swap(one, other)
    assert other.read_bytes() == b"abce"
    assert disk.delete(tmp_path)
    assert not disk.delete(tmp_path)
    assert disk.listing(tmp_path) == {}


@pytest.mark.skipif(bool(disk.lacks()), reason="this platform cannot make writes fail")
def test_writes_really_fail_in_another_process_and_then_work(tmp_path):
    script = """
import pathlib, sys
print(flush=True)
for line in sys.stdin:
    try: print(pathlib.Path("x").write_bytes(bytes(100)), flush=True)
    except OSError: print("refused", flush=True)
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", script], cwd=tmp_path, **pipes) as child:

        def write():
            print(file=child.stdin, flush=True)
            return child.stdout.readline().strip(), disk.listing(tmp_path)

        child.stdout.readline()
        with disk.failing_writes(child.pid, 10):
            assert write() == ("refused", {"x": 10})
        assert write() == ("100", {"x": 100})
