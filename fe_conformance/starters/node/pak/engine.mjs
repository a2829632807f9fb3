// A small deduplicating bake that conforms. Put your own in its place.
//
// A pak is its blobs, a table in JSON, and the table's length and CRC-32.

import { randomUUID } from "node:crypto";
import fs from "node:fs/promises";
import { crc32 } from "node:zlib";

const TRAILER_BYTES = 8;

// Its message is "failed", "stale", "corrupt" or "missing".
export class PakError extends Error {}

// The whole tuple is its id, so two tuples never collide.
export const identity = (tuple) => JSON.stringify(tuple);

export async function bake(path, source, version) {
  const blobs = new Map();
  const rows = [];
  const add = (key, id, extract) => {
    if (!blobs.has(id)) blobs.set(id, { number: blobs.size, payload: extract() });
    rows.push([...key, blobs.get(id).number]);
  };
  // Going in order of key makes the file the same whatever order the source has.
  for (const fileId of source.cells.toSorted((a, b) => a - b)) {
    source.signal.throwIfAborted();
    const tuple = source.header(fileId);
    add([source.cellType, fileId], identity(tuple), () => source.extract(tuple));
  }
  for (const key of source.assets.toSorted((a, b) => a[0] - b[0] || a[1] - b[1])) {
    source.signal.throwIfAborted();
    add(key, `asset ${key}`, () => source.extractAsset(key));
  }
  const payloads = [...blobs.values()].map((blob) => blob.payload);
  await publish(path, pack(payloads, rows, version, source.iteration));
}

// Each row is an asset type, a file id and the number of its payload.
export function pack(payloads, rows, version, iteration) {
  let end = 0;
  const blobs = payloads.map((payload) => [(end += payload.length) - payload.length, payload.length, crc32(payload)]);
  const table = Buffer.from(JSON.stringify({ version, iteration, blobs, rows }));
  const trailer = Buffer.alloc(TRAILER_BYTES);
  trailer.writeUInt32LE(table.length, 0);
  trailer.writeUInt32LE(crc32(table), 4);
  return Buffer.concat([...payloads, table, trailer]);
}

// The old pak stays until a whole, checked new one is renamed over it.
export async function publish(path, bytes) {
  const temporary = `${path}.${randomUUID()}.tmp`;
  try {
    await fs.writeFile(temporary, bytes, { flush: true });
    if (!bytes.equals(await fs.readFile(temporary))) throw new PakError("failed");
    await fs.rename(temporary, path);
  } finally {
    await fs.rm(temporary, { force: true });
  }
}

export class Pak {
  constructor(bytes, version, iteration) {
    const end = bytes.length - TRAILER_BYTES;
    if (end < 0) throw new PakError("corrupt");
    const text = bytes.subarray(Math.max(0, end - bytes.readUInt32LE(end)), end);
    if (!text.length || crc32(text) !== bytes.readUInt32LE(end + 4)) throw new PakError("corrupt");
    const table = JSON.parse(text);
    if (table.version !== version || table.iteration !== iteration) throw new PakError("stale");
    this.bytes = bytes;
    this.keys = table.rows.map(([type, fileId]) => [type, fileId]);
    this.blobs = new Map(table.rows.map(([type, fileId, number]) => [`${type},${fileId}`, table.blobs[number]]));
  }

  static async open(path, version, iteration) {
    const bytes = await fs.readFile(path).catch(() => Buffer.alloc(0));
    return new Pak(bytes, version, iteration);
  }

  read(key) {
    if (!this.blobs.has(String(key))) throw new PakError("missing");
    const [offset, length, crc] = this.blobs.get(String(key));
    const payload = this.bytes.subarray(offset, offset + length);
    if (crc32(payload) !== crc) throw new PakError("corrupt");
    return payload;
  }
}
