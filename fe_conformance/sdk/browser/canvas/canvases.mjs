// Watches a page's real canvases: which exist, how large they are, and what is drawn on them.

import { afterSetting, wrap } from "../work.mjs";
import { boxOf, cut } from "./boxes.mjs";
import { Recorder } from "./recorder.mjs";
import { Ledger, ScreenSurface, Surface } from "./surfaces.mjs";

const RECORDED = "save restore reset beginPath rect clip fill fillRect clearRect drawImage".split(" ");
const BENDING = ["moveTo", "lineTo", "arc", "arcTo", "ellipse", "bezierCurveTo", "quadraticCurveTo", "roundRect"];
const UNDESCRIBED = ["stroke", "strokeRect", "fillText", "strokeText", "putImageData", "drawFocusIfNeeded"];

// The browser gives every colour back as "#rrggbb", or with an alpha only if that is below 1.
const isOpaqueColour = (colour) => !colour.startsWith("rgba") && !colour.includes("/");
let palette;

/** Calls `after` with the object, the arguments and the result, whenever the browser's own method has returned. */
function afterCalling(prototype, name, after) {
  wrap(prototype, name, (self, original, args) => {
    const result = original.apply(self, args);
    after(self, args, result);
    return result;
  });
}

/** A context's methods as this window has them, whose calls make no effects. */
export const unwatched = (context) => globalThis[context[Symbol.toStringTag]].prototype;

export class Canvases {
  /** While this is above 0, each canvas that is seen for the first time is art. */
  makingArt = 0;
  /** By canvas or bitmap. Art has null. */
  #surfaces = new WeakMap();
  /** By 2D context, and by its canvas. */
  #recorders = new WeakMap();
  #opaqueGradients = new WeakMap();
  /** Kept for art too, which may yet turn out to be the screen. */
  #contexts = new WeakMap();
  #wiping = false;

  constructor(effects, { sprite, riseOf }) {
    Object.assign(this, { ledger: new Ledger(effects), sprite, riseOf });
  }

  /** Null for art, and for any image that is no canvas and was not made from one. */
  surfaceOf(image) {
    let surface = this.#surfaces.get(image);
    if (surface === undefined) {
      surface = image.getContext && !this.makingArt ? new Surface(this.ledger, image.width, image.height) : null;
      this.#surfaces.set(image, surface);
    }
    return surface;
  }

  recorderOf(context) {
    return this.#recorders.get(context);
  }

  isOpaque(style) {
    return typeof style === "string" ? isOpaqueColour(style) : this.#opaqueGradients.get(style);
  }

  /** From now on this canvas is the screen, or else art. */
  exempt(canvas, isScreen) {
    const surface = this.#surfaces.get(canvas);
    if (surface) this.ledger.withdraw(surface, isScreen);
    const screen = isScreen ? new ScreenSurface(this.ledger, canvas.width, canvas.height) : null;
    this.#surfaces.set(canvas, screen && Object.assign(screen, this.#contexts.get(canvas)));
  }

