// Lines in and out. Both ends block, because a pause may come in the middle of a synchronous file call.

import { Console } from "node:console";
import fs from "node:fs";
import { Writable } from "node:stream";

// Taken now, so that wrapping `fs` later does not touch the protocol.
const { readSync, writeSync } = fs;
const NEWLINE = 10;
const RETRY_MS = 0.2;
const MAX_BYTES_PER_UNIT = 3;
const outgoing = Buffer.allocUnsafe(1 << 18);
const sleeper = new Int32Array(new SharedArrayBuffer(4));

/** Node makes a pipe non-blocking as soon as anything looks at `process.stdin` or its kin. */
function blocking(call, fd, buffer, offset) {
  for (;;) {
    try {
      return call(fd, buffer, offset, buffer.length - offset, null);
    } catch (error) {
      if (error.code === "EOF") return 0;
      if (error.code !== "EAGAIN") throw error;
      Atomics.wait(sleeper, 0, 0, RETRY_MS);
    }
  }
}

function writeAll(fd, bytes) {
  for (let done = 0; done < bytes.length; ) done += blocking(writeSync, fd, bytes, done);
}

export function writeLine(text) {
  const line = `${text}\n`;
  const fits = line.length * MAX_BYTES_PER_UNIT <= outgoing.length;
  writeAll(1, fits ? outgoing.subarray(0, outgoing.write(line)) : Buffer.from(line));
}

export class LineReader {
  #buffer = Buffer.allocUnsafe(1 << 16);
  #filled = 0;
  #lines = [];
  #next = 0;

  /** Null once standard input has closed. */
  read() {
    while (this.#next === this.#lines.length) {
      if (!this.#fill()) return null;
    }
    return this.#lines[this.#next++];
  }

  #fill() {
    if (this.#filled === this.#buffer.length) this.#buffer = Buffer.concat([this.#buffer], 2 * this.#filled);
    const start = this.#filled;
    this.#filled += blocking(readSync, 0, this.#buffer, start);
    const last = this.#buffer.subarray(start, this.#filled).lastIndexOf(NEWLINE);
    if (last >= 0) {
      this.#lines = this.#buffer.toString("utf8", 0, start + last).split("\n");
      this.#next = 0;
      this.#filled = this.#buffer.copy(this.#buffer, 0, start + last + 1, this.#filled);
      return true;
    }
    return this.#filled > start;
  }
}

/** From here on `console` and `process.stdout` write to the log, at once, so that a crash loses none of it. */
export function printToLog() {
  const log = new Writable({
    write(bytes, _encoding, done) {
      writeAll(2, bytes);
      done();
    },
  });
  Object.defineProperty(process, "stdout", { value: Object.assign(log, { fd: 2 }), configurable: true });
  Object.assign(console, new Console(log));
}
