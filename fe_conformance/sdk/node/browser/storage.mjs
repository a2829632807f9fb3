// `localStorage`, over any store that has `get`, `set`, `delete` and `keys`, as a Map has.

export function storageOver(store) {
  const methods = {
    getItem: (key) => store.get(String(key)) ?? null,
    setItem: (key, value) => void store.set(String(key), String(value)),
    removeItem: (key) => void store.delete(String(key)),
    clear: () => [...store.keys()].forEach((key) => store.delete(key)),
    key: (index) => [...store.keys()][index] ?? null,
    get length() {
      return [...store.keys()].length;
    },
  };
  const item = (key) => (typeof key === "string" ? (store.get(key) ?? undefined) : undefined);
  // Items are properties too: `localStorage.save = text`, `Object.keys(localStorage)`.
  return new Proxy(Object.create(methods), {
    get: (target, key) => (key in target ? target[key] : item(key)),
    has: (target, key) => key in target || item(key) !== undefined,
    ownKeys: () => [...store.keys()],
    getOwnPropertyDescriptor(_, key) {
      const value = item(key);
      return value === undefined ? undefined : { value, writable: true, enumerable: true, configurable: true };
    },
    set(_, key, value) {
      methods.setItem(key, value);
      return true;
    },
    deleteProperty(_, key) {
      methods.removeItem(key);
      return true;
    },
  });
}
