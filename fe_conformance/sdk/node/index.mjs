// What a Node adapter imports: `await import(process.env.FE_CONFORMANCE_NODE_SDK)`.

export { Adapter, Rejected } from "./adapter.mjs";
export { ChunksAdapter } from "./chunks.mjs";
export { Clock } from "./clock.mjs";
export { FogAdapter } from "./fog.mjs";
export { serve } from "./loop.mjs";
