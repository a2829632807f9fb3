// The host and the adapter base of the `pak` suite.

import { existsSync, unlinkSync } from "node:fs";
import { constants } from "node:os";
import { join } from "node:path";

import { Adapter, Rejected } from "./adapter.mjs";
import { fromBase64, toBase64 } from "./bytes.mjs";

/** The error to throw when the cells with these file ids have different tuples and one id. */
export const collision = (first, second) =>
  new Rejected("collision", `cells ${first} and ${second} have one id`, { cells: [first, second] });

const asText = (id) => (typeof id === "string" ? id : id.toString(16).toUpperCase().padStart(16, "0"));

// While a bake is held at a file call, the harness can reach it only through the disk.
function cancelByFile(cancellation, path) {
  const { signal } = cancellation;
  const aborted = () => {
    if (existsSync(path)) {
      unlinkSync(path);
      cancellation.abort();
    }
    return Reflect.get(AbortSignal.prototype, "aborted", signal);
  };
  Object.defineProperty(signal, "aborted", { get: aborted });
  signal.throwIfAborted = () => {
    if (aborted()) throw signal.reason;
  };
}

/**
 * The game's data for one bake. Each method may throw an I/O error. A tuple is `[environment, structure, [surfaces]]`,
 * and a key is `[asset type, file id]`.
 */
class Source {
  #sent;
  #session;
  #pauseAt;
  #cancellation = new AbortController();
  #tupleOf;
  #indexOf;
  #assets;
  #asked = { header: new Set(), extract: new Set(), asset: new Set() };
  #calls = { header: 0, extract: 0, asset: 0 };
  #failing = null;
  #late = 0;
  #idsRead = false;
  #extracted = 0;
  #stalled = false;
  #wake = null;

