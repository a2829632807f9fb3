// The synchronous calls of `node:fs` that change files, each told as the points that a HostFiles counts.

import fs from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

import { bytesOf } from "../bytes.mjs";

/** The calls as they were before any was wrapped. */
export const real = { ...fs };

const { COPYFILE_EXCL, O_CREAT, O_RDWR, O_TRUNC, O_WRONLY } = fs.constants;

export const opensToChange = (flags) =>
  typeof flags === "number" ? Boolean(flags & (O_WRONLY | O_RDWR | O_CREAT | O_TRUNC)) : /[wa+]/.test(flags ?? "r");

export const optionsOf = (options) => (typeof options === "string" ? { encoding: options } : (options ?? {}));
const dataOf = (data, encoding) => (typeof data === "string" ? Buffer.from(data, encoding ?? "utf8") : bytesOf(data));
const placeOf = (position) => (typeof position === "number" && position >= 0 ? position : null);

function open(host, path, flags, mode) {
  if (opensToChange(flags)) host.reach("open", path);
  const fd = real.openSync(path, flags, mode);
  host.remember(fd, path);
  return fd;
}

function write(host, fd, data, ...rest) {
  if (typeof data === "string") return host.write(fd, dataOf(data, rest[1]), placeOf(rest[0]));
  const options = typeof rest[0] === "object" && rest[0];
  const [offset, length, position] = options ? [options.offset, options.length, options.position] : rest;
  const bytes = bytesOf(data).subarray(offset ?? 0);
  return host.write(fd, bytes.subarray(0, length ?? bytes.length), placeOf(position));
}

/** As the system does, it goes on after a short write, and so meets the error. */
function writeAll(host, fd, bytes) {
  for (let done = 0; done < bytes.length; ) done += host.write(fd, bytes.subarray(done), null);
}

function writeFile(host, file, data, options, defaultFlag = "w") {
  const { encoding, flag = defaultFlag, mode, flush } = optionsOf(options);
  const bytes = dataOf(data, encoding);
  const given = typeof (file.fd ?? file) === "number";
  const fd = given ? (file.fd ?? file) : open(host, file, flag, mode);
  try {
    writeAll(host, fd, bytes);
    if (flush) CALLS.fsync.run(host, fd);
  } finally {
    if (!given) real.closeSync(fd);
  }
}

function rm(host, path, options) {
  const found = real.lstatSync(path, { throwIfNoEntry: false });
  if (options?.recursive && found?.isDirectory()) {
    const folder = path instanceof URL ? fileURLToPath(path) : String(path);
    for (const name of real.readdirSync(path).sort()) rm(host, join(folder, name), options);
  }
  if (found) host.reach("remove", path);
  real.rmSync(path, options);
}

const onePoint = (name, kind, target = 0) => ({
  target,
  run(host, ...args) {
    host.reach(kind, args[target]);
    return real[`${name}Sync`](...args);
  },
});

/** By name: which argument is the file that is changed, and the call itself, which takes the host first. */
export const CALLS = {
  open: { target: 0, run: open },
  write: { target: 0, run: write },
  writev: {
    target: 0,
    run: (host, fd, buffers, position) => host.write(fd, Buffer.concat(buffers.map(bytesOf)), placeOf(position)),
  },
  writeFile: { target: 0, run: (host, file, data, options) => writeFile(host, file, data, options) },
  appendFile: { target: 0, run: (host, file, data, options) => writeFile(host, file, data, options, "a") },
  copyFile: {
    target: 1,
    run: (host, from, to, mode) => writeFile(host, to, real.readFileSync(from), {}, mode & COPYFILE_EXCL ? "wx" : "w"),
  },
  rm: { target: 0, run: rm },
  fsync: onePoint("fsync", "sync"),
  fdatasync: onePoint("fdatasync", "sync"),
  truncate: onePoint("truncate", "truncate"),
  ftruncate: onePoint("ftruncate", "truncate"),
  rename: onePoint("rename", "rename", 1),
  link: onePoint("link", "link", 1),
  unlink: onePoint("unlink", "remove"),
  rmdir: onePoint("rmdir", "remove"),
  mkdir: onePoint("mkdir", "mkdir"),
  mkdtemp: onePoint("mkdtemp", "mkdir"),
};
