// The canvases whose drawing the `chunks` suite judges.

import { Element } from "../browser/elements.mjs";
import { Context2D, SURFACE } from "./context.mjs";
import { Surface } from "./surfaces.mjs";

/** A canvas drops a size's fraction, and takes the default in place of a negative one. */
const side = (value, fallback) => ((value | 0) < 0 ? fallback : value | 0);

export class Bitmap {
  constructor(surface) {
    this[SURFACE] = surface;
  }

  get width() {
    return this[SURFACE].width;
  }

  get height() {
    return this[SURFACE].height;
  }

  close() {
    this[SURFACE].resize(0, 0);
  }
}

export class Canvas extends Element {
  /** Whether `width` or `height` was ever set. */
  wasSized = false;
  #host;
  #context = null;

  constructor(page, host, surface = new Surface(host.ledger, 300, 150)) {
    super(page, "canvas");
    this.#host = host;
    this[SURFACE] = surface;
  }

  get width() {
    return this[SURFACE].width;
  }

  set width(value) {
    this.#resize(side(value, 300), this.height);
  }

  get height() {
    return this[SURFACE].height;
  }

  set height(value) {
    this.#resize(this.width, side(value, 150));
  }

  /** Null for WebGL, as in a browser that lacks it. */
  getContext(kind, options) {
    if (kind !== "2d") return null;
    if (!this.#context) {
      this.#context = new Context2D(this, this.#host);
      this[SURFACE].opaque = options?.alpha === false;
      this[SURFACE].reserve();
    }
    return this.#context;
  }

  transferToImageBitmap() {
    const surface = this[SURFACE];
    this[SURFACE] = new Surface(this.#host.ledger, surface.width, surface.height);
    this[SURFACE].opaque = surface.opaque;
    return new Bitmap(surface);
  }

  #resize(width, height) {
    this.wasSized = true;
    this[SURFACE].resize(width, height);
    this.#context?.forget();
    if (this.#context) this[SURFACE].reserve();
  }

  static {
    for (const name of ["toDataURL", "toBlob", "convertToBlob", "transferControlToOffscreen"]) {
      this.prototype[name] = function () {
        this.#host.refuse(name, "A canvas has no pixels here");
      };
    }
  }
}
