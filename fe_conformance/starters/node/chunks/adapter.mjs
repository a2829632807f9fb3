// Plugs engine.mjs into the `chunks` suite. `fe-conformance explain chunks` describes every operation.
// For a game that draws on canvases, start from `init --lang browser` instead.
import { Renderer } from "./engine.mjs";

const { ChunksAdapter, serve } = await import(process.env.FE_CONFORMANCE_NODE_SDK);

class MyRenderer extends ChunksAdapter {
  // Keep the budgets that your game is built for.
  static profiles = ["ram-16", "ram-8", "elevated", "lean"];

  // Each case gets a new adapter. The engine must draw on the harness's screen and surfaces.
  start() {
    const { elevation, ram_bytes, width, height } = this.params;
    const bufferBytes = ram_bytes - width * height;
    this.renderer = new Renderer(this.screen, this.createSurface(0, 0), { elevation, bufferBytes });
  }

  // Tile (x, y) has the type tiles[y * width + x], and 0 is a hole.
  load({ width, height, tiles }) {
    this.renderer.load(width, height, tiles);
  }

  edit({ x, y, tile }) {
    this.renderer.edit(x, y, tile);
  }

  // The screen is cleared before each frame.
  frame({ x, y }) {
    this.renderer.draw(x, y);
  }
}

serve(MyRenderer);
