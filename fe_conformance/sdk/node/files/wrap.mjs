// Puts the told calls in place of those of `node:fs`: synchronous, with callbacks (so streams too) and promised.
//
// That happens only if the harness asks, and on import, before an engine can take a reference to the real ones. For a
// file below the harness's root the work is done at once and reported a turn later, so that the calls come in the same
// order in every run. What native code does is not seen.

import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { setImmediate as nextTurn } from "node:timers/promises";

import { CALLS, optionsOf } from "./calls.mjs";
import { fileOf, opening } from "./descriptors.mjs";
import { isOurs, real, realPath, wanted } from "./harness.mjs";

// Node's own calls are built on one another, and must not be told twice.
let inside = false;
let unreported = 0;

function alone(action) {
  inside = true;
  try {
    return action();
  } finally {
    inside = false;
  }
}

const isTold = (file) => (typeof (file?.fd ?? file) === "number" ? fileOf(file.fd ?? file) : isOurs(realPath(file)));
const isWatched = (name, args) => !inside && (CALLS[name].files ?? [0]).some((index) => isTold(args[index]));
const run = (name, args) => alone(() => CALLS[name].run(...args));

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

function replace(owner, key, name, told) {
  const original = owner[key];
  function wrapper(...args) {
    return isWatched(name, args) ? told(args, original) : original.apply(this, args);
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
  const done = alone(() => opening(path, flags));
  const handle = await original(path, flags, mode);
  done(handle.fd);
  for (const [key, told] of Object.entries(HANDLE_METHODS)) {
    const method = handle[key];
    handle[key] = (...args) =>
      isWatched("write", [handle]) ? told(handle.fd, ...args) : method.apply(handle, args);
  }
  return handle;
}

const PROMISED = {
  open: openHandle,
  writeFile: (args) => writeWhole("writeFile", args),
  appendFile: (args) => writeWhole("appendFile", args),
};

for (const name of wanted ? Object.keys(CALLS) : []) {
  replace(fs, `${name}Sync`, name, (args) => run(name, args));
  replace(fs, name, name, (args) => withCallback(name, args));
  replace(fs.promises, name, name, PROMISED[name] ?? ((args) => runAsync(name, args)));
}
syncBuiltinESMExports();
