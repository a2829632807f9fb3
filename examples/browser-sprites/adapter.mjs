import { ChunksAdapter, serve } from "fe-conformance";

class Sprites extends ChunksAdapter {
  static profiles = ["ram-16", "elevated"];
  static capabilities = { slots: { size: 16, count: 8 } };

  async start() {
    this.page.place("#game", this.screen);
    this.renderer = await this.page.import("game/renderer.js");
  }

  sprite({ x, width }) {
    return x / width + 1;
  }

  load({ width, height, tiles }) {
    this.renderer.setMap(width, height, tiles, this.params.elevation);
  }

  edit({ x, y, tile }) {
    this.renderer.setTile(x, y, tile);
  }

  frame(camera) {
    this.renderer.render(camera);
  }
}

serve(Sprites);
