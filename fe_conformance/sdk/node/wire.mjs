// The host and the adapter base of the `wire` suite.

import { Adapter } from "./adapter.mjs";
import { fromBase64, toBase64 } from "./bytes.mjs";

const OLDER_SHAPES = ["inputs", "atlas", "star_map", "city_names", "browse"];

/**
 * Extend this, and let the implementation pass the older shapes to `this.handlers.call`.
 *
 * - `handle({frame})`: the list of frames that are sent in answer to this Buffer. Throw `new Rejected("rejected")` to
 *   refuse it.
 * - `encode({body_id, step_index, center, canvas})`: the frames of a "Ready" reply, or the same error if a value does
 *   not fit its type. `center` is two BigInts. `canvas` has `width`, `height`, `courses`, `cliffs`, and `fields`: a
 *   list of integers for each name.
 */
export class WireAdapter extends Adapter {
  static suite = "wire";

  /** Stands in for the handlers of the five older shapes. */
  handlers = {
    /** Gives a reply for the implementation to encode and send. */
    call: (shape) => {
      if (!OLDER_SHAPES.includes(shape)) {
        throw new Error(`${shape} has no handler in the host. Those that do: ${OLDER_SHAPES.join(", ")}`);
      }
      this.session.effects.push(["handler", shape]);
      this.#failIfAsked(shape);
      return { answer: shape };
    },
    /** Under the capability `failing-handlers`, call this from the code that derives a canvas. It may throw. */
    deriving: () => this.#failIfAsked("step_canvas"),
  };

  #failing = false;

  #failIfAsked(shape) {
    if (!this.#failing) return;
    this.session.effects.push(["threw", shape]);
    throw new Error(`the harness has made the code behind ${shape} fail`);
  }

  setFailing({ failing }) {
    this.#failing = failing;
  }

  /** Finish the background work. A server that never answers "Pending" has none. */
  settle() {}

  async serveHandle({ frame }) {
    return asText(await this.handle({ frame: fromBase64(frame) }));
  }

  async serveEncode({ body_id, step_index, center, ...canvas }) {
    return asText(await this.encode({ body_id, step_index, center: center.map(BigInt), canvas }));
  }
}

function asText(frames) {
  if (!Array.isArray(frames)) throw new TypeError("return a list of frames, such as [reply]");
  return frames.map(toBase64);
}
