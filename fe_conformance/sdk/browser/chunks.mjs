// The adapter base of the `chunks` suite, for a page.

import { tilesOf } from "../node/chunks.mjs";
import { PageAdapter } from "./adapter.mjs";
import { Canvases, unwatched } from "./canvas/canvases.mjs";
import { Fault } from "./errors.mjs";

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
  #mapBytes = 0;
  #screen = null;
  /** The screen's count of sizings when it was last fitted here. Null if it is the game's own canvas. */
  #fittedAt = null;
  #canvases = new Canvases(this.session.effects, {
    sprite: (rectangle) => this.sprite(rectangle),
    riseOf: (type) => (this.params.tall_types.includes(type) ? this.params.elevation : 0),
  });

  constructor(session) {
    super(session);
    this.page.viewport = this.params.viewports[0];
    this.page.prepare.push((window) => this.#canvases.watch(window));
  }

  /** The canvas that the player sees: the one that is assigned, or the page's only one, or else a new one. */
  get screen() {
    if (!this.#findScreen()) {
      this.screen = this.page.document.body.appendChild(this.page.document.createElement("canvas"));
      this.#fitScreen();
    }
    return this.#screen;
  }

  set screen(canvas) {
    if (!canvas?.getContext) throw new TypeError(`this.screen must be a canvas, and not ${canvas}`);
    if (this.#screen) this.#canvases.exempt(this.#screen, false);
    this.#canvases.exempt(canvas, true);
    [this.#screen, this.#fittedAt] = [canvas, null];
  }

  /**
   * Which tile the rectangle `{image, x, y, width, height}` of an image shows: its type, or null for a decoration.
   * The diamond is taken to lie at the sprite's bottom, in the middle. If not, give `{type, x, y}` with its centre.
   */
  sprite() {}

  /** Draws a tile of this type on a 2D context, with its diamond centred on (x, y). */
  drawTile(context, type, x, y) {
    const recorder = this.#canvases.recorderOf(context);
    if (!recorder) throw new TypeError("drawTile takes a 2D context of the page, a tile's type, x and y");
    recorder.tile(type, +x, +y);
    if (globalThis.feHeaded && type) showTile(context, type, x, y);
  }

  /** Art takes any call, and no memory. Give a canvas, or a function, which may be async, that makes some. */
  art(make) {
    const canvases = this.#canvases;
    const done = (made) => {
      if (made?.getContext && made !== this.#screen) canvases.exempt(made, false);
      return made;
    };
    if (typeof make !== "function") return done(make);
    canvases.makingArt++;
    let made;
    try {
      made = make();
      if (typeof made?.then !== "function") return done(made);
      return Promise.resolve(made).then(done).finally(() => canvases.makingArt--);
    } finally {
      if (typeof made?.then !== "function") canvases.makingArt--;
    }
  }

  /** Follows the window's `resize` event. Override it for a game that must be told the new `{width, height}`. */
  resize() {}

  async serveLoad({ width, height, tiles }) {
    this.#mapBytes = Math.max(this.#mapBytes, tiles.length);
    this.#canvases.ledger.recount();
    // The page's own array type, so that the game's `instanceof` holds.
    await this.load({ width, height, tiles: new this.page.window.Uint8Array(tilesOf(tiles)) });
  }

  async serveResize({ width, height }) {
    const resized = this.page.resize(width, height);
    // A game that sizes its canvas must find it as it left it, or it may not notice the change.
    if (this.#fittedAt && this.#fittedAt === this.#canvases.surfaceOf(this.#screen).sizings) this.#fitScreen();
    await resized;
    await this.resize({ width, height });
  }

  async serveFrame(camera) {
    await this.frame(camera);
    const screen = this.#findScreen();
    if (!screen) throw new Fault("the page has no one canvas that is plainly the screen. Set this.screen in start()");
    const surface = this.#canvases.surfaceOf(screen);
    const [width, height] = this.page.viewport;
    if (surface.unseen) surface.paint(`a screen that ${surface.unseen} draws`);
    else if (surface.width !== width || surface.height !== height) {
      surface.paint(`a screen of ${surface.width}x${surface.height} in a viewport of ${width}x${height}`);
    } else if (this.#shownCanvases().some((canvas) => canvas !== screen)) {
      surface.paint("a second canvas that the page shows, and that the adapter does not call art");
    }
  }

  beforeReply() {
    this.#findScreen();
    // Start-up is judged together with the first map, which has not come yet.
    const mapBytes = this.#mapBytes || this.params.width * this.params.height;
    return this.#canvases.ledger.settle(this.params.ram_bytes - mapBytes);
  }

  #findScreen() {
    const shown = this.#screen ? [] : this.#shownCanvases();
    if (shown.length === 1) this.screen = shown[0];
    return this.#screen;
  }

  #shownCanvases() {
    const all = [...this.page.document.getElementsByTagName("canvas")];
    return all.filter((it) => it === this.#screen || (this.#canvases.surfaceOf(it) && it.checkVisibility()));
  }

  #fitScreen() {
    [this.#screen.width, this.#screen.height] = this.page.viewport;
    this.#fittedAt = this.#canvases.surfaceOf(this.#screen).sizings;
  }
}

/** For a person to look at. */
function showTile(context, type, x, y) {
  const { save, fill, restore } = unwatched(context);
  save.call(context);
  context.fillStyle = `hsl(${type * 55} 45% 45%)`;
  fill.call(context, new Path2D(`M ${x - 32} ${y} l 32 -16 l 32 16 l -32 16 z`));
  restore.call(context);
}
