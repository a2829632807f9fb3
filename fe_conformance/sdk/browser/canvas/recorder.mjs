// Turns the calls on one real 2D context into effects. It runs after each call, and reads the context's own state.

import { around, boxOf, cut, isEmpty, isSame, moved, snap } from "./boxes.mjs";

const HALF_WIDTH = 32;
const HALF_HEIGHT = 16;
/** In place of a path or a clip that is not one upright rectangle. */
const IRREGULAR = Symbol("irregular");
const NO_SHADOW = "rgba(0, 0, 0, 0)";

const allFinite = (values) => values.every(Number.isFinite);

export class Recorder {
  #context;
  #canvases;
  #clip = null;
  #path = null;
  #saved = [];

  constructor(context, canvases) {
    this.#context = context;
    this.#canvases = canvases;
  }

  /** Null while its canvas is art. */
  get surface() {
    return this.#canvases.surfaceOf(this.#context.canvas);
  }

  save() {
    this.#saved.push(this.#clip);
  }

  restore() {
    if (this.#saved.length) this.#clip = this.#saved.pop();
  }

  /** What setting the canvas's size does to its context. */
  forget() {
    [this.#clip, this.#path, this.#saved] = [null, null, []];
  }

  reset() {
    this.forget();
    this.surface?.clear(this.surface.box);
  }

  beginPath() {
    this.#path = null;
  }

  bendPath() {
    this.#path = IRREGULAR;
  }

  rect(...args) {
    const box = this.#boxOf(args);
    if (box === IRREGULAR || (box && !isEmpty(box))) this.#path = this.#path ? IRREGULAR : box;
  }

  clip(path) {
    const box = this.#shape(path);
    this.#clip = box === IRREGULAR || this.#clip === IRREGULAR ? IRREGULAR : cut(box, this.#clip);
  }

  fill(path) {
    this.#fill("fill", this.#shape(path));
  }

  fillRect(...args) {
    this.#fill("fillRect", this.#boxOf(args));
  }

  clearRect(...args) {
    const box = this.#boxOf(args);
    if (box === IRREGULAR || this.#clip === IRREGULAR) this.surface?.paint("clearRect of a shape");
    else if (box) this.surface?.clear(cut(box, this.#clip));
  }

  drawImage(image, ...args) {
    const { surface } = this;
    const numbers = args.slice(0, 8).map(Number);
    if (!surface || !allFinite(numbers)) return;
    const whole = [0, 0, image.naturalWidth ?? image.width, image.naturalHeight ?? image.height];
    // An image that has not loaded draws nothing.
    if (!whole[2] || !whole[3]) return;
    const from = numbers.length === 8 ? numbers.splice(0, 4) : whole;
    const to = numbers.length === 2 ? [...numbers, whole[2], whole[3]] : numbers;
    const source = this.#canvases.surfaceOf(image);
    if (source) this.#blit(surface, source, from, to);
    else this.#sprite(surface, image, from, to);
  }

  /** Draws a tile with its diamond centred on (x, y), and no more of it than `within` holds. */
  tile(type, x, y, within = null) {
    if (!Number.isInteger(type)) throw new TypeError(`a tile's type is a whole number, and not ${String(type)}`);
    const { surface } = this;
    if (!surface || !allFinite([x, y])) return;
    const { a, b, c, d, e, f } = this.#context.getTransform();
    if (a !== 1 || b || c || d !== 1) return surface.paint("a tile that is scaled or turned");
    const how = this.#blending(surface, "a tile");
    if (!how) return;
    if (how === "copy") surface.clear(cut(surface.box, this.#clip));
    const clip = within ? cut(boxOf(within[0] + e, within[1] + f, within[2], within[3]), this.#clip) : this.#clip;
    surface.tile(type, snap(x + e), snap(y + f), clip);
  }

  #blit(surface, source, from, to) {
    if (source.unseen) return surface.paint(`drawImage of a canvas that ${source.unseen} draws`);
    const { a, b, c, d, e, f } = this.#context.getTransform();
    // The tolerance is for sizes that were worked out in two ways.
    if (b || c || a < 0 || d < 0 || Math.abs(from[2] - a * to[2]) + Math.abs(from[3] - d * to[3]) > 1e-6) {
      return surface.paint("drawImage of a canvas that is scaled or turned");
    }
    const how = this.#blending(surface, "drawImage");
    if (!how) return;
    const [left, top] = [a * to[0] + e, d * to[1] + f];
    const [dx, dy] = [snap(left - from[0]), snap(top - from[1])];
    const reach = cut(surface.box, this.#clip);
    const image = cut(boxOf(left, top, from[2], from[3]), moved(source.box, dx, dy));
    // A browser ignores a rectangle that misses its source.
    if (isEmpty(image)) return;
    const box = cut(image, reach);
    if (how !== "copy") return surface.transfer("blit", source, box, dx, dy);
    // "copy" also empties all of the clip that the image does not cover.
    const backed = surface.opaque && !source.opaque;
    if (backed) surface.clear(box);
    surface.transfer(backed ? "blit" : "copy", source, box, dx, dy);
    for (const rest of around(reach, box)) surface.clear(rest);
  }

  #sprite(surface, image, [x, y, width, height], to) {
    const found = this.#canvases.sprite({ image, x, y, width, height });
    if (found === null) return;
    if (found === undefined) {
      const rectangle = `(${x}, ${y}, ${width}, ${height}) of ${image.src?.split("/").pop().slice(0, 40) ?? "art"}`;
      return surface.paint(`drawImage of ${rectangle}, for which the adapter's sprite() gives no tile type`);
    }
    const tile = typeof found === "object" ? found : { type: found };
    const centreX = to[0] + (tile.x ?? to[2] / 2);
    const centreY = to[1] + (tile.y ?? to[3] - HALF_HEIGHT);
    // A sprite shows no more of its tile than its rectangle holds.
    const rise = this.#canvases.riseOf(tile.type);
    const needed = boxOf(centreX - HALF_WIDTH, centreY + HALF_HEIGHT, 2 * HALF_WIDTH, -2 * HALF_HEIGHT - rise);
    this.tile(tile.type, centreX, centreY, isSame(cut(needed, boxOf(...to)), needed) ? null : to);
  }

  #fill(call, box) {
    const { surface } = this;
    if (!surface || !box) return;
    if (box === IRREGULAR) return surface.paint(`${call} of a shape`);
    const style = this.#context.fillStyle;
    if (!this.#canvases.isOpaque(style)) {
      return surface.paint(`${call} with ${typeof style === "string" ? style : "a pattern or a translucent gradient"}`);
    }
    const how = this.#blending(surface, call);
    if (how === "copy") surface.clear(cut(surface.box, this.#clip));
    if (how) surface.fill(cut(box, this.#clip));
  }

  /** "source-over" or "copy". Any other way of drawing could hide or fake a tile, so it is reported, and gives null. */
  #blending(surface, call) {
    const context = this.#context;
    const { globalAlpha: alpha, globalCompositeOperation: operation, filter } = context;
    const shadow = context.shadowBlur || context.shadowOffsetX || context.shadowOffsetY;
    let trouble = null;
    if (alpha < 1) trouble = `globalAlpha ${alpha}`;
    else if (operation !== "source-over" && operation !== "copy") trouble = `globalCompositeOperation ${operation}`;
    else if (filter !== "none") trouble = `the filter ${filter}`;
    else if (shadow && context.shadowColor !== NO_SHADOW) trouble = "a shadow";
    else if (this.#clip === IRREGULAR) trouble = "a clip that is no rectangle";
    if (trouble) surface.paint(`${call} with ${trouble}`);
    return trouble ? null : operation;
  }

  #shape(path) {
    return typeof path === "object" ? IRREGULAR : (this.#path ?? [0, 0, 0, 0]);
  }

  /** A rectangle's pixels, or null if the browser ignores the call. */
  #boxOf(args) {
    const [x, y, width, height] = args.map(Number);
    if (!allFinite([x, y, width, height])) return null;
    const { a, b, c, d, e, f } = this.#context.getTransform();
    return b || c ? IRREGULAR : boxOf(a * x + e, d * y + f, a * width, d * height);
  }
}