  constructor(sent, plan, session) {
    this.iteration = sent.iteration;
    this.cellType = sent.cell_type;
    /** File ids, in no particular order. */
    this.cells = sent.cells;
    /** The keys of the other assets. */
    this.assets = sent.assets.map(([type, fileId]) => [type, fileId]);
    /** An AbortSignal for the bake's cancellation. */
    this.signal = this.#cancellation.signal;
    if (plan?.cancel_file) cancelByFile(this.#cancellation, plan.cancel_file);
    /** Under `host-identity`: when this is not null, the bake must use it in place of its own hash. */
    this.identity = sent.ids && ((tuple) => this.#identity(tuple));
    this.#sent = sent;
    this.#session = session;
    this.#pauseAt = plan?.at;
    this.#tupleOf = new Map(sent.cells.map((fileId, i) => [fileId, sent.tuples[sent.cell_tuples[i]]]));
    this.#indexOf = new Map(sent.tuples.map((tuple, i) => [String(tuple), i]));
    this.#assets = new Map(sent.assets.map(([type, fileId, payload]) => [String([type, fileId]), payload]));
  }

  header(fileId) {
    const [environment, structure, surfaces] = this.#call("header", fileId, this.#tupleOf);
    return [environment, structure, [...surfaces]];
  }

  extract(tuple) {
    const payload = fromBase64(this.#sent.payloads[this.#call("extract", String(tuple), this.#indexOf)]);
    this.#extracted++;
    this.#wake?.();
    return payload;
  }

  /** For an engine that has several extractions under way. The first may be held back until others overtake it. */
  async extractAsync(tuple) {
    const payload = this.extract(tuple);
    if (!this.#sent.stall_ms || this.#stalled) return payload;
    this.#stalled = true;
    await new Promise((resolve) => {
      setTimeout(resolve, this.#sent.stall_ms);
      // A turn later, so that those who overtake have been answered.
      this.#wake = () => this.#extracted >= Math.min(3, this.#indexOf.size) && setImmediate(resolve);
      this.#wake();
    });
    return payload;
  }

  extractAsset(key) {
    return fromBase64(this.#call("asset", String(key), this.#assets));
  }

  effects() {
    const [calls, { header, extract, asset }] = [this.#calls, this.#asked];
    const counts = [calls.header, header.size, calls.extract + calls.asset, extract.size + asset.size, this.#late];
    return [["source", ...counts], ...(this.identity && !this.#idsRead ? [["ids_unread"]] : [])];
  }

  #identity(tuple) {
    this.#idsRead = true;
    return this.#sent.ids[this.#indexOf.get(String(tuple))];
  }

  #call(kind, subject, answers) {
    if (!answers.has(subject)) throw new RangeError(`the source has no ${kind} for ${subject}`);
    this.#calls[kind]++;
    this.#asked[kind].add(subject);
    this.#late += this.signal.aborted;
    const call = this.#calls.header + this.#calls.extract + this.#calls.asset;
    const answer = call === this.#pauseAt ? this.#session.pause({ call, kind }) : {};
    if (answer.cancel) this.#cancellation.abort();
    if (answer.do === "fail") {
      this.#session.effects.push(["fault", call, kind, ""]);
      this.#failing = `${kind} ${subject}`;
    }
    // Bad data stays bad, so that an engine which retries still has to report it.
    if (this.#failing && this.#failing === `${kind} ${subject}`) {
      throw Object.assign(new Error(`EIO: i/o error, ${kind}`), { code: "EIO", syscall: kind, errno: -constants.errno.EIO });
    }
    return answers.get(subject);
  }
}

/**
 * Extend this.
 *
 * - `identity({tuple})`: the id by which the bake shares this tuple, as text or a BigInt. Under `fnv`, so is
 *   `legacyIdentity`.
 * - `bake({path, source, version, workers})`: bake to `path`, and give the report if there is one. Throw
 *   `collision(...)`, `new Rejected("cancelled")` or `new Rejected("failed")`. The signal's own error counts as the
 *   second, and a system call's as the last.
 * - `open({path, version, iteration})`: open this pak, or throw `new Rejected("stale")` or `new Rejected("corrupt")`.
 * - `keys()`: the open pak's keys, in its table's order.
 * - `read({key})`: the payload, or throw `new Rejected("missing")` or `new Rejected("corrupt")`. Under `fnv`, a cell
 *   gives `{payload, id}`.
 * - `receipt({key})`, under `receipts`: `[offset, length, CRC-32]` of the key's bytes in the file.
 * - Under `writer`: `openWriter({path, version, iteration})`, `addBlob({key, payload})`, `addAlias({key, source})` and
 *   `finish()`. They throw `new Rejected("rejected")` to turn a call down.
 */
export class PakAdapter extends Adapter {
  static suite = "pak";

  /** Let go of the open pak. */
  close() {}

  serveIdentity({ tuples }) {
    return Promise.all(tuples.map(async (tuple) => asText(await this.identity({ tuple }))));
  }

  serveLegacyIdentity({ tuples }) {
    return Promise.all(tuples.map(async (tuple) => asText(await this.legacyIdentity({ tuple }))));
  }

  async serveBake({ name, version, workers, source: sent, plan }) {
    const source = new Source(sent, plan, this.session);
    try {
      return (await this.bake({ path: this.#path(name), source, version, workers })) ?? null;
    } catch (error) {
      if (error?.name === "AbortError" && source.signal.aborted) throw new Rejected("cancelled");
      throw error?.syscall ? new Rejected("failed", error.message) : error;
    } finally {
      this.session.effects.push(...source.effects());
    }
  }

  async serveRead({ name, version, iteration, keys }) {
    await this.open({ path: this.#path(name), version, iteration });
    try {
      const result = { keys: [...(await this.keys())], reads: [] };
      for (const key of keys) result.reads.push(await this.#readOne(key));
      return result;
    } finally {
      await this.close();
    }
  }

  async serveOpenWriter({ name, version, iteration }) {
    await this.openWriter({ path: this.#path(name), version, iteration });
  }

  async serveAddBlob({ key, payload }) {
    await this.addBlob({ key, payload: fromBase64(payload) });
  }

  async #readOne(key) {
    try {
      const found = await this.read({ key });
      return {
        payload: toBase64(found.payload ?? found),
        id: found.id === undefined ? undefined : asText(found.id),
        receipt: this.claims("receipts") ? await this.receipt({ key }) : undefined,
      };
    } catch (error) {
      if (error instanceof Rejected) return { error: error.type };
      throw error;
    }
  }

  #path(name) {
    return join(this.session.directory, name);
  }
}
