// Plugs engine.mjs into the `pipeline` suite. `fe-conformance explain pipeline` describes every operation.
import { createHash } from "node:crypto";

import { Client, colour, derive, requestFor, respond } from "./engine.mjs";

const { Adapter, serve } = await import(process.env.FE_CONFORMANCE_NODE_SDK);

const hash = (pixels) => createHash("sha256").update(pixels).digest("hex").slice(0, 16);

class MyPipeline extends Adapter {
  static suite = "pipeline";
  // Claim this only if `version` can make your generator give another world of the same seed.
  static capabilities = ["versions"];
  static inputs = { bodies: ["terra", "luna"], fields: ["height", "water"] };

  look({ seed, version, field, ...view }) {
    // An instance stays in one world, which its first look names.
    const world = { seed, version, spacings: this.params.spacings };
    this.client ??= new Client(this.directory, world, (frame) => {
      // Report each request where it leaves the client, below its cache.
      this.session.effects.push(["request"]);
      return respond(world, frame);
    });
    return hash(this.client.look(view, field));
  }

  colour({ seed, version, field, ...view }) {
    const world = { seed, version, spacings: this.params.spacings };
    return hash(colour(derive(world, requestFor(world, view)), field));
  }

  // If your cache buffers, write what is unwritten here.
  close() {}
}

serve(MyPipeline);
