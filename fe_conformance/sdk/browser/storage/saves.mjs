// A page's real storage: filled with what was kept, recorded for the harness, and made to fail as a browser's does.

import { Store } from "../../node/store.mjs";
import { PREFIX, deleteAll, writeAll } from "./databases.mjs";
import { watchIndexedDb } from "./indexed-db.mjs";
import { watchLocalStorage } from "./local-storage.mjs";

const REFUSALS = {
  SecurityError: "Access is denied for this document.",
  QuotaExceededError: "The quota has been exceeded.",
  UnknownError: "The data could not be read.",
};

/** Looking for databases takes a millisecond, which most games need not pay in every case. */
let hasDatabases = false;

export class Saves {
  readsFail = false;
  /** By itself this is a full quota, under which removals still work. */
  writesFail = false;
  #clock;
  #effects;

  constructor(kept, clock, effects) {
    /** The browser blocks site data, from the page's first line to its last. */
    this.denied = Boolean(kept?.denied);
    /** What the harness has been told that the storage holds. It never fails. */
    this.record = new Store(kept?.store ?? {}, clock, effects);
    this.#clock = clock;
    this.#effects = effects;
  }

  get removalsFail() {
    return this.readsFail && this.writesFail;
  }

  /** Leaves the browser with what was kept, and with nothing else of an earlier instance. */
  async restore() {
    localStorage.clear();
    sessionStorage.clear();
    const texts = this.record.keys().map((key) => [key, this.record.get(key)]);
    for (const [key, text] of texts) if (!key.startsWith(PREFIX)) localStorage.setItem(key, text);
    if (hasDatabases) await deleteAll();
    const records = texts.filter(([key]) => key.startsWith(PREFIX));
    hasDatabases = records.length > 0;
    await writeAll(records);
    for (const cookie of document.cookie.split("; ").filter(Boolean)) {
      for (const path of ["", "path=/"]) document.cookie = `${cookie}; max-age=0; ${path}`;
    }
  }

  watch(window, work) {
    watchLocalStorage(window, this);
    const { get, ...rest } = Object.getOwnPropertyDescriptor(window, "indexedDB");
    let watched = false;
    const watching = () => {
      if (!watched) watchIndexedDb(window, get.call(window), this, work);
      watched = hasDatabases = true;
      return get.call(window);
    };
    Object.defineProperty(window, "indexedDB", { ...rest, get: watching });
  }

  /** Records the refusal of a "read" or a "write", and gives the exception for it. */
  refusal(window, access, name) {
    this.#effects.push(["refuse", this.#clock.now, access]);
    const error =
      name === "QuotaExceededError" && window.QuotaExceededError
        ? new window.QuotaExceededError(REFUSALS[name])
        : new window.DOMException(REFUSALS[name], name);
    Error.captureStackTrace(error);
    return error;
  }
}
