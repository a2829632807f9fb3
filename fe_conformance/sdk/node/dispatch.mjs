// From a request to its reply, with no input or output. Node's loop and the browser's both extend this.

import { Adapter, Rejected, camelCase } from "./adapter.mjs";

const PROTOCOL = 1;

export function checkClasses(classes) {
  if (!classes.length || !classes.every((kind) => kind?.prototype instanceof Adapter && kind.suite)) {
    throw new TypeError("serve takes classes that extend a suite's adapter, as in serve(class extends FogAdapter {})");
  }
}

/**
 * A subclass gives `settle()`, which lets whatever a step has set off happen, and `escaped(error)`, which logs an
 * exception and gives the reply's `{type, message}`.
 */
export class Dispatcher {
  /** The running instance. */
  adapter = null;
  #classes;
  #handlers = new Map();
  #effects = [];
  #id = 0;
  /** The first exception that went past the running step's handler, as from a listener or a forgotten promise. */
  #escaped = null;

  constructor(classes) {
    this.#classes = classes;
  }

  fail = (error) => {
    this.#escaped ??= { error };
  };

  /** Serves this class in place of the adapter's own. */
  use(kind) {
    this.#classes = [kind];
  }

  handshake(suites) {
    return { protocol: PROTOCOL, claims: this.#classes.map((kind) => kind.claim(suites[kind.suite] ?? [])) };
  }

  /** Gives the reply's line. */
  async reply(id, op, args) {
    this.#id = id;
    let body = "";
    try {
      const result = op === "begin" ? this.#begin(args) : this.#handler(op).call(this.adapter, args);
      body = field("result", typeof result?.then === "function" ? await this.awaited(result) : result);
    } catch (error) {
      if (error instanceof Rejected) body = errorField(error);
      else this.fail(error);
    }
    await this.settle();
    const hosting = this.adapter?.beforeReply();
    if (hosting) await hosting;
    if (this.#escaped) {
      body = errorField(this.escaped(this.#escaped.error));
      this.#escaped = null;
    }
    return this.#line(body);
  }

  pausedLine(where) {
    return this.#line(field("paused", where));
  }

  awaited(promise) {
    return promise;
  }

  async stop() {
    const { adapter } = this;
    this.adapter = null;
    this.#handlers.clear();
    await adapter?.serveStop();
  }

  #handler(op) {
    if (!this.#handlers.has(op)) {
      const handler = this.adapter?.[camelCase(`serve_${op}`)] ?? this.adapter?.[camelCase(op)];
      if (!handler) throw new Error(`no running instance has the operation ${op}`);
      this.#handlers.set(op, handler);
    }
    return this.#handlers.get(op);
  }

  async #begin({ suite, profile, params, directory = "", kept = null }) {
    await this.stop();
    // A new list, so that whatever the last instance still does reaches no reply.
    const effects = (this.#effects = []);
    const ofSuite = this.#classes.filter((it) => it.suite === suite);
    // As in the harness, a claim that names the profile wins over a claim of all.
    const kind = ofSuite.find((it) => it.profiles?.includes(profile)) ?? ofSuite.find((it) => !it.profiles);
    this.adapter = new kind({ profile, params, directory, kept, effects, pause: this.pause, fail: this.fail });
    await this.adapter.serveStart();
  }

  #line(body) {
    const effects = this.#effects.length ? field("effects", this.#effects) : "";
    this.#effects.length = 0;
    return `{"id":${this.#id}${body}${effects}}`;
  }
}

// A grid is long and plain, and checking that is five times quicker than escaping it.
const toJson = (value) => (typeof value === "string" && !/\W/.test(value) ? `"${value}"` : JSON.stringify(value));
const field = (key, value) => (value === undefined ? "" : `,"${key}":${toJson(value) ?? null}`);
const errorField = ({ type, message, details }) => field("error", { type, message: message.toWellFormed(), details });
