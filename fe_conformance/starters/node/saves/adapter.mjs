// Plugs engine.mjs into the `saves` suite. `fe-conformance explain saves` describes every operation.
import { Corrupt, Slots } from "./engine.mjs";

const { Adapter, Rejected, serve } = await import(process.env.FE_CONFORMANCE_NODE_SDK);

// Only a Rejected is an expected error. Anything else counts as a crash.
function reporting(action) {
  try {
    return action();
  } catch (error) {
    if (error instanceof Corrupt) throw new Rejected("corrupt", error.message);
    throw error.syscall ? new Rejected("failed", error.message) : error;
  }
}

class MySaves extends Adapter {
  static suite = "saves";
  // Claim only what your engine promises. One that buffers arms its timer with `this.clock.after(ms, callback)`.
  static capabilities = { durable: {}, checksums: {}, autosave: { flush_ms: 2000 } };

  // Each case and each restart gets a new adapter, so build the engine here.
  start() {
    this.slots = new Slots(this.directory);
  }

  save({ slot, data }) {
    reporting(() => this.slots.save(slot, data));
  }

  load({ slot }) {
    return reporting(() => this.slots.load(slot));
  }

  delete({ slot }) {
    reporting(() => this.slots.delete(slot));
  }

  // If your engine buffers, write what is unwritten here.
  close() {}
}

serve(MySaves);
