// The host and the adapter base of the `fog` suite.

import { PageAdapter } from "./browser/adapter.mjs";
import { Page } from "./browser/page.mjs";
import { Clock } from "./clock.mjs";

const ZERO = 48;
const NO_DIGIT = 63;
const EACH_BYTE = 0x01010101;

// A browser stores any UTF-16, but half a surrogate pair has no UTF-8. So each half travels as one of Unicode's last
// 2,048 code points, and so do both halves of a character that is itself one of those.
const SHIFT = 0x10f800 - 0xd800;
const shifted = (units) => String.fromCodePoint(...units.split("").map((unit) => unit.charCodeAt(0) + SHIFT));
const toWire = (text) => text.replace(/[\ud800-\udfff\u{10f800}-\u{10ffff}]/gu, shifted);
const fromWire = (text) =>
  text.replace(/[\u{10f800}-\u{10ffff}]/gu, (it) => String.fromCharCode(it.codePointAt(0) - SHIFT));

/** Text by key. It backs the page's `localStorage`, and throws what that would when it is full or switched off. */
class Store {
  readsFail = false;
  writesFail = false;
  #values;
  #clock;
  #effects;

  constructor(values, clock, effects) {
    this.#values = new Map(Object.entries(values).map((entry) => entry.map(fromWire)));
    this.#clock = clock;
    this.#effects = effects;
  }

  get(key) {
    if (this.readsFail) this.#refuse("read", "SecurityError");
    return this.#values.get(key) ?? null;
  }

  keys() {
    if (this.readsFail) this.#refuse("read", "SecurityError");
    return [...this.#values.keys()];
  }

  set(key, value) {
    if (typeof key !== "string" || typeof value !== "string") {
      throw new TypeError("the store holds text: its keys and values must be strings");
    }
    if (this.writesFail) this.#refuse("write", "QuotaExceededError");
    this.#values.set(key, value);
    this.#effects.push(["write", this.#clock.now, toWire(key), toWire(value)]);
  }

  delete(key) {
    if (this.writesFail) this.#refuse("write", "SecurityError");
    this.#values.delete(key);
    this.#effects.push(["remove", this.#clock.now, toWire(key)]);
  }

  #refuse(access, name) {
    this.#effects.push(["refuse", this.#clock.now, access]);
    throw new DOMException(`the store refuses to ${access}`, name);
  }
}

/**
 * Extend this. Load a browser game into `this.page`, or let the implementation use `this.store` and `this.clock`.
 *
 * - `enter({zone, seed, width, height, x, y, radius})`: leave the current zone, if any, and spawn in this one. The
 *   seed is a decimal string.
 * - `move({x, y})`, `setRadius({radius})`, `reset()` and `leave()`.
 * - `read()`: every tile's state, as one array row by row, or as an array of rows.
 * - `present({x, y})`: `{alpha, entity}`, the overlay's alpha on this tile and whether an entity there is shown.
 */
export class FogAdapter extends PageAdapter {
  static suite = "fog";

  constructor(session) {
    super(session);
    const kept = session.kept ?? { now: 0, store: {} };
    this.clock = new Clock(kept.now);
    this.store = new Store(kept.store, this.clock, session.effects);
  }

  openPage() {
    return new Page({ clock: this.clock, store: this.store, report: this.session.fail });
  }

  /** The game is closing, inside a zone or not. Override this if it does not listen for the page's events. */
  close() {
    this.openedPage?.close();
  }

  wait({ ms }) {
    return this.clock.advance(ms);
  }

  breakStore({ reads, writes }) {
    Object.assign(this.store, { readsFail: reads, writesFail: writes });
  }

  async serveEnter(args) {
    await this.enter(args);
    return this.serveRead();
  }

  async serveReset() {
    await this.reset();
    return this.serveRead();
  }

  async serveRead() {
    const grid = await this.read();
    return typeof grid[0] === "object" ? grid.map(digitsOf).join("") : digitsOf(grid);
  }

  async servePresent({ tiles }) {
    const looks = [];
    for (const [x, y] of tiles) {
      const { alpha, entity } = await this.present({ x, y });
      looks.push({ alpha, entity: Boolean(entity) });
    }
    return looks;
  }
}

let scratch = new Int32Array();

/**
 * One character a tile. Each page has array types of its own, and a loop that has met many of them runs several times
 * slower, so the loops here see only copies.
 */
function digitsOf(states) {
  const count = Math.ceil(states.length / 4);
  if (scratch.length < count) scratch = new Int32Array(count);
  const fours = scratch.fill(0, count - 1, count);
  const digits = Buffer.from(fours.buffer, 0, states.length);
  if (states.BYTES_PER_ELEMENT === 1) {
    // Four tiles at a time, which is right unless a state is over 7.
    digits.set(states);
    let bits = 0;
    for (let i = 0; i < count; i++) {
      bits |= fours[i];
      fours[i] |= ZERO * EACH_BYTE;
    }
    if (!(bits & ~(7 * EACH_BYTE))) return digits.toString("latin1");
  }
  const copy = ArrayBuffer.isView(states) ? new Float64Array(states) : Array.prototype.slice.call(states);
  for (let i = 0; i < digits.length; i++) {
    const state = copy[i];
    digits[i] = state === (state & 15) && state < 10 ? ZERO + state : NO_DIGIT;
  }
  return digits.toString("latin1");
}
