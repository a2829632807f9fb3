// Puts the counted calls in place of those of `node:fs`: synchronous, with callbacks (so streams too) and promised.
//
// That happens on import, before an engine can take a reference to the real ones. They are called straight through
// unless a host is watching and the file is in its directory. Then the work is done at once and reported a turn later,
// so that the points come in the same order in every run.

import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { setImmediate as nextTurn } from "node:timers/promises";

import { CALLS, opensToChange, optionsOf, real } from "./calls.mjs";

let watching = null;
let unreported = 0;

export function watch(host) {
  watching = host;
}

const isWatched = (name, args) => watching !== null && watching.nameOf(args[CALLS[name].target]) !== null;

function run(name, args) {
  const host = watching;
  // Node's own calls are built on one another, and must not count twice.
  watching = null;
  try {
    return CALLS[name].run(host, ...args);
  } finally {
    watching = host;
  }
}

/** Node's own error, for the options of an asynchronous `writeFile` or `appendFile`. */
function throwIfAborted(options) {
  const { signal } = optionsOf(options);
  if (!signal?.aborted) return;
  const error = new Error("The operation was aborted", { cause: signal.reason });
  throw Object.assign(error, { name: "AbortError", code: "ABORT_ERR" });
}

async function runAsync(name, args) {
  try {
    if (name === "writeFile" || name === "appendFile") throwIfAborted(args[2]);
    return run(name, args);
  } finally {
    unreported++;
    await nextTurn();
    unreported--;
  }
}

const isFileRequest = (resource) => resource.startsWith("FSReq") || resource.endsWith("CloseReq");

/** Ends once no file call is under way, in the directory or outside it, watched or not. */
export async function fileCallsDone() {
  do await nextTurn();
  while (unreported || process.getActiveResourcesInfo().some(isFileRequest));
}

function replace(owner, key, name, counted) {
  const original = owner[key];
  function wrapper(...args) {
    return isWatched(name, args) ? counted(args, original) : original.apply(this, args);
  }
  // `util.promisify` reads symbols on the original.
  if (original) owner[key] = Object.defineProperties(wrapper, Object.getOwnPropertyDescriptors(original));
}

function withCallback(name, args) {
  const callback = args.pop();
  const data = name === "write" || name === "writev" ? [args[1]] : [];
  runAsync(name, args).then(
    (result) => process.nextTick(callback, null, result, ...data),
    (error) => process.nextTick(callback, error),
  );
}

/** The promised forms of `writeFile` and `appendFile` take iterables and streams too. */
async function writeWhole(name, [file, data, options]) {
  if (typeof data === "string" || ArrayBuffer.isView(data)) return runAsync(name, [file, data, options]);
  const { encoding, flag = name === "writeFile" ? "w" : "a", mode, flush, signal } = optionsOf(options);
  throwIfAborted(options);
  const fd = file.fd ?? run("open", [file, flag, mode]);
  try {
    for await (const piece of data) await runAsync(name, [fd, piece, { encoding, signal }]);
    if (flush) await runAsync("fsync", [fd]);
  } finally {
    if (file.fd === undefined) real.closeSync(fd);
  }
}

const HANDLE_METHODS = {
  write: async (fd, ...args) => ({ bytesWritten: await runAsync("write", [fd, ...args]), buffer: args[0] }),
  writev: async (fd, ...args) => ({ bytesWritten: await runAsync("writev", [fd, ...args]), buffers: args[0] }),
  writeFile: (fd, ...args) => writeWhole("writeFile", [{ fd }, ...args]),
  appendFile: (fd, ...args) => writeWhole("appendFile", [{ fd }, ...args]),
  sync: (fd) => runAsync("fsync", [fd]),
  datasync: (fd) => runAsync("fdatasync", [fd]),
  truncate: (fd, length) => runAsync("ftruncate", [fd, length]),
};

async function openHandle([path, flags, mode], original) {
  const host = watching;
  if (opensToChange(flags)) host.reach("open", path);
  const handle = await original(path, flags, mode);
  host.remember(handle.fd, path);
  for (const [key, counted] of Object.entries(HANDLE_METHODS)) {
    const method = handle[key];
    handle[key] = (...args) =>
      isWatched("write", [handle]) ? counted(handle.fd, ...args) : method.apply(handle, args);
  }
  return handle;
}

const PROMISED = {
  open: openHandle,
  writeFile: (args) => writeWhole("writeFile", args),
  appendFile: (args) => writeWhole("appendFile", args),
};

for (const name of Object.keys(CALLS)) {
  replace(fs, `${name}Sync`, name, (args) => run(name, args));
  replace(fs, name, name, (args) => withCallback(name, args));
  replace(fs.promises, name, name, PROMISED[name] ?? ((args) => runAsync(name, args)));
}
syncBuiltinESMExports();
