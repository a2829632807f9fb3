// Opening files below the harness's root, and the calls on their descriptors.

import fs from "node:fs";
import { dirname } from "node:path";

import { ask, isOurs, perform, real, realPath, tell } from "./harness.mjs";

const { O_APPEND, O_CREAT, O_DSYNC = 0, O_EXCL, O_SYNC = 0, O_TRUNC } = fs.constants;
const LETTERS = { w: O_CREAT | O_TRUNC, a: O_CREAT | O_APPEND, x: O_EXCL, s: O_SYNC };
const opened = new Map();

const bitsOf = (flags) =>
  typeof flags === "number" ? flags : [...(flags ?? "")].reduce((bits, letter) => bits | (LETTERS[letter] ?? 0), 0);

/** What is known of a descriptor, if it is one of ours. */
export function fileOf(fd) {
  const file = opened.get(fd);
  try {
    // The number may have been closed and given to something else since.
    return file && file.number === real.fstatSync(fd, { bigint: true }).ino ? file : undefined;
  } catch {
    // It is closed, which the engine's own call is about to report.
    return undefined;
  }
}

/** Comes before an open. Gives what to call with the descriptor once there is one. */
export function opening(name, flags) {
  const path = realPath(name, true);
  if (!isOurs(path)) return (fd) => opened.delete(fd);
  const bits = bitsOf(flags);
  const found = real.statSync(path, { throwIfNoEntry: false });
  const empties = found?.size && bits & O_TRUNC && !(bits & O_EXCL);
  const kind = empties ? "truncate" : !found && bits & O_CREAT && real.existsSync(dirname(path)) && "create";
  if (kind) ask({ kind, path });
  return (fd) => {
    const stats = real.fstatSync(fd, { bigint: true });
    const about = { path, inode: stats.isDirectory() ? "0" : String(stats.ino) };
    opened.set(fd, { about, bits, number: stats.ino, position: 0 });
    if (kind) tell({ kind, ...about });
  };
}

export function open(name, flags, mode) {
  const done = opening(name, flags);
  const fd = real.openSync(name, flags, mode);
  done(fd);
  return fd;
}

/** Gives how many bytes landed. */
export function write(fd, bytes, position) {
  const file = fileOf(fd);
  if (!file || !bytes.length) return real.writeSync(fd, bytes, 0, bytes.length, position);
  // Node cannot ask for a descriptor's offset. If a read has moved it, the harness finds that it is blind.
  const offset = file.bits & O_APPEND ? real.fstatSync(fd).size : (position ?? file.position);
  const call = (size) => {
    const data = Buffer.from(bytes.buffer, bytes.byteOffset, size).toString("base64");
    return { kind: "write", ...file.about, offset, size, data };
  };
  const part = ask(call(bytes.length));
  const size = real.writeSync(fd, bytes, 0, part || bytes.length, position);
  if (position === null) file.position += size;
  tell(call(size));
  if (part === bytes.length) ask(call(0));
  if (file.bits & O_DSYNC) tell({ kind: "sync", ...file.about });
  return size;
}

/** Recorded and skipped, as no real power is cut. */
export function sync(fd) {
  perform({ kind: "sync", ...fileOf(fd).about }, () => {});
}

export function truncate(fd, size = 0) {
  perform({ kind: "truncate", ...fileOf(fd).about, size }, () => real.ftruncateSync(fd, size));
}
