// The base of every Node adapter.

import { Clock } from "./clock.mjs";
import { Store } from "./store.mjs";

/** A typed error, one of those that the operation's spec lists. Any other exception is a crash. */
export class Rejected extends Error {
  constructor(type, message = type, details = undefined) {
    super(message);
    this.name = "Rejected";
    this.type = type;
    this.details = details;
  }
}

export const camelCase = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());

/**
 * Binds an implementation to one suite. A new one is made for every case and every restart.
 *
 * The operation `set_radius` is the method `setRadius`, which takes the step's arguments as one object and may be
 * async. Where a suite's base class has `serveSetRadius`, that is called instead, and converts the protocol's values.
 */
export class Adapter {
  static suite;
  /** The profiles claimed. Null claims all. */
  static profiles = null;
  /** A list of names, or an object from each name to the values that it declares. */
  static capabilities = [];
  static inputs = {};

  /**
   * @param session One life of one instance: `profile`, `params`, `directory` and `kept` as `begin` gave them;
   *   `effects`, to which the host appends `[name, field, ...]`; `pause(where)`, which blocks until the harness
   *   answers; and `fail(error)`, which makes the running step `uncaught`.
   */
  constructor(session) {
    this.session = session;
    this.params = session.params;
  }

  wait({ ms }) {
    return this.clock.advance(ms);
  }

  breakStore({ reads, writes }) {
    Object.assign(this.store, { readsFail: reads, writesFail: writes });
  }

  /** Build the implementation here: the host is ready. */
  start() {}

  /** Let go of threads and open files. This stands for a power cut, so it must save nothing. */
  stop() {}

  serveStart() {
    return this.start();
  }

  serveStop() {
    return this.stop();
  }

  /** The host's last word before each reply. */
  beforeReply() {}

  claims(capability) {
    return capability in this.constructor.declared();
  }

  static declared() {
    const { capabilities } = this;
    return Array.isArray(capabilities) ? Object.fromEntries(capabilities.map((name) => [name, {}])) : capabilities;
  }

  static claim(operations) {
    return {
      suite: this.suite,
      profiles: this.profiles,
      operations: operations.filter((name) => typeof this.prototype[camelCase(name)] === "function"),
      capabilities: this.declared(),
      inputs: this.inputs,
    };
  }
}

/** Each host is made at its first use, and gives way to a subclass's own method or field of that name. */
function lend(name, make) {
  Object.defineProperty(Adapter.prototype, name, {
    get() {
      // `claim` looks at the prototype, which has no session.
      return this.session && (this[name] = make(this, this.session));
    },
    set(value) {
      Object.defineProperty(this, name, { value, writable: true, configurable: true, enumerable: true });
    },
  });
}

lend("directory", (_, session) => session.directory);
lend("clock", (_, session) => new Clock(session.kept?.now ?? 0, session.settle));
lend("store", (adapter, session) => new Store(session.kept?.store ?? {}, adapter.clock, session.effects));
