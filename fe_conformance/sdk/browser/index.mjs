// What a page's adapter imports as "fe-conformance".

export { Rejected } from "../node/adapter.mjs";
export { PageAdapter } from "./adapter.mjs";
export { ChunksAdapter } from "./chunks.mjs";
export { FogAdapter } from "./fog.mjs";
export { serve } from "./loop.mjs";
