// Records the calls on a page's real `localStorage`, and refuses those that the harness has made to fail.

import { wrap } from "../work.mjs";

export function watchLocalStorage(window, saves) {
  const real = window.localStorage;
  const { prototype } = window.Storage;
  const { getItem, setItem, removeItem } = prototype;
  const refuse = (access, name) => {
    throw saves.refusal(window, access, name);
  };
  const reading = () => saves.readsFail && refuse("read", "SecurityError");

  function set(key, value) {
    if (saves.writesFail) refuse("write", "QuotaExceededError");
    try {
      setItem.call(real, key, value);
    } catch {
      // The browser's own quota, of about 5 MB.
      refuse("write", "QuotaExceededError");
    }
    saves.record.set(key, value);
  }

  function remove(...keys) {
    if (saves.removalsFail) refuse("write", "SecurityError");
    for (const key of keys) {
      removeItem.call(real, key);
      saves.record.delete(key);
    }
  }

  // Items are properties too, as in `localStorage.save = text`, and only a proxy sees those.
  const isItem = (key) => typeof key === "string" && !(key in prototype);
  const whenRead = (trap) => (_, key) => {
    if (key === undefined || isItem(key)) reading();
    return Reflect[trap](real, key);
  };
  const watched = new Proxy(real, {
    get: (_, key) => (key === "length" && reading()) || whenRead("get")(real, key),
    has: whenRead("has"),
    ownKeys: whenRead("ownKeys"),
    getOwnPropertyDescriptor: whenRead("getOwnPropertyDescriptor"),
    set: (_, key, value) => (isItem(key) ? !set(key, `${value}`) : Reflect.set(real, key, value)),
    deleteProperty: (_, key) => (isItem(key) ? !remove(key) : Reflect.deleteProperty(real, key)),
  });

  const methods = {
    getItem: (key) => reading() || getItem.call(real, key),
    key: (index) => reading() || (Object.keys(real)[index] ?? null),
    setItem: (key, value) => set(`${key}`, `${value}`),
    removeItem: (key) => remove(`${key}`),
    clear: () => remove(...Object.keys(real)),
  };
  for (const [name, method] of Object.entries(methods)) {
    wrap(prototype, name, (self, original, args) =>
      self === watched && args.length >= method.length
        ? method(...args)
        : original.apply(self === watched ? real : self, args),
    );
  }

  const denied = () => refuse("read", "SecurityError");
  Object.defineProperty(window, "localStorage", { get: saves.denied ? denied : () => watched });
  if (saves.denied) Object.defineProperty(window, "sessionStorage", { get: denied });
}
