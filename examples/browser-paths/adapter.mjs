import { ChunksAdapter, serve } from "fe-conformance";

class Paths extends ChunksAdapter {
  static profiles = ["ram-16", "ram-8", "elevated"];

  start() {
    this.page.redirect("game/tiles.js", "paintTile", (context, type, x, y) => this.drawTile(context, type, x, y));
    this.page.script("game/tiles.js", "game/renderer.js");
    const Renderer = this.page.evaluate("Renderer");
    this.renderer = new Renderer(this.screen);
  }

  load(map) {
    this.renderer.setMap({ ...map, elevation: this.params.elevation });
  }

  edit({ x, y, tile }) {
    this.renderer.setTile(x, y, tile);
  }

  async frame(camera) {
    this.renderer.camera = camera;
    await this.page.nextFrame();
  }
}

serve(Paths);
