// One instance of the game: an iframe with globals and modules of its own, which no later case inherits.

import { Fault, captureConsole, errorOf } from "./errors.mjs";
import { allowRedirect, setRoot, textOf, urlOf } from "./site.mjs";
import { installTimers, untilFrame } from "./timers.mjs";
import { Work } from "./work.mjs";

// Dialogs would block, and neither a new window nor this tab is the game's to navigate.
const SANDBOX = "allow-scripts allow-same-origin allow-forms allow-pointer-lock allow-orientation-lock";
const BLANK = '<!doctype html><base href="/"><body style="margin: 0">';

export class Page {
  /** An import map: for a module's name, the file that stands for it. */
  imports = {};
  /** Origins such as a font's or an advertiser's. A request for one is still blocked, but is no fault. */
  ignoredOrigins = [];
  /** Each is called with the page's window before its first line runs. */
  prepare = [];
  /** Its width and height. Once the page is open, call `resize`. */
  viewport = [390, 844];
  work = new Work();
  #clock;
  #fail;
  #root = ".";
  #frame = null;
  #window = null;
  #redirects = {};
  #loaded = new Set();
  #mapped = new Set();
  #loading = null;
  #script = null;

  constructor(clock, fail) {
    this.#clock = clock;
    this.#fail = fail;
  }

