// The adapter base of the `fog` suite.

import { PagelessAdapter } from "./no-page.mjs";
import { fromWire } from "./store.mjs";

const ZERO = 48;
const NO_DIGIT = 63;
const EACH_BYTE = 0x01010101;

/**
 * Extend this. The implementation uses `this.store` and `this.clock`, or in the browser is loaded into `this.page`.
 *
 * - `enter({zone, seed, width, height, x, y, radius})`: leave the current zone, if any, and spawn in this one. The
 *   seed is a decimal string.
 * - `move({x, y})`, `setRadius({radius})`, `reset()` and `leave()`.
 * - `hide()`, with that capability: the game goes to the background, where it may be killed.
 * - `setWalls({tiles})`, with the capability `walls`: until the zone is left, each [x, y] blocks sight.
 * - `read()`: every tile's state, row by row, as one array, an array of rows or one text of digits.
 * - `present({x, y})`: `{alpha, entity}`, the overlay's alpha on this tile and whether an entity there is shown.
 */
export class FogAdapter extends PagelessAdapter {
  static suite = "fog";

  constructor(session) {
    super(session);
    if (session.kept?.denied) this.store.readsFail = this.store.writesFail = true;
  }

  /** The game is closing, inside a zone or not. */
  close() {}

  storeChanged({ values }) {
    for (const [key, value] of Object.entries(values)) {
      if (value === null) this.store.delete(fromWire(key));
      else this.store.set(fromWire(key), fromWire(value));
    }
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
    if (typeof grid === "string") return grid;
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

const ascii = new TextDecoder();
let scratch = new Int32Array();

/**
 * One character a tile. Each page has array types of its own, and a loop that has met many of them runs several times
 * slower, so the loops here see only copies.
 */
function digitsOf(states) {
  const count = Math.ceil(states.length / 4);
  if (scratch.length < count) scratch = new Int32Array(count);
  const fours = scratch.fill(0, count - 1, count);
  const digits = new Uint8Array(fours.buffer, 0, states.length);
  if (states.BYTES_PER_ELEMENT === 1) {
    // Four tiles at a time, which is right unless a state is over 7.
    digits.set(states);
    let bits = 0;
    for (let i = 0; i < count; i++) {
      bits |= fours[i];
      fours[i] |= ZERO * EACH_BYTE;
    }
    if (!(bits & ~(7 * EACH_BYTE))) return ascii.decode(digits);
  }
  const copy = ArrayBuffer.isView(states) ? new Float64Array(states) : Array.prototype.slice.call(states);
  for (let i = 0; i < digits.length; i++) {
    const state = copy[i];
    digits[i] = state === (state & 15) && state < 10 ? ZERO + state : NO_DIGIT;
  }
  return ascii.decode(digits);
}
