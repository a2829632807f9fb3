// Plugs index.html into the `fog` suite. `fe-conformance explain fog` describes every operation.
import { FogAdapter, serve } from "fe-conformance";

class MyFog extends FogAdapter {
  // "hide" also closes the page as a phone does: it is hidden, and then killed.
  // Add "format" if your saves have the shared format, or "presentation" and a method `present({ x, y })`.
  static capabilities = ["hide"];

  // Each case and each restart gets a new page, with the browser's own storage and the harness's clock.
  // For a part of the game alone, call this.page.script("a.js", "b.js") or await this.page.import("fog.js").
  async start() {
    await this.page.open(`index.html?shape=${this.params.shape}&debounce=${this.params.debounce_ms}`);
    this.fog = this.page.window.game.fog;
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

  // Closing and hiding fire the browser's events. If your game needs a call instead, add `close()` and `hide()`.
}

serve(MyFog);
