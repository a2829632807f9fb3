HEAD = """
    import fs from "node:fs";
    import fsp from "node:fs/promises";
    import { pipeline } from "node:stream/promises";
"""


def test_file_calls_that_a_cache_does_not_await_end_within_their_step_and_at_their_time(talk):
    body = """
        async note() {
          const file = `${this.directory}/times`;
          await fsp.appendFile(file, ""); await fsp.stat(file);
          await pipeline([""], fs.createWriteStream(`${file}2`));
          await fsp.appendFile(file, `${this.clock.now} `);
        }
        start() { this.clock.every(1000, () => this.note()); }
        sweep() { this.note(); }
        run() { return fs.readFileSync(`${this.directory}/times`, "utf8"); }
    """
    said = talk("CacheAdapter", body, "sweep", "run", ("wait", {"seconds": 3}), "run", head=HEAD)
    assert said.results == ["0 ", "0 1000 2000 3000 "]
