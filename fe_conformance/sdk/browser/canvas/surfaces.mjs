// The surfaces behind a page's canvases, and the effects that tell the harness about them.

import { isEmpty, isSame, rectOf } from "./boxes.mjs";

const BYTES_PER_PIXEL = 4;
const SCREEN = 0;

/** Keeps count of the memory, so as to know when it is worth looking for canvases that the game has dropped. */
export class Ledger {
  /** Surfaces whose size the harness has not been told yet. */
  unannounced = new Set();
  #entries = new Map();
  #numbers = 0;
  #bytes = 0;
  #peak = 0;

  constructor(effects) {
    this.effects = effects;
  }

  /** Numbers a surface when it is first announced. */
  announce(surface, width, height) {
    const isNew = surface.number === null;
    if (isNew) this.#entries.set((surface.number = ++this.#numbers), { surface: new WeakRef(surface), bytes: 0 });
    const entry = this.#entries.get(surface.number);
    const bytes = width * height * BYTES_PER_PIXEL;
    this.#bytes += bytes - entry.bytes;
    if (bytes) this.#peak = Math.max(this.#peak, this.#bytes);
    entry.bytes = bytes;
    this.effects.push([isNew ? "create" : "resize", surface.number, width, height]);
  }

  /** A canvas turns out to be art or the screen. If it is new in this step, the harness never hears of its memory. */
  withdraw(surface, isScreen) {
    const { effects } = this;
    const { number } = surface;
    this.unannounced.delete(surface);
    if (!this.#entries.has(number)) return;
    this.#forget(number);
    const created = effects.findIndex((effect) => effect[0] === "create" && effect[1] === number);
    if (created < 0) return void effects.push(["release", number]);
    for (const effect of effects.splice(created).slice(1)) {
      const places = placesOf(effect, number);
      if (isScreen) for (const place of places) effect[place] = SCREEN;
      if (isScreen || !places.length) effects.push(effect);
      else if (effect[1] !== number) effects.push(["paint", effect[1], "drawImage of a canvas that was not yet art"]);
    }
  }

  /** The next reply is judged on memory, even if no surface grows. */
  recount() {
    this.#peak = Math.max(this.#peak, this.#bytes);
  }

  /** Ends a step. Gives a promise if the step went over `budget`, since garbage must then be collected first. */
  settle(budget) {
    for (const surface of this.unannounced) surface.use();
    const peak = this.#peak;
    this.#peak = 0;
    return peak > budget ? this.#releaseDropped() : undefined;
  }

  /**
   * No collector can tell at which moment of the step a canvas was dropped, so it is released after its last use.
   * Only this forced collection releases anything, which keeps a case's effects the same from run to run.
   */
  async #releaseDropped() {
    // In a task of its own, since a WeakRef holds its target until the task that made or read it is over.
    await gc({ type: "major", execution: "async" });
    for (const [number, { surface }] of this.#entries) {
      if (surface.deref()) continue;
      const last = this.effects.findLastIndex((effect) => placesOf(effect, number).length);
      this.effects.splice(last + 1, 0, ["release", number]);
      this.#forget(number);
    }
  }

  #forget(number) {
    this.#bytes -= this.#entries.get(number).bytes;
    this.#entries.delete(number);
  }
}

/** Where an effect names this surface. */
function placesOf(effect, number) {
  return (/blit|copy/.test(effect[0]) ? [1, 2] : [1]).filter((place) => effect[place] === number);
}

/**
 * The pixels of one canvas. They are allocated at their first use, as in a browser: `width` and `height` are set one
 * after the other, and the size in between must not count as memory.
 */
export class Surface {
  number = null;
  /** Whether its context was made with `alpha: false`. */
  opaque = false;
  /** What draws on it unseen, such as WebGL, or null. */
  unseen = null;
  #ledger;
  #allocated = false;
  /** The clip of the last tile. Tiles that follow one another under one clip share an effect. */
  #batchClip = null;

  constructor(ledger, width, height) {
    this.#ledger = ledger;
    this.width = width;
    this.height = height;
  }

  get box() {
    return [0, 0, this.width, this.height];
  }

  resize(width, height) {
    if (this.#allocated && !isEmpty(this.box)) this.#ledger.announce(this, 0, 0);
    this.#allocated = false;
    this.width = width;
    this.height = height;
  }

  /** It counts as memory from the end of this step, even if nothing is drawn on it. */
  reserve() {
    if (isEmpty(this.box)) this.#ledger.unannounced.delete(this);
    else if (!this.#allocated) this.#ledger.unannounced.add(this);
  }

  /** Gives its number. */
  use() {
    if (!this.#allocated) {
      this.#allocated = true;
      this.#ledger.unannounced.delete(this);
      this.#ledger.announce(this, this.width, this.height);
      if (this.opaque) this.fill(this.box);
    }
    return this.number;
  }

  clear(box) {
    this.#cover(this.opaque ? "fill" : "clear", box);
  }

  fill(box) {
    this.#cover("fill", box);
  }

  /** Something was drawn that no other effect describes. */
  paint(call) {
    const number = this.use();
    const last = this.#ledger.effects.at(-1);
    if (last?.[0] !== "paint" || last[1] !== number) this.#ledger.effects.push(["paint", number, call]);
  }

  /** `clip` is a box or null. */
  tile(type, x, y, clip) {
    const number = this.use();
    const { effects } = this.#ledger;
    const last = effects.at(-1);
    const sameClip = clip && this.#batchClip ? isSame(clip, this.#batchClip) : clip === this.#batchClip;
    if (last?.[0] === "tiles" && last[1] === number && sameClip) last[3].push(type, x, y);
    else effects.push(["tiles", number, clip && rectOf(clip), [type, x, y]]);
    this.#batchClip = clip;
  }

  /** Fills `box` with the pixels of `source`, moved by (dx, dy). `how` is "blit" or "copy". */
  transfer(how, source, box, dx, dy) {
    const [x, y, width, height] = rectOf(box);
    const effect = [how, this.use(), source.use(), x - dx, y - dy, width, height, x, y];
    this.#ledger.effects.push(effect);
  }

  #cover(how, box) {
    if (isEmpty(box)) return;
    const effect = [how, this.use(), ...rectOf(box)];
    this.#ledger.effects.push(effect);
  }
}

/** It always exists, and its memory does not count. */
export class ScreenSurface extends Surface {
  number = SCREEN;
  /** How often its width or height was set. */
  sizings = 0;
  #effects;

  constructor(ledger, width, height) {
    super(ledger, width, height);
    this.#effects = ledger.effects;
  }

  resize(width, height) {
    this.width = width;
    this.height = height;
    this.sizings++;
    this.#effects.push(["resize", SCREEN, width, height]);
  }

  reserve() {}

  use() {
    return SCREEN;
  }
}