  /** The folder that stands for the site's root, named from the adapter's. */
  set root(folder) {
    setRoot((this.#root = String(folder)));
  }

  get root() {
    return this.#root;
  }

  /** Unless `open` comes first, its first use makes an empty document. */
  get window() {
    if (!this.#frame) {
      const { contentWindow, contentDocument } = this.#addFrame();
      // The document is left open, so that scripts find it loading, as they would in their own page.
      contentDocument.open();
      contentDocument.write(BLANK);
      this.#watch(contentWindow);
    }
    return this.#window;
  }

  get document() {
    return this.window.document;
  }

  /** Loads the game's own page, up to its `load` event. */
  async open(file = "index.html") {
    if (this.#frame) throw new Error("page.open must be the first use of the page. For earlier work, see page.prepare");
    setRoot(this.#root);
    textOf(urlOf(file));
    const frame = this.#addFrame(urlOf(file));
    await new Promise((loaded) => frame.addEventListener("load", loaded, { once: true }));
    if (!this.#window) throw new Error(`${file} is no HTML page`);
    await this.settle();
  }

  /** Runs classic scripts in order, as `<script src>` does. */
  script(...files) {
    for (const url of files.map(urlOf)) {
      const script = this.document.createElement("script");
      script.text = `${textOf(url)}\n//# sourceURL=${url}`;
      // Libraries find their own files by it.
      Object.defineProperty(script, "src", { value: url });
      this.#loaded.add(url);
      this.#script = url;
      this.document.head.append(script);
    }
  }

  /** Runs an ES module with its imports, and gives its exports. */
  import(file) {
    this.#loaded.add(urlOf(file));
    this.#mapImports();
    return this.evaluate(`import(${JSON.stringify(urlOf(file))})`);
  }

  /** The value of some code. A script's top-level `const`, `let` and `class` are in reach here, and not on `window`. */
  evaluate(code) {
    return this.window.eval(code);
  }

  /** Puts `replacement` in place of the function that this file declares as `name`. Call it before the file loads. */
  redirect(file, name, replacement) {
    if (this.#loaded.has(urlOf(file))) throw new Error(`redirect ${name} before the file is loaded`);
    setRoot(this.#root);
    allowRedirect(urlOf(file), name);
    this.#redirects[name] = replacement;
  }

  /** Adds an element to the body, so that a selector such as "#game" or ".hud" finds it. */
  place(selector, element) {
    for (const [, kind, name] of selector.matchAll(/([#.])([\w-]+)/g)) {
      if (kind === "#") element.id = name;
      else element.classList.add(name);
    }
    this.document.body.append(element);
  }

  /** Ends an empty document's loading, with `DOMContentLoaded` and `load`. Otherwise that follows `start`. */
  async ready() {
    if (this.#window?.document.readyState === "loading") {
      this.#loading ??= new Promise((loaded) => this.#frame.addEventListener("load", loaded, { once: true }));
      this.document.close();
    }
    await this.#loading;
    await this.settle();
  }

  /** Advances the clock to the next animation frame, and runs it. */
  nextFrame() {
    return this.#clock.advance(untilFrame(this.#clock));
  }

  /** Runs frames until a function gives something true or a promise settles, and gives that value. */
  async until(goal) {
    let settled = false;
    if (typeof goal !== "function") Promise.allSettled([goal]).then(() => (settled = true));
    for (;;) {
      await this.settle();
      const reached = typeof goal === "function" ? goal() : settled;
      if (reached) return typeof goal === "function" ? reached : goal;
      await this.nextFrame();
    }
  }

  /** Waits for what the browser is doing for the game in real time: loading, decoding and storing. */
  settle() {
    return this.work.finish();
  }

  /** The browser fires `resize`, and tells each ResizeObserver, in its next real frame. */
  async resize(width, height) {
    const changed = String([width, height]) !== String(this.viewport);
    this.viewport = [width, height];
    if (!this.#frame || !changed) return;
    Object.assign(this.#frame, { width, height });
    // Lays the frame out, so that it has its new size before that frame starts.
    void this.#window.innerWidth;
    await new Promise(requestAnimationFrame);
    await this.settle();
  }

  /** The player has gone to another app. A phone may then end the page with no further event. */
  hide() {
    if (!this.#window) return;
    const { document, Event, Document } = this.#window;
    this.#window.dispatchEvent(new Event("blur"));
    for (const [name, value] of Object.entries({ hidden: true, visibilityState: "hidden" })) {
      Object.defineProperty(Document.prototype, name, { get: () => value });
    }
    document.dispatchEvent(new Event("visibilitychange", { bubbles: true }));
  }

  /** Closes the tab. Removing a frame fires all of that but the first event, in the browser's own order. */
  close() {
    if (!this.#frame?.isConnected) return;
    const event = this.#window?.document.createEvent("BeforeUnloadEvent");
    event?.initEvent("beforeunload", false, true);
    this.#window?.dispatchEvent(event);
    this.#frame.remove();
    this.work.forget();
  }

  /** The browser still fires its events, but nothing that follows from them counts. */
  discard() {
    this.#fail = () => {};
    this.#frame?.remove();
  }

  blocked(url) {
    const { origin } = new URL(url);
    if (this.ignoredOrigins.includes(origin)) return;
    const hint = `Copy the file into the project, or add "${origin}" to page.ignoredOrigins if the game can do without`;
    this.#fail(new Fault(`the page asked for another origin, and was blocked: ${url.slice(0, 200)}. ${hint}`));
  }

  #addFrame(src) {
    setRoot(this.#root);
    const [width, height] = this.viewport;
    const frame = Object.assign(document.createElement("iframe"), { width, height, sandbox: SANDBOX }, src && { src });
    // As on a phone, no scroll bar takes a part of the viewport.
    frame.scrolling = "no";
    // Canvases are drawn all the same. Only showing them is saved.
    frame.style = globalThis.feHeaded ? "margin-top: 40px; border: 1px solid #888" : "border: 0; visibility: hidden";
    // The relay puts a call of this at the start of each page.
    frame.watch = (window) => this.#watch(window);
    return (this.#frame = document.body.appendChild(frame));
  }

  #watch(window) {
    if (this.#window) return this.#fail(new Fault(`the page left for ${window.location.pathname}, or reloaded itself`));
    this.#window = window;
    Object.defineProperty(window, "feRedirects", { value: this.#redirects });
    window.addEventListener("error", (event) => {
      // The browser's notice that it has put some observations off is no exception.
      if (!event.message?.startsWith("ResizeObserver loop")) this.#fail(errorOf(event, this.#script));
    });
    window.addEventListener("unhandledrejection", (event) => this.#fail(event.reason));
    window.addEventListener("securitypolicyviolation", ({ blockedURI }) => {
      if (/^wss?:/.test(blockedURI)) this.blocked(blockedURI);
    });
    // A service worker would outlive its case. Games ask before they use one, as private windows have lacked them.
    delete window.Navigator.prototype.serviceWorker;
    captureConsole(window);
    installTimers(window, this.#clock);
    this.work.watch(window);
    this.#mapImports();
    for (const prepare of this.prepare) prepare(window);
  }

  #mapImports() {
    const added = Object.entries(this.imports).filter(([name]) => !this.#mapped.has(name));
    if (!added.length) return;
    for (const [name] of added) this.#mapped.add(name);
    const text = JSON.stringify({ imports: Object.fromEntries(added.map(([name, file]) => [name, urlOf(file)])) });
    this.document.head.append(Object.assign(this.document.createElement("script"), { type: "importmap", text }));
  }
}
