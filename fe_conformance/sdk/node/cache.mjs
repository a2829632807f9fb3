// The host and the adapter base of the `cache` suite.

import { Adapter } from "./adapter.mjs";
import { fromBase64, mapValues, toBase64 } from "./bytes.mjs";
import { Clock } from "./clock.mjs";
import { fileCallsDone } from "./files/wrap.mjs";

const FIRST_WALL_S = 1_700_000_000;

/**
 * Extend this, and give the implementation `this.directory`, `this.budgetBytes` and `this.simTime`.
 *
 * The other limits are in `this.params`. For the `clock` capability, give it `this.wallTime` too, and the timers of
 * `this.clock`, which count milliseconds.
 *
 * - `get({key, source})`: the entry's fields, as bytes by name, from the cache or else from `source()`. The key has
 *   `version`, `seed` (a decimal string), `body`, `step`, `centre`, `extent`, `cutoff` and `tier`.
 * - `refresh({key, source})`: store what `source()` gives, whatever is cached.
 * - `sweep()`: do now all that the engine's timer does.
 * - `clear()`: remove every entry.
 */
export class CacheAdapter extends Adapter {
  static suite = "cache";
  #wallSeconds = this.session.kept?.wall_s ?? FIRST_WALL_S;
  #simTicks = this.session.kept?.sim_time ?? 0;

  directory = this.session.directory;
  budgetBytes = this.session.kept?.budget_bytes ?? this.params.budget_bytes;
  clock = new Clock(0, fileCallsDone);
  /** Seconds since 1970. */
  wallTime = () => this.#wallSeconds + this.clock.now / 1000;
  simTime = () => this.#simTicks;

  /** The player turns to this `{body}`. */
  open() {}

  /** The game is closing: save what should last, and let go of all files. */
  close() {}

  wait({ seconds }) {
    return this.clock.advance(seconds * 1000);
  }

  skip({ seconds }) {
    this.#wallSeconds += seconds;
  }

  setSimTime({ ticks }) {
    this.#simTicks = ticks;
  }

  /** Node stands still between steps, so file calls that nobody awaits must finish now. */
  beforeReply() {
    return fileCallsDone();
  }

  async serveGet({ key, source }) {
    const fields = await this.get({ key, source: this.#offering(source) });
    return fields ? mapValues(fields, toBase64) : null;
  }

  async serveRefresh({ key, source }) {
    await this.refresh({ key, source: this.#offering(source) });
  }

  #offering(fields) {
    return () => {
      this.session.effects.push(["fetch"]);
      return mapValues(fields, fromBase64);
    };
  }
}
