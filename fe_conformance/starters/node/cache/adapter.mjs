// Plugs engine.mjs into the `cache` suite. `fe-conformance explain cache` describes every operation.
import { Cache, DiskShelf, MemoryShelf } from "./engine.mjs";

const { CacheAdapter, serve } = await import(process.env.FE_CONFORMANCE_NODE_SDK);

class MyCache extends CacheAdapter {
  // Keep the one that your cache is: on disk in a client, or in a server's memory.
  static profiles = ["client", "server"];
  // "clock" says that the engine reads this.wallTime. "shared-directory" lets two games run at once.
  static capabilities = ["clock", "byte-budget", "shared-directory"];

  // Each case and each restart gets a new adapter. The engine must write only inside this.directory.
  start() {
    const { params, wallTime, simTime } = this;
    const shelf = params.persistent ? new DiskShelf(this.directory) : new MemoryShelf();
    const limits = {
      idleSeconds: params.idle_s,
      budgetBytes: this.budgetBytes,
      simTtl: params.sim_ttl,
      simLeavesWithGeometry: params.sim_leaves_with_geometry,
    };
    this.cache = new Cache(shelf, { wallTime, simTime }, limits);
  }

  // Give the entry's fields, as Buffers by name. Call source() only on a miss. Any method may be async.
  get({ key, source }) {
    return this.cache.get(key, source);
  }

  refresh({ key, source }) {
    this.cache.refresh(key, source);
  }

  sweep() {
    this.cache.sweep();
  }

  clear() {
    this.cache.clear();
  }

  // If your engine saves an index when the game closes, add `close()`.
}

serve(MyCache);
