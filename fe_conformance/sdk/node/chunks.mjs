// The host and the adapter base of the `chunks` suite.

import { PageAdapter } from "./browser/adapter.mjs";
import { Element, InertCanvas } from "./browser/elements.mjs";
import { Page } from "./browser/page.mjs";
import { Bitmap, Canvas } from "./canvas/canvas.mjs";
import { DRAW_TILE, SURFACE } from "./canvas/context.mjs";
import { Ledger, ScreenSurface, Surface } from "./canvas/surfaces.mjs";
import { Clock } from "./clock.mjs";

const ZERO = 48;

/**
 * Extend this, load the game into `this.page`, and let it draw on the canvas `this.screen`.
 *
 * - `load({width, height, tiles})`: replace the map. Tile (x, y) has the type `tiles[y * width + x]`.
 * - `edit({x, y, tile})`: give one tile this type.
 * - `frame({x, y})`: draw one whole frame, with the camera here.
 *
 * Art is not judged. Say which tile each sprite is in `sprite`, or redirect the game's tile painter to `drawTile`.
 */
export class ChunksAdapter extends PageAdapter {
  static suite = "chunks";
  #viewport = this.params.viewports[0];
  #mapBytes = 0;
  #makingArt = 0;
  #host = {
    ledger: new Ledger(this.session.effects),
    sprite: (rectangle) => this.sprite(rectangle),
    riseOf: (type) => (this.params.tall_types.includes(type) ? this.params.elevation : 0),
    refuse: (call, hint) => {
      const error = new Error(`${call} cannot be modelled. ${hint}`);
      // A game that catches this must not go on to a verdict about a picture that was never drawn.
      this.session.fail(error);
      throw error;
    },
  };

  clock = new Clock();
  /** The canvas that the player sees. */
  screen = new Canvas(this.page, this.#host, this.#screenSurface());

  /**
   * Which tile the rectangle `{image, x, y, width, height}` of an image shows: its type, or null for a decoration.
   * The diamond is taken to lie at the sprite's bottom, in the middle. If not, give `{type, x, y}` with its centre.
   */
  sprite() {}

  /** Draws a tile of this type on a 2D context, with its diamond centred on (x, y). */
  drawTile(context, type, x, y) {
    if (context?.canvas instanceof InertCanvas) return;
    if (!context?.[DRAW_TILE]) throw new TypeError("drawTile takes a 2D context, a tile's type, x and y");
    context[DRAW_TILE](type, x, y);
  }

  /** Runs `make`, which may be async. The canvases that it creates are art: they take any call, and no memory. */
  art(make) {
    const done = () => this.#makingArt--;
    this.#makingArt++;
    let made;
    try {
      made = make();
      return typeof made?.then === "function" ? Promise.resolve(made).finally(done) : made;
    } finally {
      if (typeof made?.then !== "function") done();
    }
  }

  /** Follows the window's `resize` event. Override it for a game that must be told the new `{width, height}`. */
  resize() {}

  openPage() {
    const page = new Page({ clock: this.clock, viewport: this.#viewport, report: this.session.fail });
    page.canvases = {
      create: () => (this.#makingArt ? new InertCanvas(page) : new Canvas(page, this.#host)),
      find: (selector) => Object.assign(new Element(page, "div"), { getContext: () => this.#unplaced(selector) }),
      bitmapOf: (image, ...crop) => this.#bitmapOf(image, crop),
    };
    return page;
  }

  async serveLoad({ width, height, tiles }) {
    const types = Buffer.from(tiles, "latin1");
    for (let i = 0; i < types.length; i++) types[i] -= ZERO;
    this.#mapBytes = Math.max(this.#mapBytes, types.length);
    this.#host.ledger.recount();
    // The page's own array type, so that the game's `instanceof` holds.
    await this.load({ width, height, tiles: new this.page.window.Uint8Array(types) });
  }

  async serveResize({ width, height }) {
    this.#viewport = [width, height];
    // A game that sizes its canvas must find it as it left it, or it may not notice the change.
    if (!this.screen.wasSized) Object.assign(this.screen, { width, height, wasSized: false });
    this.page.resize(width, height);
    await this.resize({ width, height });
  }

  beforeReply() {
    // Start-up is judged together with the first map, which has not come yet.
    const mapBytes = this.#mapBytes || this.params.width * this.params.height;
    return this.#host.ledger.settle(this.params.ram_bytes - mapBytes);
  }

  #screenSurface() {
    return new ScreenSurface(this.#host.ledger, ...this.#viewport, (width, height) => {
      if (width === this.#viewport[0] && height === this.#viewport[1]) return;
      const call = `drawing on a ${width}x${height} screen in a ${this.#viewport.join("x")} viewport`;
      this.#host.refuse(call, "Let the adapter's resize() give the game's canvas the new size");
    });
  }

  #unplaced(selector) {
    const name = JSON.stringify(selector);
    this.#host.refuse(`getContext on ${name}`, `If that is the screen, call this.page.place(${name}, this.screen)`);
  }

  #bitmapOf(image, crop) {
    if (crop.length > 1) this.#host.refuse("createImageBitmap of a part of an image", "Only a whole one can be");
    if (!image[SURFACE]) return image;
    const copy = new Surface(this.#host.ledger, image.width, image.height);
    copy.transfer("copy", image[SURFACE], copy.box, 0, 0);
    return new Bitmap(copy);
  }
}
