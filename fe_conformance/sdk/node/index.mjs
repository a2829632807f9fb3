// What a Node adapter imports: `await import(process.env.FE_CONFORMANCE_NODE_SDK)`.

import "./files/wrap.mjs";

export { Adapter, Rejected } from "./adapter.mjs";
export { AtlasAdapter } from "./atlas.mjs";
export { CacheAdapter } from "./cache.mjs";
export { ChunksAdapter } from "./chunks.mjs";
export { Clock } from "./clock.mjs";
export { FogAdapter } from "./fog.mjs";
export { serve } from "./loop.mjs";
export { PakAdapter, collision } from "./pak.mjs";
export { TerrainAdapter } from "./terrain.mjs";
export { WireAdapter } from "./wire.mjs";
