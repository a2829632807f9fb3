"""The trace explains the directory, however the files were written."""

import errno
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from support import program

OLD, NEW = b"o" * 20_000, b"n" * 30_000
IN_PLACE = {
    "tarfile": "import tarfile\nwith tarfile.open('f', 'w') as tar: tar.add('source')",
    "FileIO": "import io\nwith io.FileIO('f', 'w') as file: file.write(b'n' * 30000)",
    "numpy": "import numpy\nnumpy.full(30000, 110, 'u1').tofile('f')",
    "mmap": "import mmap\nwith open('f', 'r+b') as file, mmap.mmap(file.fileno(), 0) as it: it[:] = b'n' * 20000",
    "sqlite": "import sqlite3\nit = sqlite3.connect('f')\nit.execute('pragma journal_mode=off')\n"
    "it.execute('create table b as select zeroblob(20000)')\nit.close()",
    "child": "os.system('cat source > f')",
    "cp": "os.system('cp source f')",
    "thread": "import threading\nit = threading.Thread(target=Path('f').write_bytes, args=[b'n' * 30000])\n"
    "it.start()\nit.join()",
    "sendfile": "import shutil\nshutil.copyfile('source', 'f')",
}


def told(link):
    recording = link.disk.recording()
    assert recording.blind == ""
    return [str(it) for it in recording.calls]


def test_a_replacement_is_told_by_its_effects(link):
    link.run("""
        os.makedirs("a/b")
        os.makedirs("a/b", exist_ok=True)
        with open("a/b/x.tmp", "w") as file:
            file.write("hello")
            file.flush()
            os.fsync(file)
            file.truncate(2)
        os.replace("a/b/x.tmp", "a/x")
        os.fsync(os.open("a", os.O_RDONLY))
        Path("missing").unlink(missing_ok=True)
        Path("a/x").read_text()
        open("a/x", "a").close()
        os.rmdir("a/b")
    """)
    assert told(link) == [
        "mkdir a",
        "mkdir a/b",
        "create a/b/x.tmp",
        "write 5 bytes to a/b/x.tmp",
        "sync a/b/x.tmp",
        "truncate a/b/x.tmp",
        "rename a/b/x.tmp to a/x",
        "sync a",
        "remove a/b",
    ]


@pytest.mark.parametrize(
    "code",
    [
        "f = os.open('f', os.O_CREAT | os.O_RDWR); os.pwrite(f, b'abc', 9); os.writev(f, [b'x', b'yz'])",
        "f = open('f', 'ab', 0); g = open('f', 'ab', 0); f.write(b'ab'); g.write(b'cd'); f.write(b'ef')",
        "f = open('f', 'wb', 0); os.link('f', 'g'); os.unlink('f'); f.write(b'late')",
        "f = open('f', 'wb', 0); os.mkdir('d'); os.rename('f', 'd/g'); os.rename('d', 'e'); f.write(b'moved')",
        "os.mkdir('d'); os.symlink('d', 's'); Path('s/f').write_text('a'); os.symlink('d/g', 't'); open('t', 'w')",
        "os.mkdir('d'); d = os.open('d', os.O_RDONLY); os.open('f', os.O_CREAT, dir_fd=d); "
        "os.rename('f', 'g', src_dir_fd=d)",
        "import shutil; os.makedirs('d/e'); Path('d/e/f').write_text('a'); shutil.copy('d/e/f', 'g'); "
        "shutil.rmtree('d')",
        "import tempfile; f = tempfile.NamedTemporaryFile(dir='.', delete=False); f.write(b'abc'); f.close()",
        "Path('f').write_text('abcdef'); os.truncate('f', 9); Path('g').write_text('x'); open('g', 'w').close()",
        "Path('f').write_text('a'); os.rename('f', '../outside')",
        "import shutil; shutil.rmtree(d := os.getcwd()); os.mkdir(d); Path(d, 'f').write_text('a')",
    ],
)
def test_the_trace_explains_the_directory(link, code):
    assert link.run(code) is None
    assert told(link)


@pytest.mark.parametrize(
    "code",
    [
        "f = os.open('f', os.O_CREAT | os.O_RDWR); g = os.dup(f); os.write(f, b'ab'); os.write(g, b'cd')",
        "f = os.open('.', os.O_TMPFILE | os.O_RDWR); os.write(f, b'ab'); "
        "os.link(f'/proc/self/fd/{f}', 'f', src_dir_fd=f, follow_symlinks=True)",
        "f = os.open('f', os.O_CREAT | os.O_RDWR); os.posix_fallocate(f, 0, 5000); os.pwritev(f, [b'a', b'b'], 7)",
        "Path('f').write_text('abcdef'); "
        "os.copy_file_range(os.open('f', 0), os.open('g', os.O_CREAT | os.O_WRONLY), 3, 2, 10)",
        "import ctypes; Path('f').write_text('1'); Path('g').write_text('2'); "
        "assert ctypes.CDLL(None).renameat2(-100, b'f', -100, b'g', 2) == 0",
        "Path(os.fsdecode(b'\\xff')).write_text('a')",
        "from concurrent.futures import ThreadPoolExecutor as P; f = open('f', 'ab', 0); "
        "list(P(4).map(lambda n: f.write(b'%d,' % n), range(300)))",
    ],
)
def test_the_kernel_explains_what_only_linux_has(kernel, code):
    assert kernel.run(code) is None
    assert told(kernel)
    assert kernel.disk.recording().after


