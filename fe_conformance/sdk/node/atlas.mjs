// The host and the adapter base of the `atlas` suite.

import { Adapter } from "./adapter.mjs";
import { ARRAY_OF, fromBase64, mapValues, toBase64 } from "./bytes.mjs";
import { Clock } from "./clock.mjs";

/** RGBA pixels on the graphics card, transparent at first. The harness keeps them, and checks each call. */
class Surface {
  #effects;

  constructor(id, width, height, effects) {
    Object.assign(this, { id, width, height, area: [0, 0, width, height] });
    this.#effects = effects;
    effects.push(["surface", id, width, height]);
  }

  /** Replaces the whole surface, or the area [x, y, width, height], with RGBA bytes, row by row. */
  upload(pixels, area = this.area) {
    this.#effects.push(["upload", this.id, ...area, toBase64(pixels)]);
  }

  free() {
    this.#effects.push(["free", this.id]);
  }
}

/** The screen and the layer of lines above it. Both are empty at the start of each frame. */
class Display {
  #effects;
  #ids = 0;

  constructor(effects) {
    this.#effects = effects;
  }

  surface(width, height) {
    return new Surface(++this.#ids, width, height, this.#effects);
  }

  /** Scales the whole surface, or an area of it, to [x, y, width, height] on the screen. */
  blit(surface, to, area = surface.area) {
    this.#effects.push(["blit", surface.id, ...area, ...to]);
  }

  /** Draws a "course" or a "cliff" through these [x, y] of the screen. */
  polyline(kind, points) {
    this.#effects.push(["polyline", kind, points.flatMap(([x, y]) => [x, y])]);
  }
}

/**
 * Extend this, and let the implementation use `this.network`, `this.display` and `this.clock`.
 *
 * - `go({body, step, x, y})`: look at this body and ladder step, centred on this spot in metres.
 * - `show({field})`: choose the field to show.
 * - `receive({body_id, step_index, center, status, canvas})`: a reply arrives. Only a "Ready" one has a canvas, with
 *   `width`, `height`, `courses`, `cliffs`, and `fields`: a typed array for each name, row by row.
 * - `frame()`: run one frame, and draw all that is to be seen.
 * - `resize({width, height})`, under that capability: the viewport's size, before the first `go`.
 */
export class AtlasAdapter extends Adapter {
  static suite = "atlas";

  clock = new Clock();
  display = new Display(this.session.effects);
  /** The way to the server. Replies come back through `receive`. */
  network = {
    request: ({ body_id, step_index, center, extent }) => {
      this.session.effects.push(["request", this.clock.now, body_id, step_index, ...center, ...extent]);
    },
  };

  wait({ ms }) {
    return this.clock.advance(ms);
  }

  async serveReceive(reply) {
    if (reply.canvas) reply.canvas.fields = mapValues(reply.canvas.fields, (text, name) => this.#values(name, text));
    await this.receive(reply);
  }

  #values(field, text) {
    // Copied, since a small Buffer may start at an odd place in a shared pool.
    return new ARRAY_OF[this.params.palettes[field].type](new Uint8Array(fromBase64(text)).buffer);
  }
}
