// The adapter's side of the protocol: one JSON request a line in, one reply a line out.

import { spawnSync } from "node:child_process";
import { inspect, types } from "node:util";

import { Adapter, Rejected, camelCase } from "./adapter.mjs";
import { LineReader, printToLog, writeLine } from "./pipes.mjs";

const PROTOCOL = 1;
// Node cannot move file descriptor 1, so this tells replies from what native code or a child process prints.
const PREFIX = "@fe@";
const STALLED =
  "the step awaits a promise that nothing will settle. " +
  "The host's timers and animation frames fire only while its clock is advanced";

// Taken now, since an implementation may replace the global.
const { setImmediate } = globalThis;

class Loop {
  #classes;
  #requests = new LineReader();
  #adapter = null;
  #handlers = new Map();
  #effects = [];
  #id = 0;
  /** The first exception that went past the running step's handler, as from a listener or a forgotten promise. */
  #escaped = null;
  #giveUp = null;

  constructor(classes) {
    this.#classes = classes;
  }

  async run() {
    printToLog();
    process.on("uncaughtException", this.#fail);
    process.on("unhandledRejection", this.#fail);
    process.on("beforeExit", () => this.#giveUp?.(new Error(STALLED)));
    for (let line; (line = this.#requests.read()) !== null; ) {
      const { id, op, args } = JSON.parse(line);
      if (op === "hello") {
        this.#greet(args.suites);
      } else {
        this.#id = id;
        await this.#answer(op, args);
      }
    }
    await this.#stop();
  }

  #fail = (error) => {
    this.#escaped ??= { error };
  };

  #greet(suites) {
    const claims = this.#classes.map((kind) => kind.claim(suites[kind.suite] ?? []));
    writeLine(JSON.stringify({ protocol: PROTOCOL, prefix: PREFIX, claims }));
  }

  async #answer(op, args) {
    let body = "";
    try {
      const result = op === "begin" ? this.#begin(args) : this.#handler(op).call(this.#adapter, args);
      body = field("result", typeof result?.then === "function" ? await this.#unlessStalled(result) : result);
    } catch (error) {
      if (error instanceof Rejected) body = errorField(error.type, error.message, error.details);
      else this.#fail(error);
    }
    // What the step set off belongs to it: promise callbacks run now, and unhandled rejections show.
    await new Promise(setImmediate);
    const hosting = this.#adapter?.beforeReply();
    if (hosting) await hosting;
    if (this.#escaped) {
      console.error(this.#escaped.error);
      body = errorField("uncaught", describe(this.#escaped.error));
      this.#escaped = null;
    }
    this.#send(body);
  }

  #unlessStalled(promise) {
    return new Promise((resolve, reject) => {
      this.#giveUp = reject;
      promise.then(resolve, reject);
    });
  }

  #handler(op) {
    if (!this.#handlers.has(op)) {
      const handler = this.#adapter?.[camelCase(`serve_${op}`)] ?? this.#adapter?.[camelCase(op)];
      if (!handler) throw new Error(`no running instance has the operation ${op}`);
      this.#handlers.set(op, handler);
    }
    return this.#handlers.get(op);
  }

  async #begin({ suite, profile, params, directory = "", kept = null }) {
    await this.#stop();
    // A new list, so that whatever the last instance still does reaches no reply.
    const effects = (this.#effects = []);
    const ofSuite = this.#classes.filter((it) => it.suite === suite);
    // As in the harness, a claim that names the profile wins over a claim of all.
    const kind = ofSuite.find((it) => it.profiles?.includes(profile)) ?? ofSuite.find((it) => !it.profiles);
    this.#adapter = new kind({ profile, params, directory, kept, effects, pause: this.#pause, fail: this.#fail });
    await this.#adapter.serveStart();
  }

  async #stop() {
    const adapter = this.#adapter;
    this.#adapter = null;
    this.#handlers.clear();
    await adapter?.serveStop();
  }

  #pause = (where) => {
    this.#send(field("paused", where));
    const line = this.#requests.read();
    if (line === null) process.exit(1);
    return JSON.parse(line).args;
  };

  #send(body) {
    const effects = this.#effects.length ? field("effects", this.#effects) : "";
    this.#effects.length = 0;
    writeLine(`${PREFIX}{"id":${this.#id}${body}${effects}}`);
  }
}

// A grid is long and plain, and checking that is five times quicker than escaping it.
const toJson = (value) => (typeof value === "string" && !/\W/.test(value) ? `"${value}"` : JSON.stringify(value));
const field = (key, value) => (value === undefined ? "" : `,"${key}":${toJson(value) ?? null}`);
const errorField = (type, message, details) => field("error", { type, message: message.toWellFormed(), details });
const describe = (error) =>
  error instanceof Error || types.isNativeError(error) ? `${error.name}: ${error.message}` : inspect(error);

/** Node cannot take a flag once it runs, so the adapter runs as a child of itself, on the same pipes. */
function runAgainWith(flags) {
  const args = [...flags, ...process.execArgv, ...process.argv.slice(1)];
  const { status, signal, error } = spawnSync(process.execPath, args, { stdio: "inherit" });
  if (error) throw error;
  if (signal) process.kill(process.pid, signal);
  process.exit(status ?? 1);
}

/** Answers the harness until it closes standard input. Give one class a suite, or several whose profiles differ. */
export function serve(...classes) {
  if (!classes.length || !classes.every((kind) => kind?.prototype instanceof Adapter && kind.suite)) {
    throw new TypeError("serve takes classes that extend a suite's adapter, as in serve(class extends FogAdapter {})");
  }
  const missing = classes.flatMap((kind) => kind.nodeFlags).filter((flag) => !process.execArgv.includes(flag));
  if (missing.length) runAgainWith(new Set(missing));
  new Loop(classes).run().then(
    // An implementation's own timers or threads must not keep the process alive.
    () => process.exit(0),
    (error) => {
      console.error(error);
      process.exit(1);
    },
  );
}
