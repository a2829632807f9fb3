// What makes an adapter one for a page: the page itself, its clock and its storage.

import { Adapter } from "../node/adapter.mjs";
import { Clock } from "../node/clock.mjs";
import { Page } from "./page.mjs";
import { Saves } from "./storage/saves.mjs";

/** The time that the harness knows. It moves only in a `wait`, though a game may also need frames to start. */
class HarnessTime {
  #clock;
  #now;
  #waitingSince = null;

  constructor(clock) {
    this.#clock = clock;
    this.#now = clock.now;
  }

  get now() {
    return this.#now + (this.#waitingSince === null ? 0 : this.#clock.now - this.#waitingSince);
  }

  async wait(ms) {
    this.#waitingSince = this.#clock.now;
    await this.#clock.advance(ms);
    this.#waitingSince = null;
    this.#now += ms;
  }
}

export const withPage = (Base) =>
  class extends Base {
    /** Whether the suite has the host `store`, so that the page's storage calls are effects. */
    static recordsStorage = false;
    /** Whether the browser renders real frames, on which `resize`, ResizeObserver and CSS animations depend. */
    static rendering = true;

    clock = new Clock(this.session.kept?.now ?? 0, () => this.page.settle());
    page = new Page(this.clock, this.session.fail);
    #time = new HarnessTime(this.clock);
    #saves = new Saves(this.session.kept, this.#time, this.constructor.recordsStorage ? this.session.effects : []);

    async serveStart() {
      await this.#saves.restore();
      this.page.prepare.unshift((window) => this.#saves.watch(window, this.page.work));
      await this.start();
      await this.page.ready();
    }

    async serveStop() {
      try {
        await this.stop();
      } finally {
        this.page.discard();
      }
    }

    wait({ ms }) {
      return this.#time.wait(ms);
    }

    breakStore({ reads, writes }) {
      super.breakStore({ reads, writes });
      Object.assign(this.#saves, { readsFail: reads, writesFail: writes });
    }

    /** The tab is closed. Override this for a game that does not listen for the page's events. */
    close() {
      this.page.close();
    }

    /** The page goes to the background, where a phone then kills it. */
    hide() {
      this.page.hide();
    }
  };

/** The base for a suite of your own: set `static suite`. */
export class PageAdapter extends withPage(Adapter) {}
