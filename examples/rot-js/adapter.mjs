import { Dungeon } from "./dungeon.mjs";

const { FogAdapter, serve } = await import(process.env.FE_CONFORMANCE_NODE_SDK);

class Roguelike extends FogAdapter {
  static capabilities = ["walls", "shared-store"];
  static inputs = { own_sight: true };

  enter({ zone, seed, width, height, x, y, radius }) {
    this.leave();
    const { store, clock, params } = this;
    this.level = new Dungeon({ store, clock, debounceMs: params.debounce_ms, key: `${seed} ${zone}`, width, height });
    this.level.look(x, y, radius);
  }

  move({ x, y }) {
    this.level.look(x, y, this.level.at[2]);
  }

  setRadius({ radius }) {
    this.level.look(...this.level.at.slice(0, 2), radius);
  }

  setWalls({ tiles }) {
    this.level.walls = new Set(tiles.map(String));
    this.level.look(...this.level.at);
  }

  reset() {
    this.level.forget();
  }

  leave() {
    this.level?.save();
    this.level = null;
  }

  close() {
    this.leave();
  }

  read() {
    const tiles = new Uint8Array(this.level.width * this.level.height);
    for (const tile of this.level.seen) tiles[tile] = this.level.lit.has(tile) ? 2 : 1;
    return tiles;
  }
}

serve(Roguelike);
