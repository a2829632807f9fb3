// A small canvas cache that conforms, on disk or in memory. Put your own in its place.
//
// An entry is one record with a checksum, so whatever is torn, damaged or swapped reads as a miss.

import { createHash } from "node:crypto";
import fs from "node:fs";
import { join } from "node:path";
import v8 from "node:v8";

const DIGEST_BYTES = 32;
const digest = (...parts) => parts.reduce((hash, part) => hash.update(part), createHash("sha256")).digest();

// A cache is never the source of truth, so a file that cannot be read or written is only a miss.
function orElse(fallback, action) {
  try {
    return action();
  } catch (error) {
    if (!error.syscall) throw error;
    return fallback;
  }
}

// Records by name. A file's modification time says when it was last read.
export class DiskShelf {
  constructor(folder) {
    this.folder = folder;
  }

  names = () => orElse([], () => fs.readdirSync(this.folder));
  read = (name) => orElse(null, () => fs.readFileSync(join(this.folder, name)));
  remove = (name) => orElse(null, () => fs.unlinkSync(join(this.folder, name)));
  touch = (name, time) => orElse(null, () => fs.utimesSync(join(this.folder, name), time, time));
  touchedAt = (name) => orElse(0, () => fs.statSync(join(this.folder, name)).mtimeMs / 1000);

  write(name, record) {
    this.remove(name);
    orElse(null, () => fs.mkdirSync(this.folder, { recursive: true }));
    orElse(null, () => fs.writeFileSync(join(this.folder, name), record));
  }
}

export class MemoryShelf {
  #items = new Map();

  names = () => [...this.#items.keys()];
  read = (name) => this.#items.get(name)?.record;
  write = (name, record) => this.#items.set(name, { record });
  remove = (name) => this.#items.delete(name);
  touch = (name, time) => (this.#items.get(name).time = time);
  touchedAt = (name) => this.#items.get(name).time;
}

export class Cache {
  // `limits` has idleSeconds, budgetBytes, simTtl and simLeavesWithGeometry.
  constructor(shelf, { wallTime, simTime }, limits) {
    Object.assign(this, { shelf, wallTime, simTime, limits });
  }

  get(key, source) {
    const entry = this.#load(nameOf(key));
    if (!entry || this.#isStale(entry)) return this.refresh(key, source);
    this.shelf.touch(entry.name, this.wallTime());
    return entry.fields;
  }

  refresh(key, source) {
    const [name, fields] = [nameOf(key), source()];
    const body = v8.serialize({ tier: key.tier, step: key.step, simTime: this.simTime(), fields });
    this.shelf.write(name, Buffer.concat([digest(name, body), body]));
    this.shelf.touch(name, this.wallTime());
    return fields;
  }

  sweep() {
    const { idleSeconds, budgetBytes, simLeavesWithGeometry } = this.limits;
    const entries = this.shelf.names().flatMap((name) => this.#load(name) ?? []);
    const kept = new Set();
    let room = budgetBytes;
    for (const entry of entries.sort((a, b) => b.readAt - a.readAt)) {
      if (entry.tier === "geometry") {
        if (this.wallTime() - entry.readAt > idleSeconds[Math.min(entry.step, idleSeconds.length) - 1]) continue;
        room -= Object.values(entry.fields).reduce((bytes, field) => bytes + field.length, 0);
        if (room < 0) continue;
      }
      if (!this.#isStale(entry)) kept.add(entry.name);
    }
    for (const name of this.shelf.names()) {
      const orphaned = simLeavesWithGeometry && !kept.has(name.replace(/\.sim$/, ".map"));
      if (orphaned || !kept.has(name)) this.shelf.remove(name);
    }
  }

  clear() {
    for (const name of this.shelf.names()) this.shelf.remove(name);
  }

  #load(name) {
    const record = this.shelf.read(name);
    const body = record?.subarray(DIGEST_BYTES);
    if (!record?.subarray(0, DIGEST_BYTES).equals(digest(name, body))) return null;
    return { ...v8.deserialize(body), name, readAt: this.shelf.touchedAt(name) };
  }

  #isStale({ tier, simTime }) {
    const age = this.simTime() - simTime;
    return tier === "sim" && (age < 0 || age > this.limits.simTtl);
  }
}

// A hash is a safe file name, whatever the body's id. A plane and its geometry differ only in the ending.
function nameOf({ version, seed, body, step, centre, extent, cutoff, tier }) {
  const hash = digest(JSON.stringify([version, seed, body, step, centre, extent, cutoff])).toString("hex");
  return `${hash}.${tier === "sim" ? "sim" : "map"}`;
}
