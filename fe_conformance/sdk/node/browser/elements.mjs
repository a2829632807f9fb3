// Inert DOM elements: enough for a game's files to load, with no layout and no tree.

import { inertContext } from "../canvas/inert.mjs";
import { PageEvent, listenOn } from "./events.mjs";

const DO_NOTHING = [
  ...["append", "prepend", "before", "after", "remove", "replaceChildren", "replaceWith", "insertAdjacentHTML"],
  ...["focus", "blur", "click", "scrollIntoView", "setPointerCapture", "releasePointerCapture", "play", "pause"],
];

export class Element {
  style = { setProperty() {}, removeProperty() {}, getPropertyValue: () => "" };
  classList = { add() {}, remove() {}, toggle: () => false, contains: () => false };
  dataset = {};
  children = [];
  textContent = "";
  innerHTML = "";
  value = "";
  #page;
  #attributes = new Map();

  constructor(page, tag) {
    this.#page = page;
    this.tagName = tag.toUpperCase();
    listenOn(this, page.report);
  }

  // Every element fills the viewport.
  get clientWidth() {
    return this.#page.window.innerWidth;
  }

  get clientHeight() {
    return this.#page.window.innerHeight;
  }

  get offsetWidth() {
    return this.clientWidth;
  }

  get offsetHeight() {
    return this.clientHeight;
  }

  get parentElement() {
    return this.#page.document.body;
  }

  get parentNode() {
    return this.parentElement;
  }

  getBoundingClientRect() {
    const { clientWidth: width, clientHeight: height } = this;
    return { x: 0, y: 0, left: 0, top: 0, right: width, bottom: height, width, height };
  }

  setAttribute(name, value) {
    this.#attributes.set(name, String(value));
    if (name === "width" || name === "height") this[name] = Number(value);
  }

  getAttribute(name) {
    return this.#attributes.get(name) ?? null;
  }

  removeAttribute(name) {
    this.#attributes.delete(name);
  }

  querySelector(selector) {
    return this.#page.find(selector);
  }

  querySelectorAll() {
    return [];
  }
}
for (const name of DO_NOTHING) Element.prototype[name] = () => {};
for (const name of ["appendChild", "removeChild", "insertBefore"]) Element.prototype[name] = (child) => child;

/** A canvas that accepts every call, holds no memory and is not judged. */
export class InertCanvas extends Element {
  width = 300;
  height = 150;
  #context;

  constructor(page) {
    super(page, "canvas");
  }

  getContext(kind) {
    return kind === "2d" ? (this.#context ??= inertContext(this)) : null;
  }

  toDataURL() {
    return "data:,";
  }

  transferToImageBitmap() {
    return this;
  }

  close() {}
}

const PNG_HEADER = "IHDR";

/** It always loads, since art is not judged. If its file is a PNG, it has that size. */
export class PageImage extends Element {
  complete = true;
  naturalWidth = 0;
  naturalHeight = 0;
  #page;
  #src = "";

  constructor(page, width, height) {
    super(page, "img");
    this.#page = page;
    this.width = width ?? 0;
    this.height = height ?? 0;
  }

  get src() {
    return this.#src;
  }

  set src(address) {
    this.#src = String(address);
    this.complete = false;
    queueMicrotask(() => {
      const bytes = this.#page.asset(this.#src);
      if (bytes?.toString("latin1", 12, 16) === PNG_HEADER) {
        [this.naturalWidth, this.naturalHeight] = [bytes.readUInt32BE(16), bytes.readUInt32BE(20)];
      }
      this.width ||= this.naturalWidth;
      this.height ||= this.naturalHeight;
      this.complete = true;
      this.dispatchEvent(new PageEvent("load"));
    });
  }

  async decode() {}
}

export function createDocument(page) {
  const createElement = (name) => {
    const tag = name.toLowerCase();
    if (tag === "canvas") return page.canvases.create();
    return tag === "img" ? new PageImage(page) : new Element(page, tag);
  };
  return Object.assign(new Element(page, "#document"), {
    readyState: "loading",
    visibilityState: "visible",
    hidden: false,
    documentElement: createElement("html"),
    head: createElement("head"),
    body: createElement("body"),
    createElement,
    createElementNS: (_, name) => createElement(name),
    createTextNode: () => createElement("#text"),
    createDocumentFragment: () => createElement("#document-fragment"),
    getElementById: (id) => page.find(`#${id}`),
    getElementsByClassName: () => [],
    getElementsByTagName: (tag) => [page.find(tag)],
    hasFocus: () => true,
  });
}
