// The pak starter's format under an adapter that claims what the starter leaves out, and extracts concurrently.
import { Pak, PakError, pack, publish } from "./engine.mjs";

const { PakAdapter, Rejected, collision, serve } = await import(process.env.FE_CONFORMANCE_NODE_SDK);

const byKey = (a, b) => a[0] - b[0] || a[1] - b[1];

function fnv([environment, structure, surfaces]) {
  const bytes = Buffer.alloc(10 + 2 * surfaces.length);
  bytes.writeUInt32LE(environment, 0);
  bytes.writeUInt16LE(structure, 4);
  bytes.writeUInt32LE(surfaces.length, 6);
  surfaces.forEach((surface, i) => bytes.writeUInt16LE(surface, 10 + 2 * i));
  const hash = bytes.reduce((h, byte) => BigInt.asUintN(64, (h ^ BigInt(byte)) * 0x100000001b3n), 0xcbf29ce484222325n);
  return (hash & 0x0ffffffdffffffffn) | 0xe000000200000000n;
}

function withId(id, payload) {
  const head = Buffer.alloc(8);
  head.writeBigUInt64LE(id);
  return Buffer.concat([head, payload]);
}

async function typed(action) {
  try {
    return await action();
  } catch (error) {
    throw error instanceof PakError ? new Rejected(error.message) : error;
  }
}

class FullPak extends PakAdapter {
  static capabilities = ["host-identity", "receipts", "writer", "report", "fnv"];

  identity({ tuple }) {
    return fnv(tuple);
  }

  legacyIdentity({ tuple }) {
    return tuple.flat().reduce((h, value) => BigInt.asUintN(64, h * 31n + BigInt(value)), 17n) | (1n << 33n);
  }

  async bake({ path, source, version, workers }) {
    const keys = [...source.cells.map((fileId) => [source.cellType, fileId]), ...source.assets].sort(byKey);
    const blobs = new Map();
    const rows = keys.map((key) => {
      source.signal.throwIfAborted();
      const tuple = key[0] === source.cellType ? source.header(key[1]) : null;
      const id = tuple ? (source.identity ?? fnv)(tuple) : String(key);
      if (!blobs.has(id)) blobs.set(id, { number: blobs.size, key, tuple });
      if (String(blobs.get(id).tuple) !== String(tuple)) throw collision(blobs.get(id).key[1], key[1]);
      return [...key, blobs.get(id).number];
    });

    const payloads = [];
    const queue = blobs.values();
    const work = async () => {
      for (const { number, key, tuple } of queue) {
        source.signal.throwIfAborted();
        payloads[number] = tuple
          ? withId(fnv(tuple), await source.extractAsync(tuple))
          : withId(0n, source.extractAsset(key));
      }
    };
    const ends = await Promise.allSettled(Array.from({ length: workers }, work));
    for (const { reason } of ends) if (reason) throw reason;

    const bytes = pack(payloads, rows, version, source.iteration);
    await typed(() => publish(path, bytes));
    const [cells, unique] = [source.cells.length, blobs.size - source.assets.length];
    const counts = { cells, unique_geometries: unique, aliases: cells - unique, ratio: cells / unique };
    const costs = { seconds: process.uptime(), peak_bytes: process.memoryUsage.rss() };
    return { ...counts, ...costs, blobs: blobs.size, failures: 0, bytes: bytes.length };
  }

  async open({ path, version, iteration }) {
    this.pak = await typed(() => Pak.open(path, version, iteration));
  }

  keys() {
    return this.pak.keys;
  }

  async read({ key }) {
    const bytes = await typed(() => this.pak.read(key));
    return { id: bytes.readBigUInt64LE(), payload: bytes.subarray(8) };
  }

  receipt({ key }) {
    return this.pak.blobs.get(String(key));
  }

  openWriter(stamp) {
    this.writer = { ...stamp, payloads: [], rows: new Map() };
  }

  addBlob({ key, payload }) {
    this.#addRow(key, this.writer.payloads.length);
    this.writer.payloads.push(withId(0n, payload));
  }

  addAlias({ key, source }) {
    this.#addRow(key, this.writer.rows.get(String(source))?.[2]);
  }

  async finish() {
    const { path, payloads, rows, version, iteration } = this.writer;
    this.writer.finished = true;
    await publish(path, pack(payloads, [...rows.values()].sort(byKey), version, iteration));
  }

  #addRow(key, blob) {
    if (this.writer.finished || this.writer.rows.has(String(key)) || blob === undefined) throw new Rejected("rejected");
    this.writer.rows.set(String(key), [...key, blob]);
  }
}

serve(FullPak);
