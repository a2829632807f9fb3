// Plugs engine.mjs into the `fog` suite. `fe-conformance explain fog` describes every operation.
import { Fog } from "./engine.mjs";

const { FogAdapter, serve } = await import(process.env.FE_CONFORMANCE_NODE_SDK);

class MyFog extends FogAdapter {
  // Add "format" if your saves have the shared format, or "presentation" and a method `present({ x, y })`.
  static capabilities = [];

  // Each case and each restart gets a new adapter. The engine must use the harness's store and clock.
  start() {
    const { store, clock, params } = this;
    globalThis.localStorage = {
      getItem: (key) => store.get(key),
      setItem: (key, text) => store.set(key, text),
      removeItem: (key) => store.delete(key),
    };
    const timers = { setTimeout: (action, ms) => clock.after(ms, action), clearTimeout: (id) => clock.cancel(id) };
    this.fog = new Fog({ shape: params.shape, debounceMs: params.debounce_ms, timers });
  }

  // The seed is a string, since it may have 64 bits.
  enter({ zone, seed, width, height, x, y, radius }) {
    this.fog.enter(zone, seed, width, height, x, y, radius);
  }

  move({ x, y }) {
    this.fog.move(x, y);
  }

  setRadius({ radius }) {
    this.fog.move(this.fog.x, this.fog.y, radius);
  }

  reset() {
    this.fog.reset();
  }

  leave() {
    this.fog.leave();
  }

  // Every tile, row by row: 0 unexplored, 1 explored or 2 visible.
  read() {
    return this.fog.tiles;
  }

  // The game is closing, inside a zone or not.
  close() {
    this.fog.leave();
  }
}

serve(MyFog);
