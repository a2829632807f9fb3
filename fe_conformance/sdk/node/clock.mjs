// Virtual time, which moves only when a step says so.

// More than any real schedule fires in one wait; a timer that re-arms itself at 0 ms would never end.
const MAX_FIRINGS = 1_000_000;

/** Called from a promise callback, this ends once all promise callbacks have run. */
const drainPromises = () => new Promise(process.nextTick);

/** Milliseconds, and timers as `setTimeout` and `setInterval` give them. */
export class Clock {
  /** The next to fire comes last. */
  #queue = [];
  #handles = 0;
  #settle;

  /** `settle` is awaited after each timer, so that what one set off is over before time moves on. */
  constructor(now = 0, settle = drainPromises) {
    this.now = now;
    this.#settle = settle;
  }

  after(ms, callback) {
    return this.#arm({ handle: ++this.#handles, due: this.now + Math.max(ms, 0), callback, period: null });
  }

  every(ms, callback) {
    return this.#arm({ handle: ++this.#handles, due: this.now + Math.max(ms, 0), callback, period: ms });
  }

  cancel(handle) {
    const index = this.#queue.findLastIndex((timer) => timer.handle === handle);
    if (index >= 0) this.#queue.splice(index, 1);
  }

  /** Fires, each at its own time, the timers that fall due up to and including the end. Await it. */
  async advance(ms) {
    const end = this.now + ms;
    await this.#settle();
    for (let firings = 1; this.#queue.at(-1)?.due <= end; firings++) {
      if (firings > MAX_FIRINGS) throw new Error(`timers fired over ${MAX_FIRINGS} times in one wait`);
      const timer = this.#queue.pop();
      this.now = timer.due;
      if (timer.period !== null) this.#arm({ ...timer, due: timer.due + timer.period });
      // An async callback is not awaited, since it may itself be waiting for a later timer.
      timer.callback();
      await this.#settle();
    }
    this.now = end;
  }

  #arm(timer) {
    const firesLater = (other) => other.due > timer.due || (other.due === timer.due && other.handle > timer.handle);
    this.#queue.splice(this.#queue.findLastIndex(firesLater) + 1, 0, timer);
    return timer.handle;
  }
}
