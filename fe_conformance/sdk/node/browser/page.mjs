// Stands in for one browser tab. Each has globals of its own, so nothing that a game keeps outlives its case.

import { readFileSync, realpathSync } from "node:fs";
import { dirname, resolve, sep } from "node:path";
import { pathToFileURL } from "node:url";
import vm from "node:vm";

import { ImageData, Path2D } from "../canvas/inert.mjs";
import { Element, InertCanvas, PageImage, createDocument } from "./elements.mjs";
import { PageEvent, listenOn } from "./events.mjs";
import { Loader, isFile } from "./loader.mjs";
import { storageOver } from "./storage.mjs";
import { FRAME_MS, installTimers } from "./timers.mjs";

const SAME_AS_NODE = [
  ...["console", "atob", "btoa", "queueMicrotask", "structuredClone", "crypto", "DOMException", "AbortController"],
  ...["TextEncoder", "TextDecoder", "URL", "URLSearchParams", "Blob"],
];

let adapterFolder;

class InertObserver {
  observe() {}
  unobserve() {}
  disconnect() {}
}

export class Page {
  /** The folder that stands for the site's root. Files are named from here. It starts as the adapter's folder. */
  root = (adapterFolder ??= dirname(realpathSync(process.argv[1])));
  /** An import map: for a module's name, the file that stands for it. */
  imports = {};
  /** Where canvases come from. A suite that judges drawing replaces it. */
  canvases = {
    create: () => new InertCanvas(this),
    find: () => new InertCanvas(this),
    bitmapOf: (image) => image,
  };
  // Without this constant, every use of a global goes through an interceptor and takes 40 times as long.
  #context = vm.createContext(vm.constants.DONT_CONTEXTIFY);
  #elements = new Map();
  #loader;
  #clock;

  /** `store` backs `localStorage`, and `report` takes each exception that escapes a listener. */
  constructor({ clock, report, store = new Map(), viewport = [390, 844] }) {
    this.#clock = clock;
    this.report = report;
    this.window = listenOn(this.evaluate("globalThis"), report);
    this.document = createDocument(this);
    this.#loader = new Loader(this.#context, this);
    installTimers(this.#context, this.window, clock);
    this.#installGlobals(store, viewport);
  }

  /** Runs classic scripts in order, as `<script src>` does. */
  script(...files) {
    for (const file of files) this.#loader.script(this.locate(file));
  }

  /** Runs an ES module with its imports, and gives its exports. */
  async import(file) {
    return (await this.#loader.module(this.locate(file))).namespace;
  }

  /** The value of some code. A script's top-level `const`, `let` and `class` are in reach here, and not on `window`. */
  evaluate(code) {
    return vm.runInContext(code, this.#context);
  }

  /** Puts `replacement` in place of the function that this file declares as `name`. Call it before the file loads. */
  redirect(file, name, replacement) {
    this.#loader.redirect(this.locate(file), name, replacement);
  }

  /** Makes `querySelector(selector)` give this element. "#game" also answers `getElementById("game")`. */
  place(selector, element) {
    this.#elements.set(selector, element);
  }

  /** There is no HTML, so whatever the game looks for is there. It may be a canvas. */
  find(selector) {
    if (!this.#elements.has(selector)) this.place(selector, this.canvases.find(selector));
    return this.#elements.get(selector);
  }

  /** Fires `DOMContentLoaded` and `load`, once, and lets images load. It follows `start` if that has not called it. */
  async ready() {
    if (this.document.readyState !== "loading") return;
    this.document.readyState = "interactive";
    this.#fireOnBoth("DOMContentLoaded");
    await new Promise(setImmediate);
    this.document.readyState = "complete";
    this.window.dispatchEvent(new PageEvent("load"));
    await new Promise(setImmediate);
  }

  /** Advances the clock to the next animation frame, and runs it. */
  nextFrame() {
    return this.#clock.advance(FRAME_MS - (this.#clock.now % FRAME_MS));
  }

  resize(width, height) {
    Object.assign(this.window, { innerWidth: width, innerHeight: height });
    this.window.dispatchEvent(new PageEvent("resize"));
  }

  /** Fires what a browser fires when its tab is closed. No timer runs after that. */
  close() {
    this.window.dispatchEvent(new PageEvent("beforeunload"));
    Object.assign(this.document, { hidden: true, visibilityState: "hidden" });
    this.#fireOnBoth("visibilitychange");
    this.window.dispatchEvent(new PageEvent("pagehide", { persisted: false }));
    this.window.dispatchEvent(new PageEvent("unload"));
  }

  locate(file) {
    return new URL(String(file).replace(/^\/+/, ""), pathToFileURL(resolve(this.root) + sep));
  }

  /** The bytes at an address, or null unless it is a file. A page has no network. */
  asset(address) {
    const url = this.locate(address);
    return isFile(url) ? readFileSync(url) : null;
  }

  #fireOnBoth(type) {
    for (const target of [this.document, this.window]) target.dispatchEvent(new PageEvent(type));
  }

  #installGlobals(store, [width, height]) {
    const { window, document } = this;
    const page = this;
    for (const name of SAME_AS_NODE) window[name] = globalThis[name];
    Object.assign(window, {
      window,
      self: window,
      document,
      innerWidth: width,
      innerHeight: height,
      devicePixelRatio: 1,
      navigator: { userAgent: "fe-conformance", language: "en", maxTouchPoints: 0 },
      location: new URL("http://localhost/"),
      localStorage: storageOver(store),
      sessionStorage: storageOver(new Map()),
      Event: PageEvent,
      CustomEvent: PageEvent,
      EventTarget: function EventTarget() {
        listenOn(this, page.report);
      },
      HTMLElement: Element,
      ResizeObserver: InertObserver,
      ImageData,
      Path2D,
      Image: function Image(width, height) {
        return new PageImage(page, width, height);
      },
      OffscreenCanvas: function OffscreenCanvas(width, height) {
        return Object.assign(page.canvases.create(), { width, height });
      },
      createImageBitmap: async (...args) => this.canvases.bitmapOf(...args),
      matchMedia: (media) => listenOn({ media, matches: false }, this.report),
      getComputedStyle: (element) => element.style,
      fetch: async (address) => {
        const bytes = this.asset(address);
        return new Response(bytes, { status: bytes ? 200 : 404 });
      },
    });
  }
}
