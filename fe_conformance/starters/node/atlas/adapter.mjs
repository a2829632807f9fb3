// Plugs engine.mjs into the `atlas` suite. `fe-conformance explain atlas` describes every operation.
import { Client } from "./engine.mjs";

const { AtlasAdapter, serve } = await import(process.env.FE_CONFORMANCE_NODE_SDK);

class MyClient extends AtlasAdapter {
  static capabilities = ["resize"];

  // Each case gets a new adapter. The harness sees only what the client does through these three.
  start() {
    const { network, display, clock } = this;
    this.client = new Client({ network, display, clock }, this.params);
  }

  // Only a large viewport shows whether requests keep within the largest extent.
  resize({ width, height }) {
    this.client.viewport = [width, height];
  }

  // The spot is in metres, and need not be on the step's grid.
  go({ body, step, x, y }) {
    this.client.go(body, step, x, y);
  }

  show({ field }) {
    this.client.show(field);
  }

  // The harness plays the server. A reply has body_id, step_index, center, status and, if "Ready", a canvas.
  receive(reply) {
    this.client.receive(reply);
  }

  // The screen is empty at the start of each frame.
  frame() {
    this.client.draw();
  }
}

serve(MyClient);
