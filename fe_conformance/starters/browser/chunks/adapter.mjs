// Plugs index.html into the `chunks` suite. `fe-conformance explain chunks` describes every operation.
import { ChunksAdapter, serve } from "fe-conformance";

class MyRenderer extends ChunksAdapter {
  // Keep the budgets that your game is built for. The others are "ram-16", "ram-8" and "elevated".
  static profiles = ["lean"];

  // Each case gets a new page. Its only canvas is the screen; with several, assign that one to this.screen.
  async start() {
    // Art is not judged, so the host stands in for the function that paints one tile.
    // If your game draws from an atlas, add a method `sprite({ x, y })` that gives that sprite's tile type instead.
    this.page.redirect("engine.mjs", "paintTile", (context, type, x, y) => this.drawTile(context, type, x, y));
    await this.page.open("index.html");
    this.renderer = this.page.window.game.renderer;
    this.renderer.elevation = this.params.elevation;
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
