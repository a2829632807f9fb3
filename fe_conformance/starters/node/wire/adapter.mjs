// Plugs engine.mjs into the `wire` suite. `fe-conformance explain wire` describes every operation.
import { BadFrame, Server } from "./engine.mjs";

const { Rejected, WireAdapter, serve } = await import(process.env.FE_CONFORMANCE_NODE_SDK);

// Only a Rejected is an expected error. Anything else counts as a crash.
function typed(action) {
  try {
    return action();
  } catch (error) {
    throw error instanceof BadFrame ? new Rejected("rejected", `it needs ${error.message}`) : error;
  }
}

class MyServer extends WireAdapter {
  // Drop this if your PNGs hold their values in another way.
  static capabilities = ["packing"];

  // Each case gets a new adapter. this.handlers.call(shape) stands in for the handlers of the five older shapes.
  start() {
    const { spacings, max_width, max_height, field_types } = this.params;
    const limits = { spacings, maxWidth: max_width, maxHeight: max_height, fieldTypes: field_types };
    this.server = new Server(this.handlers.call, limits);
  }

  // Give every frame that is sent in answer to this one. Frames are Buffers.
  handle({ frame }) {
    return typed(() => [this.server.handle(frame)]);
  }

  // Encode the harness's own canvas as a "Ready" reply. The centre is two BigInts.
  encode({ body_id, step_index, center, canvas }) {
    return typed(() => [this.server.encode({ body_id, step_index, center }, canvas)]);
  }

  // If your server answers "Pending", add `settle()` to finish its background work.
}

serve(MyServer);
