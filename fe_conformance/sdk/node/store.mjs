// The store host.

// A browser stores any UTF-16, but half a surrogate pair has no UTF-8. So each half travels as one of Unicode's last
// 2,048 code points, and so do both halves of a character that is itself one of those.
const SHIFT = 0x10f800 - 0xd800;
const shifted = (units) => String.fromCodePoint(...units.split("").map((unit) => unit.charCodeAt(0) + SHIFT));
const toWire = (text) => text.replace(/[\ud800-\udfff\u{10f800}-\u{10ffff}]/gu, shifted);
export const fromWire = (text) =>
  text.replace(/[\u{10f800}-\u{10ffff}]/gu, (it) => String.fromCharCode(it.codePointAt(0) - SHIFT));

/** Text by key. It throws what a browser's `localStorage` would when it is full or switched off. */
export class Store {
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
