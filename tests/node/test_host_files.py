import pytest

HEAD = """
    import fs, { renameSync } from "node:fs";
    import fsp from "node:fs/promises";
    import { createRequire } from "node:module";
    import { pipeline } from "node:stream/promises";
    import { promisify } from "node:util";
    const { writeFileSync: takenEarly } = createRequire(import.meta.url)("fs");
"""
BODY = """
    async run({ plan }) {
      process.chdir(this.session.directory);
      const files = new sdk.HostFiles(this.session);
      files.install();
      files.arm(plan);
      try { CODE; return "done"; } catch (error) { return error.code ?? error.stack; } finally { files.uninstall(); }
    }
"""
WRITERS = {
    "text": 'fs.writeFileSync("a", "12345678")',
    "taken early": 'takenEarly("a", Buffer.from("12345678"))',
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


@pytest.fixture
def follow(talk):
    def follow(code, plan, *resumes):
        steps = [("run", {"plan": plan}), *(("resume", args) for args in resumes)]
        return talk("CacheAdapter", BODY.replace("CODE", code), *steps, head=HEAD)

    return follow


@pytest.mark.parametrize("code", WRITERS.values(), ids=WRITERS)
def test_every_way_to_write_is_one_open_and_one_write_that_can_be_torn(follow, tmp_path, code):
    file = tmp_path / "case" / "a"
    said = follow(code, {"at": 2, "do": "fail", "part": 0.5})
    assert (said.results, said.effects, file.read_text()) == (["EIO"], [["fault", 2, "write", "a"]], "1234")
    file.unlink()
    said = follow(code, {"at": 3, "do": "fail"})
    assert (said.results, said.effects, file.read_text()) == (["done"], [], "12345678")


def test_pauses_step_through_every_kind_of_call(follow):
    code = """
        await fsp.mkdir("d");
        const handle = await fsp.open("d/a", "w+");
        await handle.writev([Buffer.from("1"), Buffer.from("2")]); await handle.sync(); await handle.close();
        fs.readFileSync("d/a"); fs.closeSync(fs.openSync("d/a")); fs.writeFileSync("../outside", "1");
        fs.truncateSync("d/a", 1); renameSync("d/a", "d/b"); await promisify(fs.link)("d/b", "c");
        fs.unlinkSync("c"); await fsp.rm("d", { recursive: true }); fs.rmSync("absent", { force: true })
    """
    expected = "mkdir d,open d/a,write d/a,sync d/a,truncate d/a,rename d/b,link c,remove c,remove d/b,remove d"
    plans = [{"at": call, "do": "pause"} for call in range(1, expected.count(",") + 3)]
    said = follow(code, *plans)
    assert ",".join("{kind} {path}".format(**it["paused"]) for it in said.replies if "paused" in it) == expected
    assert said.results == ["done"]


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
def test_an_abort_signal_stops_a_write_as_it_does_in_node(follow, tmp_path, code, left):
    said = follow(f"const stop = new AbortController(), options = {{ signal: stop.signal }}; {code}", None)
    assert said.results == ["ABORT_ERR"]
    assert [path.read_text() for path in (tmp_path / "case").iterdir()] == left


def test_a_failed_call_has_no_effect(follow, tmp_path):
    said = follow('fs.writeFileSync("a", "1"); fs.renameSync("a", "b")', {"at": 3, "do": "fail"})
    assert said.results == ["EIO"]
    assert [path.name for path in (tmp_path / "case").iterdir()] == ["a"]


def test_a_full_disk_refuses_every_later_write_and_nothing_else(follow, tmp_path):
    code = 'try { fs.writeFileSync("a", "1"); } catch {} fs.renameSync("a", "b"); fs.appendFileSync("b", "2")'
    said = follow(code, {"at": 1, "do": "pause"}, {"at": 1, "do": "full"})
    assert said.results == ["ENOSPC"]
    assert said.effects == [["fault", 2, "write", "a"], ["fault", 5, "write", "b"]]
    assert (tmp_path / "case" / "b").read_text() == ""


@pytest.mark.parametrize("claims", ["[]", '["host-files"]'])
def test_file_calls_that_a_cache_does_not_await_end_within_their_step_and_at_their_time(talk, claims):
    body = f"""
        static capabilities = {claims};
        async note() {{
          const file = `${{this.directory}}/times`;
          await fsp.appendFile(file, ""); await fsp.stat(file);
          await pipeline([""], fs.createWriteStream(`${{file}}2`));
          await fsp.appendFile(file, `${{this.clock.now}} `);
        }}
        start() {{ this.clock.every(1000, () => this.note()); }}
        sweep() {{ this.note(); }}
        run() {{ return fs.readFileSync(`${{this.directory}}/times`, "utf8"); }}
    """
    said = talk("CacheAdapter", body, "sweep", "run", ("wait", {"seconds": 3}), "run", head=HEAD)
    assert said.results == ["0 ", "0 1000 2000 3000 "]
