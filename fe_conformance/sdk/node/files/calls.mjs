// The synchronous calls of `node:fs` that change files, each told to the harness by its effects.

import fs from "node:fs";
import { dirname, join } from "node:path";

import { bytesOf } from "../bytes.mjs";
import * as descriptors from "./descriptors.mjs";
import { perform, real, realPath, tell } from "./harness.mjs";

export const optionsOf = (options) => (typeof options === "string" ? { encoding: options } : (options ?? {}));
const dataOf = (data, encoding) => (typeof data === "string" ? Buffer.from(data, encoding ?? "utf8") : bytesOf(data));
const placeOf = (position) => (typeof position === "number" && position >= 0 ? position : null);
const found = (path) => real.lstatSync(path, { throwIfNoEntry: false });

function write(fd, data, ...rest) {
  if (typeof data === "string") return descriptors.write(fd, dataOf(data, rest[1]), placeOf(rest[0]));
  const options = typeof rest[0] === "object" && rest[0];
  const [offset, length, position] = options ? [options.offset, options.length, options.position] : rest;
  const bytes = bytesOf(data).subarray(offset ?? 0);
  return descriptors.write(fd, bytes.subarray(0, length ?? bytes.length), placeOf(position));
}

function using(file, flag, mode, action) {
  if (typeof (file.fd ?? file) === "number") return action(file.fd ?? file);
  const fd = descriptors.open(file, flag, mode);
  try {
    return action(fd);
  } finally {
    real.closeSync(fd);
  }
}

function writeFile(file, data, options, defaultFlag = "w") {
  const { encoding, flag = defaultFlag, mode, flush } = optionsOf(options);
  const bytes = dataOf(data, encoding);
  using(file, flag, mode, (fd) => {
    // As Node does, it goes on after a short write, and so meets the error.
    for (let done = 0; done < bytes.length; ) done += descriptors.write(fd, bytes.subarray(done), null);
    if (flush) descriptors.sync(fd);
  });
}

function remove(name, file, options) {
  const path = realPath(file);
  const action = () => real[`${name}Sync`](file, options);
  if (options?.recursive && found(path)?.isDirectory()) {
    for (const entry of real.readdirSync(path).sort()) remove("rm", join(path, entry), options);
  }
  return found(path) ? perform({ kind: "remove", path }, action) : action();
}

/** Gives the first folder that it made, as Node does. */
function mkdir(file, options) {
  const path = realPath(file);
  const first = options?.recursive && !found(dirname(path)) ? mkdir(dirname(path), options) : undefined;
  const action = () => real.mkdirSync(file, options);
  const made = found(path) ? action() : perform({ kind: "mkdir", path }, action);
  return first ?? made;
}

function mkdtemp(prefix, options) {
  const made = real.mkdtempSync(prefix, options);
  tell({ kind: "mkdir", path: realPath(made) });
  return made;
}

const naming = (kind) => (from, to) => {
  const action = () => real[`${kind}Sync`](from, to);
  return found(from) ? perform({ kind, path: realPath(from), target: realPath(to) }, action) : action();
};

/** By name: the call, and which of its arguments are files that it changes. */
export const CALLS = {
  open: { run: descriptors.open },
  write: { run: write },
  writev: { run: (fd, buffers, at) => descriptors.write(fd, Buffer.concat(buffers.map(bytesOf)), placeOf(at)) },
  writeFile: { run: (file, data, options) => writeFile(file, data, options) },
  appendFile: { run: (file, data, options) => writeFile(file, data, options, "a") },
  copyFile: {
    run: (from, to, mode) => writeFile(to, real.readFileSync(from), {}, mode & fs.constants.COPYFILE_EXCL ? "wx" : "w"),
    files: [1],
  },
  fsync: { run: descriptors.sync },
  fdatasync: { run: descriptors.sync },
  ftruncate: { run: descriptors.truncate },
  truncate: { run: (file, size) => using(file, "r+", undefined, (fd) => descriptors.truncate(fd, size)) },
  rename: { run: naming("rename"), files: [0, 1] },
  link: { run: naming("link"), files: [1] },
  symlink: {
    run: (target, file, type) =>
      perform({ kind: "symlink", path: realPath(file), target: String(target) }, () => real.symlinkSync(target, file, type)),
    files: [1],
  },
  rm: { run: (file, options) => remove("rm", file, options) },
  rmdir: { run: (file, options) => remove("rmdir", file, options) },
  unlink: { run: (file) => remove("unlink", file) },
  mkdir: { run: mkdir },
  mkdtemp: { run: mkdtemp },
};
