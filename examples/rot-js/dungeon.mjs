// One level of a roguelike: rot-js says what the player sees, and this remembers and saves it.
import ROT from "rot-js";

export class Dungeon {
  walls = new Set();
  seen = new Set();
  lit = new Set();
  #timer = null;
  #changed = false;

  constructor({ store, clock, debounceMs, key, width, height }) {
    Object.assign(this, { store, clock, debounceMs, key, width, height });
    this.fov = new ROT.FOV.PreciseShadowcasting((x, y) => !this.walls.has(`${x},${y}`));
    this.#merge();
  }

  look(x, y, radius) {
    this.at = [x, y, radius];
    this.lit = new Set();
    this.fov.compute(Math.floor(x), Math.floor(y), radius, (column, row) => {
      if (column >= 0 && column < this.width && row >= 0 && row < this.height) this.lit.add(row * this.width + column);
    });
    const before = this.seen.size;
    for (const tile of this.lit) this.seen.add(tile);
    if (this.seen.size === before) return;
    this.#changed = true;
    this.#timer ??= this.clock.after(this.debounceMs, () => this.save());
  }

  forget() {
    this.seen.clear();
    this.lit.clear();
    this.#changed = this.forgotten = true;
    this.save();
  }

  save() {
    this.clock.cancel(this.#timer);
    this.#timer = null;
    if (!this.#changed || !(this.forgotten || this.#merge())) return;
    const bits = Buffer.alloc(Math.ceil((this.width * this.height) / 8));
    for (const tile of this.seen) bits[tile >> 3] |= 1 << (tile & 7);
    try {
      this.store.set(this.key, JSON.stringify([this.width, this.height, bits.toString("base64")]));
      this.#changed = this.forgotten = false;
    } catch {
      // The next change, or leaving, tries again.
    }
  }

  /** Adds what is saved, by this game or by another. Tells whether the store could be read. */
  #merge() {
    try {
      const [width, height, text] = JSON.parse(this.store.get(this.key) ?? "[]");
      if (width !== this.width || height !== this.height) return true;
      Buffer.from(text, "base64").forEach((byte, at) => {
        for (let bit = 0; byte >> bit; bit++) if ((byte >> bit) & 1) this.seen.add(8 * at + bit);
      });
      return true;
    } catch (error) {
      // A damaged save counts as none.
      return error instanceof SyntaxError;
    }
  }
}
