// Watches a page's real IndexedDB. A save counts once its transaction has committed, so it is read back from there.

import { wrap } from "../work.mjs";
import { PREFIX, keyOf, readAll } from "./databases.mjs";

const READS = ["count", "get", "getAll", "getAllKeys", "getAllRecords", "getKey", "openCursor", "openKeyCursor"];

export function watchIndexedDb(window, factory, saves, work) {
  const { IDBCursor, IDBDatabase, IDBFactory, IDBIndex, IDBObjectStore, IDBTransaction } = window;
  /** The records that were committed since the last reading, so that a save of the same value counts too. */
  const committed = [];
  /** Each transaction that will fail, with the last request that it is to carry out. */
  const doomed = new WeakMap();

  async function readBack() {
    const texts = await readAll();
    const rewritten = await Promise.all(committed.splice(0).map((it) => keyOf(...it)));
    const { record } = saves;
    for (const key of record.keys()) if (key.startsWith(PREFIX) && !texts.has(key)) record.delete(key);
    for (const [key, text] of texts) if (record.get(key) !== text || rewritten.includes(key)) record.set(key, text);
  }

  function abort(transaction, error) {
    if (transaction.error) return;
    Object.defineProperty(transaction, "error", { value: error });
    try {
      transaction.abort();
    } catch {
      // The game has aborted it itself.
    }
  }

  /** As under a real quota, the requests succeed, and then the transaction fails. */
  function refuseWrite(request, name) {
    const { transaction } = request;
    const error = saves.refusal(window, "write", name);
    doomed.set(transaction, request);
    const atLast = () => doomed.get(transaction) === request && abort(transaction, error);
    // After the game's own listeners, which may make further requests.
    queueMicrotask(() => request.addEventListener("success", atLast));
  }

  const after = (kind, names, action) => {
    for (const name of names) {
      wrap(kind.prototype, name, (self, original, args) => {
        const result = original.apply(self, args);
        action(result, ...args);
        return result;
      });
    }
  };

  for (const name of ["open", "deleteDatabase"]) {
    wrap(IDBFactory.prototype, name, (_, original, args) => {
      if (saves.denied) throw saves.refusal(window, "read", "SecurityError");
      const request = original.apply(factory, args);
      work.until(request, "success", "error", "blocked");
      request.addEventListener(name === "open" ? "upgradeneeded" : "success", () => (work.afterwards = readBack));
      return request;
    });
  }
  wrap(IDBFactory.prototype, "databases", (_, original) => original.call(factory).finally(work.begin()));
  after(IDBDatabase, ["transaction"], (transaction) => {
    work.until(transaction, "complete", "abort");
    if (transaction.mode === "readwrite") work.afterwards = readBack;
  });
  wrap(IDBTransaction.prototype, "commit", (self, commit) => (doomed.has(self) ? undefined : commit.call(self)));

  function written(request, value) {
    const { source, transaction } = request;
    if (saves.writesFail) return refuseWrite(request, "QuotaExceededError");
    const store = source instanceof IDBCursor ? (source.source.objectStore ?? source.source) : source;
    transaction.addEventListener("complete", () => {
      if (!request.error) committed.push([transaction.db.name, store.name, request.result, value]);
    });
  }
  const removed = (request) => saves.removalsFail && refuseWrite(request, "UnknownError");
  after(IDBObjectStore, ["add", "put"], written);
  after(IDBCursor, ["update"], written);
  after(IDBObjectStore, ["delete", "clear"], removed);
  after(IDBCursor, ["delete"], removed);

  for (const kind of [IDBObjectStore, IDBIndex]) {
    after(kind, READS, (request) => {
      if (!saves.readsFail) return;
      const error = saves.refusal(window, "read", "UnknownError");
      doomed.set(request.transaction, null);
      Object.defineProperty(request, "error", { value: error });
      queueMicrotask(() => abort(request.transaction, error));
    });
  }
}
