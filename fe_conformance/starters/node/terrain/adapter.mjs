// Plugs engine.mjs into the `terrain` suite. `fe-conformance explain terrain` describes every operation.
import { BadRequest, RANGE_M, Terrain } from "./engine.mjs";

const { Rejected, TerrainAdapter, serve } = await import(process.env.FE_CONFORMANCE_NODE_SDK);

class MyTerrain extends TerrainAdapter {
  // Say what your engine gives and takes. The harness keeps its requests within this.
  static inputs = {
    fields: { height: { type: "f64", smooth: true } },
    bodies: ["earth", "luna"],
    seed_bits: 64,
    range_m: RANGE_M,
  };

  // Each case and each restart gets a new adapter, so build the engine here.
  start() {
    const { spacings, max_width, max_height } = this.params;
    this.terrain = new Terrain({ spacings, maxWidth: max_width, maxHeight: max_height });
  }

  // Give each declared field, row by row. The seed is a string, since it may have 64 bits.
  derive({ seed, body_id, step_index, center, extent }) {
    try {
      return { height: this.terrain.heights(seed, body_id, step_index, center, extent) };
    } catch (error) {
      // Only a Rejected is an expected error. Anything else counts as a crash.
      throw error instanceof BadRequest ? new Rejected(error.message) : error;
    }
  }

  // If your engine caches canvases, add `evict()` to drop them.
}

serve(MyTerrain);
