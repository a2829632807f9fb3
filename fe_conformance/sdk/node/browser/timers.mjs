// A page's timers, animation frames and two clocks, all on the host's virtual clock.

import vm from "node:vm";

export const FRAME_MS = 16;
const FIRST_DATE_MS = 1_700_000_000_000;
// Browsers slow a chain of timers to this. Only delays of 0 are slowed here, so that deadlines stay exact.
const SLOWED_MS = 4;
const FREE_NESTING = 5;

const VIRTUAL_DATE = new vm.Script(`(now) => {
  const Real = Date;
  Real.now = now;
  globalThis.Date = Real.prototype.constructor = new Proxy(Real, {
    construct: (_, args, kind) => Reflect.construct(Real, args.length ? args : [now()], kind),
    apply: () => new Real(now()).toString(),
  });
}`);

export function installTimers(context, window, clock) {
  const opened = clock.now;
  const elapsed = () => clock.now - opened;
  const delay = (ms) => Math.max(ms | 0, 0);
  const cancel = (handle) => clock.cancel(Number(handle));
  let chain = { at: opened, length: 0 };

  function setTimeout(callback, ms, ...args) {
    const length = chain.at === clock.now ? chain.length + 1 : 1;
    return clock.after(delay(ms) || (length > FREE_NESTING ? SLOWED_MS : 0), () => {
      chain = { at: clock.now, length };
      callback(...args);
    });
  }

  VIRTUAL_DATE.runInContext(context)(() => FIRST_DATE_MS + Math.floor(clock.now));
  Object.assign(window, {
    setTimeout,
    setInterval: (callback, ms, ...args) => clock.every(delay(ms) || SLOWED_MS, () => callback(...args)),
    requestAnimationFrame: (callback) => clock.after(FRAME_MS - (clock.now % FRAME_MS), () => callback(elapsed())),
    requestIdleCallback: (callback) => setTimeout(callback, 0, { didTimeout: false, timeRemaining: () => FRAME_MS }),
    clearTimeout: cancel,
    clearInterval: cancel,
    cancelAnimationFrame: cancel,
    cancelIdleCallback: cancel,
    performance: { timeOrigin: FIRST_DATE_MS + opened, now: elapsed, mark() {}, measure() {} },
  });
}