def test_a_write_with_o_sync_is_synced(link):
    link.run("os.write(os.open('f', os.O_CREAT | os.O_WRONLY | os.O_SYNC), b'a')")
    assert told(link) == ["create f", "write 1 bytes to f", "sync f"]


def test_a_call_that_fails_by_itself_keeps_its_error_and_is_not_traced(link):
    link.run("os.makedirs('d/e'); Path('f').touch()")
    link.disk.settle()
    assert link.run("os.rmdir('d')") == "ENOTEMPTY"
    assert link.run("os.rename('f', 'd')") == "EISDIR"
    assert link.run("open('f', 'x')") == "EEXIST"
    assert link.run("open('no/f', 'w')") == "ENOENT"
    assert link.run("os.write(os.open('f', os.O_RDONLY), b'a')") == "EBADF"
    assert told(link) == []


def test_a_mapped_write_is_found_before_the_sync_that_covers_it(kernel):
    kernel.run("""
        import mmap
        file = open("f", "w+b")
        file.truncate(9000)
        memory = mmap.mmap(file.fileno(), 0)
        memory[5000:5003] = b"abc"
        memory.flush()
        memory[0] = 1
    """)
    assert told(kernel)[2:] == ["write 3 bytes to f", "sync f", "write 1 bytes to f"]


def test_io_uring_is_refused_as_an_old_kernel_would(kernel):
    kernel.run("import ctypes; ctypes.CDLL(None, use_errno=True).syscall(425, 1, bytes(120))")
    assert kernel.run("result = ctypes.get_errno()") == errno.ENOSYS


def written_in_place(link, way):
    link.disk.lay({"source": NEW} if way == "sqlite" else {"source": NEW, "f": OLD})
    if way == "sqlite":
        link.run("import sqlite3; it = sqlite3.connect('f'); it.execute('create table a(x)'); it.close()")
        link.disk.settle()
    assert link.run(IN_PLACE[way]) is None
    recording = link.disk.recording()
    whole = recording.before["f"], recording.after["f"]
    return recording, [it for it in recording.crashes(power=False) if it.files.get("f") not in whole]


@pytest.mark.parametrize("way", IN_PLACE)
def test_writing_in_place_is_caught(kernel, way):
    recording, torn = written_in_place(kernel, way)
    assert "f is written in place" in recording.advice(torn[0])


@pytest.mark.parametrize("way", IN_PLACE)
def test_the_wrappers_catch_it_or_know_that_they_are_blind(links, way):
    recording, torn = written_in_place(links("wrappers"), way)
    assert torn or recording.blind == "f changed in a way that no file call explains"


def test_with_the_watch_off_the_disk_is_blind(links):
    link = links("off")
    link.run("Path('f').write_text('a')")
    assert link.disk.recording().blind == "nothing watches this adapter's file calls"


def test_the_system_calls_have_the_numbers_of_the_kernels_headers():
    if sys.platform != "linux":
        pytest.skip("only Linux has the kernel's watch")
    from fe_conformance.disk.seccomp import NUMBERS, numbers

    source = "#include <asm/unistd.h>\n" + "".join(f"@{name} __NR_{name}\n" for name in NUMBERS)
    text = subprocess.check_output([program("gcc"), "-E", "-P", "-"], input=source, text=True)
    assert numbers() == {name: int(number) for name, number in re.findall(r"@(\w+) (\d+)", text)}
    if (cross := Path("/usr/x86_64-linux-gnu/include/asm/unistd_64.h")).exists():
        theirs = dict(re.findall(r"__NR_(\w+) (\d+)", cross.read_text()))
        assert {name: row[0] for name, row in NUMBERS.items()} == {name: int(theirs[name]) for name in NUMBERS}


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="the other tests run without root here")
def test_it_all_works_without_root():
    tests = [f"{__file__}::test_writing_in_place_is_caught", str(Path(__file__).with_name("test_faults.py"))]
    drop = [program("setpriv"), "--reuid=65534", "--regid=65534", "--clear-groups", "--inh-caps=-all,+dac_read_search"]
    # Python may be installed in root's home. The right to read files has no bearing on filters or on tracing.
    drop.append("--ambient-caps=+dac_read_search")
    command = [
        *drop,
        sys.executable,
        "-B",
        "-m",
        "pytest",
        "-q",
        "-p",
        "no:cacheprovider",
        "-k",
        "not wrappers",
        *tests,
    ]
    done = subprocess.run(command, cwd="/", env={"PATH": os.environ["PATH"]}, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_huge_sparse_file_is_not_read_into_memory(link):
    link.run("with open('f', 'wb') as file: file.truncate(1 << 40)")
    assert "over 512 MiB" in link.disk.recording().blind
