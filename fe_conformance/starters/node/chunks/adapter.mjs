// Plugs engine.mjs into the `chunks` suite. `fe-conformance explain chunks` describes every operation.
const { ChunksAdapter, serve } = await import(process.env.FE_CONFORMANCE_NODE_SDK);

class MyRenderer extends ChunksAdapter {
  // Keep the budgets that your game is built for.
  static profiles = ["ram-16", "ram-8", "elevated", "lean"];

  // Each case gets a new page, whose canvases tell the harness what is drawn on them.
  // For classic scripts, call this.page.script("a.js", "b.js") and look in this.page.window.
  async start() {
    // Art is not judged, so the host stands in for the function that paints one tile.
    // If your game draws from an atlas, add a method `sprite({ x, y })` that gives that sprite's tile type instead.
    this.page.redirect("engine.mjs", "paintTile", (context, type, x, y) => this.drawTile(context, type, x, y));
    const { Renderer } = await this.page.import("engine.mjs");

    // If your game looks its canvas up, call this.page.place("#game", this.screen) before it loads.
    const { elevation, ram_bytes, width, height } = this.params;
    this.renderer = new Renderer(this.screen, { elevation, bufferBytes: ram_bytes - width * height });
  }

  // Tile (x, y) has the type tiles[y * width + x], and 0 is a hole.
  load({ width, height, tiles }) {
    this.renderer.load(width, height, tiles);
  }

  edit({ x, y, tile }) {
    this.renderer.edit(x, y, tile);
  }

  // The screen is cleared before each frame. If your game draws in requestAnimationFrame, await this.page.nextFrame().
  frame({ x, y }) {
    this.renderer.draw(x, y);
  }
}

serve(MyRenderer);
