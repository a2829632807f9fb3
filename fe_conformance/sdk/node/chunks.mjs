// The host and the adapter base of the `chunks` suite. A game that draws on canvases runs in the browser instead.

import { PagelessAdapter } from "./no-page.mjs";

const ZERO = 48;

export function tilesOf(digits) {
  return new TextEncoder().encode(digits).map((code) => code - ZERO);
}

/** Each call is an effect, from which the harness rebuilds the pixels. An area is [x, y, width, height]. */
class Surface {
  #effects;

  constructor(number, width, height, effects) {
    Object.assign(this, { number, width, height });
    this.#effects = effects;
  }

  get area() {
    return [0, 0, this.width, this.height];
  }

  /** Also clears it. At size zero it holds no memory until it is resized again. */
  resize(width, height) {
    Object.assign(this, { width, height });
    this.#effects.push(["resize", this.number, width, height]);
  }

  /** A surface that is only dropped goes on counting as memory. */
  release() {
    this.#effects.push(["release", this.number]);
  }

  clear(area = this.area) {
    this.#effects.push(["clear", this.number, ...area]);
  }

  /** Paints the backdrop, which looks like a hole but is opaque. */
  fill(area = this.area) {
    this.#effects.push(["fill", this.number, ...area]);
  }

  /** Draws a tile of this type with its diamond centred on (x, y), and nothing outside the area `clip`. */
  drawTile(type, x, y, clip = null) {
    const last = this.#effects.at(-1);
    const sameClip = (other) => (clip && other ? clip.every((side, i) => side === other[i]) : clip === other);
    if (last?.[0] === "tiles" && last[1] === this.number && sameClip(last[2])) last[3].push(type, x, y);
    else this.#effects.push(["tiles", this.number, clip && [...clip], [type, x, y]]);
  }

  /** Draws `source`, or that area of it, with its top left corner at (x, y). */
  blit(source, x, y, area = source.area) {
    this.#effects.push(["blit", this.number, source.number, ...area, x, y]);
  }

  /** A blit with blending off: transparent pixels replace what was there. */
  copy(source, x, y, area = source.area) {
    this.#effects.push(["copy", this.number, source.number, ...area, x, y]);
  }
}

/**
 * Extend this, and let the implementation draw on `this.screen` and on surfaces from `this.createSurface`.
 *
 * - `load({width, height, tiles})`: replace the map. Tile (x, y) has the type `tiles[y * width + x]`.
 * - `edit({x, y, tile})`: give one tile this type.
 * - `frame({x, y})`: draw one whole frame, with the camera here.
 */
export class ChunksAdapter extends PagelessAdapter {
  static suite = "chunks";
  screen = new Surface(0, ...this.params.viewports[0], this.session.effects);
  #surfaces = 0;

  createSurface(width, height) {
    this.session.effects.push(["create", ++this.#surfaces, width, height]);
    return new Surface(this.#surfaces, width, height, this.session.effects);
  }

  /** The screen has changed to this `{width, height}`. An engine may also just read its size in every frame. */
  resize() {}

  serveLoad({ width, height, tiles }) {
    return this.load({ width, height, tiles: tilesOf(tiles) });
  }

  serveResize({ width, height }) {
    Object.assign(this.screen, { width, height });
    return this.resize({ width, height });
  }
}
