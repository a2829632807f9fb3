"""Kills, failures and turns at file calls."""

import errno
import sys

import psutil
import pytest

from fe_conformance.disk import After, Fail, Full, Kill, Killed, Plan

REPLACE = "Path('t').write_bytes(b'12345678'); os.replace('t', 'f')"


@pytest.mark.parametrize(("at", "left"), [(1, {}), (2, {"t": b"1234"}), (3, {"t": b"12345678"})])
def test_a_kill_leaves_the_calls_before_it(link, at, left):
    pid = link.pid
    with link.disk.before_each(Plan(at, Kill(0.5))), pytest.raises(Killed):
        link.run(REPLACE)
    assert not psutil.pid_exists(pid)
    assert (link.disk.files(), link.disk.recording().blind) == (left, "")
    link.begin()
    link.run(REPLACE)
    assert (link.disk.files(), link.disk.recording().blind) == ({"f": b"12345678"}, "")


@pytest.mark.parametrize(("at", "left"), [(1, {}), (2, {"t": b""}), (3, {"t": b"12345678"})])
def test_a_failed_call_has_no_effect(link, at, left):
    with link.disk.before_each(plan := Plan(at, Fail(errno.EACCES))):
        assert link.run(REPLACE) == "EACCES"
    assert link.disk.files() == left
    assert link.disk.json(0, plan.struck, "failure")["at"] == at - 1


def test_a_full_disk_cuts_a_write_short_and_fails_the_next(link):
    with link.disk.before_each(full := Full(5)):
        assert link.run("f = open('f', 'wb', 0); result = [f.write(b'abc'), f.write(b'defg')]") == [3, 2]
        assert link.run("f.write(b'h')") == "ENOSPC"
        assert link.run("os.rename('f', 'g'); Path('../outside').write_text('free')") is None
    assert str(full.struck) == "write 4 bytes to f"
    link.run("f.write(b'!')")
    assert (link.disk.files(), link.disk.recording().blind) == ({"g": b"abcde!"}, "")


def test_a_handler_may_look_and_run_a_rival(link):
    rival, seen = link.another(), []
    rival.begin()

    def look(call):
        seen.append(link.disk.files())
        rival.call("run", {"code": "Path('t').write_bytes(b'rival')"})

    with link.disk.before_each(Plan(3, look)):
        link.run(REPLACE)
    assert (seen, link.disk.files()) == ([{"t": b"12345678"}], {"f": b"rival"})
    assert [it.process for it in link.disk.calls] == [0, 0, 1, 1, 0]
    assert link.disk.recording().blind == ""


def test_a_write_can_be_spoiled_before_its_writer_reads_it_back(link):
    with link.disk.before_each(Plan(2, After(lambda call: (link.directory / call.path).write_text("spoiled")))):
        assert link.run("Path('f').write_text('good'); result = Path('f').read_text()") == "spoiled"


def test_a_handlers_own_error_is_not_swallowed(link):
    with link.disk.before_each(lambda call: open("/no/such/file")), pytest.raises(FileNotFoundError):
        link.run(REPLACE)
    link.kill()


def appending(letter, before=""):
    return "run", {"code": f"f = open('f', 'ab', 0)\n{before}\nfor _ in range(3): f.write(b'{letter}')\nf.close()"}


@pytest.mark.parametrize("order", [b"aaabbb", b"abbaab", b"bababa"])
def test_two_processes_take_the_turns_that_they_are_given(kernel, order):
    kernel.disk.lay({"f": b""})
    other = kernel.another()
    other.begin()
    replies = kernel.interleave(appending("a"), other, appending("b"), [0, 1, *(it - ord("a") for it in order)])
    assert [it.error for it in replies] == [None, None]
    assert kernel.disk.files() == {"f": order}


@pytest.mark.skipif(sys.platform == "win32", reason="it takes flock")
def test_one_that_waits_for_a_lock_loses_its_turn(link):
    link.disk.lay({"f": b""})
    other, lock = link.another(), "import fcntl; fcntl.flock(f, fcntl.LOCK_EX)"
    other.begin()
    link.interleave(appending("a", lock), other, appending("b", lock), [0, 1, 1, 1, 0, 1, 1])
    assert link.disk.files()["f"] in (b"aaabbb", b"bbbaaa")
    assert link.disk.recording().blind == ""


def test_the_dropped_instance_cannot_touch_a_recovered_state(link):
    link.run("d = os.getcwd(); stop = lambda: Path(d, 'f').write_text('saved on the way out')")
    link.recover({"d": None, "d/g": b"1", "f": b"2"})
    assert link.disk.files() == {"d": None, "d/g": b"1", "f": b"2"}


def test_reads_are_seen_when_asked_for(kernel):
    kernel.disk.lay({"d": None, "d/read": b"1", "written": b"2", "left": b"3"})
    with kernel.disk.reads() as names:
        kernel.run("Path('d/read').read_bytes(); Path('written').write_text('4'); os.stat('left'); os.listdir('d')")
    assert names == ["d/read"]
