// Lets `fe-conformance doctor` work each host directly, with no engine in between.

import { Adapter, Rejected } from "./adapter.mjs";

export class Probe extends Adapter {
  static suite = "sdk.probe";
  #timers = new Map();

  static claim() {
    return super.claim([...Object.getOwnPropertyNames(this.prototype), "wait", "break_store"]);
  }

  echo({ value }) {
    return value;
  }

  begun() {
    return { profile: this.session.profile, params: this.params, directory: this.directory };
  }

  reject({ type, message, details }) {
    throw new Rejected(type, message, details);
  }

  crash({ key }) {
    this.store.set(key, "");
    throw new Error("as asked");
  }

  pause({ where }) {
    return this.session.pause(where);
  }

  now() {
    return this.clock.now;
  }

  after({ ms, key }) {
    this.#timers.set(key, this.clock.after(ms, () => this.store.set(key, "")));
  }

  every({ ms, key }) {
    this.#timers.set(key, this.clock.every(ms, () => this.store.set(key, "")));
  }

  cancel({ key }) {
    this.clock.cancel(this.#timers.get(key));
  }

  get({ key }) {
    return this.store.get(key);
  }

  set({ key, value }) {
    this.store.set(key, value);
  }

  remove({ key }) {
    this.store.delete(key);
  }

  keys() {
    return [...this.store.keys()].sort();
  }
}
