// Reads the browser's IndexedDB out as text by key, and fills it again. This runs outside the game's frame.

import { parsed, plain, revived } from "./records.mjs";

/**
 * A record's key is this, and [database, store, key] in JSON, with a fourth item if the value is plain text. Each
 * database has one more key, with an empty value: this, and its layout. So damage to the values spares the layout.
 */
export const PREFIX = "indexedDB:";

const outcome = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

export async function keyOf(database, store, key, value) {
  return PREFIX + JSON.stringify([database, store, await plain(key), ...(typeof value === "string" ? ["text"] : [])]);
}

export async function readAll() {
  const texts = new Map();
  for (const { name, version } of await indexedDB.databases()) {
    const database = await outcome(indexedDB.open(name));
    const names = [...database.objectStoreNames];
    const transaction = names.length && database.transaction(names);
    const stores = names.map((it) => transaction.objectStore(it));
    texts.set(PREFIX + JSON.stringify({ name, version, stores: stores.map(layoutOf) }), "");
    const reading = stores.map((it) => Promise.all([it.name, outcome(it.getAllKeys()), outcome(it.getAll())]));
    database.close();
    for (const [store, keys, values] of await Promise.all(reading)) {
      for (const [i, value] of values.entries()) {
        const text = typeof value === "string" ? value : JSON.stringify(await plain(value));
        texts.set(await keyOf(name, store, keys[i], value), text);
      }
    }
  }
  return texts;
}

function layoutOf(store) {
  const indexes = [...store.indexNames].map((name) => {
    const { keyPath, unique, multiEntry } = store.index(name);
    return { name, keyPath, unique, multiEntry };
  });
  return { name: store.name, keyPath: store.keyPath, autoIncrement: store.autoIncrement, indexes };
}

export async function deleteAll() {
  for (const { name } of await indexedDB.databases()) await outcome(indexedDB.deleteDatabase(name));
}

export async function writeAll(texts) {
  const entries = texts.map(([key, text]) => [JSON.parse(key.slice(PREFIX.length)), text]);
  for (const [{ name, version, stores }] of entries.filter(([key]) => !Array.isArray(key))) {
    const request = indexedDB.open(name, version);
    request.onupgradeneeded = () => {
      for (const layout of stores) {
        const store = request.result.createObjectStore(layout.name, layout);
        for (const index of layout.indexes) store.createIndex(index.name, index.keyPath, index);
        for (const [key, text] of entries.filter(([key]) => key[0] === name && key[1] === layout.name)) {
          put(store, revived(key[2]), key[3] ? text : parsed(text));
        }
      }
    };
    (await outcome(request)).close();
  }
}

function put(store, key, value) {
  const request = store.keyPath === null ? store.put(value, key) : store.put(withKey(value, store.keyPath, key));
  // Two damaged records may clash in a unique index. The second is then lost, and the rest are kept.
  request.onerror = (event) => {
    event.preventDefault();
    event.stopPropagation();
  };
}

/** A record that holds its own key must still hold it when it has been damaged. */
function withKey(value, keyPath, key) {
  const record = Object(value) === value ? value : {};
  for (const [path, part] of typeof keyPath === "string" ? [[keyPath, key]] : keyPath.map((it, i) => [it, key[i]])) {
    const names = path.split(".");
    const last = names.pop();
    names.reduce((holder, name) => (holder[name] = Object(holder[name])), record)[last] = part;
  }
  return record;
}
