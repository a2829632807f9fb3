// Events without bubbling. Node's own EventTarget has no `on...` properties, and cannot be a global object.

export class PageEvent {
  defaultPrevented = false;

  constructor(type, details = {}) {
    Object.assign(this, details, { type });
  }

  preventDefault() {
    this.defaultPrevented = true;
  }

  stopPropagation() {}

  stopImmediatePropagation() {}
}

/** Gives `target` the three methods. As in a browser, a listener that throws is reported and the others still run. */
export function listenOn(target, report) {
  let entries = [];
  const matching = (type, listener) => (entry) => entry.type === type && entry.listener === listener;
  const remove = (type, listener) => {
    entries = entries.filter((entry) => !matching(type, listener)(entry));
  };
  const call = (listener, event) => {
    try {
      if (typeof listener === "function") listener.call(target, event);
      else listener?.handleEvent(event);
    } catch (error) {
      report(error);
    }
  };
  return Object.assign(target, {
    addEventListener(type, listener, options) {
      if (options?.signal?.aborted || entries.some(matching(type, listener))) return;
      entries = [...entries, { type, listener, once: options?.once }];
      options?.signal?.addEventListener("abort", () => remove(type, listener));
    },
    removeEventListener: remove,
    dispatchEvent(event) {
      event.target = event.currentTarget = target;
      for (const entry of entries) {
        if (entry.type !== event.type || !entries.includes(entry)) continue;
        if (entry.once) remove(entry.type, entry.listener);
        call(entry.listener, event);
      }
      call(target[`on${event.type}`], event);
      return !event.defaultPrevented;
    },
  });
}
