"""Node's ways to write, as the kernel sees them and as the SDK's wrappers tell them."""

from pathlib import Path

import pytest

from fe_conformance.disk import Full, Kill, Killed, Plan
from support import program

WRITERS = {
    "text": 'fs.writeFileSync("a", "12345678")',
    "append": 'fs.appendFileSync("a", "3132333435363738", "hex")',
    "copy": 'fs.writeFileSync("../outside", "12345678"); await fsp.copyFile("../outside", "a")',
    "callback": 'await promisify(fs.writeFile)("a", "12345678")',
    "promise": 'await fsp.writeFile("a", "12345678")',
    "iterable": 'await fsp.writeFile("a", ["12345678"])',
    "stream": 'await pipeline(["12345678"], fs.createWriteStream("a"))',
    "handle": 'const h = await fsp.open("a", "w"); await h.writeFile("12345678").finally(() => h.close())',
    "handle's stream": 'await pipeline(["12345678"], (await fsp.open("a", "w")).createWriteStream())',
    "descriptor": """const fd = fs.openSync("a", fs.constants.O_CREAT | fs.constants.O_WRONLY);
        for (let n = 0; n < 8; ) n += (await promisify(fs.write)(fd, Buffer.from("12345678"), n, 8 - n, n)).bytesWritten
    """,
}


@pytest.fixture(params=["kernel", "wrappers"])
def node(request, links):
    return links(request.param, command=[program("node"), str(Path(__file__).with_name("scripts.mjs"))])


def told(link):
    recording = link.disk.recording()
    assert recording.blind == ""
    return ", ".join(f"{it.kind} {it.target or it.path}" for it in recording.calls)


@pytest.mark.parametrize("code", WRITERS.values(), ids=WRITERS)
def test_every_way_to_write_is_seen_and_meets_a_full_disk(node, code):
    assert node.run(code) is None
    assert (node.disk.files(), "write a" in told(node)) == ({"a": b"12345678"}, True)
    node.disk.lay({})
    with node.disk.before_each(Full(4)):
        assert node.run(code) == "ENOSPC"
    assert b"1234".startswith(node.disk.files().get("a", b""))


def test_every_kind_of_call_is_told(node):
    assert not node.run("""
        await fsp.mkdir("d/e", { recursive: true });
        const handle = await fsp.open("d/a", "w+");
        await handle.writev([Buffer.from("1"), Buffer.from("2")]); await handle.sync(); await handle.close();
        fs.readFileSync("d/a"); fs.closeSync(fs.openSync("d/a")); fs.writeFileSync("../outside", "1");
        fs.truncateSync("d/a", 1); renameSync("d/a", "d/b"); await promisify(fs.link)("d/b", "c");
        fs.fsyncSync(fs.openSync(".")); fs.rmdirSync("d/e");
        await fsp.rm("d", { recursive: true }); fs.rmSync("absent", { force: true })
    """)
    assert told(node) == (
        "mkdir d, mkdir d/e, create d/a, write d/a, sync d/a, truncate d/a, rename d/b, link c, sync ., remove d/e, "
        "remove d/b, remove d"
    )


def test_a_kill_lands_inside_a_write(node):
    with node.disk.before_each(Plan(2, Kill(0.5))), pytest.raises(Killed):
        node.run(WRITERS["promise"])
    assert (node.disk.files(), told(node)) == ({"a": b"1234"}, "create a, write a")


@pytest.mark.parametrize(
    ("code", "left"),
    [
        ('stop.abort(); await fsp.writeFile("a", "1", options)', []),
        ('stop.abort(); await fsp.writeFile("a", ["1"], options)', []),
        ('stop.abort(); await promisify(fs.appendFile)("a", "1", options)', []),
        ('const h = await fsp.open("a", "w"); stop.abort(); await h.writeFile("1", options)', [""]),
        ('await fsp.writeFile("a", (function* () { yield "1"; stop.abort(); yield "2"; })(), options)', ["1"]),
    ],
)
def test_an_abort_signal_stops_a_write_as_it_does_in_node(node, code, left):
    assert node.run(f"const stop = new AbortController(), options = {{ signal: stop.signal }}; {code}") == "ABORT_ERR"
    assert [it.decode() for it in node.disk.files().values()] == left
