// Work that the browser does in real time. A step is over, and the clock moves on, only once all of it is done.

export const nextTask = () => scheduler.postTask(() => {});

// The calls that give a promise of such work, by the global that has them.
const PROMISING = {
  Blob: ["arrayBuffer", "bytes", "text"],
  FontFace: ["load"],
  HTMLImageElement: ["decode"],
  Response: ["arrayBuffer", "blob", "bytes", "json", "text"],
  SubtleCrypto: ["decrypt", "digest", "encrypt", "importKey", "sign", "verify"],
};

/** Replaces a method. `wrapper` gets the object, the original method and the arguments. */
export function wrap(owner, name, wrapper) {
  const original = owner[name];
  if (!original) return;
  owner[name] = {
    [name](...args) {
      return wrapper(this, original, args);
    },
  }[name];
}

/** Calls `after` with the object, whenever this property has been set. */
export function afterSetting(prototype, name, after) {
  const { set, ...rest } = Object.getOwnPropertyDescriptor(prototype, name);
  Object.defineProperty(prototype, name, {
    ...rest,
    set(value) {
      set.call(this, value);
      after(this);
    },
  });
}

export class Work {
  /** If set, this is awaited once, when all else is done. */
  afterwards = null;
  #running = new Set();

  get isRunning() {
    return this.#running.size > 0;
  }

  /** Gives the function that ends it. */
  begin() {
    const { promise, resolve } = Promise.withResolvers();
    this.#running.add(promise);
    return () => {
      this.#running.delete(promise);
      resolve();
    };
  }

  /** It lasts until one of these events. */
  until(target, ...types) {
    const end = this.begin();
    for (const type of types) target.addEventListener(type, end, { once: true });
  }

  /** Waits for what is running, for the promise callbacks that this sets off, and for whatever those start. */
  async finish() {
    do {
      if (this.isRunning) await Promise.all(this.#running);
      await nextTask();
    } while (this.isRunning);
    const { afterwards } = this;
    this.afterwards = null;
    if (afterwards) await afterwards();
  }

  /** A page that has gone fires no more events. */
  forget() {
    this.#running.clear();
  }

  watch(window) {
    // The game gets a new promise, so that a rejection which it forgets is still reported.
    const promising = (self, original, args) => original.apply(self, args).finally(this.begin());
    for (const name of ["fetch", "createImageBitmap"]) wrap(window, name, promising);
    for (const [global, names] of Object.entries(PROMISING)) {
      for (const name of names) wrap(window[global].prototype, name, promising);
    }
    wrap(window.XMLHttpRequest.prototype, "send", (request, send, args) => {
      send.apply(request, args);
      if (request.readyState !== request.DONE) this.until(request, "loadend");
    });
    afterSetting(window.HTMLImageElement.prototype, "src", (image) => {
      if (image.loading !== "lazy") this.until(image, "load", "error");
    });
  }
}
