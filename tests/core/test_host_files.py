import errno
import os
import shutil
import tempfile
from os import replace

import pytest

from fe_conformance.observers import disk
from fe_conformance.sdk.host_files import HostFiles


class Host:
    """Installed host files whose pauses are recorded, and answered by stepping to the next call."""

    def __init__(self, directory):
        self.directory, self.effects, self.pauses = directory, [], []
        self.files = HostFiles(str(directory), self.effects, self.pause)

    def pause(self, where):
        self.pauses.append((where["kind"], where["path"], disk.listing(self.directory)))
        return {"at": where["call"] + 1, "do": "pause"}


@pytest.fixture
def host(tmp_path):
    (tmp_path / "case").mkdir()
    host = Host(tmp_path / "case")
    host.files.install()
    yield host
    host.files.uninstall()


def test_each_change_is_a_point_before_it_happens(host):
    host.files.arm({"at": 1, "do": "pause"})
    (host.directory / "a").mkdir()
    (host.directory / "a/x.tmp").write_text("hello")
    replace(host.directory / "a/x.tmp", host.directory / "a/x")
    assert (host.directory / "a/x").read_text() == "hello"
    (host.directory.parent / "outside").write_bytes(b"unseen")
    shutil.rmtree(host.directory / "a")
    assert host.pauses == [
        ("mkdir", "a", {}),
        ("open", "a/x.tmp", {}),
        ("write", "a/x.tmp", {"a/x.tmp": 0}),
        ("rename", "a/x", {"a/x.tmp": 5}),
        ("remove", "a/x", {"a/x": 5}),
        ("remove", "a", {}),
    ]


def test_a_copy_is_an_open_and_writes(host):
    (host.directory / "x").write_bytes(b"abc")
    host.files.arm({"at": 1, "do": "pause"})
    shutil.copyfile(host.directory / "x", host.directory / "y")
    opened, *rest = [(kind, path) for kind, path, _ in host.pauses]
    assert (opened, set(rest)) == (("open", "y"), {("write", "y")})


@pytest.mark.skipif(not hasattr(os, "copy_file_range"), reason="only some systems have this call")
def test_a_copy_by_the_system_is_a_write_to_its_target(host):
    (host.directory / "x").write_bytes(b"abc")
    with (host.directory / "x").open("rb") as source, (host.directory / "y").open("wb") as target:
        host.files.arm({"at": 1, "do": "full"})
        with pytest.raises(OSError, match="space"):
            os.copy_file_range(source.fileno(), target.fileno(), 3)


def test_descriptors_and_temporary_files_are_seen(host):
    host.files.arm({"at": 1, "do": "full"})
    fd, _ = tempfile.mkstemp(dir=host.directory)
    with pytest.raises(OSError, match="space"):
        os.write(fd, b"x")
    with pytest.raises(OSError, match="space"), os.fdopen(fd, "wb") as file:
        file.write(b"x")
    with pytest.raises(OSError, match="space"), tempfile.NamedTemporaryFile(dir=host.directory, buffering=0) as file:
        file.write(b"x")
    assert {kind for _, _, kind, _ in host.effects} == {"write"}
    assert all(path.startswith("tmp") for *_, path in host.effects)


def test_a_failed_call_has_no_effect_and_is_logged(host):
    (host.directory / "x").write_bytes(b"old")
    host.files.arm({"at": 1, "do": "fail"})
    with pytest.raises(OSError, match=rf"Errno {errno.EIO}"):
        (host.directory / "x").unlink()
    assert disk.listing(host.directory) == {"x": 3}
    assert host.effects == [("fault", 1, "remove", "x")]


@pytest.mark.parametrize("action", ["fail", "full"])
def test_a_partial_write_is_short_and_then_fails(host, action):
    host.files.arm({"at": 2, "do": action, "part": 0.25})
    with open(host.directory / "x", "wb", buffering=0) as file:
        assert file.write(bytes(100)) == 25
        with pytest.raises(OSError, match="Errno"):
            file.write(bytes(75))
    assert disk.listing(host.directory) == {"x": 25}


def test_a_pause_can_fall_inside_a_write(host):
    host.files.arm({"at": 2, "do": "pause", "part": 0.5})
    (host.directory / "x").write_bytes(b"abcdef")
    assert host.pauses == [("write", "x", {"x": 3})]
    assert (host.directory / "x").read_bytes() == b"abcdef"


def test_uninstalling_restores_the_standard_calls(tmp_path):
    before = (open, os.open, os.write, os.fsync)
    host = Host(tmp_path)
    host.files.install()
    host.files.uninstall()
    (tmp_path / "x").write_bytes(b"x")
    assert (open, os.open, os.write, os.fsync) == before
    assert host.files.calls == 0
