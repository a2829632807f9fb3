import { FogAdapter, serve } from "fe-conformance";

class Fog extends FogAdapter {
  static capabilities = ["format", "presentation"];

  start() {
    this.page.script("game/fog-save.js", "game/fog.js");
    this.fog = this.page.window.WarFog;
  }

  enter({ zone, seed, width, height, x, y, radius }) {
    this.fog.enter(zone, seed, width, height, x, y, radius);
  }

  move({ x, y }) {
    this.fog.move(x, y);
  }

  setRadius({ radius }) {
    this.fog.setRadius(radius);
  }

  reset() {
    this.fog.reset();
  }

  leave() {
    this.fog.leave();
  }

  read() {
    return this.fog.tiles();
  }

  present({ x, y }) {
    return { alpha: this.fog.alphaAt(x, y), entity: this.fog.showsEntityAt(x, y) };
  }
}

serve(Fog);
