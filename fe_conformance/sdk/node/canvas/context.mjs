// A canvas's 2D context. It holds no pixels: each call becomes an effect, or an error that names it.

import { around, boxOf, cut, isEmpty, isSame, moved, snap } from "./boxes.mjs";
import { Gradient, HARMLESS, PATH_CALLS, PIXEL_CALLS, STYLES } from "./inert.mjs";

/** The key under which a canvas or bitmap keeps its surface. An image without one is art. */
export const SURFACE = Symbol("surface");
export const DRAW_TILE = Symbol("drawTile");

const HALF_WIDTH = 32;
const HALF_HEIGHT = 16;
const ART_HINT =
  "If it paints a tile, redirect the painter to this.drawTile. If it paints a sprite sheet, make that inside this.art";

const allFinite = (...values) => values.every((value) => Number.isFinite(+value));

export class Context2D {
  #host;
  #x = 0;
  #y = 0;
  #clip = null;
  #path = [];
  #saved = [];

  /** `host` has `refuse(call, hint)`, `sprite(rectangle)` and `riseOf(type)`. */
  constructor(canvas, host) {
    this.canvas = canvas;
    this.#host = host;
    Object.assign(this, STYLES);
  }

  get #surface() {
    return this.canvas[SURFACE];
  }

  save() {
    const styles = {};
    for (const name in STYLES) styles[name] = this[name];
    this.#saved.push([styles, this.#x, this.#y, this.#clip]);
  }

  restore() {
    if (!this.#saved.length) return;
    let styles;
    [styles, this.#x, this.#y, this.#clip] = this.#saved.pop();
    Object.assign(this, styles);
  }

  /** What setting the canvas's size does to its context. */
  forget() {
    Object.assign(this, STYLES);
    [this.#x, this.#y, this.#clip, this.#path, this.#saved] = [0, 0, null, [], []];
  }

  reset() {
    this.forget();
    this.#surface.clear(this.#surface.box);
  }

  translate(x, y) {
    if (!allFinite(x, y)) return;
    this.#x += +x;
    this.#y += +y;
  }

  scale(x, y) {
    this.#onlyMove(`scale(${x}, ${y})`, [x, 0, 0, y, 0, 0]);
  }

  rotate(angle) {
    this.#onlyMove(`rotate(${angle})`, [1, angle, 0, 1, 0, 0]);
  }

  transform(...matrix) {
    this.#onlyMove(`transform(${matrix.join(", ")})`, matrix);
  }

  setTransform(...args) {
    const { a = 1, b = 0, c = 0, d = 1, e = 0, f = 0 } = args[0] ?? {};
    const matrix = args.length > 1 ? args : [a, b, c, d, e, f];
    if (allFinite(...matrix)) this.resetTransform();
    this.#onlyMove(`setTransform(${matrix.join(", ")})`, matrix);
  }

  resetTransform() {
    this.#x = this.#y = 0;
  }

  getTransform() {
    return { a: 1, b: 0, c: 0, d: 1, e: this.#x, f: this.#y };
  }

  beginPath() {
    this.#path = [];
  }

  closePath() {}

  rect(x, y, width, height) {
    if (allFinite(x, y, width, height)) this.#path.push(this.#boxAt(x, y, width, height));
  }

  clip(path) {
    this.#clip = cut(this.#onlyRectangle("clip", path), this.#clip);
  }

  fill(path) {
    this.#fill("fill", this.#onlyRectangle("fill", path));
  }

  fillRect(x, y, width, height) {
    if (allFinite(x, y, width, height)) this.#fill("fillRect", this.#boxAt(x, y, width, height));
  }

  clearRect(x, y, width, height) {
    if (allFinite(x, y, width, height)) this.#surface.clear(cut(this.#boxAt(x, y, width, height), this.#clip));
  }

  drawImage(image, ...args) {
    const count = args.length;
    if (typeof image !== "object" || !image || (count !== 2 && count !== 4 && count !== 8)) {
      throw new TypeError("drawImage takes an image and 2, 4 or 8 numbers");
    }
    for (let i = 0; i < count; i++) if (!Number.isFinite((args[i] = +args[i]))) return;
    if (count === 2) args.push(image.naturalWidth || image.width, image.naturalHeight || image.height);
    if (count < 8) args.unshift(0, 0, image.naturalWidth ?? image.width, image.naturalHeight ?? image.height);
    if (image[SURFACE]) this.#blit(image[SURFACE], args.slice(0, 4), args.slice(4));
    else this.#sprite(image, ...args);
  }

  [DRAW_TILE](type, x, y, clip = this.#clip) {
    if (!Number.isInteger(type)) throw new TypeError(`a tile's type is a whole number, and not ${String(type)}`);
    if (this.#replaces("a tile")) this.#surface.clear(cut(this.#surface.box, this.#clip));
    if (isFinite(x) && isFinite(y)) this.#surface.tile(type, snap(+x + this.#x), snap(+y + this.#y), clip);
  }

  #blit(source, from, to) {
    // The tolerance is for sizes that were worked out in two ways.
    if (Math.abs(from[2] - to[2]) + Math.abs(from[3] - to[3]) > 1e-6) {
      this.#host.refuse(`drawImage from ${from[2]}x${from[3]} to ${to[2]}x${to[3]}`, "A canvas cannot be scaled");
    }
    const [dx, dy] = [snap(to[0] + this.#x - from[0]), snap(to[1] + this.#y - from[1])];
    const surface = this.#surface;
    const reach = cut(surface.box, this.#clip);
    const image = cut(this.#boxAt(...to), moved(source.box, dx, dy));
    // A browser ignores a rectangle that misses its source. A source of size zero is a fault, for the harness to see.
    if (isEmpty(image) && !isEmpty(source.box)) return;
    const box = cut(image, reach);
    if (!this.#replaces("drawImage")) return surface.transfer("blit", source, box, dx, dy);
    // "copy" also empties all of the clip that the image does not cover.
    const backed = surface.opaque && !source.opaque;
    if (backed) surface.clear(box);
    surface.transfer(backed ? "blit" : "copy", source, box, dx, dy);
    for (const rest of around(reach, box)) surface.clear(rest);
  }

  #sprite(image, x, y, width, height, toX, toY, toWidth, toHeight) {
    const found = this.#host.sprite({ image, x, y, width, height });
    if (found === null) return;
    if (found === undefined || !toWidth || !toHeight) {
      const call = `drawImage of (${x}, ${y}, ${width}, ${height}) from ${image.src ?? "an art canvas"}`;
      if (found === undefined) this.#host.refuse(call, "Let the adapter's sprite() give that rectangle's tile type");
      this.#host.refuse(`${call} at size 0`, "An image has a size only if its file is a PNG");
    }
    const tile = typeof found === "object" ? found : { type: found };
    const centreX = toX + (tile.x ?? toWidth / 2);
    const centreY = toY + (tile.y ?? toHeight - HALF_HEIGHT);
    // A sprite shows no more of its tile than its rectangle holds.
    const rise = this.#host.riseOf(tile.type);
    const needed = this.#boxAt(centreX - HALF_WIDTH, centreY + HALF_HEIGHT, 2 * HALF_WIDTH, -2 * HALF_HEIGHT - rise);
    const shown = cut(needed, this.#boxAt(toX, toY, toWidth, toHeight));
    this[DRAW_TILE](tile.type, centreX, centreY, isSame(shown, needed) ? this.#clip : cut(shown, this.#clip));
  }

  #fill(call, box) {
    if (!isOpaque(this.fillStyle)) {
      const style = typeof this.fillStyle === "string" ? this.fillStyle : "a pattern or a translucent gradient";
      this.#host.refuse(`${call} with ${style}`, "Only a plain, opaque backdrop can be");
    }
    if (this.#replaces(call)) this.#surface.clear(cut(this.#surface.box, this.#clip));
    this.#surface.fill(cut(box, this.#clip));
  }

  /** Whether drawing replaces what is there. Any other blending is refused, as it could hide or fake a tile. */
  #replaces(call) {
    const { globalAlpha: alpha, globalCompositeOperation: operation } = this;
    if (alpha < 1) this.#host.refuse(`${call} with globalAlpha ${alpha}`, "Nothing is blended");
    if (operation !== "source-over" && operation !== "copy") {
      this.#host.refuse(`${call} with globalCompositeOperation "${operation}"`, "Nothing is blended");
    }
    return operation === "copy";
  }

  #boxAt(x, y, width, height) {
    return boxOf(+x + this.#x, +y + this.#y, +width, +height);
  }

  #onlyMove(call, [a, b, c, d, e, f]) {
    if (!allFinite(a, b, c, d, e, f)) return;
    if (+a !== 1 || +b !== 0 || +c !== 0 || +d !== 1) this.#host.refuse(call, "Only translation can be");
    this.translate(e, f);
  }

  #onlyRectangle(call, path) {
    const boxes = this.#path.filter((box) => !isEmpty(box));
    if (typeof path === "object") this.#host.refuse(`${call} with a Path2D`, ART_HINT);
    if (boxes.length > 1) this.#host.refuse(`${call} with ${boxes.length} rectangles`, "Is a beginPath missing?");
    return boxes[0] ?? [0, 0, 0, 0];
  }

  static {
    Object.assign(this.prototype, HARMLESS);
    for (const name of [...PATH_CALLS, ...PIXEL_CALLS]) {
      this.prototype[name] = function () {
        this.#host.refuse(name, ART_HINT);
      };
    }
  }
}

function isOpaque(style) {
  if (style instanceof Gradient) return style.colours.every(isOpaque);
  if (typeof style !== "string") return false;
  const colour = style.trim().toLowerCase();
  const hex = /^#(?:\w{3}(\w)|\w{6}(\w\w))$/.exec(colour);
  if (hex) return /^f+$/.test(hex[1] ?? hex[2]);
  const alpha = /(?:(?:,[^,]*){2},|\/)\s*([\d.]+)(%?)\s*\)$/.exec(colour);
  return alpha ? alpha[1] >= (alpha[2] ? 100 : 1) : colour !== "transparent";
}
