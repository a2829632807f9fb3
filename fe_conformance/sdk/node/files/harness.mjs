// Tells the harness of file calls, where the kernel cannot. `fe_conformance.disk.wrappers` is the other end.

import fs from "node:fs";
import { constants } from "node:os";
import { basename, dirname, join, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { threadId } from "node:worker_threads";

/** The calls as they were before any was wrapped. */
export const real = { ...fs };

const folder = process.env.FE_CONFORMANCE_FILES;
/** Whether the harness has asked to be told. */
export const wanted = Boolean(folder);

const root = wanted && join(dirname(dirname(folder)), sep);
const log = wanted && real.openSync(join(folder, "log"), "a");
const sleeper = new Int32Array(new SharedArrayBuffer(4));
const POLL_MS = 0.1;
let asked = 0;

export const isOurs = (path) => path.startsWith(root);

/** With no link in it, but for its last part unless that is to be followed. */
export function realPath(file, follow = false) {
  const path = resolve(file instanceof URL ? fileURLToPath(file) : String(file));
  if (follow && real.existsSync(path)) return real.realpathSync.native(path);
  return dirname(path) === path ? path : join(realPath(dirname(path), true), basename(path));
}

/** A call has happened. With `ask`, it is about to. */
export function tell(call, ask = "") {
  real.writeSync(log, `${JSON.stringify({ call, ask })}\n`);
}

/** Throws the error that the harness chooses, or gives how many of a write's bytes may land, or 0 for all. */
export function ask(call) {
  if (!real.existsSync(join(folder, "hold"))) return 0;
  const name = `${process.pid}-${threadId}-${asked++}`;
  const answer = join(folder, name);
  tell(call, name);
  while (!real.existsSync(answer)) {
    // This throws if the harness has gone.
    real.statSync(folder);
    Atomics.wait(sleeper, 0, 0, POLL_MS);
  }
  const [code, size] = JSON.parse(real.readFileSync(answer, "utf8"));
  real.unlinkSync(answer);
  if (!code) return size;
  const error = new Error(`${code}: made to fail, ${call.kind} '${call.path}'`);
  throw Object.assign(error, { code, syscall: call.kind, errno: -constants.errno[code], path: call.path });
}

export function perform(call, action) {
  ask(call);
  const result = action();
  tell(call);
  return result;
}
