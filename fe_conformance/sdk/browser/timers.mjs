// A page's timers, animation frames and two clocks, all on the host's virtual clock.

export const FRAME_MS = 16;
const FIRST_DATE_MS = 1_700_000_000_000;
// A real page is never at 0 when its scripts run, and games rely on that: `if (!since) since = performance.now()`.
const LOADED_AT_MS = 160;
// Browsers slow a chain of timers to this. Only delays of 0 are slowed here, so that deadlines stay exact.
const SLOWED_MS = 4;
const FREE_NESTING = 5;

export function installTimers(window, clock) {
  const origin = clock.now - LOADED_AT_MS;
  const elapsed = () => clock.now - origin;
  const delay = (ms) => Math.max(ms | 0, 0);
  const cancel = (handle) => clock.cancel(Number(handle));
  let chain = { at: clock.now, length: 0 };

  /** As in any browser, an exception goes to the page's `error` listeners, and later timers still fire. */
  function run(callback, args) {
    try {
      if (typeof callback === "function") callback.apply(window, args);
      else window.eval(String(callback));
    } catch (error) {
      window.reportError(error);
    }
  }

  function setTimeout(callback, ms, ...args) {
    const length = chain.at === clock.now ? chain.length + 1 : 1;
    return clock.after(delay(ms) || (length > FREE_NESTING ? SLOWED_MS : 0), () => {
      chain = { at: clock.now, length };
      run(callback, args);
    });
  }

  installDate(window, () => FIRST_DATE_MS + Math.floor(clock.now));
  Object.assign(window, {
    setTimeout,
    setInterval: (callback, ms, ...args) => clock.every(delay(ms) || SLOWED_MS, () => run(callback, args)),
    requestAnimationFrame: (callback) => clock.after(untilFrame(clock), () => run(callback, [elapsed()])),
    requestIdleCallback: (callback) => setTimeout(callback, 0, { didTimeout: false, timeRemaining: () => FRAME_MS }),
    clearTimeout: cancel,
    clearInterval: cancel,
    cancelAnimationFrame: cancel,
    cancelIdleCallback: cancel,
  });
  window.performance.now = elapsed;
  Object.defineProperty(window.performance, "timeOrigin", { value: FIRST_DATE_MS + origin, configurable: true });
}

export const untilFrame = (clock) => FRAME_MS - (clock.now % FRAME_MS);

function installDate(window, now) {
  const Real = window.Date;
  Real.now = now;
  window.Date = Real.prototype.constructor = new Proxy(Real, {
    construct: (_, args, kind) => Reflect.construct(Real, args.length ? args : [now()], kind),
    apply: () => new Real(now()).toString(),
  });
}