  watch(window) {
    for (const { prototype } of [window.HTMLCanvasElement, window.OffscreenCanvas]) this.#watchCanvas(prototype);
    for (const { prototype } of [window.CanvasRenderingContext2D, window.OffscreenCanvasRenderingContext2D]) {
      const record = (name, how) => afterCalling(prototype, name, (self, args) => how(this.#recorders.get(self), args));
      for (const name of RECORDED) record(name, (recorder, args) => recorder[name](...args));
      afterCalling(prototype, "drawImage", (context) => this.#wipeSoon(context));
      for (const name of BENDING) record(name, (recorder) => recorder.bendPath());
      for (const name of UNDESCRIBED) record(name, (recorder) => recorder.surface?.paint(name));
    }
    afterCalling(window.CanvasGradient.prototype, "addColorStop", (gradient, [, colour]) => {
      (palette ??= new OffscreenCanvas(1, 1).getContext("2d")).fillStyle = colour;
      const soFar = this.#opaqueGradients.get(gradient) ?? true;
      this.#opaqueGradients.set(gradient, soFar && isOpaqueColour(palette.fillStyle));
    });
    afterCalling(window.ImageBitmap.prototype, "close", (bitmap) => this.#surfaces.get(bitmap)?.resize(0, 0));
    wrap(window, "createImageBitmap", (_, create, args) => {
      const made = create.apply(window, args);
      const copy = this.#copyOf(...args);
      return made.then((bitmap) => {
        if (copy && (copy.width !== bitmap.width || copy.height !== bitmap.height)) {
          copy.resize(bitmap.width, bitmap.height);
          copy.paint("createImageBitmap with a new size");
        }
        this.#surfaces.set(bitmap, copy);
        return bitmap;
      });
    });
  }

  #watchCanvas(prototype) {
    for (const side of ["width", "height"]) afterSetting(prototype, side, (canvas) => this.#sized(canvas));
    for (const name of ["setAttribute", "removeAttribute"]) {
      afterCalling(prototype, name, (canvas, [side]) => /^(width|height)$/i.test(side) && this.#sized(canvas));
    }
    afterCalling(prototype, "getContext", (canvas, [kind], context) => {
      if (!context || this.#contexts.has(canvas)) return;
      if (kind !== "2d") return this.#taken(canvas, { unseen: kind.includes("webgl") ? "WebGL" : kind });
      const recorder = new Recorder(context, this);
      this.#recorders.set(context, recorder).set(canvas, recorder);
      this.#taken(canvas, { opaque: context.getContextAttributes?.().alpha === false });
    });
    afterCalling(prototype, "transferControlToOffscreen", (canvas) => this.#taken(canvas, { unseen: "a worker" }));
    afterCalling(prototype, "transferToImageBitmap", (canvas, _, bitmap) => {
      const surface = this.surfaceOf(canvas);
      if (!surface) return;
      const next = Object.assign(new Surface(this.ledger, canvas.width, canvas.height), this.#contexts.get(canvas));
      this.#surfaces.set(bitmap, surface).set(canvas, next);
    });
  }

  /**
   * The browser paints a task's calls when it ends, unless a later call covers them. Painting the screen is most of
   * a frame's cost, and without a window nobody sees it. So it is cleared now, as it is before the next frame anyway.
   */
  #wipeSoon(context) {
    if (this.#wiping || globalThis.feHeaded || !(this.surfaceOf(context.canvas) instanceof ScreenSurface)) return;
    this.#wiping = true;
    queueMicrotask(() => {
      this.#wiping = false;
      const { save, resetTransform, clearRect, restore } = unwatched(context);
      save.call(context);
      resetTransform.call(context);
      clearRect.call(context, 0, 0, context.canvas.width, context.canvas.height);
      restore.call(context);
    });
  }

  /** It has a context, and so holds memory. */
  #taken(canvas, traits) {
    this.#contexts.set(canvas, traits);
    const surface = this.surfaceOf(canvas);
    if (surface) Object.assign(surface, traits).reserve();
  }

  #sized(canvas) {
    const surface = this.surfaceOf(canvas);
    this.#recorders.get(canvas)?.forget();
    surface?.resize(canvas.width, canvas.height);
    if (this.#contexts.has(canvas)) surface?.reserve();
  }

  /** A bitmap has the pixels that its source had at the call. */
  #copyOf(image, ...rest) {
    const source = Object(image) === image && this.surfaceOf(image);
    if (!source || this.makingArt) return null;
    const [left, top, right, bottom] = rest.length < 4 ? source.box : boxOf(...rest.slice(0, 4).map((it) => it | 0));
    const copy = new Surface(this.ledger, right - left, bottom - top);
    if (source.unseen || rest.at(-1)?.imageOrientation === "flipY") copy.paint("createImageBitmap");
    else copy.transfer("copy", source, cut(copy.box, boxOf(-left, -top, source.width, source.height)), -left, -top);
    return copy;
  }
}
