// Plugs engine.mjs into the `fog` suite. `fe-conformance explain fog` describes every operation.
const { FogAdapter, serve } = await import(process.env.FE_CONFORMANCE_NODE_SDK);

class MyFog extends FogAdapter {
  // Add "format" if your saves have the shared format, or "presentation" and a method `present({ x, y })`.
  static capabilities = [];

  // Each case and each restart gets a new page, with the harness's localStorage, timers and clocks.
  // For classic scripts, call this.page.script("a.js", "b.js") and look in this.page.window.
  async start() {
    const { Fog } = await this.page.import("engine.mjs");
    this.fog = new Fog({ shape: this.params.shape, debounceMs: this.params.debounce_ms });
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

  // Closing fires beforeunload, visibilitychange and pagehide. If your game needs a call instead, add `close()`.
}

serve(MyFog);
